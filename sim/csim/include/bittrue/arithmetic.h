// The arithmetic, bitwise and shift operators of integers and fixed point, with
// each other, with references to bits and with native types.
#pragma once

#include "reference.h"
#include "result.h"
#include "wide.h"

namespace bittrue_ap {

/// The operands of an integer `/` or `%` are promoted much as in C: both gain a
/// bit, and they turn unsigned if the wider is. So does a signed divisor of `%`
/// when the dividend is unsigned.
template <Rule Which, class Left, class Right>
constexpr auto divideIntegers(const Left &left, const Right &right) {
  constexpr Format a = Operand<Left>::format, b = Operand<Right>::format;
  constexpr bool anySigned = a.isSigned || b.isSigned;
  constexpr bool isRemainder = Which == Rule::Remainder;
  constexpr bool isSigned =
      (a.isSigned || !isRemainder) && (a.width == b.width  ? anySigned
                                       : a.width > b.width ? a.isSigned
                                                           : b.isSigned);
  constexpr int width = larger(a.width, b.width) + anySigned;
  using Work = Word<width, isSigned>;
  return divide<isRemainder>(BITTRUE_WRAP(Work, width, bitsOf(left)),
                             BITTRUE_WRAP(Work, width, bitsOf(right)));
}

/// A fixed-point dividend is first scaled by the divisor's fraction.
template <class Left, class Right>
constexpr auto quotientOf(const Left &left, const Right &right) {
  if constexpr (Pair<Left, Right>::isFixed) {
    constexpr Format a = Operand<Left>::format, b = Operand<Right>::format;
    constexpr int scale = larger(b.fraction(), 0);
    constexpr bool isSigned = a.isSigned || b.isSigned;
    using Work = Word<larger(a.width + scale, b.width) + isSigned, isSigned>;
    return divide<false>(Work(Work(bitsOf(left)) << scale),
                         Work(bitsOf(right)));
  } else {
    return divideIntegers<Rule::Quotient>(left, right);
  }
}

/// How far to shift; a negative distance goes the other way. The vendor keeps
/// 32 bits of it, unless a native integer shifts an ap_int.
template <Kind Shifted, class Type>
constexpr long long distanceOf(const Type &amount) {
  constexpr Format format = Operand<Type>::format;
  if constexpr (Shifted == Kind::Fixed) {
    return toWord<Word<32, format.isSigned>>(amount);
  } else {
    auto bits = bitsOf(amount);
    auto size = magnitudeOf(bits);
    bool isHuge = Shifted == Kind::Int && Operand<Type>::kind == Kind::Native &&
                  size != uint32_t(size);
    long long distance = isHuge ? UINT32_MAX : uint32_t(size);
    return bits < 0 ? -distance : distance;
  }
}

template <class Left, class Right>
using IfExact = If<Pair<Left, Right>::isExact>;

template <class Left, class Right>
using IfIntegers =
    If<Pair<Left, Right>::isExact && !Pair<Left, Right>::isFixed>;

/// A native integer shifted by an ap_int stays native.
template <class Left, class Right, class Both = Pair<Left, Right>>
using IfShift =
    If<Both::isExact && (Both::left == Kind::Fixed || !Both::isFixed) &&
       (Both::left != Kind::Native || Both::right == Kind::Range)>;

template <class Type>
using IfNumber = If<Operand<Type>::kind >= Kind::Int>;

/// The number that has an operand's format, and the default modes.
template <class Type, class Of = Operand<Type>>
using Same = Number<Of::kind == Kind::Fixed, Of::format.width, Of::format.whole,
                    Of::format.isSigned>;

/// What `left op= right` applies. An integer drops a fraction beforehand.
template <class Left, class Right>
constexpr decltype(auto) updateOperand(const Right &right) {
  if constexpr (Operand<Left>::kind != Kind::Fixed &&
                Operand<Right>::kind == Kind::Fixed)
    return right.to_ap_int_base();
  else if constexpr (Operand<Left>::kind != Kind::Fixed &&
                     Operand<Right>::kind != Kind::Int)
    return Same<Right>(right);
  else
    return right;
}

template <class Left, class Right>
using IfUpdate = If<(Operand<__remove_reference_t(Left)>::kind > Kind::Native &&
                     Operand<Right>::kind >= Kind::Native)>;

} // namespace bittrue_ap

