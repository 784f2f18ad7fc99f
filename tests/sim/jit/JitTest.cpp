// What the JIT computes, at both ends of its optimisation levels.

#include "support/Limits.h"
#include "tests/sim/jit/Running.h"

#include <bit>
#include <cmath>

namespace bittrue::running {
namespace {

class JitTest : public testing::TestWithParam<unsigned> {
protected:
  /// Runs the trial twice, since no run may leave a trace in the next.
  std::vector<Numbers> run(llvm::StringRef text,
                           const std::vector<Numbers> &values) {
    Kernel kernel = kernelOf(text);
    auto jit = must(makeJit(kernel, {.optLevel = GetParam()}));
    std::vector<Numbers> first = runOnce(*jit, kernel, values);
    EXPECT_EQ(runOnce(*jit, kernel, values), first);
    return first;
  }
};

using Outputs = std::vector<Numbers>;

BigInt bitsOf(float value) { return std::bit_cast<uint32_t>(value); }

std::string withType(std::string text, const std::string &type) {
  for (size_t at; (at = text.find('T')) != std::string::npos;)
    text.replace(at, 1, type);
  return text;
}

TEST_P(JitTest, ReturnsScalarsAndBuffersTypedByTheirHints) {
  EXPECT_EQ(run(R"(
    func.func @f(%a: memref<2xi2>, %n: i2) -> (i2, memref<2xi2>, i1)
        attributes {itypes = "su", otypes = "suu"} {
      %c = arith.constant 1 : index
      memref.store %n, %a[%c] : memref<2xi2>
      %yes = arith.constant true
      return %n, %a, %yes : i2, memref<2xi2>, i1
    })",
                {{2, 0}, {3}}),
            (Outputs{{-1}, {2, 3}, {1}, {-2, -1}}));
}

TEST_P(JitTest, KeepsElementsApartAtEveryKindOfWidth) {
  for (unsigned width : {7U, 24U, 33U, 65U, 128U, 129U, 300U, 1000U}) {
    BigInt big = (BigInt(1) << (width - 2)) + 5;
    EXPECT_EQ(run(withType(R"(
      func.func @f(%a: memref<3xT>, %d: T) -> (memref<3xT>, T) {
        %r = memref.alloc() : memref<3xT>
        affine.for %i = 0 to 3 {
          %x = affine.load %a[%i] : memref<3xT>
          %q = arith.divsi %x, %d : T
          %p = arith.muli %q, %d : T
          affine.store %p, %r[%i] : memref<3xT>
        }
        return %r, %d : memref<3xT>, T
      })",
                           "i" + std::to_string(width)),
                  {{big, -big, 4}, {-3}}),
              (Outputs{{big / 3 * 3, -big / 3 * 3, 3}, {-3}, {big, -big, 4}}))
        << width;
  }
}

TEST_P(JitTest, RunsTheWidestType) {
  BigInt big = (BigInt(1) << (limits::width / 2 - 1)) + 1;
  EXPECT_EQ(run(withType(R"(
    func.func @f(%a: T, %x: f64) -> (T, T) {
      %square = arith.muli %a, %a : T
      %whole = arith.fptosi %x : f64 to T
      %rest = arith.remsi %square, %whole : T
      return %square, %rest : T, T
    })",
                         "i" + std::to_string(limits::width)),
                {{big}, {std::bit_cast<uint64_t>(-1000.5)}}),
            (Outputs{{big * big}, {big * big % 1000}}));
}

TEST_P(JitTest, StartsEveryTrialFromFreshGlobals) {
  EXPECT_EQ(run(R"(
    memref.global "private" @count : memref<2xi9> = dense<[10, 20]>
    func.func @f() -> memref<2xi9> {
      %g = memref.get_global @count : memref<2xi9>
      linalg.add ins(%g, %g : memref<2xi9>, memref<2xi9>) outs(%g : memref<2xi9>)
      return %g : memref<2xi9>
    })",
                {}),
            (Outputs{{20, 40}}));
}

