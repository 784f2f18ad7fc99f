// Whatever follows an inexact op, its bound admits another rounding of that op
// and no gross error.
#include "check/compare/Compare.h"
#include "check/inputs/Inputs.h"
#include "interp/Interpreter.h"

#include <gtest/gtest.h>

namespace bittrue {
namespace {

struct Sequel {
  const char *name;
  /// The type of %r, and the ops that make it of the inexact %e.
  const char *type, *ops;
};

/// %e and %f are f32, %i is i32 and %t a tensor<1x2x2xf32> made of them. %y is
/// exact.
constexpr Sequel sequels[] = {
    {"Cancellation", "f32", "%r = arith.subf %e, %one : f32"},
    {"Reciprocal", "f32", R"(%d = arith.subf %e, %one : f32
                             %r = arith.divf %y, %d : f32)"},
    {"Remainder", "f32", "%r = arith.remf %e, %one : f32"},
    {"SignOps", "f32", R"(%d = arith.subf %e, %one : f32
                          %a = math.absf %d : f32
                          %n = arith.negf %d : f32
                          %r = math.copysign %a, %n : f32)"},
    {"Root", "f32", R"(%d = arith.subf %e, %one : f32
                       %r = math.sqrt %d : f32)"},
    {"Sine", "f32", "%r = math.sin %f : f32"},
    {"Tangent", "f32", "%r = math.tan %f : f32"},
    {"Floor", "f32", "%r = math.floor %f : f32"},
    {"Half", "f16", "%r = arith.truncf %e : f32 to f16"},
    {"Relu", "f32", R"(%c = arith.cmpf ogt, %e, %one : f32
                       %r = arith.select %c, %e, %y : f32)"},
    {"Bits", "i32", R"(%b = arith.bitcast %e : f32 to i32
                       %r = arith.shrui %b, %three : i32)"},
    {"Wrap", "i8", R"(%p = arith.muli %i, %i : i32
                      %r = arith.trunci %p : i32 to i8)"},
    {"Widen", "i32", R"(%b = arith.trunci %i : i32 to i8
                        %r = arith.extsi %b : i8 to i32)"},
    {"Divide", "i32", R"(%q = arith.divsi %i, %three : i32
                         %m = arith.remsi %i, %three : i32
                         %r = arith.xori %q, %m : i32)"},
    {"Fixed", "!allo.Fixed<24, 8>",
     R"(%q = allo.float_to_fixed(%e) : f32 -> !allo.Fixed<24, 8>
        %r = "allo.mul_fixed"(%q, %q) : (!allo.Fixed<24, 8>, !allo.Fixed<24, 8>) -> !allo.Fixed<24, 8>)"},
    {"TripCount", "i32", R"(%zero = arith.constant 0 : i32
        %n = arith.fptosi %e : f32 to i32
        %r = scf.for %k = %zero to %n step %three iter_args(%s = %zero) -> i32 : i32 {
          %next = arith.addi %s, %three : i32
          scf.yield %next : i32
        })"},
    {"LongLoop", "f32",
     R"(%r = affine.for %k = 0 to 40000 iter_args(%s = %y) -> f32 {
          %m = arith.mulf %e, %one : f32
          %next = arith.maximumf %s, %m : f32
          affine.yield %next : f32
        })"},
    {"TosaMatmul", "tensor<1x2x2xf32>",
     R"(%z = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
        %r = tosa.matmul %t, %t, %z, %z : (tensor<1x2x2xf32>, tensor<1x2x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2xf32>)"},
    {"TosaIntegers", "tensor<1x2x2xi32>",
     R"(%q = tosa.cast %t : (tensor<1x2x2xf32>) -> tensor<1x2x2xi8>
        %z = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
        %r = tosa.matmul %q, %q, %z, %z : (tensor<1x2x2xi8>, tensor<1x2x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2xi32>)"},
    {"TosaArgmax", "tensor<1x2xi32>",
     "%r = tosa.argmax %t {axis = 1 : i32} : (tensor<1x2x2xf32>) -> "
     "tensor<1x2xi32>"},
    {"TosaEqual", "tensor<1x2x2xi1>",
     R"(%u = tosa.floor %t : (tensor<1x2x2xf32>) -> tensor<1x2x2xf32>
        %v = "tosa.const"() <{values = dense<2.0> : tensor<1x2x2xf32>}> : () -> tensor<1x2x2xf32>
        %r = tosa.equal %v, %u : (tensor<1x2x2xf32>, tensor<1x2x2xf32>) -> tensor<1x2x2xi1>)"},
    {"TosaSoftmax", "tensor<1x2x2xf32>",
     R"(%m = tosa.reduce_max %t {axis = 1 : i32} : (tensor<1x2x2xf32>) -> tensor<1x1x2xf32>
        %d = tosa.sub %t, %m : (tensor<1x2x2xf32>, tensor<1x1x2xf32>) -> tensor<1x2x2xf32>
        %p = tosa.sigmoid %d : (tensor<1x2x2xf32>) -> tensor<1x2x2xf32>
        %s = tosa.reduce_sum %p {axis = 1 : i32} : (tensor<1x2x2xf32>) -> tensor<1x1x2xf32>
        %v = tosa.reciprocal %s : (tensor<1x1x2xf32>) -> tensor<1x1x2xf32>
        %h = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
        %r = tosa.mul %p, %v, %h : (tensor<1x2x2xf32>, tensor<1x1x2xf32>, tensor<1xi8>) -> tensor<1x2x2xf32>)"},
};

/// The kernel, with a library whose `exp` is too large by `factor`.
Kernel withExpTimes(const Sequel &sequel, double factor) {
  std::string text = llvm::formatv(
      R"(func.func @f(%x: f32, %y: f32) -> {0} {{
           %one = arith.constant 1.0 : f32
           %three = arith.constant 3 : i32
           %hundred = arith.constant 100.0 : f32
           %factor = arith.constant {2:F9} : f32
           %exact = math.exp %x : f32
           %e = arith.mulf %exact, %factor : f32
           %f = arith.mulf %e, %hundred : f32
           %i = arith.fptosi %f : f32 to i32
           %t = tensor.from_elements %e, %f, %one, %y : tensor<1x2x2xf32>
           {1}
           return %r : {0}
         })",
      sequel.type, sequel.ops, factor);
  return llvm::cantFail(
      findKernel(llvm::cantFail(Module::parse(text, sequel.name))));
}

class Bounds : public testing::TestWithParam<Sequel> {
protected:
  /// On how many trials the other library's results differ in that way.
  size_t countDifferences(double factor, Difference::Kind kind) const {
    Interpreter other =
        llvm::cantFail(Interpreter::compile(withExpTimes(GetParam(), factor)));
    size_t count = 0;
    for (auto [trial, ours, theirs] :
         llvm::zip_equal(trials, reference, other.run(trials)))
      if (ours.finished() && theirs.finished())
        count += llvm::count_if(
            comparer.compare(trial, ours, theirs, {.isOwn = false}),
            [&](const Difference &each) { return each.kind == kind; });
    return count;
  }

  Kernel kernel = withExpTimes(GetParam(), 1);
  std::vector<Trial> trials =
      llvm::cantFail(
          generateInputs(kernel.declared,
                         {.seed = 1, .ranges = {"arg0=-4:4", "arg1=-8:8"}}))
          ->next(GetParam().name == llvm::StringRef("LongLoop") ? 6 : 200);
  std::vector<Outcome> reference =
      llvm::cantFail(Interpreter::compile(kernel)).run(trials);
  Comparer comparer{kernel};
};

TEST_P(Bounds, AdmitAnotherRounding) {
  for (int ulps : {-8, -1, 1, 8})
    EXPECT_EQ(countDifferences(1 + ulps * 0x1p-23, Difference::Kind::Value), 0U)
        << ulps << " units off";
}

TEST_P(Bounds, AdmitNoGrossError) {
  EXPECT_GT(countDifferences(1.25, Difference::Kind::Value), 0U);
}

INSTANTIATE_TEST_SUITE_P(Sequels, Bounds, testing::ValuesIn(sequels),
                         [](const auto &info) { return info.param.name; });

} // namespace
} // namespace bittrue
