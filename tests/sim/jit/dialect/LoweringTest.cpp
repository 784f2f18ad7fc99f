#include "tests/sim/jit/dialect/Lowered.h"

#include <gmock/gmock.h>

using namespace bittrue;
using Integers = std::vector<BigInt>;

namespace {

TEST(LoweredBits, SlicesIncludeBothEnds) {
  auto outcomes = outcomesOf(R"(
    func.func @f(%n: i12, %hi: index, %lo: index, %v: i8)
        -> (i16, i12, i1, i12, i12) attributes {otypes = "uuuuu", itypes = "u__u"} {
      %slice = allo.get_slice(%n : i12, %hi, %lo) -> i16
      %set = allo.set_slice(%n : i12, %hi, %lo, %v : i8) -> i12
      %bit = allo.get_bit(%n : i12, %hi) -> i1
      %copied = allo.set_bit(%n : i12, %lo, %bit : i1) -> i12
      %reversed = allo.bit_reverse(%n : i12)
      return %slice, %set, %bit, %copied, %reversed : i16, i12, i1, i12, i12
    })",
                             {{0xA5C, 7, 4, 0xF3}, {0xA5C, 11, 0, 0xF3}});
  EXPECT_EQ(integersOf(outcomes[0].outputs),
            (Integers{0x5, 0xA3C, 0, 0xA4C, 0x3A5}));
  EXPECT_EQ(integersOf(outcomes[1].outputs),
            (Integers{0xA5C, 0x0F3, 1, 0xA5D, 0x3A5}));
}

TEST(LoweredBits, AStructPacksItsFirstFieldLowest) {
  auto outcomes = outcomesOf(R"(
    !In = !allo.struct<i4, !allo.UFixed<8, 2>>
    !Out = !allo.struct<!In, f32>
    func.func @f(%bits: i12, %x: f32) -> (!Out, !allo.UFixed<8, 2>, f32) {
      %in = allo.int_to_struct(%bits) : i12 -> !In
      %out = allo.struct_construct(%in, %x) : !In, f32 -> !Out
      %cell = memref.alloc() : memref<!Out>
      linalg.fill ins(%out : !Out) outs(%cell : memref<!Out>)
      %kept = memref.load %cell[] : memref<!Out>
      %fixed = allo.struct_get %in[1] : !In -> !allo.UFixed<8, 2>
      %float = allo.struct_get %kept[1] : !Out -> f32
      return %kept, %fixed, %float : !Out, !allo.UFixed<8, 2>, f32
    })",
                             {{0xABC, 0x3FC00000}});
  EXPECT_EQ(integersOf(outcomes[0].outputs),
            (Integers{0x3FC00000ABC, 0xAB, 0x3FC00000}));
}

TEST(LoweredLogic, ARegionRunsOnlyWhileTheResultIsOpen) {
  auto outcomes = outcomesOf(R"(
    func.func @f(%a: i1, %n: i8) -> (i1, i1, i1, i1) {
      %b = allo.logical_or %n : i8 -> i1
      %all = allo.logical_and %a, %n : i1, i8 -> i1
      %and = allo.and { allo.yield %a : i1 },
                      { allo.print(%n) {format = "and"} : i8
                        allo.yield %b : i1 } : i1
      %or = allo.or { allo.yield %a : i1 },
                    { allo.print(%n) {format = "or"} : i8
                      allo.yield %b : i1 } : i1
      return %b, %all, %and, %or : i1, i1, i1, i1
    })",
                             {{0, 2}, {1, 0}});
  EXPECT_EQ(integersOf(outcomes[0].outputs), (Integers{1, 0, 0, 1}));
  EXPECT_EQ(integersOf(outcomes[1].outputs), (Integers{0, 0, 0, 1}));
  for (auto [outcome, format] : llvm::zip(outcomes, std::array{"or", "and"})) {
    ASSERT_EQ(outcome.printed.size(), 1U);
    EXPECT_EQ(outcome.printed[0].format, format);
  }
}

TEST(LoweredPrint, RecordsTypedValues) {
  auto outcomes = outcomesOf(R"(
    func.func @f(%a: i8, %wide: i70, %q: !hcl.Fixed<8, 3>, %n: index) {
      hcl.print(%a, %a, %wide) {format = "%d %d %d", signedness = "_u_"}
          : i8, i8, i70
      %m = memref.alloc(%n) : memref<?x1x!hcl.Fixed<8, 3>>
      linalg.fill ins(%q : !hcl.Fixed<8, 3>) outs(%m : memref<?x1x!hcl.Fixed<8, 3>>)
      hcl.print_memref(%m) : memref<?x1x!hcl.Fixed<8, 3>>
      return
    })",
                             {{-1, -5, -7, 2}});
  const std::vector<Printed> &printed = outcomes[0].printed;
  ASSERT_EQ(printed.size(), 2U);
  EXPECT_EQ(integersOf(printed[0].values), (Integers{-1, 255, -5}));
  EXPECT_EQ(printed[1].format, std::nullopt);
  EXPECT_EQ(integersOf(printed[1].values), (Integers{-7, -7}));
  EXPECT_EQ(printed[1].values[0].type(), ElementType::fixed(8, 3, true));
  EXPECT_EQ(printed[1].values[0].shape(), (Shape{2, 1}));
}

