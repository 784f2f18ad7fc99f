// Generated programs on the engines that compile them.
#include "ir/ast/Inference.h"
#include "ir/ast/Writer.h"
#include "sim/csim/Csim.h"
#include "sim/jit/Jit.h"
#include "tests/fuzz/programs/Harness.h"

#include <gtest/gtest.h>

using namespace bittrue;
using namespace bittrue::harness;

TEST(GeneratedPrograms, MeanTheSameInTheJitAndInCsim) {
  std::vector<Program> programs;
  std::vector<Kernel> kernels;
  for (uint64_t index = 0; index < 24; ++index) {
    programs.push_back(generateProgram(11, index));
    kernels.push_back(
        kernelOf(must(prepare(programs.back())).interp, programs.back()));
  }
  std::vector<std::unique_ptr<Engine>> csims = makeCsims(kernels, {});
  for (auto [program, kernel, csim] : llvm::zip(programs, kernels, csims)) {
    std::vector<Trial> trials = trialsFor(program);
    std::vector<Outcome> meaning = meaningOf(program, trials);
    std::unique_ptr<Engine> jit = must(makeJit(kernel, {.optLevel = 0}));
    for (Engine *engine : {jit.get(), csim.get()})
      EXPECT_EQ(firstDifference(
                    meaning, must(engine->runCalls(trials, /*goesOn=*/false))),
                std::nullopt)
          << (engine == jit.get() ? "jit\n" : "csim\n")
          << kernel.module->source().str();
  }
}

/// One worker compiles these in turn, and the last is its first to need `math`.
TEST(GeneratedPrograms, WideOpsSurviveTheJitsLowering) {
  using ast::Type;
  auto expectSound = [](Type from, Type to, auto formula) {
    ast::Writer writer;
    ast::Expr x = writer.placeholder("x", from);
    Program program{
        must(inferTypes(writer.finish({writer.let("y", to, formula(x))})))};
    std::vector<Trial> trials = trialsFor(program);
    auto jit = must(makeJit(kernelOf(must(prepare(program)).interp, program)));
    EXPECT_EQ(
        firstDifference(meaningOf(program, trials), must(jit->run(trials))),
        std::nullopt)
        << toString(program.source);
  };
  expectSound(Type::sint(65), Type::sint(65),
              [](const ast::Expr &x) { return floorDiv(x, -3); });
  expectSound(Type::ufixed(65, 27), Type::floating(32), std::identity());
}
