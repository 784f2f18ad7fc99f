// What a piece of the interpreter's arithmetic makes of its operands' bounds.
#pragma once

#include "interp/bounds/Bound.h"
#include "interp/semantics/Integer.h"
#include "interp/semantics/Real.h"
#include "ir/analysis/Latitude.h"

namespace bittrue::bounds {

/// One execution of a primitive.
struct Use {
  llvm::ArrayRef<Bounded> operands;
  /// Its bound is not set.
  const Bounded &result;
  const Latitude &latitude;
  uint32_t site;
  /// Whether the first two operands are one uncertain value.
  bool areSame = false;
};

struct Primitive {
  /// The result's bound. Its origin is the op's own; the operands' are added.
  std::function<Bound(const Use &)> bound;
  /// Whether the result may be uncertain though no operand is.
  bool isSource = false;
};

// Integers.cpp

/// Any result at all, once an operand is uncertain.
Primitive opaque();
/// The result is the first operand.
Primitive passing();
Primitive selecting();
Primitive resizing(bool isSigned);

/// How an integer op depends on its operands.
enum class Dependence {
  Sum,
  Difference,
  Product,
  LeftShift,
  /// Monotonic in each, on either side of 0, when they are read so.
  SignedOrder,
  UnsignedOrder,
  Equality,
  Bitwise,
  Other
};
/// None where the op is undefined or gives poison.
using IntegerFunction = std::optional<BigInt> (*)(const BigInt &,
                                                  const BigInt &, unsigned);
Primitive onIntegers(IntegerFunction function, Dependence dependence);

template <class Op, class... Ops>
constexpr bool isAnyOf = (std::is_same_v<Op, Ops> || ...);

template <class Op>
Primitive onIntegers() {
  using namespace semantics;
  using enum Dependence;
  auto function = [](const BigInt &a, const BigInt &b,
                     unsigned width) -> std::optional<BigInt> {
    const Width<BigInt> w(width);
    if constexpr (requires { Op::traps(a, b, w); })
      if (Op::traps(a, b, w))
        return std::nullopt;
    if constexpr (requires { Op::poisons(a, b, w); })
      if (Op::poisons(a, b, w))
        return std::nullopt;
    return BigInt(Op::apply(a, b, w));
  };
  return onIntegers(function, isAnyOf<Op, Add>               ? Sum
                              : isAnyOf<Op, Sub>             ? Difference
                              : isAnyOf<Op, Mul>             ? Product
                              : isAnyOf<Op, Shl>             ? LeftShift
                              : isAnyOf<Op, Equal, NotEqual> ? Equality
                              : isAnyOf<Op, And, Or, Xor>    ? Bitwise
                              : isAnyOf<Op, MinS, MaxS, LessS, AtMostS, ShrS,
                                        DivS, CeilDivS, FloorDivS, Abs>
                                  ? SignedOrder
                              : isAnyOf<Op, MinU, MaxU, LessU, AtMostU, ShrU,
                                        DivU, CeilDivU, LeadingZeros>
                                  ? UnsignedOrder
                                  : Other);
}

// Reals.cpp

enum class RealForm {
  Sum,
  Product,
  Quotient,
  Remainder,
  /// One of its operands.
  Choice,
  /// The same, and either of two zeros.
  OpenChoice
};
Primitive onReals(ElementType type, double (*function)(double, double),
                  RealForm form);

template <class Op>
Primitive onReals(ElementType type) {
  using namespace semantics;
  using enum RealForm;
  return onReals(
      type, [](double a, double b) -> double { return Op::apply(a, b); },
      isAnyOf<Op, AddF, SubF>         ? Sum
      : isAnyOf<Op, MulF>             ? Product
      : isAnyOf<Op, DivF>             ? Quotient
      : isAnyOf<Op, RemF>             ? Remainder
      : isAnyOf<Op, MinNumF, MaxNumF> ? OpenChoice
                                      : Choice);
}

Primitive comparingReals(ElementType type, unsigned relations);
/// `function` must outlive the primitive.
Primitive calling(ElementType type, const semantics::MathFunction &function);
Primitive converting(ElementType from, ElementType to, Rounding rounding);

} // namespace bittrue::bounds
