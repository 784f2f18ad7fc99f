// Which trials run side by side, and that they give what each gives alone.
#include "check/inputs/Inputs.h"
#include "interp/Interpreter.h"
#include "interp/compile/Observer.h"
#include "tests/sim/jit/Running.h"

namespace bittrue::lanes {
namespace {

using namespace running;

struct BatchSizes final : interp::Observer {
  void enter(interp::Compiler &, mlir::Block &) override {}
  void before(interp::Compiler &, mlir::Operation *) override {}
  void after(interp::Compiler &, mlir::Operation *) override {}
  void hasRun(interp::Machine &, interp::Lanes finished) override {
    if (finished)
      sizes.push_back(std::popcount(finished));
  }

  std::vector<int> sizes;
};

/// How many trials each run finished.
std::vector<int> batchesOf(const std::string &text, size_t count) {
  Kernel kernel = kernelOf(text);
  std::vector<Trial> trials =
      must(generateInputs(kernel.declared, {.seed = 1}))->next(count);
  BatchSizes batches;
  Interpreter many = must(Interpreter::compile(kernel, {}, &batches));
  Interpreter one = must(Interpreter::compile(kernel, {.useLanes = false}));
  for (auto [got, wanted] :
       llvm::zip_equal(many.run(trials), one.run(trials))) {
    EXPECT_TRUE(got.finished());
    EXPECT_TRUE(got.outputs == wanted.outputs);
    EXPECT_EQ(got.printed.size(), wanted.printed.size());
  }
  return batches.sizes;
}

TEST(Lanes, ShortBatchesKeepToTheirCellsAndShareConstants) {
  std::string text = R"(
    memref.global constant @table : memref<4xT> = dense<[3, -5, 7, 100]>
    memref.global @state : memref<4xT> = dense<[1, 2, 3, 4]>
    func.func @f(%m: memref<4xT>, %pick: i2, %c: i1)
        -> (memref<4xT>, memref<4xT>, memref<4xT>, memref<4xT>) {
      %table = memref.get_global @table : memref<4xT>
      %state = memref.get_global @state : memref<4xT>
      %copy = memref.alloc() : memref<4xT>
      %other = memref.alloc() : memref<4xT>
      %at = arith.index_castui %pick : i2 to index
      %picked = memref.load %table[%at] : memref<4xT>
      memref.copy %table, %copy : memref<4xT> to memref<4xT>
      memref.copy %m, %other : memref<4xT> to memref<4xT>
      memref.store %picked, %state[%at] : memref<4xT>
      affine.for %i = 0 to 3 {
        %x = affine.load %m[2 - %i] : memref<4xT>
        %y = affine.load %table[%i] : memref<4xT>
        %z = arith.muli %x, %y : T
        affine.store %z, %m[2 - %i] : memref<4xT>
        scf.if %c {
          memref.copy %table, %other : memref<4xT> to memref<4xT>
          memref.store %x, %copy[%i] : memref<4xT>
        }
      }
      return %table, %state, %copy, %other
          : memref<4xT>, memref<4xT>, memref<4xT>, memref<4xT>
    })";
  for (const char *type : {"i8", "i13", "i32", "i64", "i100", "i700"}) {
    SCOPED_TRACE(type);
    std::string typed = llvm::join(llvm::split(text, 'T'), type);
    EXPECT_THAT(batchesOf(typed, 37), ElementsAre(32, 5));
    EXPECT_THAT(batchesOf(typed, 31), ElementsAre(31));
  }
}

/// Reads a buffer of 2^20 words that `make` defines.
std::string readingMillionWords(llvm::StringRef make) {
  return (R"(
    !Big = memref<1048576xi64>
    memref.global constant @table : !Big = dense<9>
    func.func @f(%a: i64) -> i64 {
      allo.print(%a) : i64
      )" + make +
          R"(
      %x = affine.load %m[1048575] : !Big
      %y = arith.addi %x, %a : i64
      return %y : i64
    })")
      .str();
}

TEST(Lanes, LargeConstantLeavesRoomForAll) {
  EXPECT_THAT(
      batchesOf(readingMillionWords("%m = memref.get_global @table : !Big"),
                32),
      ElementsAre(32));
}

TEST(Lanes, LargeBufferHalvesTheBatch) {
  EXPECT_THAT(batchesOf(readingMillionWords(R"(%m = memref.alloc() : !Big
                          affine.store %a, %m[1048575] : !Big)"),
                        26),
              ElementsAre(7, 7, 7, 5));
}

TEST(Lanes, LargeBufferOfAnEarlierRunComesBackUnwritten) {
  Kernel kernel = kernelOf(readingMillionWords(R"(%m = memref.alloc() : !Big
      %c = arith.trunci %a : i64 to i1
      scf.if %c { affine.store %a, %m[1048575] : !Big })"));
  std::vector<Outcome> outcomes =
      must(Interpreter::compile(kernel))
          .run({trialOf(kernel, {{5}}), trialOf(kernel, {{4}})});
  EXPECT_THAT(numbersOf(outcomes[0]), ElementsAre(Numbers{10}));
  EXPECT_EQ(outcomes[1].finding.value().rule, "unwritten-read");
}

} // namespace
} // namespace bittrue::lanes
