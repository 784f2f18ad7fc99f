// The arithmetic, bitwise and shift operators of integers and fixed point, with
// each other, with references to bits and with native integers.
#pragma once

#include "carries.h"
#include "reference.h"
#include "result.h"

namespace bittrue_ap {

/// How two words are divided: the dividend is shifted left by `scale`, and both
/// are cut to `width` bits and read as signed or not.
struct Division {
  int scale;
  int width;
  bool isSigned;
  /// The width of the quotient, which is a bit short for the lowest signed
  /// fixed-point number over minus one step.
  int kept;
};

/// A fixed-point dividend is first scaled by the divisor's fraction. The
/// operands of an integer `/` or `%` are promoted much as in C: both gain a
/// bit, and they turn unsigned if the wider is. So does a signed divisor of `%`
/// when the dividend is unsigned.
constexpr Division planDivision(Format a, Format b, bool isFixed,
                                bool isRemainder) {
  bool anySigned = a.isSigned || b.isSigned;
  int scale = larger(b.fraction(), 0);
  int width = larger(a.width + scale, b.width) + anySigned;
  if (isFixed)
    return {scale, width, anySigned, width - (a.isSigned && b.isSigned)};
  bool widerIsSigned = a.width == b.width  ? anySigned
                       : a.width > b.width ? a.isSigned
                                           : b.isSigned;
  return {0, width, (a.isSigned || !isRemainder) && widerIsSigned, width};
}

template <bool Remainder, class Work, class Left, class Right>
constexpr Work divideAsPlanned(Left left, Right right, Division plan) {
  Work a = wrapped<Work>(left, plan.width, plan.scale);
  Work b = wrapped<Work>(right, plan.width), result = 0;
  if constexpr (sizeof(Work) > sizeof(uint64_t))
    result = BITTRUE_FAULTY(WideQuotient, vendorDivide<Remainder>(a, b),
                            divide<Remainder>(a, b));
  else
    result = divide<Remainder>(a, b);
  return BITTRUE_FAULTY(LowestQuotient, wrapped<Work>(result, plan.kept),
                        result);
}

/// The result of `/` or `%` on two operands, as an `Own`.
template <bool Remainder, class Own, class Left, class Right>
constexpr Own quotientOf(const Left &left, const Right &right) {
  constexpr Division plan =
      planDivision(Operand<Left>::format, Operand<Right>::format,
                   Pair<Left, Right>::isFixed, Remainder);
  auto result = Own(divideAsPlanned<Remainder, Word<plan.width, plan.isSigned>>(
      bitsOf(left), bitsOf(right), plan));
  return BITTRUE_FAULTY(
      MixedQuotient, result,
      plan.isSigned
          ? result
          : Own(divideAsPlanned<Remainder, Word<plan.width + 1, true>>(
                bitsOf(left), bitsOf(right),
                {plan.scale, plan.width + 1, true, plan.width + 1})));
}

/// The low bits of `a * b`, of which `Width` matter.
template <int Width, class Type>
constexpr Type productOf(Type a, Type b) {
  if constexpr (Width > exactProductBits)
    return BITTRUE_FAULTY(WideProduct, vendorProduct(a, b), multiply(a, b));
  else
    return multiply(a, b);
}

/// How far to shift; a negative distance goes the other way. The vendor keeps
/// 32 bits of it, unless a native integer shifts an ap_int.
template <Kind Shifted, class Type>
constexpr long long distanceOf(const Type &amount) {
  if constexpr (OfKind<Shifted>::isFixed) {
    return toWord<Word<32, Operand<Type>::format.isSigned>>(amount);
  } else {
    auto bits = bitsOf(amount);
    auto size = magnitudeOf(bits);
    bool isHuge = OfKind<Shifted>::isInt && Operand<Type>::isNative &&
                  size != uint32_t(size);
    long long distance = isHuge ? UINT32_MAX : uint32_t(size);
    return bits < 0 ? -distance : distance;
  }
}

template <class Type>
using IfNumber = If<Operand<Type>::isNumber>;

/// The number that has an operand's format, and the default modes.
template <class Type, class Of = Operand<Type>>
using Same = Number<Of::isFixed, Of::format.width, Of::format.whole,
                    Of::format.isSigned>;

#define BITTRUE_OPERATOR_ON(PassedLeft, PassedRight, passing, op, rule,        \
                            condition, ...)                                    \
  template <class Left, class Right, BITTRUE_ONLY_IF(passing, condition)>      \
  BITTRUE_CONSTEXPR auto operator op(PassedLeft left, PassedRight right)       \
      ->typename Result<Rule::rule, Left, Right>::Declared {                   \
    typename Result<Rule::rule, Left, Right>::Exact result;                    \
    using Own = decltype(result.V);                                            \
    __VA_ARGS__;                                                               \
    return BITTRUE_DECLARED(result, Result<Rule::rule, Left, Right>);          \
  }