TEST(LoweredSchedule, HasNoEffectOnValues) {
  auto outcomes = outcomesOf(R"(
    !Banked = memref<4xi8, affine_map<(d) -> (d mod 2, d floordiv 2)>>
    func.func @f() -> !Banked {
      %m = memref.alloc() : !Banked
      affine.for %i = 0 to 4 {
        %v = arith.index_cast %i : index to i8
        affine.store %v, %m[%i] : !Banked
      }
      %stage = hcl.create_op_handle "s"
      %loop = hcl.create_loop_handle %stage, "i"
      %line = hcl.buffer_at(%m : !Banked, %loop) -> memref<1xf32>
      hcl.partition(%line : memref<1xf32>, CompletePartition, 0)
      return %m : !Banked
    })");
  EXPECT_EQ(integersOf(outcomes[0].outputs), (Integers{0, 1, 2, 3}));
}

/// A client that writes `%burst` numbers before it reads as many answers.
constexpr llvm::StringLiteral feedback = R"(!S = !allo.stream<i70, 2>
  func.func @client(%burst: index, %sum: memref<i70>, %ask: !S, %reply: !S) {
    affine.for %i = 0 to %burst {
      %v = arith.index_cast %i : index to i70
      allo.stream_put(%ask, [], %v) : !S contains i70
    }
    %zero = arith.constant 0 : i70
    %total = affine.for %i = 0 to %burst iter_args(%before = %zero) -> i70 {
      %v = allo.stream_get(%reply, []) : !S -> i70
      %after = arith.addi %before, %v : i70
      affine.yield %after : i70
    }
    affine.store %total, %sum[] : memref<i70>
    return
  }
  func.func @server(%burst: index, %step: i70, %ask: !S, %reply: !S) {
    affine.for %i = 0 to %burst {
      %v = allo.stream_get(%ask, []) : !S -> i70
      %w = arith.addi %v, %step : i70
      allo.stream_put(%reply, [], %w) : !S contains i70
    }
    return
  }
  func.func @f(%burst: index, %step: i70) -> i70 attributes {dataflow} {
    %sum = memref.alloc() : memref<i70>
    %ask = allo.stream_construct() : !S
    %reply = allo.stream_construct() : !S
    call @client(%burst, %sum, %ask, %reply) : (index, memref<i70>, !S, !S) -> ()
    call @server(%burst, %step, %ask, %reply) : (index, i70, !S, !S) -> ()
    %total = affine.load %sum[] : memref<i70>
    return %total : i70
  })";

TEST(LoweredDataflow, CallsRunConcurrently) {
  // Each stream holds two numbers, and the server one.
  auto outcomes = outcomesOf(feedback, {{5, -100}, {1, 7}});
  EXPECT_EQ(integersOf(outcomes[0].outputs), Integers{-490});
  EXPECT_EQ(integersOf(outcomes[1].outputs), Integers{7});
}

TEST(LoweredDataflow, ADeadlockIsReportedWhereItWaits) {
  auto outcomes = outcomesOf(feedback, {{6, 0}});
  ASSERT_FALSE(outcomes[0].finished());
  const Finding &finding = *outcomes[0].finding;
  EXPECT_EQ(finding.rule, "deadlock");
  EXPECT_EQ(toString(finding.location), "k.mlir:5:7");
  ASSERT_EQ(finding.notes.size(), 1U);
  EXPECT_EQ(toString(finding.notes[0].location), "k.mlir:20:7");
}

TEST(LoweredDataflow, AStreamCarriesACopyOfAnArray) {
  auto outcomes = outcomesOf(R"(
    !A = memref<2xi8>
    allo.stream_global @fifos : !allo.stream<!A, 2> [2, 3]
    func.func @f(%x: i8, %y: i8, %i: index) -> (!A, !A) {
      %m = memref.alloc() : !A
      linalg.fill ins(%x : i8) outs(%m : !A)
      allo.put_stream_global %m, @fifos[1, 0] : !A
      linalg.fill ins(%y : i8) outs(%m : !A)
      allo.put_stream_global %m, @fifos[0, 1] : !A
      allo.put_stream_global %m, @fifos[1, 0] : !A
      %first = allo.get_stream_global @fifos[%i - 1, %i] : !A
      %second = allo.get_stream_global @fifos[%i, 0] : !A
      return %first, %second : !A, !A
    })",
                             {{1, 2, 1}, {3, 4, 1}});
  EXPECT_EQ(integersOf(outcomes[0].outputs), (Integers{2, 2, 1, 1}));
  EXPECT_EQ(integersOf(outcomes[1].outputs), (Integers{4, 4, 3, 3}));
}

TEST(Lowering, RefusesByNameWhatItDoesNotRun) {
  auto outcomes = runLowered(R"(func.func @f() {
    %m = memref.alloc() : memref<4xi8>
    %r = allo.transform_layout %m offsets = [0] sizes = [4] strides = [1]
        : memref<4xi8> -> memref<4xi8>
    return
  })");
  ASSERT_TRUE(outcomes.errorIsA<Unsupported>());
  EXPECT_EQ(llvm::toString(outcomes.takeError()),
            "k.mlir:3:10: the JIT does not run 'allo.transform_layout'");
}

} // namespace
