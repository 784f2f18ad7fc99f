// `half`, the IEEE 16-bit float. An operation on two halves rounds to a half;
// with anything else a half counts as a float. The vendor's open headers lack
// this one, so it stands alone.
#pragma once

#include <iosfwd>

struct half {
  /// Tells a half from what only converts to one.
  using IsHalf = void;

  half() = default;
  template <class Type, class = decltype(static_cast<_Float16>(
                            *static_cast<const Type *>(nullptr)))>
  constexpr half(Type value) : value(static_cast<_Float16>(value)) {}

  constexpr operator float() const { return value; }

  constexpr unsigned short get_bits() const {
    return __builtin_bit_cast(unsigned short, value);
  }
  constexpr void set_bits(unsigned short bits) {
    value = __builtin_bit_cast(_Float16, bits);
  }

  constexpr half operator+() const { return *this; }
  constexpr half operator-() const { return -value; }

  // A float has more than twice the digits, so rounding twice does no harm.
#define BITTRUE_HALF_OPERATOR(op, update)                                      \
  template <class Half, class = typename Half::IsHalf>                         \
  constexpr half operator op(const Half &other) const {                        \
    return float(value) op float(other);                                       \
  }                                                                            \
  template <class Type>                                                        \
  constexpr half &operator update(Type other) {                                \
    return *this = *this op other;                                             \
  }
  BITTRUE_HALF_OPERATOR(+, +=)
  BITTRUE_HALF_OPERATOR(-, -=)
  BITTRUE_HALF_OPERATOR(*, *=)
  BITTRUE_HALF_OPERATOR(/, /=)
#undef BITTRUE_HALF_OPERATOR

  constexpr half &operator++() { return *this += 1; }
  constexpr half &operator--() { return *this -= 1; }
  constexpr half operator++(int) {
    half before = *this;
    ++*this;
    return before;
  }
  constexpr half operator--(int) {
    half before = *this;
    --*this;
    return before;
  }

private:
  _Float16 value;
};

template <class Traits>
std::basic_istream<char, Traits> &
operator>>(std::basic_istream<char, Traits> &in, half &number) {
  double value = 0;
  if (in >> value)
    number = value;
  return in;
}