TEST_P(JitTest, FollowsViewsLayoutsAndDynamicSizes) {
  EXPECT_EQ(run(R"(
    !In = memref<2x3xi5, strided<[1, 4], offset: 2>, 3>
    !Column = memref<2xi5, strided<[1], offset: 6>, 3>
    !Odd = memref<2xi5, strided<[2], offset: 1>>
    func.func @f(%a: !In, %b: memref<?xi5>) -> (!Column, index) {
      %column = memref.subview %a[0, 1] [2, 1] [1, 1] : !In to !Column
      %odd = memref.subview %b[1] [2] [2] : memref<?xi5> to !Odd
      memref.copy %column, %odd : !Column to !Odd
      %c0 = arith.constant 0 : index
      %n = memref.dim %b, %c0 : memref<?xi5>
      return %column, %n : !Column, index
    })",
                {{1, 2, 3, 4, 5, 6}, {9, 9, 9, 9, 9}}),
            (Outputs{{2, 5}, {5}, {1, 2, 3, 4, 5, 6}, {9, 2, 9, 5, 9}}));
}

TEST_P(JitTest, TensorsAreValues) {
  EXPECT_EQ(run(R"(
    func.func @f(%t: tensor<2xi8>, %m: memref<2xi8>)
        -> (tensor<2xi8>, tensor<2xi8>, tensor<2xi8>) {
      %c0 = arith.constant 0 : index
      %seven = arith.constant 7 : i8
      %before = bufferization.to_tensor %m : memref<2xi8> to tensor<2xi8>
      memref.store %seven, %m[%c0] : memref<2xi8>
      %u = tensor.insert %seven into %t[%c0] : tensor<2xi8>
      %sum = arith.addi %u, %before : tensor<2xi8>
      return %t, %sum, %before : tensor<2xi8>, tensor<2xi8>, tensor<2xi8>
    })",
                {{1, 2}, {10, 20}}),
            (Outputs{{1, 2}, {17, 22}, {10, 20}, {7, 20}}));
}

TEST_P(JitTest, LowersTosa) {
  EXPECT_EQ(run(R"(
    func.func @f(%a: tensor<2x2xi32>) -> tensor<2xi32> {
      %sum = tosa.reduce_sum %a {axis = 1 : i32}
          : (tensor<2x2xi32>) -> tensor<2x1xi32>
      %s = tosa.const_shape {values = dense<2> : tensor<1xindex>}
          : () -> !tosa.shape<1>
      %r = tosa.reshape %sum, %s
          : (tensor<2x1xi32>, !tosa.shape<1>) -> tensor<2xi32>
      return %r : tensor<2xi32>
    })",
                {{1, 2, 3, 4}}),
            (Outputs{{3, 7}}));
}

TEST_P(JitTest, DecomposesSoftmaxOnBuffers) {
  EXPECT_EQ(run(R"(
    func.func @f(%a: memref<1x2xf32>) {
      linalg.softmax dimension(1) ins(%a : memref<1x2xf32>)
                                  outs(%a : memref<1x2xf32>)
      return
    })",
                {{bitsOf(3), bitsOf(3)}}),
            (Outputs{{bitsOf(0.5), bitsOf(0.5)}}));
}

TEST_P(JitTest, LowersIndexOpsAndParallelLoops) {
  EXPECT_EQ(run(R"(
    func.func @f(%n: index, %u: ui8) -> (index, index, i32, index, si8) {
      %row, %column = affine.delinearize_index %n into (4, 5) : index, index
      %sum = affine.parallel (%i) = (0) to (symbol(%n)) reduce ("addi") -> i32 {
        %term = arith.index_cast %i : index to i32
        affine.yield %term : i32
      }
      %minus4 = index.constant -4
      %floor = arith.floordivsi %n, %minus4 : index
      %x = builtin.unrealized_conversion_cast %u : ui8 to i8
      %three = arith.constant 3 : i8
      %up = arith.ceildivui %x, %three : i8
      %s = builtin.unrealized_conversion_cast %up : i8 to si8
      return %row, %column, %sum, %floor, %s : index, index, i32, index, si8
    })",
                {{13}, {200}}),
            (Outputs{{2}, {3}, {78}, {-4}, {67}}));
}

TEST_P(JitTest, FunctionsMayHaveTheNamesOfTheLibrary) {
  EXPECT_EQ(run(R"(
    func.func @free(%x: f32) -> f32 { return %x : f32 }
    func.func @expf(%x: f32) -> f32 {
      %r = func.call @free(%x) : (f32) -> f32
      return %r : f32
    }
    func.func @malloc(%x: f32) -> (f32, f32) {
      %m = memref.alloc() : memref<f32>
      memref.dealloc %m : memref<f32>
      %mine = func.call @expf(%x) : (f32) -> f32
      %real = math.exp %x : f32
      return %mine, %real : f32, f32
    })",
                {{bitsOf(2)}}),
            (Outputs{{bitsOf(2)}, {bitsOf(std::exp(2.0F))}}));
}

