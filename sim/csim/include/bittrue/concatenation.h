// The comma operator, which joins integers, bits and ranges end to end.
#pragma once

#include "reference.h"

/// Two references as one, `High` above `Low`. The widths are those of their
/// types; a range takes up only its `length()`.
template <int HighWidth, class High, int LowWidth, class Low>
struct ap_concat_ref
    : bittrue_ap::Field<ap_concat_ref<HighWidth, High, LowWidth, Low>,
                        HighWidth + LowWidth> {
  static constexpr int width = HighWidth + LowWidth;
  using ap_operand =
      bittrue_ap::Described<bittrue_ap::Kind::Concat, width, width>;
  using Word = bittrue_ap::Word<width, false>;

  constexpr ap_concat_ref(const High &high, const Low &low)
      : high(high), low(low) {}
  BITTRUE_WRITES_THROUGH(ap_concat_ref)

  constexpr int length() const { return high.length() + low.length(); }

  constexpr Word bits() const {
    return Word(Word(high.bits()) << low.length() | Word(low.bits()));
  }

  constexpr void setBits(Word joined) {
    high.setBits(decltype(high.bits())(joined >> low.length()));
    low.setBits(decltype(low.bits())(joined));
  }

private:
  High high;
  Low low;
};

namespace bittrue_ap {

template <class Type>
constexpr auto referenceTo(const Type &part) {
  if constexpr (Operand<Type>::isInt)
    return const_cast<const __remove_cv(Type) &>(part).range();
  else
    return part;
}

constexpr bool joins(Kind a, Kind b) {
  return a >= Kind::Native && a <= Kind::Int && b >= Kind::Native &&
         b <= Kind::Int && (a != Kind::Native || b != Kind::Native);
}

/// A reference to both parts, or only a value if one is a native integer. One
/// that comes first fills with its sign what a short range leaves free.
template <class High, class Low>
constexpr auto join(const High &high, const Low &low) {
  constexpr int highWidth = Operand<High>::format.width;
  constexpr int lowWidth = Operand<Low>::format.width;
  using Value = ap_uint<highWidth + lowWidth>;
  if constexpr (Operand<High>::isNative)
    return Value(Value(high) << low.length() | Value(referenceTo(low)));
  else if constexpr (Operand<Low>::isNative)
    return join(high, ap_uint<lowWidth>(low)).get();
  else
    return ap_concat_ref<highWidth, decltype(referenceTo(high)), lowWidth,
                         decltype(referenceTo(low))>(referenceTo(high),
                                                     referenceTo(low));
}

} // namespace bittrue_ap

#define BITTRUE_COMMA(PassedLeft, PassedRight, passing, ...)                   \
  template <class Left, class Right,                                           \
            class Both = bittrue_ap::Pair<Left, Right>,                        \
            bittrue_ap::If<Both::passing &&                                    \
                           bittrue_ap::joins(Both::left, Both::right)> = 0>    \
  constexpr auto operator,(PassedLeft high, PassedRight low) {                 \
    return bittrue_ap::join(high, low);                                        \
  }
BITTRUE_EACH_PASSING(BITTRUE_COMMA, )
#undef BITTRUE_COMMA
