// The text that the IR builder and the Allo printer write. That it means what
// the source does is tested on generated programs.
#include "ir/ast/AlloSource.h"
#include "ir/ast/IrBuilder.h"
#include "tests/ir/ast/Evaluate.h"

namespace bittrue::ast {
namespace {

using testing::HasSubstr;
using testing::Not;

ast::Module increment() {
  Writer w;
  Handle a = w.placeholder("A", Type::uint(2), {4});
  return w.finish({w.compute("B", Type::uint(2), {4},
                             [&](auto i) { return a(i[0]) + 1; })});
}

TEST(AstBuilder, WritesHeteroCLsManner) {
  EXPECT_EQ(valueOf(compileToIr(increment(), Manner::HeteroCL)), R"(module {
  func.func @top(%arg0: memref<4xi2>) -> memref<4xi2> attributes {itypes = "u", otypes = "u"} {
    %0 = memref.alloc() {name = "B"} : memref<4xi2>
    affine.for %1 = 0 to 4 {
      %2 = affine.load %arg0[%1] {from = "A", unsigned} : memref<4xi2>
      %3 = arith.extui %2 : i2 to i33
      %4 = arith.constant 1 : i32
      %5 = arith.extsi %4 : i32 to i33
      %6 = arith.addi %3, %5 : i33
      %7 = arith.trunci %6 {unsigned} : i33 to i2
      affine.store %7, %0[%1] {to = "B", unsigned} : memref<4xi2>
    } {loop_name = "i0"}
    return %0 : memref<4xi2>
  }
}
)");
}

TEST(AstBuilder, MarksAllosAllocationsAndNothingInPlainMlir) {
  std::string allo = valueOf(compileToIr(increment(), Manner::Allo));
  EXPECT_THAT(allo, HasSubstr(R"(memref.alloc() {name = "B", unsigned})"));
  EXPECT_THAT(allo, HasSubstr(R"({to = "B"})"));
  std::string plain = valueOf(compileToIr(increment(), Manner::Plain));
  EXPECT_THAT(plain, Not(HasSubstr("unsigned")));
  EXPECT_THAT(plain, Not(HasSubstr("types")));
}

TEST(AstBuilder, GivesAChangeOfSignAnOp) {
  ast::Module module = returning(-1, Type::uint(32));
  EXPECT_THAT(valueOf(compileToIr(module, Manner::Allo)),
              HasSubstr("{unsigned} : i32 to i32"));
  EXPECT_THAT(valueOf(compileToIr(module, Manner::Plain)),
              Not(HasSubstr(" to ")));
}

TEST(AstBuilder, CarriesVariablesInPlainMlir) {
  Writer w;
  Handle sum = w.let("sum", {}, 0);
  w.loop(0, 4, 1, [&](const Expr &i) { w.assign(sum, Expr(sum) + i); });
  EXPECT_THAT(valueOf(compileToIr(w.finish({sum}), Manner::Plain)),
              HasSubstr("iter_args"));
  EXPECT_THAT(valueOf(compileToIr(w.finish({sum}), Manner::Allo)),
              HasSubstr("memref<i32>"));
}

TEST(AstBuilder, RefusesWhatAMannerLacks) {
  EXPECT_THAT(
      problemOf(compileToIr(returning(1, Type::fixed(8, 2)), Manner::Plain)),
      HasSubstr("plain MLIR has no"));
  EXPECT_THAT(problemOf(compileToIr(returning(1, Type::sint(1)), Manner::Allo)),
              HasSubstr("Int(1)"));
  Expr fine = constant(Type::fixed(80, 70), (Integer(1) << 60) + 1);
  EXPECT_THAT(problemOf(compileToIr(returning(fine), Manner::Allo)),
              HasSubstr("no double"));
}

TEST(AstAlloSource, WritesCastsAsTemporaries) {
  Writer w;
  Handle a = w.placeholder("A", Type::uint(8), {5});
  Handle b = w.compute("B", Type::fixed(8, 2), {4}, [&](auto i) {
    return select(a(i[0]), cast(Type::sint(3), a(i[0] + 1)),
                  getSlice(a(0), 2, 3));
  });
  EXPECT_THAT(valueOf(toAlloSource(w.finish({b}))), testing::EndsWith(R"(
def top(A: UInt(8)[5]) -> Fixed(8, 2)[4]:
    B: Fixed(8, 2)[4] = 0
    for i0 in range(0, 4):
        _t0: Int(3) = A[(i0 + 1)]
        _t1: UInt(8) = A[0]
        B[i0] = (_t0 if (A[i0] != 0) else _t1[2:5])
    return B


def schedule():
    return allo.customize(top)
)"));
}

TEST(AstAlloSource, RefusesWhatAlloCannotSay) {
  EXPECT_THAT(problemOf(toAlloSource(returning(ceilDiv(7, 2)))),
              HasSubstr("Allo cannot say 'ceildiv'"));
  EXPECT_THAT(
      problemOf(toAlloSource(returning(constant(Type::uint(40), 1LL << 35)))),
      HasSubstr("the literal"));
  ast::Module wrapping = increment();
  wrapping.rules = TypeRules::wrapping();
  EXPECT_THAT(problemOf(toAlloSource(wrapping)), HasSubstr("type rules"));
  Writer w;
  EXPECT_THAT(problemOf(toAlloSource(w.finish({w.let("lambda", {}, 1)}))),
              HasSubstr("the name 'lambda'"));
}

} // namespace
} // namespace bittrue::ast
