// The evaluator's arithmetic: compute the exact number, then make it fit.
#pragma once

#include "ir/ast/Expr.h"

namespace bittrue::ast {

/// Why an op has no result, or null if it has one.
using Trouble = const char *;

/// A type with the numbers that wrapping into it needs.
class Domain {
public:
  explicit Domain(Type type);

  /// Keeps the low bits of the two's complement.
  void wrap(Integer &value) const;

  Type type;
  Integer lowest, highest;

private:
  Integer mask;
};

/// To fixed point a number is floored, and to an integer it is cut toward zero;
/// both then wrap, but a float must fit an integer. To a float it is rounded to
/// nearest, ties to even.
Trouble convert(Integer &value, const Type &from, const Domain &to);

/// An op of `isArithmetic` on two numbers of the domain. The amount of a shift
/// must be below the width.
Trouble calculate(Op op, const Integer &left, const Integer &right,
                  const Domain &domain, Integer &result);

bool compare(Op op, const Integer &left, const Integer &right,
             const Type &type);

/// Neg, Invert, Reverse, or an op of `isMath`, which is libm's function at the
/// type's precision.
void applyUnary(Op op, Integer &value, const Domain &domain);

/// `value` times 2^`exponent`, rounded down.
Integer scaled(const Integer &value, int exponent);

} // namespace bittrue::ast
