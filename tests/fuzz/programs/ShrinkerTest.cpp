#include "fuzz/programs/Shrinker.h"
#include "tests/fuzz/programs/Harness.h"

#include <gmock/gmock.h>

using namespace bittrue;
using namespace bittrue::harness;

namespace {

ProgramCase generatedCase(uint64_t index) {
  Program program = generateProgram(3, index);
  return {program, trialsFor(program, 5).back()};
}

TEST(ProgramShrinker, CandidatesAreDefinedAndSound) {
  size_t checked = 0;
  std::vector<uint64_t> indices = {0, 1, 2, 3, 4, 5, 6, 7};
  for (uint64_t index = 8; indices.size() < 10; ++index)
    if (generateProgram(3, index).source.top().parameters.back().isDynamic())
      indices.push_back(index);
  for (uint64_t index : indices)
    for (const ShrinkCandidate &make : shrinkCandidates(generatedCase(index))) {
      std::optional<ProgramCase> smaller = make();
      if (!smaller)
        continue;
      const auto &[program, trial] = *smaller;
      std::string ir = must(prepare(program)).interp;
      ASSERT_EQ(firstDifference(meaningOf(program, trial),
                                interpret(kernelOf(ir, program), trial)),
                std::nullopt)
          << ir;
      ++checked;
    }
  EXPECT_GT(checked, 400U);
}

TEST(ProgramShrinker, EndsWithNothingIfEverythingFails) {
  for (uint64_t index = 0; index < 20; ++index) {
    ProgramCase least =
        shrinkProgram(generatedCase(index), [](auto &) { return true; });
    EXPECT_LE(opsIn(must(prepare(least.program)).interp), 3U);
  }
}

TEST(ProgramShrinker, KeepsTheFailureAndLittleElse) {
  const Fault *fault = findFault("signed-divide");
  auto failingTrial = [&](const Program &program,
                          llvm::ArrayRef<Trial> trials) {
    Kernel kernel = kernelOf(must(prepare(program, fault)).interp, program);
    return firstDifference(meaningOf(program, trials),
                           interpret(kernel, trials));
  };
  std::vector<size_t> sizes;
  for (uint64_t index = 0; index < 500 && sizes.size() < 9; ++index) {
    Program program = generateProgram(3, index);
    std::vector<Trial> trials = trialsFor(program);
    std::optional<size_t> failing = failingTrial(program, trials);
    if (!failing)
      continue;
    ProgramCase least = shrinkProgram(
        {program, trials[*failing]}, [&](const ProgramCase &each) {
          return failingTrial(each.program, each.trial).has_value();
        });
    std::string ir = must(prepare(least.program, fault)).interp;
    EXPECT_THAT(ir, testing::HasSubstr("arith.divsi"));
    sizes.push_back(opsIn(ir));
  }
  ASSERT_EQ(sizes.size(), 9U);
  llvm::sort(sizes);
  EXPECT_LE(sizes[4], 6U);
}

TEST(ProgramShrinker, StopsAfterItsAttempts) {
  size_t asked = 0;
  shrinkProgram(generatedCase(0), [&](auto &) { return ++asked == 0; }, 5);
  EXPECT_EQ(asked, 5U);
}

} // namespace
