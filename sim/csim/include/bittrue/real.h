// Conversions between words and floating-point numbers.
#pragma once

#include "word.h"

namespace bittrue_ap {

/// A double as `mantissa * 2^exponent`. As in the vendor's types, every number
/// but zero has the hidden bit, so infinities and NaNs read as numbers just
/// past the largest double.
struct Decomposed {
  static constexpr int width = 54;
  long long mantissa;
  int exponent;
};

constexpr Decomposed decompose(double value) {
  auto bits = __builtin_bit_cast(uint64_t, value);
  int biased = int(bits >> 52 & 0x7ff);
  auto mantissa = (long long)(bits & lowOnes<uint64_t>(52));
  if (bits << 1 != 0)
    mantissa |= 1LL << 52;
  return {bits >> 63 ? -mantissa : mantissa, biased - 1075};
}

/// The low bits of `value` rounded toward zero. Between -0.5 and 0, the vendor
/// first rounds down and then applies the sign once more.
template <class Result, class Real>
constexpr Result truncated(Real real) {
  auto value = double(real);
  Decomposed parts = decompose(value);
  if (sizeof(Real) < sizeof(double) && !__builtin_isfinite(value))
    parts.exponent -= 1024 - 128;
  auto whole = Unsigned<Result>(
      shifted(magnitudeOf(parts.mantissa), smaller(parts.exponent, 0)));
  whole = shifted(whole, larger(parts.exponent, 0));
  if (value < 0 && value > -0.5)
    return BITTRUE_FAULTY(SmallNegativeReal, Result(1), 0);
  return Result(parts.mantissa < 0 ? 0 - whole : whole);
}

/// `bits / 2^fraction`, rounded once to the nearest `Real`. A long double holds
/// the top 64 bits exactly; the last stands for the rest.
template <class Real, class Type>
Real nearestReal(Type bits, int fraction) {
  auto magnitude = magnitudeOf(bits);
  int dropped = larger(activeBits(magnitude) - 64, 0);
  uint64_t top = uint64_t(magnitude >> dropped) |
                 ((magnitude & lowOnes<Type>(dropped)) != 0);
  long double exact = __builtin_ldexpl(top, dropped - fraction);
  return Real(bits < 0 ? -exact : exact);
}

/// The same, but an exponent outside the normal range wraps in its field.
template <class Real, class Type>
Real realWithWrappedExponent(Type bits, int fraction) {
  using Raw = Word<8 * sizeof(Real), false>;
  constexpr int digits = sizeof(Real) == sizeof(float) ? 23 : 52;
  constexpr Raw sign = Raw(1) << (8 * sizeof(Real) - 1);
  if (bits == 0)
    return 0;
  int top = activeBits(magnitudeOf(bits)) - 1;
  auto raw = __builtin_bit_cast(Raw, nearestReal<Real>(bits, top));
  Raw scaled = raw + (Raw(top - fraction) << digits);
  return __builtin_bit_cast(Real, Raw((raw & sign) | (scaled & ~sign)));
}

/// The value of a fixed-point word. A long double gets that of a double.
template <class Real, int Width, int Fraction, class Type>
Real toReal(Type bits) {
  constexpr int most = sizeof(Real) == sizeof(float) ? 127 : 1023;
  if constexpr (sizeof(Real) > sizeof(double)) {
    return toReal<double, Width, Fraction>(bits);
  } else if constexpr (sizeof(Real) >= sizeof(float) &&
                       (Width - Fraction > most || Fraction >= most)) {
    return BITTRUE_FAULTY(RealExponent,
                          realWithWrappedExponent<Real>(bits, Fraction),
                          nearestReal<Real>(bits, Fraction));
  } else if constexpr (Width <= 53 && Fraction > -900 && Fraction < 900) {
    constexpr auto unit =
        __builtin_bit_cast(double, uint64_t(1023 - Fraction) << 52);
    return Real(double(bits) * unit);
  } else {
    return nearestReal<Real>(bits, Fraction);
  }
}

} // namespace bittrue_ap
