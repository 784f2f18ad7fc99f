// The estimate of steps against the steps that a run takes.
#include "interp/compile/Forecast.h"
#include "interp/Interpreter.h"
#include "ir/Module.h"

#include <gtest/gtest.h>

namespace bittrue {
namespace {

/// `body` may use the constants %c0, %c1 and %n, which is 200.
Kernel kernelAround(const std::string &body, const std::string &rest = "",
                    const std::string &size = "1") {
  return llvm::cantFail(findKernel(llvm::cantFail(
      Module::parse(rest + "func.func @f(%a: memref<" + size + R"(xi8>) {
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %n = arith.constant 200 : index
      )" + body + "\nreturn\n}",
                    "forecast.mlir"))));
}

void expectClose(const Kernel &kernel, int64_t size = 1) {
  Interpreter interpreter = llvm::cantFail(Interpreter::compile(kernel));
  Trial trial{Tensor(ElementType::integer(8, true), {size})};
  Outcome outcome = interpreter.run(trial).front();
  ASSERT_TRUE(outcome.finished());
  ASSERT_GT(outcome.steps, 10000U);
  uint64_t estimate = size == 1 ? interpreter.estimatedSteps()
                                : interp::forecastSteps(kernel, trial);
  EXPECT_GT(estimate, outcome.steps / 2);
  EXPECT_LT(estimate, outcome.steps * 2);
}

TEST(Forecast, FitsTriangles) {
  expectClose(kernelAround(R"(
    affine.for %i = 0 to 200 {
      %w = arith.index_cast %i : index to i34
      %from = arith.index_cast %w : i34 to index
      scf.for %j = %from to %n step %c1 {
        scf.parallel (%k) = (%from) to (%j) step (%c1) {}
      }
    })"));
}

TEST(Forecast, FitsTiles) {
  expectClose(kernelAround(R"(
    affine.for %i0 = 0 to 200 step 8 {
      affine.for %j0 = 0 to 200 step 8 {
        affine.for %i = affine_map<(d) -> (d)>(%i0)
            to min affine_map<(d) -> (d + 8, 199)>(%i0) {
          %far = affine.apply affine_map<(d) -> (d + 8)>(%j0)
          %isNear = arith.cmpi slt, %far, %n : index
          %end = arith.select %isNear, %far, %n : index
          scf.for %j = %j0 to %end step %c1 {}
        }
      }
    })"));
}

TEST(Forecast, FollowsCallsAndVariables) {
  expectClose(kernelAround(R"(
    scf.for %i = %c0 to %n step %c1 {
      %v = memref.alloc() : memref<index>
      memref.store %i, %v[] : memref<index>
      %end = memref.load %v[] : memref<index>
      func.call @g(%end) : (index) -> ()
    })",
                           R"(
    func.func @g(%end: index) {
      scf.forall (%j) in (%end) {}
      return
    })"));
}

std::string whileLoop(const std::string &advance, const std::string &end) {
  return R"(
    %end = arith.constant )" +
         end + R"( : index
    %v = memref.alloc() : memref<index>
    memref.store %c1, %v[] : memref<index>
    scf.while : () -> () {
      %i = memref.load %v[] : memref<index>
      %goesOn = arith.cmpi slt, %i, %end : index
      scf.condition(%goesOn)
    } do {
      %i = memref.load %v[] : memref<index>
      %next = )" +
         advance + R"( : index
      memref.store %next, %v[] : memref<index>
      scf.yield
    })";
}

TEST(Forecast, CountsAWhileLoopOnlyIfItStepsEvenly) {
  expectClose(kernelAround(whileLoop("arith.addi %i, %n", "1000000")));
  EXPECT_LT(interp::forecastSteps(
                kernelAround(whileLoop("arith.addi %i, %i", "1000000"))),
            200U);
}

TEST(Forecast, CountsLoopsOfBranches) {
  expectClose(kernelAround(R"(
    cf.br ^outer(%c0 : index)
  ^outer(%i: index):
    %isDone = arith.cmpi sge, %i, %n : index
    cf.cond_br %isDone, ^end, ^inner(%c0 : index)
  ^inner(%j: index):
    %k = arith.addi %j, %c1 : index
    %goesOn = arith.cmpi slt, %j, %i : index
    cf.cond_br %goesOn, ^inner(%k : index), ^next
  ^next:
    %l = arith.addi %i, %c1 : index
    cf.br ^outer(%l : index)
  ^end:)"));
}

TEST(Forecast, GoesByTheSizesOfATrial) {
  expectClose(kernelAround(R"(
    %size = memref.dim %a, %c0 : memref<?xi8>
    %x = memref.load %a[%c0] : memref<?xi8>
    %square = memref.alloc(%size, %size) : memref<?x?xi8>
    affine.for %i = 0 to %size {
      linalg.fill ins(%x : i8) outs(%square : memref<?x?xi8>)
    })",
                           "", "?"),
              30);
}

TEST(Forecast, RaisesTheLimitOnlyIfAsked) {
  Kernel kernel = kernelAround(R"(
    %size = memref.dim %a, %c0 : memref<?xi8>
    scf.forall (%i, %j) in (%size, %size) {})",
                               "", "?");
  Trial trial{Tensor(ElementType::integer(8, true), {100})};
  for (bool grows : {false, true}) {
    Interpreter interpreter =
        llvm::cantFail(Interpreter::compile(kernel, {.maxSteps = 1000}));
    interpreter.options.growsWithSizes = grows;
    EXPECT_EQ(interpreter.run(trial).front().finished(), grows);
  }
}

} // namespace
} // namespace bittrue
