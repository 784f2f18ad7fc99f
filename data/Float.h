// The bits of f16, bf16, f32 and f64 to and from numbers, with one rounding.
// It is written without APFloat, which is among the things under test.
#pragma once

#include "data/Tensor.h"

namespace bittrue {

enum class Rounding { NearestEven, Down, Up, TowardZero, NearestAway };

/// The widths of a float's fields. `fractionBits` leaves out the hidden bit.
struct FloatFormat {
  int exponentBits;
  int fractionBits;

  static constexpr FloatFormat of(ElementType type) {
    if (type.kind == ElementType::Kind::BFloat)
      return {8, 7};
    return type.width == 16   ? FloatFormat{5, 10}
           : type.width == 32 ? FloatFormat{8, 23}
                              : FloatFormat{11, 52};
  }
  constexpr int bias() const { return (1 << (exponentBits - 1)) - 1; }
  constexpr uint64_t signBit() const {
    return uint64_t{1} << (exponentBits + fractionBits);
  }
  /// The bits of +infinity. One less is the largest finite number.
  constexpr uint64_t infinity() const {
    return signBit() - (uint64_t{1} << fractionBits);
  }
  constexpr uint64_t quietNan() const {
    return infinity() | uint64_t{1} << (fractionBits - 1);
  }
};

/// The number that `bits` stand for. A double holds every one exactly.
double floatValue(uint64_t bits, ElementType type);

/// The bits of the float nearest to `value`, ties to even. A NaN stays a NaN.
uint64_t roundToFloat(double value, ElementType type);
uint64_t roundToFloat(double value, ElementType type, Rounding rounding);

/// The same for exactly mantissa * 2^exponent.
uint64_t roundToFloat(const BigInt &mantissa, int exponent, ElementType type,
                      Rounding rounding = Rounding::NearestEven);

} // namespace bittrue
