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
         b <= Kind::Int;
}

} // namespace bittrue_ap

/// A reference to both parts, or only a value if one is a native integer.
template <class High, class Low, class Both = bittrue_ap::Pair<High, Low>,
          bittrue_ap::If<bittrue_ap::joins(Both::left, Both::right) &&
                         !Both::is(bittrue_ap::Kind::Native,
                                   bittrue_ap::Kind::Native)> = 0>
constexpr auto operator,(const High &high, const Low &low) {
  using namespace bittrue_ap;
  constexpr int highWidth = Operand<High>::format.width;
  constexpr int lowWidth = Operand<Low>::format.width;
  if constexpr (Both::left == Kind::Native)
    return (ap_uint<highWidth>(high), low).get();
  else if constexpr (Both::right == Kind::Native)
    return (high, ap_uint<lowWidth>(low)).get();
  else
    return ap_concat_ref<highWidth, decltype(referenceTo(high)), lowWidth,
                         decltype(referenceTo(low))>(referenceTo(high),
                                                     referenceTo(low));
}
