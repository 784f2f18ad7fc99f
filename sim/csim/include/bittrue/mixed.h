// The operators on pairs that have none of their own in the vendor's headers:
// a number with a float, and with a reference that turns into a native integer.
#pragma once

#include "arithmetic.h"
#include "comparison.h"

namespace bittrue_ap {

// An ap_int meets a float as a native integer. Fixed point has no such
// operators in the vendor's types, so here too that does not compile.
#define BITTRUE_WITH_REAL(op)                                                  \
  template <class Left, class Right, class Both = Pair<Left, Right>,           \
            If<Both::is(Kind::Int, Kind::Real)> = 0>                           \
  constexpr auto operator op(const Left &left, const Right &right) {           \
    using Real = Choose<Both::left == Kind::Real, Left, Right>;                \
    return Real(left) op Real(right);                                          \
  }
BITTRUE_WITH_REAL(+)
BITTRUE_WITH_REAL(-)
BITTRUE_WITH_REAL(*)
BITTRUE_WITH_REAL(/)
#undef BITTRUE_WITH_REAL

/// `operand`, or what it turns into if it `Decays`.
template <bool Decays, class Type>
constexpr decltype(auto) seenAs(const Type &operand) {
  if constexpr (Decays)
    return decayed(operand);
  else
    return operand;
}

#define BITTRUE_DECAYING(op, condition)                                        \
  template <class Left, class Right, class Both = Pair<Left, Right>,           \
            If<(Both::leftDecays || Both::rightDecays) && (condition)> = 0>    \
  constexpr auto operator op(const Left &left, const Right &right)             \
      ->decltype(seenAs<Both::leftDecays>(left)                                \
                     op seenAs<Both::rightDecays>(right)) {                    \
    return seenAs<Both::leftDecays>(left) op seenAs<Both::rightDecays>(right); \
  }
BITTRUE_DECAYING(+, true)
BITTRUE_DECAYING(-, true)
BITTRUE_DECAYING(*, true)
BITTRUE_DECAYING(/, true)
BITTRUE_DECAYING(%, true)
BITTRUE_DECAYING(&, true)
BITTRUE_DECAYING(|, true)
BITTRUE_DECAYING(^, true)
BITTRUE_DECAYING(<<, !Operand<Left>::isConcat)
BITTRUE_DECAYING(>>, !Operand<Left>::isConcat)
#undef BITTRUE_DECAYING

// A concatenation that is shifted keeps its width.
#define BITTRUE_CONCAT_SHIFT(op)                                               \
  template <class Left, class Right,                                           \
            If<Operand<Left>::isConcat && !Operand<Right>::isConcat &&         \
               Operand<Right>::isOperand> = 0>                                 \
  constexpr auto operator op(const Left &left, Right right) {                  \
    return left.get() op toWord<int>(right);                                   \
  }
BITTRUE_CONCAT_SHIFT(<<)
BITTRUE_CONCAT_SHIFT(>>)
#undef BITTRUE_CONCAT_SHIFT

// A concatenation and an ap_int have the larger width and the ap_int's sign,
// unless the left one is const: these bind better only to one that is not.
#define BITTRUE_CONCAT_LOGIC(op)                                               \
  template <class Left, class Right, class Own = __remove_reference_t(Left),   \
            If<Pair<Own, Right>::is(Kind::Concat, Kind::Int) &&                \
               !__is_const(Own)> = 0>                                          \
  constexpr auto operator op(Left &&left, const Right &right) {                \
    constexpr Format a = Operand<Own>::format, b = Operand<Right>::format;     \
    constexpr int width = larger(a.width, b.width);                            \
    using Joint = Number<false, width, width, a.isSigned || b.isSigned>;       \
    return Joint(Joint(left) op Joint(right));                                 \
  }
BITTRUE_CONCAT_LOGIC(&)
BITTRUE_CONCAT_LOGIC(|)
BITTRUE_CONCAT_LOGIC(^)
#undef BITTRUE_CONCAT_LOGIC

#define BITTRUE_MIXED_COMPARISON(op)                                           \
  template <class Left, class Right, class Both = Pair<Left, Right>,           \
            If<Both::is(Kind::Int, Kind::Real) ||                              \
               Both::is(Kind::Fixed, Kind::Real) || Both::comparesLow> = 0>    \
  bool operator op(const Left &left, const Right &right) {                     \
    if constexpr (Both::comparesLow)                                           \
      return left op decayed(right);                                           \
    else if constexpr (Operand<Left>::isReal)                                  \
      return left op right.to_double();                                        \
    else                                                                       \
      return left.to_double() op right;                                        \
  }
BITTRUE_MIXED_COMPARISON(==)
BITTRUE_MIXED_COMPARISON(!=)
BITTRUE_MIXED_COMPARISON(<)
BITTRUE_MIXED_COMPARISON(<=)
BITTRUE_MIXED_COMPARISON(>)
BITTRUE_MIXED_COMPARISON(>=)
#undef BITTRUE_MIXED_COMPARISON

} // namespace bittrue_ap
