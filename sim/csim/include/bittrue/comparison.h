// Comparisons. They are exact, except that operands of mixed sign follow the
// vendor's version of C's promotions.
#pragma once

#include "result.h"

namespace bittrue_ap {

/// How two words are compared: each is shifted left by its scale, cut to
/// `width` bits and read as signed or not.
struct Comparison {
  int leftScale;
  int rightScale;
  int width;
  bool isSigned;
};

constexpr Comparison planComparison(Format a, Format b, bool isEquality) {
  int gap = a.fraction() - b.fraction();
  Comparison plan = {larger(-gap, 0), larger(gap, 0), 0, a.isSigned};
  // The vendor gives a left operand that it scales one spare bit.
  int left = a.width + plan.leftScale + (gap < 0);
  int right = b.width + plan.rightScale;
  plan.width = larger(left, right);
  if (a.isSigned == b.isSigned)
    return plan;

  // Equality compares bits, at no less than the width of an int or a long.
  if (isEquality) {
    plan.width = larger(plan.width, left == right ? 64 : 32);
    return plan;
  }
  // From 32 bits on, an unsigned operand that is no narrower makes both so.
  plan.isSigned = plan.width < 32 || (a.isSigned ? left > right : right > left);
  ++plan.width;
  return plan;
}

template <class Left, class Right, class Both = Pair<Left, Right>>
using IfComparedAsReals =
    If<Both::is(Kind::Int, Kind::Real) || Both::is(Kind::Fixed, Kind::Real)>;

#ifdef BITTRUE_AP_LEAN
#define BITTRUE_COMPARISON_AS_REALS(op)
#else
#define BITTRUE_COMPARISON_AS_REALS(op)                                        \
  template <class Left, class Right, IfComparedAsReals<Left, Right> = 0>       \
  bool operator op(const Left &left, const Right &right) {                     \
    if constexpr (Operand<Left>::isReal)                                       \
      return left op right.to_double();                                        \
    else                                                                       \
      return left.to_double() op right;                                        \
  }
#endif

#define BITTRUE_COMPARISON(op, isEquality)                                     \
  template <class Left, class Right,                                           \
            BITTRUE_ONLY_IF(Pair<Left, Right>::compares)>                      \
  constexpr bool operator op(const Left &left, const Right &right) {           \
    constexpr Comparison plan = planComparison(                                \
        Operand<Left>::format, Operand<Right>::format, isEquality);            \
    using Work = Word<plan.width, plan.isSigned>;                              \
    return wrapped<Work>(bitsOf(left), plan.width, plan.leftScale)             \
        op wrapped<Work>(bitsOf(right), plan.width, plan.rightScale);          \
  }                                                                            \
  BITTRUE_COMPARISON_AS_REALS(op)
BITTRUE_COMPARISON(==, true)
BITTRUE_COMPARISON(!=, true)
BITTRUE_COMPARISON(<, false)
BITTRUE_COMPARISON(<=, false)
BITTRUE_COMPARISON(>, false)
BITTRUE_COMPARISON(>=, false)
#undef BITTRUE_COMPARISON
#undef BITTRUE_COMPARISON_AS_REALS

} // namespace bittrue_ap