// The operators that first line up the two points.
#define BITTRUE_ALIGNED(op, rule)                                              \
  template <class Left, class Right, bittrue_ap::IfExact<Left, Right> = 0>     \
  BITTRUE_CONSTEXPR auto operator op(const Left &left, const Right &right)     \
      ->typename bittrue_ap::Result<bittrue_ap::Rule::rule, Left,              \
                                    Right>::Declared {                         \
    using Types = bittrue_ap::Result<bittrue_ap::Rule::rule, Left, Right>;     \
    using Word = typename Types::Word;                                         \
    constexpr int gap = Types::left.fraction() - Types::right.fraction();      \
    typename Types::Exact result;                                              \
    result.V =                                                                 \
        Word((Word(bittrue_ap::bitsOf(left)) << (gap < 0 ? -gap : 0))          \
                 op(Word(bittrue_ap::bitsOf(right)) << (gap > 0 ? gap : 0)));  \
    return result;                                                             \
  }
BITTRUE_ALIGNED(+, Sum)
BITTRUE_ALIGNED(-, Difference)
BITTRUE_ALIGNED(&, Logic)
BITTRUE_ALIGNED(|, Logic)
BITTRUE_ALIGNED(^, Logic)
#undef BITTRUE_ALIGNED

// The other operators wrap `bits`, an expression of `left` and `right`.
#define BITTRUE_OPERATOR(op, rule, constraint, bits)                           \
  template <class Left, class Right, bittrue_ap::constraint<Left, Right> = 0>  \
  BITTRUE_CONSTEXPR auto operator op(const Left &left, const Right &right)     \
      ->typename bittrue_ap::Result<bittrue_ap::Rule::rule, Left,              \
                                    Right>::Declared {                         \
    using namespace bittrue_ap;                                                \
    using Types = Result<Rule::rule, Left, Right>;                             \
    using Word = typename Types::Word;                                         \
    typename Types::Exact result;                                              \
    result.V = BITTRUE_WRAP(Word, Types::Exact::width, bits);                  \
    return result;                                                             \
  }
BITTRUE_OPERATOR(*, Product, IfExact,
                 multiply(Word(bitsOf(left)), Word(bitsOf(right))))
BITTRUE_OPERATOR(/, Quotient, IfExact, quotientOf(left, right))
BITTRUE_OPERATOR(%, Remainder, IfIntegers,
                 divideIntegers<Rule::Remainder>(left, right))
BITTRUE_OPERATOR(<<, Shift, IfShift,
                 shifted(bitsOf(left), distanceOf<Operand<Left>::kind>(right)))
BITTRUE_OPERATOR(>>, Shift, IfShift,
                 shifted(bitsOf(left), -distanceOf<Operand<Left>::kind>(right)))
#undef BITTRUE_OPERATOR

// An ap_int meets a float as a native integer. Fixed point has no such
// operators in the vendor's types, so here too that does not compile.
#define BITTRUE_WITH_REAL(op)                                                  \
  template <class Left, class Right,                                           \
            class Both = bittrue_ap::Pair<Left, Right>,                        \
            bittrue_ap::If<Both::is(bittrue_ap::Kind::Int,                     \
                                    bittrue_ap::Kind::Real)> = 0>              \
  constexpr auto operator op(const Left &left, const Right &right) {           \
    using Real =                                                               \
        bittrue_ap::Choose<Both::left == bittrue_ap::Kind::Real, Left, Right>; \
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
  template <class Left, class Right, bittrue_ap::IfUpdate<Left, Right> = 0>    \
  constexpr Left operator update(Left &&left, const Right &right) {            \
    left =                                                                     \
        left op bittrue_ap::updateOperand<__remove_reference_t(Left)>(right);  \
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
  template <class Type, bittrue_ap::IfNumber<Type> = 0>                        \
  constexpr Type &operator step(Type &number) {                                \
    number = number op true;                                                   \
    return number;                                                             \
  }                                                                            \
  template <class Type, bittrue_ap::IfNumber<Type> = 0>                        \
  constexpr __remove_cv(Type) operator step(Type &number, int) {               \
    __remove_cv(Type) before = number;                                         \
    step number;                                                               \
    return before;                                                             \
  }
BITTRUE_STEP(+, ++)
BITTRUE_STEP(-, --)
#undef BITTRUE_STEP

template <class Type, bittrue_ap::IfNumber<Type> = 0>
constexpr bittrue_ap::Same<Type> operator+(const Type &number) {
  return number;
}

template <class Type, bittrue_ap::IfNumber<Type> = 0>
BITTRUE_CONSTEXPR auto operator-(const Type &number) {
  using namespace bittrue_ap;
  if constexpr (Operand<Type>::kind == Kind::Int) {
    return false - number;
  } else {
    ap_fixed<Type::width + 1, Type::iwidth + 1> result;
    result.V = -decltype(result.V)(number.V);
    return result;
  }
}

template <class Type, bittrue_ap::IfNumber<Type> = 0>
BITTRUE_CONSTEXPR bittrue_ap::Same<Type> operator~(const Type &number) {
  using Word = typename Type::Word;
  bittrue_ap::Same<Type> result;
  result.V = BITTRUE_WRAP(Word, Type::width, ~number.V);
  return result;
}