// After the operator, its rule and its condition, the last argument sets
// `result.V`, of type `Own`, from `left` and `right`.
#define BITTRUE_OPERATOR(...)                                                  \
  BITTRUE_EACH_PASSING(BITTRUE_OPERATOR_ON, __VA_ARGS__)

// These first line up the two points.
#define BITTRUE_ALIGNED(op, rule)                                              \
  BITTRUE_OPERATOR(                                                            \
      op, rule, isExact,                                                       \
      constexpr int gap = Operand<Left>::fraction - Operand<Right>::fraction;  \
      result.V = Own((Own(bitsOf(left)) << (gap < 0 ? -gap : 0))               \
                         op(Own(bitsOf(right)) << (gap > 0 ? gap : 0))))
BITTRUE_ALIGNED(+, Sum)
BITTRUE_ALIGNED(-, Difference)
BITTRUE_ALIGNED(&, Logic)
BITTRUE_ALIGNED(|, Logic)
BITTRUE_ALIGNED(^, Logic)
#undef BITTRUE_ALIGNED

BITTRUE_OPERATOR(*, Product, isExact,
                 result.V = wrapped<Own>(
                     productOf<decltype(result)::width, Own>(bitsOf(left),
                                                             bitsOf(right)),
                     result.width))

BITTRUE_OPERATOR(/, Quotient, isExact,
                 result.V = wrapped<Own>(quotientOf<false, Own>(left, right),
                                         result.width))
BITTRUE_OPERATOR(%, Remainder, areIntegers,
                 result.V = wrapped<Own>(quotientOf<true, Own>(left, right),
                                         result.width))

#define BITTRUE_SHIFT(op, direction)                                           \
  BITTRUE_OPERATOR(                                                            \
      op, Shift, shifts,                                                       \
      result.V = wrapped<Own>(                                                 \
          shifted(bitsOf(left),                                                \
                  direction distanceOf<Operand<Left>::kind>(right)),           \
          result.width))
BITTRUE_SHIFT(<<, +)
BITTRUE_SHIFT(>>, -)
#undef BITTRUE_SHIFT
#undef BITTRUE_OPERATOR
#undef BITTRUE_OPERATOR_ON

template <class Type, IfNumber<Type> = 0>
constexpr Choose<Operand<Type>::isFixed, __remove_cv(Type), Same<Type>>
operator+(const Type &number) {
  return number;
}

template <class Type, IfNumber<Type> = 0>
BITTRUE_CONSTEXPR auto operator-(const Type &number) {
  if constexpr (Operand<Type>::isInt) {
    return false - number;
  } else {
    ap_fixed<Type::width + 1, Type::iwidth + 1> result;
    result.V = -decltype(result.V)(number.V);
    return result;
  }
}

template <class Type, IfNumber<Type> = 0>
BITTRUE_CONSTEXPR Same<Type> operator~(const Type &number) {
  using Word = typename Type::Word;
  Same<Type> result;
  result.V = BITTRUE_WRAP(Word, Type::width, ~number.V);
  return result;
}

} // namespace bittrue_ap
