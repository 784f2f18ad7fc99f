#include "ir/ast/Inference.h"
#include "ir/ast/Scheme.h"
#include "tests/ir/ast/Evaluate.h"

namespace bittrue::ast {
namespace {

using testing::HasSubstr;

std::string typeOf(Op op, Type left, Type right) {
  std::optional<Type> type = TypeRules::heteroCL()->apply(op, left, right);
  return type ? toString(*type) : "none";
}

TEST(AstTypeRules, AreHeteroCLs) {
  Type i8 = Type::sint(8), u8 = Type::uint(8), index = Type::index();
  Type fixed = Type::fixed(12, 4), ufixed = Type::ufixed(10, 6);
  EXPECT_EQ(typeOf(Op::Add, Type::uint(2), Type::sint(32)), "Int(33)");
  EXPECT_EQ(typeOf(Op::Add, i8, u8), "Int(10)");
  EXPECT_EQ(typeOf(Op::Sub, u8, u8), "UInt(9)");
  EXPECT_EQ(typeOf(Op::Add, index, i8), "Int(34)");
  EXPECT_EQ(typeOf(Op::Add, index, index), "Index");
  EXPECT_EQ(typeOf(Op::Add, fixed, ufixed), "Fixed(15, 6)");
  EXPECT_EQ(typeOf(Op::Mul, fixed, ufixed), "Fixed(22, 10)");
  EXPECT_EQ(typeOf(Op::Mul, u8, i8), "Int(16)");
  EXPECT_EQ(typeOf(Op::Div, u8, Type::sint(32)), "Int(8)");
  EXPECT_EQ(typeOf(Op::Div, index, u8), "Index");
  EXPECT_EQ(typeOf(Op::Div, fixed, fixed), "Fixed(24, 12)");
  EXPECT_EQ(typeOf(Op::Div, i8, ufixed), "Fixed(19, 2)");
  EXPECT_EQ(typeOf(Op::Div, ufixed, i8), "Fixed(19, 14)");
  EXPECT_EQ(typeOf(Op::Div, ufixed, fixed), "Fixed(22, 14)");
  EXPECT_EQ(typeOf(Op::Rem, u8, i8), "Int(9)");
  EXPECT_EQ(typeOf(Op::Lt, u8, fixed), "Fixed(13, 4)");
  EXPECT_EQ(typeOf(Op::And, u8, i8), "Int(8)");
  EXPECT_EQ(typeOf(Op::Shl, u8, Type::sint(32)), "UInt(8)");
  EXPECT_EQ(typeOf(Op::Mul, fixed, Type::floating(32)), "Float(32)");
  EXPECT_EQ(typeOf(Op::Xor, fixed, i8), "none");
  EXPECT_EQ(typeOf(Op::Shr, Type::floating(32), i8), "none");
}

TEST(AstTypeRules, CanBeExtended) {
  auto rules = std::make_shared<TypeRules>(*TypeRules::heteroCL());
  rules->add(Op::Sub, [](Type left, Type right) -> std::optional<Type> {
    if (left.kind == Type::Kind::UInt && right.kind == Type::Kind::UInt)
      return Type::sint(std::max(left.width, right.width) + 1);
    return std::nullopt;
  });
  ast::Module module =
      returning(constant(Type::uint(8), 1) - constant(Type::uint(8), 2));
  EXPECT_EQ(evaluate(module).outputs[0], Cells{511});
  module.rules = rules;
  EXPECT_EQ(evaluate(module).outputs[0], Cells{-1});
  EXPECT_EQ(rules->apply(Op::Sub, Type::sint(8), Type::sint(8)), Type::sint(9));
}

/// What is wrong with a function of a tensor `A` and a scalar `x`.
std::string
problemIn(llvm::function_ref<void(Writer &, Handle, Handle)> write) {
  Writer writer;
  Handle a = writer.placeholder("A", Type::sint(8), {4});
  write(writer, a, writer.placeholder("x", Type::sint(8)));
  return problemOf(inferTypes(writer.finish()));
}

TEST(AstInference, RefusesWrongExpressions) {
  auto problemWith = [](const Expr &expr) {
    return problemIn([&](Writer &w, auto, auto) { w.let("v", {}, expr); });
  };
  Expr half = floatConstant(Type::floating(32), 0.5);
  EXPECT_EQ(problemWith(load("A", {0}) + variable("x")), "");
  EXPECT_THAT(problemWith(variable("y")), HasSubstr("no variable named 'y'"));
  EXPECT_THAT(problemWith(variable("A")), HasSubstr("no variable named 'A'"));
  EXPECT_THAT(problemWith(load("A", {0, 0})), HasSubstr("one subscript"));
  EXPECT_THAT(problemWith(load("A", {half})), HasSubstr("must be an integer"));
  EXPECT_THAT(problemWith(half & 1), HasSubstr("no type rule covers '&'"));
  EXPECT_THAT(problemWith(constant(Type::uint(2), 4)), HasSubstr("not fit"));
  EXPECT_THAT(problemWith(cast(Type::uint(0), 1)), HasSubstr("UInt(0)"));
  EXPECT_THAT(problemWith(getSlice(variable("x"), 0, 9)), HasSubstr("wider"));
}

TEST(AstInference, RefusesWrongOperations) {
#define EXPECT_PROBLEM(code, text)                                             \
  EXPECT_THAT(problemIn([](Writer &w, [[maybe_unused]] const Handle &a,        \
                           [[maybe_unused]] const Handle &x) { code; }),       \
              HasSubstr(text))
  EXPECT_PROBLEM(w.let("x", {}, 1), "'x' is declared twice");
  EXPECT_PROBLEM(w.let("a\"b", {}, 1), "not a valid name");
  EXPECT_PROBLEM(w.assign(x, 1), "'x' cannot be changed");
  EXPECT_PROBLEM(w.store(w.table("T", {}, {1, 2}), {0}, 1),
                 "cannot be changed");
  EXPECT_PROBLEM(w.allocate("B", {}, {0}), "no cells or too many");
  EXPECT_PROBLEM(w.allocate("B", {}, {1LL << 40, 1LL << 40}), "too many");
  EXPECT_PROBLEM(w.view("V", a, {3}, {{0, 2}}), "does not fit its base");
  EXPECT_PROBLEM(w.otherwise([] {}), "does not follow an if");
  EXPECT_PROBLEM(w.loop(0, 4, 0, [](const Expr &) {}), "step must be positive");
  EXPECT_PROBLEM(w.call("top", {a, x}), "no function named 'top'");
  EXPECT_PROBLEM(w.function("f", [&] { return std::vector{a}; }),
                 "returns 'A'");
#undef EXPECT_PROBLEM
  EXPECT_THAT(problemOf(inferTypes({})), HasSubstr("one or more functions"));
}

TEST(AstScheme, RetypesTensorsAndTheirViews) {
  Writer w;
  Handle a = w.placeholder("A", Type::sint(32), {2});
  Handle b =
      w.compute("B", Type::sint(32), {2}, [&](auto i) { return a(i[0]) + 1; });
  Handle last = w.let("last", Type::sint(32), w.view("V", b, {1}, {{1, 1}})(0));
  ast::Module module = w.finish({b, last});

  auto outputs = [&](const Scheme &scheme) {
    return evaluate(valueOf(scheme.apply(module)), {{2, 6}}).outputs;
  };
  EXPECT_EQ(outputs(Scheme().downsize("B", Type::uint(2))),
            (std::vector<Cells>{{3, 3}, {3}, {2, 6}}));
  EXPECT_EQ(outputs(Scheme().quantize("B", Type::fixed(5, 2))),
            (std::vector<Cells>{{12, -4}, {-1}, {2, 6}}));
  EXPECT_THAT(problemOf(Scheme().downsize("C", Type::uint(2)).apply(module)),
              HasSubstr("no tensor named 'C'"));
  EXPECT_THAT(problemOf(Scheme().quantize("B", Type::uint(2)).apply(module)),
              HasSubstr("quantize needs"));
  EXPECT_THAT(
      problemOf(Scheme().downsize("B", Type::fixed(4, 2)).apply(module)),
      HasSubstr("downsize needs"));
}

} // namespace
} // namespace bittrue::ast
