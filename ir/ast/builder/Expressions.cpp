#include "ir/ast/builder/Builder.h"

namespace bittrue::ast {

Value Builder::build(const Expr &expr, const Type &type) {
  return convert(build(expr), type);
}

Value Builder::buildIndex(const Expr &expr) {
  if (expr->op == Op::Constant && Type::index().holds(expr->type))
    return constant(Type::index(), expr->value);
  return build(expr, Type::index());
}

Value Builder::buildUnary(const Node &node) {
  const Type &type = node.type;
  Value operand = build(node.operands[0]);
  if (node.op == Op::Not)
    operand = truth(operand);
  if (isMath(node.op))
    return define(type, cat("math.", spelling(node.op), " ", operand.name,
                            " : ", typeText(type)));
  if (node.op == Op::Reverse)
    return define(type, cat(dialect("bit_reverse"), "(", operand.name, " : ",
                            typeText(type), ")", mark(type)));
  if (node.op != Op::Neg)
    return arithmetic(Op::Xor, operand,
                      constant(type, type.isSigned() ? -1 : type.highest()));
  if (type.isFloat())
    return define(type,
                  cat("arith.negf ", operand.name, " : ", typeText(type)));
  return arithmetic(Op::Sub, constant(type, 0), operand);
}

Value Builder::buildBinary(const Node &node) {
  if (node.op == Op::LogicalAnd || node.op == Op::LogicalOr) {
    Value left = truth(build(node.operands[0]));
    Value right = truth(build(node.operands[1]));
    return arithmetic(node.op == Op::LogicalAnd ? Op::And : Op::Or, left,
                      right);
  }
  const Type &type = node.operandType;
  Value left = build(node.operands[0], type);
  Value right =
      build(node.operands[1],
            isShift(node.op) && type.isFixed() ? Type::sint(32) : type);
  return isComparison(node.op) ? compare(node.op, left, right)
                               : arithmetic(node.op, left, right);
}

/// In shifts and masks, for plain MLIR.
Value Builder::expandBitAccess(const Node &node, const Value &number) {
  Type word = Type::uint(number.type.width);
  Value bits = convert(number, word);
  const Expr &at = node.operands[1];
  Value position =
      at->op == Op::Constant && at->value >= 0 && at->value < word.width
          ? constant(word, at->value)
          : convert(buildIndex(at), word);
  if (node.operands.size() == 2)
    return convert(arithmetic(Op::Shr, bits, position), node.type);
  Value field = convert(build(node.operands[2], node.operandType), word);
  Value mask =
      arithmetic(Op::Shl, constant(word, node.operandType.highest()), position);
  Value others = arithmetic(Op::Xor, mask, constant(word, word.highest()));
  Value kept = arithmetic(Op::And, bits, others);
  return convert(arithmetic(Op::Or, kept, arithmetic(Op::Shl, field, position)),
                 node.type);
}

Value Builder::buildBitAccess(const Node &node) {
  Value number = build(node.operands[0]);
  if (isPlain())
    return expandBitAccess(node, number);
  const Expr &position = node.operands[1];
  Value low = buildIndex(position);
  std::string operands = cat(number.name, " : ", typeText(number.type), ", ");
  if (node.op == Op::GetSlice || node.op == Op::SetSlice) {
    unsigned above = node.operandType.width - 1;
    Value high = position->op == Op::Constant && abs(position->value) < INT_MAX
                     ? constant(Type::index(), position->value + above)
                     : arithmetic(Op::Add, low, constant(Type::index(), above));
    operands += high.name + ", ";
  }
  operands += low.name;
  if (node.operands.size() == 3)
    operands += cat(", ", build(node.operands[2], node.operandType).name, " : ",
                    typeText(node.operandType));
  return define(node.type, cat(dialect(spelling(node.op)), "(", operands, ")",
                               mark(node.type), " -> ", typeText(node.type)));
}

Value Builder::build(const Expr &expr) {
  const Node &node = *expr;
  switch (node.op) {
  case Op::Constant:
    return constant(node.type, node.value);
  case Op::Variable:
  case Op::Load:
    if (auto found = operandsOfGeneric.find(&node);
        found != operandsOfGeneric.end())
      return found->second;
    return load(node.name, node.operands);
  case Op::Size: {
    const Binding &tensor = bindings.at(node.name);
    return define(node.type, cat("memref.dim ", tensor.name, ", ",
                                 constant(Type::index(), node.value).name,
                                 " : ", tensor.memrefType));
  }
  case Op::Cast:
    return build(node.operands[0], node.type);
  case Op::Select: {
    Value condition = truth(build(node.operands[0]));
    Value ifTrue = build(node.operands[1], node.type);
    return choose(condition, ifTrue, build(node.operands[2], node.type));
  }
  default:
    if (std::optional<Value> value = buildAffineValue(expr))
      return *value;
    if (isBitAccess(node.op))
      return buildBitAccess(node);
    return node.operands.size() == 1 ? buildUnary(node) : buildBinary(node);
  }
}

} // namespace bittrue::ast
