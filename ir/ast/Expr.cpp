#include "ir/ast/Expr.h"

#include <bit>

namespace bittrue::ast {

llvm::StringRef spelling(Op op) {
  static constexpr const char *names[] = {
      "constant", "variable", "load",    "cast",      "-",       "~",
      "reverse",  "not",      "+",       "-",         "*",       "/",
      "floordiv", "ceildiv",  "%",       "mod",       "min",     "max",
      "<<",       ">>",       "&",       "|",         "^",       "==",
      "!=",       "<",        "<=",      ">",         ">=",      "and",
      "or",       "select",   "get_bit", "get_slice", "set_bit", "set_slice",
      "exp",      "log",      "sin",     "sqrt",      "tanh",    "size"};
  static_assert(std::size(names) == opCount);
  return names[static_cast<unsigned>(op)];
}

Expr::Expr(int literal) : Expr(constant(Type::sint(32), literal)) {}

Expr::Expr(Node node) : node(std::make_shared<Node>(std::move(node))) {}

Expr constant(Type type, Integer value) {
  return Expr({.op = Op::Constant, .type = type, .value = std::move(value)});
}

Expr indexConstant(int64_t value) { return constant(Type::index(), value); }

Expr floatConstant(Type type, double value) {
  if (type.width == 32)
    return constant(type, std::bit_cast<uint32_t>(static_cast<float>(value)));
  return constant(type, std::bit_cast<uint64_t>(value));
}

double floatValue(const Node &constant) {
  if (constant.type.width == 32)
    return std::bit_cast<float>(constant.value.convert_to<uint32_t>());
  return std::bit_cast<double>(constant.value.convert_to<uint64_t>());
}

Expr variable(std::string name) {
  return Expr({.op = Op::Variable, .name = std::move(name)});
}

Expr loopVariable(std::string name) {
  return Expr(
      {.op = Op::Variable, .type = Type::index(), .name = std::move(name)});
}

Expr load(std::string tensor, std::vector<Expr> subscripts) {
  return Expr({.op = Op::Load,
               .operands = std::move(subscripts),
               .name = std::move(tensor)});
}

Expr tensorSize(std::string tensor, unsigned dimension) {
  return Expr({.op = Op::Size,
               .type = Type::index(),
               .name = std::move(tensor),
               .value = dimension});
}

Expr cast(Type type, Expr value) {
  return Expr({.op = Op::Cast, .operands = {std::move(value)}, .type = type});
}

Expr unary(Op op, Expr operand) {
  return Expr({.op = op, .operands = {std::move(operand)}});
}

/// Keeps `i + 1` an Index, so that it can be an affine subscript.
static void adaptLiteral(Expr &literal, const Expr &other) {
  if (literal->op == Op::Constant && literal->type == Type::sint(32) &&
      other->type.isIndex())
    literal = constant(Type::index(), literal->value);
}

Expr binary(Op op, Expr left, Expr right) {
  adaptLiteral(left, right);
  adaptLiteral(right, left);
  bool isIndex =
      isArithmetic(op) && left->type.isIndex() && right->type.isIndex();
  return Expr({.op = op,
               .operands = {std::move(left), std::move(right)},
               .type = isIndex ? Type::index() : Type()});
}

Expr select(Expr condition, Expr ifTrue, Expr ifFalse) {
  return Expr({.op = Op::Select,
               .operands = {std::move(condition), std::move(ifTrue),
                            std::move(ifFalse)}});
}

static Expr bitAccess(Op op, unsigned length, std::vector<Expr> operands) {
  return Expr({.op = op,
               .operands = std::move(operands),
               .operandType = Type::uint(length)});
}

Expr getBit(Expr number, Expr position) {
  return bitAccess(Op::GetBit, 1, {std::move(number), std::move(position)});
}

Expr getSlice(Expr number, Expr position, unsigned length) {
  return bitAccess(Op::GetSlice, length,
                   {std::move(number), std::move(position)});
}

Expr setBit(Expr number, Expr position, Expr bit) {
  return bitAccess(Op::SetBit, 1,
                   {std::move(number), std::move(position), std::move(bit)});
}

Expr setSlice(Expr number, Expr position, unsigned length, Expr bits) {
  return bitAccess(Op::SetSlice, length,
                   {std::move(number), std::move(position), std::move(bits)});
}

} // namespace bittrue::ast
