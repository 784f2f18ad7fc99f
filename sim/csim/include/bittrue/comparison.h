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

/// Whether scaling `Type` saturates its lowest number, as the vendor's does on
/// the right of a comparison.
template <class Type, class = int>
constexpr bool isSymmetric = false;
template <class Type>
constexpr bool isSymmetric<Type, If<int(Type::omode) == int(AP_SAT_SYM)>> =
    Operand<Type>::format.isSigned;

/// An operand in a signed word with a bit to spare, where no sign is misread.
template <int Width, class Type>
constexpr auto withItsSign(const Type &operand, int scale) {
  return wrapped<Word<Width + 1, true>>(bitsOf(operand), Width + 1, scale);
}

#define BITTRUE_COMPARISON_ON(PassedLeft, PassedRight, passing, op,            \
                              isEquality)                                      \
  template <class Left, class Right, BITTRUE_ONLY_IF(passing, compares)>       \
  constexpr bool operator op(PassedLeft left, PassedRight right) {             \
    constexpr Comparison plan = planComparison(                                \
        Operand<Left>::format, Operand<Right>::format, isEquality);            \
    using Work = Word<plan.width, plan.isSigned>;                              \
    Work a = wrapped<Work>(bitsOf(left), plan.width, plan.leftScale);          \
    Work b = wrapped<Work>(bitsOf(right), plan.width, plan.rightScale);        \
    if constexpr (plan.rightScale > 0 && isSymmetric<Right>)                   \
      b += BITTRUE_FAULTY(                                                     \
          SymmetricComparison,                                                 \
          magnitudeOf(bitsOf(right)) >> (Right::width - 1) != 0, false);       \
    return BITTRUE_FAULTY(                                                     \
        MixedComparison, a op b,                                               \
        Operand<Left>::format.isSigned == Operand<Right>::format.isSigned      \
            ? a op b                                                           \
            : withItsSign<plan.width>(left, plan.leftScale)                    \
                  op withItsSign<plan.width>(right, plan.rightScale));         \
  }
#define BITTRUE_COMPARISON(...)                                                \
  BITTRUE_EACH_PASSING(BITTRUE_COMPARISON_ON, __VA_ARGS__)
BITTRUE_COMPARISON(==, true)
BITTRUE_COMPARISON(!=, true)
BITTRUE_COMPARISON(<, false)
BITTRUE_COMPARISON(<=, false)
BITTRUE_COMPARISON(>, false)
BITTRUE_COMPARISON(>=, false)
#undef BITTRUE_COMPARISON
#undef BITTRUE_COMPARISON_ON

} // namespace bittrue_ap
