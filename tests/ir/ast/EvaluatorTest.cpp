#include "tests/ir/ast/Evaluate.h"

#include <cmath>

namespace bittrue::ast {
namespace {

using testing::HasSubstr;

const Type f32 = Type::floating(32);

Integer number(const Expr &expr, Type type = Type::sint(400)) {
  return evaluate(returning(expr, type)).outputs.at(0).at(0);
}

std::string whyUndefined(const Expr &expr) {
  return evaluate(returning(expr)).reason;
}

Expr i8(int value) { return constant(Type::sint(8), value); }

TEST(AstEvaluator, DividesInEveryRounding) {
  for (int left = -9; left <= 9; ++left)
    for (int right : {-4, -3, -1, 1, 2, 5}) {
      double exact = static_cast<double>(left) / right;
      int floor = std::floor(exact), ceiling = std::ceil(exact);
      EXPECT_EQ(number(i8(left) / i8(right)), left / right);
      EXPECT_EQ(number(i8(left) % i8(right)), left % right);
      EXPECT_EQ(number(floorDiv(i8(left), i8(right))), floor);
      EXPECT_EQ(number(ceilDiv(i8(left), i8(right))), ceiling);
      EXPECT_EQ(number(mod(i8(left), i8(right))), left - floor * right);
    }
}

TEST(AstEvaluator, CallsMathFunctionsAtTheirOwnPrecision) {
  auto root = [](Type type) {
    return number(unary(Op::Sqrt, floatConstant(type, 2)), Type::floating(64));
  };
  EXPECT_EQ(root(Type::floating(64)), 0x3ff6a09e667f3bcd);
  EXPECT_EQ(root(f32), 0x3ff6a09e60000000);
  EXPECT_THAT(problemOf(Evaluator::create(returning(unary(Op::Exp, 1)))),
              HasSubstr("'exp' needs a Float"));
}

TEST(AstEvaluator, TakesDynamicSizesFromEachCall) {
  Writer top;
  Handle a = top.placeholder("A", Type::sint(8), {dynamicSize, dynamicSize});
  top.loop(0, a.size(0), 1,
           [&](const Expr &row) { top.store(a, {row, a.size(1) - 1}, 9); });
  Evaluator evaluator = valueOf(Evaluator::create(top.finish()));
  auto run = [&](Shape shape) {
    return evaluator.run({Cells(6)}, Evaluator::defaultTrips, {shape});
  };
  EXPECT_EQ(valueOf(run({2, 3})).outputs[0], (Cells{0, 0, 9, 0, 0, 9}));
  EXPECT_EQ(valueOf(run({3, 2})).outputs[0], (Cells{0, 9, 0, 9, 0, 9}));
  EXPECT_THAT(problemOf(run({6})), HasSubstr("needs a shape that fits it"));

  top.allocate("B", Type::sint(8), {dynamicSize});
  EXPECT_THAT(problemOf(Evaluator::create(top.finish())),
              HasSubstr("has a dynamic size, and is no parameter"));
}

TEST(AstEvaluator, WrapsAtEveryWidth) {
  for (unsigned width : {2, 8, 63, 64, 65, 128, 129, 300}) {
    Integer half = Integer(1) << (width - 1);
    Expr top = constant(Type::uint(width), half);
    EXPECT_EQ(number(cast(Type::sint(width), top)), -half);
    EXPECT_EQ(number(cast(Type::uint(width), -1)), 2 * half - 1);
    EXPECT_EQ(number(top << 1), 0);
    EXPECT_EQ(number(~top), half - 1);
    EXPECT_EQ(number(cast(Type::sint(width), top) >> 1), -half / 2);
    EXPECT_EQ(number(unary(Op::Reverse, top)), 1);
    EXPECT_EQ(number(top + top), 2 * half);
  }
}

TEST(AstEvaluator, FloorsToFixedPointAndCutsToIntegers) {
  Expr minusFiveQuarters = constant(Type::fixed(8, 2), -5);
  EXPECT_EQ(number(minusFiveQuarters), -1);
  EXPECT_EQ(number(minusFiveQuarters, Type::fixed(8, 1)), -3);
  EXPECT_EQ(number(minusFiveQuarters * minusFiveQuarters, Type::fixed(9, 4)),
            25);
  EXPECT_EQ(number(minusFiveQuarters / i8(3), Type::fixed(16, 10)), -426);
  EXPECT_EQ(number(floatConstant(f32, -1.3), Type::fixed(8, 2)), -6);
  EXPECT_EQ(number(floatConstant(f32, -1.9)), -1);
}

TEST(AstEvaluator, RoundsToTheNearestFloat) {
  for (int value : {0, -7, 16777217, 16777219, -16777221, 33554435, INT32_MAX})
    EXPECT_EQ(number(value, f32), floatConstant(f32, value)->value);
  // Rounding to a double first would lose the last bit, and then round down.
  Integer aboveTie = (Integer(1) << 100) + (Integer(1) << 76) + 1;
  EXPECT_EQ(number(cast(f32, constant(Type::uint(101), aboveTie))),
            (Integer(1) << 100) + (Integer(1) << 77));
  Expr nan = floatConstant(f32, NAN);
  EXPECT_EQ(number(nan != nan), 1);
  EXPECT_EQ(number(min(nan, floatConstant(f32, 1)) <= 1), 0);
}

TEST(AstEvaluator, AccessesBits) {
  EXPECT_EQ(number(getSlice(i8(-96), 4, 4)), 10);
  EXPECT_EQ(number(getBit(i8(-96), 6)), 0);
  EXPECT_EQ(number(setSlice(i8(1), 5, 3, 12)), -127);
  EXPECT_EQ(number(setBit(i8(-1), 7, 0)), 127);
}

TEST(AstEvaluator, KnowsWhatIsUndefined) {
  EXPECT_THAT(whyUndefined(i8(1) / i8(0)), HasSubstr("by zero"));
  EXPECT_THAT(whyUndefined(i8(-128) % i8(-1)), HasSubstr("by -1"));
  EXPECT_THAT(whyUndefined(i8(1) << 8), HasSubstr("shift"));
  EXPECT_THAT(whyUndefined(getSlice(i8(1), 5, 4)), HasSubstr("position"));
  EXPECT_THAT(whyUndefined(cast(Type::sint(8), floatConstant(f32, 128))),
              HasSubstr("does not fit"));
  // Both arms are computed, but only a chosen shift has to make sense.
  EXPECT_EQ(number(select(0, i8(1) << 8, i8(3))), 3);
  EXPECT_THAT(whyUndefined(select(0, i8(1) / i8(0), 3)), HasSubstr("by zero"));
  EXPECT_THAT(whyUndefined(select(0, i8(1) / (i8(1) << 8), 3)),
              HasSubstr("shift"));
}

TEST(AstEvaluator, RunsLoopsBranchesAndViews) {
  Writer w;
  Handle a = w.placeholder("A", {}, {6});
  Handle n = w.placeholder("n", {});
  Handle odd = w.view("odd", a, {3}, {{1, 2}});
  w.loop(0, n, 1, [&](const Expr &i) {
    w.when(i == 0, [&] { w.store(odd, {i}, 10); })
        .orWhen(i < 2, [&] { w.store(odd, {i}, a(1) + 1); })
        .otherwise([&] { w.store(odd, {i}, -1); });
  });
  Handle total =
      w.reduce("total", {}, Op::Add, 100, {6}, [&](auto i) { return a(i[0]); });
  ast::Module module = w.finish({total});

  Cells ones(6, 1);
  EXPECT_EQ(evaluate(module, {ones, {3}}).outputs,
            (std::vector<Cells>{{123}, {1, 10, 1, 11, 1, -1}}));
  EXPECT_EQ(evaluate(module, {ones, {-2}}).outputs[0], Cells{106});
  EXPECT_THAT(evaluate(module, {ones, {4}}).reason, HasSubstr("out of bounds"));
  Evaluator evaluator = valueOf(Evaluator::create(module));
  EXPECT_THAT(problemOf(evaluator.run({ones})), HasSubstr("2 arguments"));
  EXPECT_THAT(problemOf(evaluator.run({{1}, {1}})), HasSubstr("6 cells"));
}

TEST(AstEvaluator, StopsAnEndlessLoop) {
  Writer w;
  w.loopWhile(1, [] {});
  EXPECT_EQ(valueOf(valueOf(Evaluator::create(w.finish())).run({}, 100)).status,
            Evaluation::Status::OverBudget);
}

} // namespace
} // namespace bittrue::ast
