#include "ir/ast/evaluator/Expressions.h"

namespace bittrue::ast {

void Slot::allocate() {
  storage.resize(declaration.size());
  first = storage.data();
  steps.assign(declaration.shape.size(), 1);
  for (size_t axis = steps.size(); axis > 1; --axis)
    steps[axis - 2] = steps[axis - 1] * declaration.shape[axis - 1];
}

void Slot::alias(const Slot &other) {
  first = other.first;
  steps = other.steps;
  isReadOnly = other.isReadOnly;
}

/// The value if it is in [0, limit).
static std::optional<int64_t> below(const Integer &value, int64_t limit) {
  const auto &number = value.backend();
  if (number.sign() || number.size() > 1 ||
      number.limbs()[0] >= static_cast<uint64_t>(limit))
    return std::nullopt;
  return number.limbs()[0];
}

Slot &ExpressionCompiler::declare(const Declaration &declaration) {
  slots.push_back({declaration});
  return *(slotsByName[declaration.name] = &slots.back());
}

const Integer &ExpressionCompiler::demand(const Compiled &value) {
  bool outer = std::exchange(isDiscarded, false);
  const Integer &result = value();
  isDiscarded = outer;
  return result;
}

Compiled ExpressionCompiler::compile(const Expr &expr) {
  Compiled value = compileNode(*expr);
  if (!observer)
    return value;
  return [this, expr, value = std::move(value)]() -> const Integer & {
    const Integer &result = value();
    observer(*expr, result);
    return result;
  };
}

Compiled ExpressionCompiler::compile(const Expr &expr, const Type &type) {
  Compiled value = compile(expr);
  Type from = expr->type;
  if (from == type ||
      (!from.isFloat() && from.fraction == type.fraction && type.holds(from)))
    return value;
  return [this, value = std::move(value), from, to = Domain(type),
          result = Integer()]() mutable -> const Integer & {
    result = value();
    report(convert(result, from, to));
    return result;
  };
}

std::function<Integer &()>
ExpressionCompiler::compileCell(llvm::StringRef tensor,
                                llvm::ArrayRef<Expr> subscripts) {
  std::vector<Compiled> positions;
  for (const Expr &subscript : subscripts)
    positions.push_back(compile(subscript, Type::index()));
  return [this, &home = slot(tensor),
          positions = std::move(positions)]() -> Integer & {
    Integer *cell = home.first;
    for (size_t axis = 0; axis < positions.size(); ++axis) {
      auto at = below(demand(positions[axis]), home.declaration.shape[axis]);
      if (!at) {
        report("a subscript is out of bounds");
        return spareCell = 0;
      }
      cell += *at * home.steps[axis];
    }
    return *cell;
  };
}

Compiled ExpressionCompiler::compileUnary(const Node &node) {
  return [op = node.op, value = compile(node.operands[0]),
          domain = Domain(node.type),
          result = Integer()]() mutable -> const Integer & {
    result = value();
    applyUnary(op, result, domain);
    return result;
  };
}

Compiled ExpressionCompiler::compileArithmetic(const Node &node) {
  return
      [this, op = node.op, left = compile(node.operands[0], node.type),
       right = compile(node.operands[1], node.type), domain = Domain(node.type),
       result = Integer()]() mutable -> const Integer & {
        if (isDivision(op))
          report(calculate(op, demand(left), demand(right), domain, result));
        else
          calculate(op, left(), right(), domain, result);
        return result;
      };
}

Compiled ExpressionCompiler::compileShift(const Node &node) {
  Type amountType = node.type.isFixed() ? Type::sint(32) : node.type;
  return [this, op = node.op, value = compile(node.operands[0], node.type),
          amount = compile(node.operands[1], amountType),
          domain = Domain(node.type),
          result = Integer()]() mutable -> const Integer & {
    const Integer &number = value(), &distance = amount();
    if (below(distance, domain.type.width))
      calculate(op, number, distance, domain, result);
    else if (!isDiscarded)
      report("a shift is negative or past the width");
    return result;
  };
}

Compiled ExpressionCompiler::compileTest(const Node &node) {
  if (isComparison(node.op))
    return [this, op = node.op, type = node.operandType,
            left = compile(node.operands[0], node.operandType),
            right = compile(node.operands[1],
                            node.operandType)]() -> const Integer & {
      return truths[compare(op, left(), right(), type)];
    };
  if (node.op == Op::Not)
    return [this, value = compile(node.operands[0])]() -> const Integer & {
      return truths[value().is_zero()];
    };
  return [this, needed = node.op == Op::LogicalAnd ? 2 : 1,
          left = compile(node.operands[0]),
          right = compile(node.operands[1])]() -> const Integer & {
    return truths[!left().is_zero() + !right().is_zero() >= needed];
  };
}

Compiled ExpressionCompiler::compileSelect(const Node &node) {
  return [this, condition = compile(node.operands[0]),
          ifTrue = compile(node.operands[1], node.type),
          ifFalse = compile(node.operands[2], node.type)]() -> const Integer & {
    bool isTrue = !condition().is_zero();
    bool outer = std::exchange(isDiscarded, true);
    (isTrue ? ifFalse : ifTrue)();
    isDiscarded = outer;
    return (isTrue ? ifTrue : ifFalse)();
  };
}

Compiled ExpressionCompiler::compileBitAccess(const Node &node) {
  const Expr &number = node.operands[0];
  int64_t positions = number->type.width - node.operandType.width + 1;
  Compiled bits;
  if (node.operands.size() == 3)
    bits = compile(node.operands[2], node.operandType);
  return [this, value = compile(number),
          position = compile(node.operands[1], Type::index()), positions,
          bits = std::move(bits), field = Domain(node.operandType),
          whole = Domain(node.type),
          result = Integer()]() mutable -> const Integer & {
    std::optional<int64_t> at = below(demand(position), positions);
    if (!at) {
      report("a bit's position is out of bounds");
      return result;
    }
    const Integer &old = value();
    result = scaled(old, -*at);
    field.wrap(result);
    if (bits) {
      result = old + scaled(bits() - result, *at);
      whole.wrap(result);
    }
    return result;
  };
}

Compiled ExpressionCompiler::compileNode(const Node &node) {
  switch (node.op) {
  case Op::Constant:
    return [&node]() -> const Integer & { return node.value; };
  case Op::Variable:
    return
        [cell = slot(node.name).first]() -> const Integer & { return *cell; };
  case Op::Load:
    return compileCell(node.name, node.operands);
  case Op::Size:
    return [&home = slot(node.name), axis = node.value.convert_to<size_t>(),
            size = Integer()]() mutable -> const Integer & {
      return size = home.declaration.shape[axis];
    };
  case Op::Cast:
    return compile(node.operands[0], node.type);
  case Op::Neg:
  case Op::Invert:
  case Op::Reverse:
    return compileUnary(node);
  case Op::Shl:
  case Op::Shr:
    return compileShift(node);
  case Op::Select:
    return compileSelect(node);
  default:
    if (isMath(node.op))
      return compileUnary(node);
    if (isBitAccess(node.op))
      return compileBitAccess(node);
    return isArithmetic(node.op) ? compileArithmetic(node) : compileTest(node);
  }
}

} // namespace bittrue::ast
