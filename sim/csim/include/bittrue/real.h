// Conversions between words and floating-point numbers.
#pragma once

#include "word.h"

namespace bittrue_ap {

/// A double as `mantissa * 2^exponent`. As in the vendor's types, infinities
/// and NaNs read as numbers just past the largest double.
struct Decomposed {
  static constexpr int width = 54;
  long long mantissa;
  int exponent;
};

constexpr Decomposed decompose(double value) {
  auto bits = __builtin_bit_cast(uint64_t, value);
  int biased = int(bits >> 52 & 0x7ff);
  auto mantissa = (long long)(bits & lowOnes<uint64_t>(52));
  if (biased != 0)
    mantissa |= 1LL << 52;
  return {bits >> 63 ? -mantissa : mantissa, larger(biased, 1) - 1075};
}

/// The low bits of `value` rounded toward zero.
template <class Result>
constexpr Result truncated(double value) {
  Decomposed parts = decompose(value);
  auto whole = Unsigned<Result>(
      shifted(magnitudeOf(parts.mantissa), smaller(parts.exponent, 0)));
  whole = shifted(whole, larger(parts.exponent, 0));
  return Result(parts.mantissa < 0 ? 0 - whole : whole);
}

/// `bits / 2^Fraction`, rounded once to the nearest `Real`.
template <class Real, int Width, int Fraction, class Type>
Real toReal(Type bits) {
  if constexpr (Width <= 53 && Fraction > -900 && Fraction < 900) {
    constexpr auto unit =
        __builtin_bit_cast(double, uint64_t(1023 - Fraction) << 52);
    return Real(double(bits) * unit);
  } else {
    // A long double holds the top 64 bits exactly; the last stands for the
    // rest.
    auto magnitude = magnitudeOf(bits);
    int dropped = larger(activeBits(magnitude) - 64, 0);
    uint64_t top = uint64_t(magnitude >> dropped) |
                   ((magnitude & lowOnes<Type>(dropped)) != 0);
    long double exact = __builtin_ldexpl(top, dropped - Fraction);
    return Real(bits < 0 ? -exact : exact);
  }
}

} // namespace bittrue_ap
