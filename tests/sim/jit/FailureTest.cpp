// What the JIT says of kernels that it cannot run, and of code that dies.

#include "tests/sim/jit/Running.h"

namespace bittrue::running {
namespace {

using Status = Outcome::Status;
using namespace std::chrono_literals;

llvm::Expected<std::vector<Outcome>> compile(llvm::StringRef text) {
  return must(makeJit(kernelOf(text, "f")))->run({});
}

std::vector<Trial> trialsOf(const Kernel &kernel, const Numbers &arguments) {
  std::vector<Trial> trials;
  for (const BigInt &argument : arguments)
    trials.push_back(trialOf(kernel, {{argument}}));
  return trials;
}

TEST(JitFailure, RefusesAnExternalCallAtItsPlace) {
  EXPECT_THAT(errorOf<Unsupported>(compile(R"(func.func private @abort()
    func.func @f() {
      call @abort() : () -> ()
      return
    })")),
              HasSubstr("k.mlir:3:7: the JIT does not call the external "
                        "function 'abort'"));
}

TEST(JitFailure, TheLlvmDialectReachesOnlyTheAllowedLibrary) {
  EXPECT_THAT(errorOf<Unsupported>(compile(R"(llvm.func @getpid() -> i32
    func.func @f() -> i32 {
      %id = llvm.call @getpid() : () -> i32
      return %id : i32
    })")),
              HasSubstr("'getpid'"));
  EXPECT_THAT(errorOf<Unsupported>(compile(R"(func.func @f() {
      llvm.inline_asm "nop", "" : () -> ()
      return
    })")),
              HasSubstr("'llvm.inline_asm'"));
}

TEST(JitFailure, IgnoresWhatTheTopCannotReach) {
  EXPECT_THAT(must(compile(R"(func.func private @outside()
    func.func @unused() {
      call @outside() : () -> ()
      return
    }
    func.func @f() { return })")),
              testing::IsEmpty());
}

TEST(JitFailure, NamesAnOpWithoutALowering) {
  EXPECT_THAT(errorOf<Unsupported>(compile(R"(
    func.func @f(%a: memref<4xi8>, %tag: memref<1xi32>, %i: index) {
      memref.dma_wait %tag[%i], %i : memref<1xi32>
      return
    })")),
              HasSubstr("k.mlir:3:7: the JIT has no lowering for "
                        "'memref.dma_wait'"));
}

TEST(JitFailure, BlamesThePassThatDies) {
  Finding finding = breakdownOf(compile(fatalToTosaLowering));
  EXPECT_EQ(finding.kind, Finding::Kind::Crash);
  EXPECT_EQ(finding.pass, "tosa-to-linalg");
}

TEST(JitFailure, RefusesATrialOfAnotherShape) {
  auto jit = must(makeJit(kernelOf("func.func @f(%a: memref<4xi8>) {return}")));
  Trial trial{Tensor(ElementType::integer(8, true), {2})};
  EXPECT_THAT(errorOf<Refusal>(jit->run({trial})), HasSubstr("shapes"));
}

TEST(JitFailure, ACrashBelongsToItsTrialAndTheEngineGoesOn) {
  Kernel kernel = kernelOf(R"(func.func @f(%n: i32) -> i32 {
      %three = arith.constant 3 : i32
      %fine = arith.cmpi ne, %n, %three : i32
      cf.assert %fine, "three is too many"
      return %n : i32
    })");
  auto jit = must(makeJit(kernel));
  std::vector<Outcome> outcomes =
      must(jit->run(trialsOf(kernel, {1, 2, 3, 4})));
  ASSERT_EQ(outcomes.size(), 4U);
  EXPECT_THAT(numbersOf(outcomes[1]), ElementsAre(Numbers{2}));
  ASSERT_EQ(outcomes[2].status, Status::Failed);
  EXPECT_EQ(outcomes[2].finding->kind, Finding::Kind::Crash);
  EXPECT_THAT(outcomes[2].finding->notes.at(0).message,
              HasSubstr("three is too many"));
  EXPECT_EQ(outcomes[3].status, Status::Skipped);
  EXPECT_THAT(runOnce(*jit, kernel, {{5}}), ElementsAre(Numbers{5}));
}

TEST(JitFailure, AHangBelongsToItsTrial) {
  Kernel kernel = kernelOf(R"(func.func @f(%spin: i1) {
      cf.br ^again
    ^again:
      cf.cond_br %spin, ^again, ^done
    ^done:
      return
    })");
  auto jit = must(makeJit(kernel, {.optLevel = 0, .trialLimit = 500ms}));
  std::vector<Outcome> outcomes = must(jit->run(trialsOf(kernel, {0, 1, 0})));
  ASSERT_EQ(outcomes.size(), 3U);
  EXPECT_TRUE(outcomes[0].finished());
  ASSERT_EQ(outcomes[1].status, Status::Failed);
  EXPECT_EQ(outcomes[1].finding->kind, Finding::Kind::Timeout);
  EXPECT_EQ(outcomes[1].finding->rule, "jit-timeout");
}

TEST(JitFailure, ASlowCompileStepsDownAndIsNoFinding) {
  // Optimising this takes LLVM many times as long as all the rest.
  std::string text = "func.func @f(%m: memref<64xi32>, %x: i32) {\n";
  for (int loop = 0; loop < 600; ++loop)
    text += R"(affine.for %i = 0 to 63 {
      %a = affine.load %m[%i + 1] : memref<64xi32>
      %b = arith.addi %a, %x : i32
      affine.store %b, %m[%i] : memref<64xi32>
    }
    )";
  Kernel kernel = kernelOf(text + "return }");
  auto jit = must(makeJit(kernel, {.optLevel = 3, .compileLimit = 1s}));
  EXPECT_EQ(runOnce(*jit, kernel, {Numbers(64, 0), {1}}).at(0).at(0), 63);
  EXPECT_THAT(
      errorOf<CouldNotRun>(
          must(makeTimedJit(kernel, {.optLevel = 3, .compileLimit = 200ms}))
              ->run({})),
      HasSubstr("--timeout"));
}

TEST(JitFailure, TrialsLeakNothing) {
  // Together they ask for far more than the worker may have.
  Kernel kernel = kernelOf(R"(func.func @f(%x: i64) -> i64 {
      %m = memref.alloc() : memref<60000000xi64>
      affine.store %x, %m[7] : memref<60000000xi64>
      %y = affine.load %m[7] : memref<60000000xi64>
      return %y : i64
    })");
  auto jit = must(makeJit(kernel, {.optLevel = 0}));
  for (const Outcome &outcome :
       must(jit->run(trialsOf(kernel, Numbers(24, 9)))))
    EXPECT_THAT(numbersOf(outcome), ElementsAre(Numbers{9}));
}

TEST(JitClocks, MeasureEveryPhaseAndTheCalls) {
  Kernel kernel = kernelOf("func.func @f(%x: i8) -> i8 { return %x : i8 }");
  auto jit = must(makeTimedJit(kernel));
  CompileTimes times = must(jit->compileTimes());
  for (auto phase : {times.parse, times.lower, times.optimise, times.codegen})
    EXPECT_GT(phase.count(), 0);
  EXPECT_EQ(must(jit->time(trialOf(kernel, {{1}}), 0)).count(), 0);
  EXPECT_GT(must(jit->time(trialOf(kernel, {{1}}), 1000)).count(), 0);
}

} // namespace
} // namespace bittrue::running
