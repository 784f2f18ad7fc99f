// Wide numbers that stand in for a program's typedefs while those are tuned.
// The host fits each into the format that is being tried, so that one compile
// serves all formats. A negative template argument gives the typedef's slot.
#pragma once

#include "../ap_int.h"

extern "C" {
/// The bits as that slot's format holds them. With `isShifted` it floors and
/// wraps, whatever its modes.
[[gnu::visibility("default")]] long long csim_refit(int slot, long long bits,
                                                    int isShifted);
/// How many of the carrier's bits after the point the format lacks.
[[gnu::visibility("default")]] int csim_dropped(int slot);
/// Says that the program picks bits out of a number of that slot.
[[gnu::visibility("default")]] void csim_slice(int slot);
}

namespace bittrue_ap {

/// `Plain` has the same bits, and no slot.
template <int Slot, class Plain, class Base>
struct Carrier : Base {
  static constexpr int slot = Slot;

  Carrier() = default;
  template <class Type, IfByReference<Type> = 0>
  Carrier(const Type &value) {
    this->V = csim_refit(Slot, Plain(value).V, false);
  }
  template <class Type, IfByValue<Type> = 0>
  Carrier(Type value) {
    this->V = csim_refit(Slot, Plain(value).V, false);
  }
  Carrier(const char *text, int radix = 0) : Carrier(Plain(text, radix)) {}

  Plain plain() const {
    Plain number;
    number.V = this->V;
    return number;
  }

#define BITTRUE_SLICES(name, qualifier)                                        \
  template <class... Arguments>                                                \
  decltype(auto) name(const Arguments &...arguments) qualifier {               \
    csim_slice(Slot);                                                          \
    return Base::name(arguments...);                                           \
  }
#define BITTRUE_SLICING(name) BITTRUE_SLICES(name, ) BITTRUE_SLICES(name, const)
  BITTRUE_SLICING(operator[])
  BITTRUE_SLICING(operator())
  BITTRUE_SLICING(bit)
  BITTRUE_SLICING(concat)
  BITTRUE_SLICING(countLeadingZeros)
  BITTRUE_SLICING(get_bit)
  BITTRUE_SLICING(length)
  BITTRUE_SLICING(range)
  BITTRUE_SLICING(reverse)
  BITTRUE_SLICING(set_bit)
  BITTRUE_SLICING(test)
  BITTRUE_SLICING(and_reduce)
  BITTRUE_SLICING(nand_reduce)
  BITTRUE_SLICING(xor_reduce)
  BITTRUE_SLICING(xnor_reduce)
  BITTRUE_SLICING(b_not)
  BITTRUE_SLICING(bitsToFixed)
  BITTRUE_SLICING(bits_to_uint64)
  BITTRUE_SLICING(clear)
  BITTRUE_SLICING(invert)
  BITTRUE_SLICING(iwl)
  BITTRUE_SLICING(lrotate)
  BITTRUE_SLICING(rrotate)
  BITTRUE_SLICING(set)
  BITTRUE_SLICING(setBits)
  BITTRUE_SLICING(wl)
#undef BITTRUE_SLICING
#undef BITTRUE_SLICES
};

/// A shift keeps its operand's format, and a quotient the dividend's fraction.
#define BITTRUE_CARRIER(name, ...)                                             \
  using Base = __VA_ARGS__;                                                    \
  using Base::Base;                                                            \
  name() {}                                                                    \
  BITTRUE_VOLATILE_ASSIGNMENT(name)                                            \
  BITTRUE_CARRIER_SHIFT(name, <<)                                              \
  BITTRUE_CARRIER_SHIFT(name, >>)                                              \
  template <class Right,                                                       \
            bittrue_ap::If<bittrue_ap::Pair<name, Right>::isExact> = 0>        \
  friend auto operator/(const name &left, const Right &right) {                \
    auto quotient = left.plain() / right;                                      \
    auto step = decltype(quotient.V)(1) << csim_dropped(Base::slot);           \
    quotient.V -= quotient.V % step;                                           \
    return quotient;                                                           \
  }
#define BITTRUE_CARRIER_SHIFT(name, op)                                        \
  template <class Right,                                                       \
            bittrue_ap::If<bittrue_ap::Pair<name, Right>::shifts> = 0>         \
  friend name operator op(const name &left, const Right &right) {              \
    name result;                                                               \
    result.V = csim_refit(Base::slot, (left.plain() op right).V, true);        \
    return result;                                                             \
  }

} // namespace bittrue_ap

template <int Width, int Whole, int Code>
  requires(Code < 0)
struct ap_fixed<Width, Whole, AP_TRN, AP_WRAP, Code>
    : bittrue_ap::Carrier<
          -Code - 1, ap_fixed<Width, Whole>,
          ap_fixed_base<Width, Whole, true, AP_TRN, AP_WRAP, Code>> {
  BITTRUE_CARRIER(ap_fixed, typename ap_fixed::Carrier)
};

/// The code is -(64 * slot + width).
template <int Code>
  requires(Code < 0)
struct ap_int<Code> : bittrue_ap::Carrier<-Code / 64, ap_int<-Code % 64>,
                                          ap_int_base<-Code % 64, true>> {
  BITTRUE_CARRIER(ap_int, typename ap_int::Carrier)
};

#undef BITTRUE_CARRIER
#undef BITTRUE_CARRIER_SHIFT
