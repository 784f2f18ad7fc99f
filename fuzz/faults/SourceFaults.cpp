// Faults that give the builder wrong type rules or a wrong AST.
#include "fuzz/faults/Faults.h"

#include "ir/ast/Walk.h"

namespace bittrue {
namespace {

using namespace ast;
using enum Fault::Stage;
using enum Operation::Kind;
using Edit = std::function<void(Program &)>;
using Result = std::optional<Type>;

Edit withRule(std::vector<Op> ops, Result (*rule)(Type, Type)) {
  return [ops = std::move(ops), rule](Program &program) {
    program.source.rules = std::make_shared<TypeRules>(
        TypeRules(*program.source.rules).add(ops, rule));
  };
}

Edit inEachOperation(void (*edit)(Operation &)) {
  return [edit](Program &program) {
    forEachOperation(program.source.functions, edit);
  };
}

Edit inEachExpr(Expr (*replace)(const Expr &)) {
  return [replace](Program &program) {
    rewrite(program.source.functions, replace);
  };
}

Result widerInteger(Type left, Type right) {
  if (!left.isInteger() || !right.isInteger())
    return std::nullopt;
  return Type::integer(std::max(left.width, right.width),
                       left.isSigned() || right.isSigned());
}

Result unsignedWins(Type left, Type right) {
  Result type = widerInteger(left, right);
  if (type && left.isSigned() != right.isSigned())
    return Type::uint(type->width);
  return std::nullopt;
}

Result coarserFixed(Type left, Type right) {
  if (!left.isFixed() || !right.isFixed() || left.fraction == right.fraction)
    return std::nullopt;
  return Type::fixed(std::max(left.width, right.width) + 1,
                     std::min(left.fraction, right.fraction));
}

void elifBecomesIf(Operation &operation) {
  if (operation.kind == Elif)
    operation.kind = If;
}

void dropElseAfterElif(Operation &operation) {
  Block &body = operation.body;
  for (size_t index = 1; index < body.size(); ++index)
    if (body[index].kind == Else && body[index - 1].kind == Elif)
      body[index].body.clear();
}

void dropPartialStep(Operation &operation) {
  for (Axis &axis : operation.axes)
    if (axis.lower->op == Op::Constant && axis.upper->op == Op::Constant)
      axis.upper =
          constant(axis.upper->type,
                   axis.upper->value -
                       (axis.upper->value - axis.lower->value) % axis.step);
}

void startReductionAtZero(Operation &operation) {
  if (operation.kind == Reduce)
    operation.operands[0] = constant(operation.declared[0].type, 0);
}

void dropViewOffset(Operation &operation) {
  for (Stride &stride : operation.strides)
    stride.offset = 0;
}

/// The table becomes a tensor that every call fills anew.
void loseState(Program &program) {
  forEachOperation(program.source.functions, [](Operation &function) {
    Block body;
    for (Operation &each : function.body) {
      if (!each.isKept) {
        body.push_back(std::move(each));
        continue;
      }
      const Declaration &table = each.declared[0];
      body.push_back(
          {.kind = Allocate, .declared = {table}, .value = each.operands[0]});
      for (auto [index, cell] : llvm::enumerate(each.operands))
        body.push_back({.kind = Store,
                        .name = table.name,
                        .operands = {indexConstant(index)},
                        .value = cell});
    }
    function.body = std::move(body);
  });
}

Expr dropInvert(const Expr &expr) {
  return expr->op == Op::Invert ? expr->operands[0] : Expr();
}

Expr cutLiteral(const Expr &expr) {
  if (expr->op != Op::Constant || !expr->type.isInteger() ||
      expr->type.width <= 32)
    return {};
  Integer low = ((expr->value + 0x80000000U) & 0xffffffffU) - 0x80000000U;
  return constant(expr->type,
                  expr->type.isSigned() ? low : low & expr->type.highest());
}

Expr dropTermUnderMath(const Expr &expr) {
  if (!isMath(expr->op))
    return {};
  return unary(expr->op, rewrite(expr->operands[0], [](const Expr &part) {
                 return part->op == Op::Add && !part->type.isIndex()
                            ? cast(part->type, part->operands[0])
                            : Expr();
               }));
}

Expr narrowMath(const Expr &expr) {
  if (!isMath(expr->op) || expr->type != Type::floating(64))
    return {};
  return cast(expr->type,
              unary(expr->op, cast(Type::floating(32), expr->operands[0])));
}

/// A tensor whose sizes are static is left alone, or any input would show it.
void assumeSquares(Program &program) {
  for (const Declaration &parameter : program.source.top().parameters)
    if (parameter.shape == Shape{dynamicSize, dynamicSize})
      rewrite(program.source.functions, [&](const Expr &expr) {
        return expr->op == Op::Size && expr->name == parameter.name
                   ? tensorSize(parameter.name, 0)
                   : Expr();
      });
}

} // namespace

std::vector<Fault> sourceFaults() {
  return {
      {"sum-without-carry", TypeRule,
       "a sum is no wider than its wider operand",
       withRule({Op::Add}, widerInteger)},
      {"narrow-product", TypeRule,
       "a product is no wider than its wider operand",
       withRule({Op::Mul}, widerInteger)},
      {"mixed-compare-unsigned", TypeRule,
       "an Int and a UInt are compared as unsigned",
       withRule({Op::Lt, Op::Le, Op::Gt, Op::Ge}, unsignedWins)},
      {"mixed-choice-too-narrow", TypeRule,
       "min, max and select of an Int and a UInt leave no room for the sign",
       withRule({Op::Min, Op::Max, Op::Select}, widerInteger)},
      {"sum-drops-fraction", TypeRule,
       "a fixed-point sum keeps the fraction bits of its coarser operand",
       withRule({Op::Add, Op::Sub}, coarserFixed)},
      {"elif-becomes-if", Pass, "an elif is tested even after its if was taken",
       inEachOperation(elifBecomesIf)},
      {"else-lost-after-elif", Pass, "nesting an elif loses the final else",
       inEachOperation(dropElseAfterElif)},
      {"partial-step-dropped", Pass,
       "a loop whose step does not divide its range misses its last trip",
       inEachOperation(dropPartialStep)},
      {"reduction-starts-at-zero", Pass,
       "an accumulator is filled with 0 instead of its initial value",
       inEachOperation(startReductionAtZero)},
      {"state-lost", Pass,
       "a tensor that is kept between calls becomes a local", loseState},
      {"view-offset-dropped", Builder, "a view starts at its base's first cell",
       inEachOperation(dropViewOffset)},
      {"dropped-invert", Builder, "~x is built as x", inEachExpr(dropInvert)},
      {"literal-cut-to-32-bits", Builder,
       "every integer literal passes through an i32", inEachExpr(cutLiteral)},
      {"columns-from-rows", Builder,
       "a matrix of dynamic sizes is taken to be square", assumeSquares},
      {"term-lost-under-math", Optimizer,
       "in the operand of a math function, a + b becomes a",
       inEachExpr(dropTermUnderMath)},
      {"math-in-single-precision", Optimizer,
       "a math function of a double is computed on floats",
       inEachExpr(narrowMath)},
  };
}

} // namespace bittrue
