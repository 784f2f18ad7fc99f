#include "tests/fuzz/programs/Harness.h"

#include <gmock/gmock.h>

using namespace bittrue;
using namespace bittrue::harness;

namespace {

/// Whether the faulty IR shows on the interpreter or in lint: by its opcodes,
/// or by its types, which is how C-sim reads it.
bool shows(const Program &program, const std::string &ir) {
  Kernel kernel = kernelOf(ir, program);
  if (!lintError(kernel).empty())
    return true;
  std::vector<mlir::Operation *> suspects;
  for (const Suspicion &suspicion : lint(*kernel.module))
    if (suspicion.op)
      suspects.push_back(suspicion.op);
  std::vector<Trial> trials = trialsFor(program);
  std::vector<Outcome> meaning = meaningOf(program, trials);
  return firstDifference(meaning, interpret(kernel, trials)) ||
         firstDifference(meaning,
                         interpret(readByTypes(kernel, suspects), trials));
}

TEST(SeededFaults, EachReachesItsEnginesAndShows) {
  ASSERT_GE(allFaults().size(), 20U);
  for (const Fault &fault : allFaults()) {
    SCOPED_TRACE(fault.name.str());
    bool found = false;
    for (uint64_t index = 0; index < 2000 && !found; ++index) {
      Program program = generateProgram(5, index);
      std::string sound = must(prepare(program)).interp;
      Subject subject = must(prepare(program, &fault));
      std::string faulty = subject.interp;
      if (std::optional<EngineKind> engine = fault.onlyEngine())
        faulty = subject.versions.try_emplace(*engine, sound).first->second;
      else if (!subject.optimized.empty())
        faulty = subject.optimized;
      ASSERT_EQ(subject.versions.size(), fault.onlyEngine() ? 1U : 0U);
      ASSERT_EQ(subject.interp,
                fault.stage >= Fault::Stage::Optimizer ? sound : faulty);
      found = faulty != sound && shows(program, faulty);
    }
    EXPECT_TRUE(found);
  }
}

TEST(SeededFaults, ColumnsFromRowsHidesOnSquares) {
  const Fault *fault = findFault("columns-from-rows");
  size_t checked = 0;
  for (uint64_t index = 0; index < 200; ++index) {
    Program program = generateProgram(5, index);
    std::string faulty = must(prepare(program, fault)).interp;
    if (faulty == must(prepare(program)).interp)
      continue;
    std::vector<Trial> squares =
        must(generateInputs(signatureOf(program), {}))->next(8);
    EXPECT_EQ(firstDifference(meaningOf(program, squares),
                              interpret(kernelOf(faulty, program), squares)),
              std::nullopt);
    ++checked;
  }
  EXPECT_GT(checked, 0U);
}

TEST(SeededFaults, AreFoundByName) {
  for (const Fault &fault : allFaults())
    EXPECT_EQ(findFault(fault.name), &fault);
  EXPECT_EQ(findFault("typo"), nullptr);
}

} // namespace
