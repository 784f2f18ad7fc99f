// The arithmetic, bitwise and shift operators of integers and fixed point, with
// each other, with references to bits and with native types.
#pragma once

#include "reference.h"
#include "result.h"
#include "wide.h"

namespace bittrue_ap {

/// How two words are divided: the dividend is shifted left by `scale`, and both
/// are cut to `width` bits and read as signed or not.
struct Division {
  int scale;
  int width;
  bool isSigned;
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
    return {scale, width, anySigned};
  bool widerIsSigned = a.width == b.width  ? anySigned
                       : a.width > b.width ? a.isSigned
                                           : b.isSigned;
  return {0, width, (a.isSigned || !isRemainder) && widerIsSigned};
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

/// What `left op= right` applies. An integer drops a fraction beforehand.
template <class Left, class Right>
constexpr decltype(auto) updateOperand(const Right &right) {
  if constexpr (!Operand<Left>::isFixed && Operand<Right>::isFixed)
    return right.to_ap_int_base();
  else if constexpr (!Operand<Left>::isFixed && !Operand<Right>::isInt)
    return Same<Right>(right);
  else
    return right;
}

template <class Left, class Right>
using IfUpdate = If<(Operand<__remove_reference_t(Left)>::kind > Kind::Native &&
                     Operand<Right>::kind >= Kind::Native)>;

// The last argument sets `result.V`, of type `Own`, from `left` and `right`.
#define BITTRUE_OPERATOR(op, rule, condition, ...)                             \
  template <class Left, class Right,                                           \
            BITTRUE_ONLY_IF(Pair<Left, Right>::condition)>                     \
  BITTRUE_CONSTEXPR auto operator op(const Left &left, const Right &right)     \
      ->typename Result<Rule::rule, Left, Right>::Declared {                   \
    typename Result<Rule::rule, Left, Right>::Exact result;                    \
    using Own = decltype(result.V);                                            \
    __VA_ARGS__;                                                               \
    return result;                                                             \
  }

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
                 result.V = wrapped<Own>(multiply<Own>(bitsOf(left),
                                                       bitsOf(right)),
                                         result.width))

#define BITTRUE_DIVISION(op, rule, condition, isRemainder)                     \
  BITTRUE_OPERATOR(                                                            \
      op, rule, condition,                                                     \
      constexpr Division plan =                                                \
          planDivision(Operand<Left>::format, Operand<Right>::format,          \
                       Pair<Left, Right>::isFixed, isRemainder);               \
      using Work = Word<plan.width, plan.isSigned>;                            \
      result.V = wrapped<Own>(                                                 \
          divide<isRemainder>(                                                 \
              wrapped<Work>(bitsOf(left), plan.width, plan.scale),             \
              wrapped<Work>(bitsOf(right), plan.width)),                       \
          result.width))
BITTRUE_DIVISION(/, Quotient, isExact, false)
BITTRUE_DIVISION(%, Remainder, areIntegers, true)
#undef BITTRUE_DIVISION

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

// An ap_int meets a float as a native integer. Fixed point has no such
// operators in the vendor's types, so here too that does not compile.
#define BITTRUE_WITH_REAL(op)                                                  \
  template <class Left, class Right, class Both = Pair<Left, Right>,           \
            If<Both::is(Kind::Int, Kind::Real)> = 0>                           \
  constexpr auto operator op(const Left &left, const Right &right) {           \
    using Real = Choose<Both::left == Kind::Real, Left, Right>;                \
    return Real(left) op Real(right);                                          \
  }
#ifndef BITTRUE_AP_LEAN
BITTRUE_WITH_REAL(+)
BITTRUE_WITH_REAL(-)
BITTRUE_WITH_REAL(*)
BITTRUE_WITH_REAL(/)
#endif
#undef BITTRUE_WITH_REAL

#define BITTRUE_UPDATE(op, update)                                             \
  template <class Left, class Right, IfUpdate<Left, Right> = 0>                \
  constexpr Left operator update(Left &&left, const Right &right) {            \
    left = left op updateOperand<__remove_reference_t(Left)>(right);           \
    return left;                                                               \
  }
BITTRUE_UPDATE(+, +=)
BITTRUE_UPDATE(-, -=)
BITTRUE_UPDATE(*, *=)
BITTRUE_UPDATE(/, /=)
BITTRUE_UPDATE(%, %=)
BITTRUE_UPDATE(&, &=)
BITTRUE_UPDATE(|, |=)
BITTRUE_UPDATE(^, ^=)
BITTRUE_UPDATE(<<, <<=)
BITTRUE_UPDATE(>>, >>=)
#undef BITTRUE_UPDATE

#define BITTRUE_STEP(op, step)                                                 \
  template <class Type, IfNumber<Type> = 0>                                    \
  constexpr Type &operator step(Type &number) {                                \
    number = number op true;                                                   \
    return number;                                                             \
  }                                                                            \
  template <class Type, IfNumber<Type> = 0>                                    \
  constexpr __remove_cv(Type) operator step(Type &number, int) {               \
    __remove_cv(Type) before = number;                                         \
    step number;                                                               \
    return before;                                                             \
  }
BITTRUE_STEP(+, ++)
BITTRUE_STEP(-, --)
#undef BITTRUE_STEP

template <class Type, IfNumber<Type> = 0>
constexpr Same<Type> operator+(const Type &number) {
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