TEST_P(JitTest, CallsLibmAndContractsNothing) {
  Kernel kernel = kernelOf(R"(
    func.func @f(%x: f32) -> (f32, f32, f32) {
      %ten = arith.constant 10.0 : f32
      %power = math.powf %ten, %x : f32
      %log = math.log1p %x : f32
      %square = arith.mulf %x, %x : f32
      %sum = arith.addf %square, %x : f32
      return %power, %log, %sum : f32, f32, f32
    })");
  auto jit = must(makeJit(kernel, {.optLevel = GetParam()}));
  float (*volatile power)(float, float) = ::powf;
  for (int step = 1; step < 200; ++step) {
    float x = step * 0.0137F;
    EXPECT_EQ(runOnce(*jit, kernel, {{bitsOf(x)}}),
              (Outputs{{bitsOf(power(10, x))},
                       {bitsOf(std::log1p(x))},
                       {bitsOf(x * x + x)}}));
  }
}

TEST_P(JitTest, RoundsNarrowFloatsOnceAndKeepsSubnormals) {
  // 2^30 + 2^22 + 1 is just above a tie of bf16, and on it as an f32.
  EXPECT_EQ(run(R"(
    func.func @f(%tiny: bf16, %n: i32, %h: f16, %x: f32) -> (bf16, bf16, f16, f16) {
      %twice = arith.addf %tiny, %tiny : bf16
      %near = arith.sitofp %n : i32 to bf16
      %square = arith.mulf %h, %h : f16
      %up = arith.truncf %x upward : f32 to f16
      return %twice, %near, %square, %up : bf16, bf16, f16, f16
    })",
                {{1}, {(1 << 30) + (1 << 22) + 1}, {0x4200}, {bitsOf(1.0001)}}),
            (Outputs{{2}, {0x4E81}, {0x4880}, {0x3C01}}));
}

TEST_P(JitTest, ConvertsAlikeInALoopThatIsVectorised) {
  Numbers wide(32, -(BigInt(1) << 129) - (BigInt(1) << 110));
  Numbers nearTie(32, (1 << 30) + (1 << 22) + 1);
  Outputs outputs = run(R"(
    func.func @f(%wide: memref<32xi132>, %n: memref<32xi32>)
        -> (memref<32xf32>, memref<32xbf16>) {
      %huge = memref.alloc() : memref<32xf32>
      %near = memref.alloc() : memref<32xbf16>
      affine.for %i = 0 to 32 {
        %a = affine.load %wide[%i] : memref<32xi132>
        %b = arith.sitofp %a : i132 to f32
        affine.store %b, %huge[%i] : memref<32xf32>
      }
      affine.for %i = 0 to 32 {
        %a = affine.load %n[%i] : memref<32xi32>
        %b = arith.sitofp %a : i32 to bf16
        affine.store %b, %near[%i] : memref<32xbf16>
      }
      return %huge, %near : memref<32xf32>, memref<32xbf16>
    })",
                        {wide, nearTie});
  EXPECT_EQ(outputs.at(0), Numbers(32, bitsOf(-INFINITY)));
  EXPECT_EQ(outputs.at(1), Numbers(32, 0x4E81));
}

TEST_P(JitTest, RunsTheDialectAndRecordsPrints) {
  Kernel kernel = kernelOf(R"(
    !F = !allo.Fixed<8, 2>
    func.func @f(%a: !F, %n: i32) -> !F {
      %r = "allo.mul_fixed"(%a, %a) : (!F, !F) -> !F
      allo.print(%n) {format = "%d"} : i32
      return %r : !F
    })");
  auto jit = must(makeJit(kernel, {.optLevel = GetParam()}));
  Outcome outcome = must(jit->run({trialOf(kernel, {{6}, {42}})})).at(0);
  EXPECT_EQ(numbersOf(outcome), (Outputs{{9}}));
  ASSERT_EQ(outcome.printed.size(), 1U);
  EXPECT_EQ(outcome.printed[0].values.at(0).integer(0), 42);
}

INSTANTIATE_TEST_SUITE_P(Levels, JitTest, testing::Values(0, 2));

} // namespace
} // namespace bittrue::running
