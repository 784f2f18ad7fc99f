// Expressions: immutable trees without side effects, which are cheap to copy.
// docs/ast.md gives the meaning of each op.
#pragma once

#include "ir/ast/Type.h"

#include "llvm/ADT/StringRef.h"

#include <memory>
#include <vector>

namespace bittrue::ast {

enum class Op {
  Constant,
  Variable,
  Load,
  Cast,

  Neg,
  Invert,
  Reverse,
  Not,

  Add,
  Sub,
  Mul,
  Div,
  FloorDiv,
  CeilDiv,
  Rem,
  Mod,
  Min,
  Max,
  Shl,
  Shr,
  And,
  Or,
  Xor,

  Eq,
  Ne,
  Lt,
  Le,
  Gt,
  Ge,

  LogicalAnd,
  LogicalOr,
  Select,

  GetBit,
  GetSlice,
  SetBit,
  SetSlice,

  Exp,
  Log,
  Sin,
  Sqrt,
  Tanh,

  Size,
};
constexpr unsigned opCount = static_cast<unsigned>(Op::Size) + 1;

constexpr bool isArithmetic(Op op) { return op >= Op::Add && op <= Op::Xor; }
constexpr bool isDivision(Op op) { return op >= Op::Div && op <= Op::Mod; }
constexpr bool isShift(Op op) { return op == Op::Shl || op == Op::Shr; }
constexpr bool isComparison(Op op) { return op >= Op::Eq && op <= Op::Ge; }
constexpr bool isBitAccess(Op op) {
  return op >= Op::GetBit && op <= Op::SetSlice;
}
constexpr bool isMath(Op op) { return op >= Op::Exp && op <= Op::Tanh; }

/// The operator or function that the op prints as: `+`, `min`.
llvm::StringRef spelling(Op op);

struct Node;

class Expr {
public:
  /// No expression.
  Expr() = default;
  /// A literal is an Int(32), but an Index beside a loop variable.
  Expr(int literal);
  explicit Expr(Node node);

  explicit operator bool() const { return node != nullptr; }
  const Node &operator*() const { return *node; }
  const Node *operator->() const { return node.get(); }

private:
  std::shared_ptr<const Node> node;
};

struct Node {
  Op op;
  /// The subscripts of a Load. The condition and then the arms of a Select. The
  /// number, the lowest bit's position and then the new bits of a bit access.
  std::vector<Expr> operands = {};
  /// Given for a Constant and a Cast; inference fills it in for the others.
  Type type = {};
  /// What the operands are converted to first, by the op's type rule. Of a bit
  /// access, the UInt of the bits that are read or written.
  Type operandType = {};
  /// Of a Variable, or the tensor of a Load or a Size.
  std::string name = {};
  /// Of a Constant, or the dimension of a Size.
  Integer value = 0;
};

Expr constant(Type type, Integer value);
Expr indexConstant(int64_t value);
/// A constant of a Float type, rounded to it.
Expr floatConstant(Type type, double value);
/// The number that a constant of a Float type stands for.
double floatValue(const Node &constant);

/// A scalar by its name, or a whole tensor as the argument of a call.
Expr variable(std::string name);
Expr loopVariable(std::string name);
Expr load(std::string tensor, std::vector<Expr> subscripts);
/// The Index that one dimension of the tensor has in this call.
Expr tensorSize(std::string tensor, unsigned dimension);
Expr cast(Type type, Expr value);
Expr unary(Op op, Expr operand);
Expr binary(Op op, Expr left, Expr right);
Expr select(Expr condition, Expr ifTrue, Expr ifFalse);

Expr getBit(Expr number, Expr position);
Expr getSlice(Expr number, Expr position, unsigned length);
/// `number` with some bits replaced.
Expr setBit(Expr number, Expr position, Expr bit);
Expr setSlice(Expr number, Expr position, unsigned length, Expr bits);

#define BITTRUE_AST_BINARY(function, op)                                       \
  inline Expr function(Expr left, Expr right) {                                \
    return binary(Op::op, std::move(left), std::move(right));                  \
  }
BITTRUE_AST_BINARY(operator+, Add)
BITTRUE_AST_BINARY(operator-, Sub)
BITTRUE_AST_BINARY(operator*, Mul)
BITTRUE_AST_BINARY(operator/, Div)
BITTRUE_AST_BINARY(floorDiv, FloorDiv)
BITTRUE_AST_BINARY(ceilDiv, CeilDiv)
BITTRUE_AST_BINARY(operator%, Rem)
BITTRUE_AST_BINARY(mod, Mod)
BITTRUE_AST_BINARY(min, Min)
BITTRUE_AST_BINARY(max, Max)
BITTRUE_AST_BINARY(operator<<, Shl)
BITTRUE_AST_BINARY(operator>>, Shr)
BITTRUE_AST_BINARY(operator&, And)
BITTRUE_AST_BINARY(operator|, Or)
BITTRUE_AST_BINARY(operator^, Xor)
BITTRUE_AST_BINARY(operator==, Eq)
BITTRUE_AST_BINARY(operator!=, Ne)
BITTRUE_AST_BINARY(operator<, Lt)
BITTRUE_AST_BINARY(operator<=, Le)
BITTRUE_AST_BINARY(operator>, Gt)
BITTRUE_AST_BINARY(operator>=, Ge)
BITTRUE_AST_BINARY(logicalAnd, LogicalAnd)
BITTRUE_AST_BINARY(logicalOr, LogicalOr)
#undef BITTRUE_AST_BINARY

inline Expr operator-(Expr value) { return unary(Op::Neg, std::move(value)); }
inline Expr operator~(Expr value) {
  return unary(Op::Invert, std::move(value));
}
inline Expr logicalNot(Expr value) { return unary(Op::Not, std::move(value)); }

} // namespace bittrue::ast
