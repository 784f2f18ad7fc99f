#include "sim/transform/Transform.h"

#include "tests/sim/jit/Running.h"

namespace bittrue::running {
namespace {

using namespace std::chrono_literals;
using testing::Not;

constexpr llvm::StringLiteral loop = R"(// A comment.
func.func @f(%a: memref<4xi8>, %x: i8) {
  affine.for %i = 0 to 4 {
    affine.store %x, %a[%i] : memref<4xi8>
  }
  return
})";

auto piped(llvm::StringRef text, llvm::StringRef pipeline,
           TimeLimit limit = 60s) {
  return applyPipeline(*must(Module::parse(text, "k.mlir")), pipeline, limit);
}

auto compiled(llvm::StringRef command, TimeLimit limit = 60s) {
  return applyCompiler(*must(Module::parse(loop, "k.mlir")), command, limit);
}

TEST(SplitPipeline, KeepsEachPassInItsNest) {
  std::vector<std::string> seen;
  for (const PipelineStep &step : must(splitPipeline(
           "builtin.module(cse,\n func.func(a{x=1,2 p={b(c)}}, d), e )")))
    seen.push_back(step.name + " " + step.pipeline);
  EXPECT_THAT(seen,
              ElementsAre("cse builtin.module(cse)",
                          "a builtin.module(func.func(a{x=1,2 p={b(c)}}))",
                          "d builtin.module(func.func(d))",
                          "e builtin.module(e)"));
}

TEST(SplitPipeline, RefusesUnbalancedBrackets) {
  for (const char *text : {"func.func(cse", "cse)", "cse{a=1", "cse}", "(cse)"})
    EXPECT_THAT(errorOf<Refusal>(splitPipeline(text)), HasSubstr("pipeline"));
}

TEST(ApplyPipeline, TakesEveryUsualSpelling) {
  for (const char *text :
       {"builtin.module(func.func(affine-loop-unroll{unroll-factor=4}))",
        "func.func(affine-loop-unroll{unroll-factor=4})",
        "symbol-dce, affine-loop-unroll{unroll-factor=4}",
        "--cse --affine-loop-unroll='unroll-factor=4'"})
    EXPECT_THAT(must(piped(loop, text))->print(), Not(HasSubstr("affine.for")))
        << text;
}

TEST(ApplyPipeline, KeepsLocations) {
  EXPECT_EQ(toString(must(findKernel(must(piped(loop, "cse")))).location),
            "k.mlir:2:1");
}

TEST(ApplyPipeline, RefusesWhatIsNoPipeline) {
  EXPECT_THAT(errorOf<Refusal>(piped(loop, "cse,no-such-pass")),
              HasSubstr("no-such-pass"));
  EXPECT_THAT(errorOf<Refusal>(piped(loop, "cse{no-such-option=1}")),
              HasSubstr("no-such-option"));
  EXPECT_THAT(errorOf<Refusal>(piped(loop, "func.func(convert-func-to-llvm)")),
              HasSubstr("convert-func-to-llvm"));
  EXPECT_THAT(errorOf<Refusal>(piped(loop, " ")), HasSubstr("no pass"));
}

TEST(ApplyPipeline, APassThatDeclinesCouldNotRun) {
  EXPECT_THAT(errorOf<CouldNotRun>(piped(loop, "cse,transform-interpreter")),
              HasSubstr("the pass 'transform-interpreter' could not run"));
}

TEST(ApplyPipeline, NamesThePassThatDies) {
  Finding finding =
      breakdownOf(piped(fatalToTosaLowering, "cse,tosa-to-linalg"));
  EXPECT_EQ(finding.kind, Finding::Kind::Crash);
  EXPECT_EQ(finding.pass, "tosa-to-linalg");
  EXPECT_EQ(finding.location.line, 2U);
}

TEST(ApplyPipeline, NamesThePassThatHangs) {
  // Two billion copies of the body take minutes.
  constexpr llvm::StringLiteral longLoop = R"(func.func @f() {
    affine.for %i = 0 to 2000000000 { %twice = arith.addi %i, %i : index }
    return
  })";
  Finding finding = breakdownOf(
      piped(longLoop, "affine-loop-unroll{unroll-factor=2000000000}", 1500ms));
  EXPECT_EQ(finding.kind, Finding::Kind::Timeout);
  EXPECT_EQ(finding.pass, "affine-loop-unroll");
}

TEST(ApplyPipeline, NamesThePassThatLeavesInvalidIr) {
  // MLIR 22 pads the widened input with a constant of the narrow type.
  Finding finding = breakdownOf(piped(R"(
    func.func @f(%x: tensor<1x2x2x1xi8>, %w: tensor<1x1x1x1xi8>,
                 %b: tensor<1xi32>) -> tensor<1x4x4x1xi32> {
      %z = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
      %r = tosa.depthwise_conv2d %x, %w, %b, %z, %z {acc_type = i32,
          pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>,
          dilation = array<i64: 1, 1>}
          : (tensor<1x2x2x1xi8>, tensor<1x1x1x1xi8>, tensor<1xi32>,
             tensor<1xi8>, tensor<1xi8>) -> tensor<1x4x4x1xi32>
      return %r : tensor<1x4x4x1xi32>
    })",
                                      "tosa-optional-decompositions,cse"));
  EXPECT_EQ(finding.rule, "invalid-ir");
  EXPECT_EQ(finding.pass, "tosa-optional-decompositions");
}

TEST(ApplyCompiler, GetsTheSourceAndGivesAModule) {
  auto module = must(compiled("sed s/i8/i9/g"));
  EXPECT_THAT(module->source().str(), HasSubstr("// A comment."));
  EXPECT_THAT(module->print(), HasSubstr("memref<4xi9>"));
}

TEST(ApplyCompiler, DecliningIsNoFinding) {
  EXPECT_THAT(errorOf<CouldNotRun>(compiled(
                  "printf 'hello\\nerror: too hard\\nbye\\n' >&2; exit 1")),
              testing::EndsWith("status 1: error: too hard"));
  EXPECT_THAT(errorOf<CouldNotRun>(compiled("no-such-compiler")),
              HasSubstr("no-such-compiler"));
  EXPECT_THAT(errorOf<CouldNotRun>(compiled("true")), HasSubstr("nothing"));
}

TEST(ApplyCompiler, DyingHangingAndInvalidIrAreFindings) {
  EXPECT_EQ(breakdownOf(compiled("cat | sh -c 'kill -ABRT $$'")).message,
            "the compiler died of SIGABRT");
  EXPECT_EQ(breakdownOf(compiled("sleep 1000", 50ms)).kind,
            Finding::Kind::Timeout);
  EXPECT_EQ(breakdownOf(compiled("sed s/return//")).rule, "invalid-ir");
}

} // namespace
} // namespace bittrue::running
