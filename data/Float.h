// The bits of floats to and from numbers, with one rounding.
// It is written without APFloat, which is among the things under test.
#pragma once

#include "data/Tensor.h"

namespace bittrue {

enum class Rounding { NearestEven, Down, Up, TowardZero, NearestAway };

/// The widths of a float's fields. `fractionBits` leaves out the hidden bit.
struct FloatFormat {
  /// Which patterns are not finite numbers. Only `Ieee` has infinities.
  enum class Specials { Ieee, NanAtAllOnes, NanAtNegativeZero };

  int exponentBits;
  int fractionBits;
  Specials specials = Specials::Ieee;
  /// By how much the bias is above IEEE's.
  int extraBias = 0;

  static constexpr FloatFormat of(ElementType type) {
    using enum ElementType::Kind;
    using enum Specials;
    switch (type.kind) {
    case BFloat:
      return {8, 7};
    case F8E5M2:
      return {5, 2};
    case F8E4M3:
      return {4, 3};
    case F8E3M4:
      return {3, 4};
    case F8E4M3FN:
      return {4, 3, NanAtAllOnes};
    case F8E5M2FNUZ:
      return {5, 2, NanAtNegativeZero, 1};
    case F8E4M3FNUZ:
      return {4, 3, NanAtNegativeZero, 1};
    case F8E4M3B11FNUZ:
      return {4, 3, NanAtNegativeZero, 4};
    default:
      return type.width == 16   ? FloatFormat{5, 10}
             : type.width == 32 ? FloatFormat{8, 23}
                                : FloatFormat{11, 52};
    }
  }
  constexpr bool isIeee() const { return specials == Specials::Ieee; }
  constexpr int bias() const {
    return (1 << (exponentBits - 1)) - 1 + extraBias;
  }
  constexpr uint64_t signBit() const {
    return uint64_t{1} << (exponentBits + fractionBits);
  }
  /// One more than the bits of the largest finite number: those of +infinity,
  /// or in a format without it, of the NaN.
  constexpr uint64_t infinity() const {
    return signBit() - (isIeee() ? uint64_t{1} << fractionBits
                                 : specials == Specials::NanAtAllOnes);
  }
  constexpr uint64_t quietNan() const {
    return infinity() | (isIeee() ? uint64_t{1} << (fractionBits - 1) : 0);
  }
};

/// The number that `bits` stand for. A double holds every one exactly.
double floatValue(uint64_t bits, ElementType type);

/// The bits of the float nearest to `value`, ties to even. A NaN stays a NaN.
/// What is too large for a format without infinities becomes its NaN.
uint64_t roundToFloat(double value, ElementType type);
uint64_t roundToFloat(double value, ElementType type, Rounding rounding);

/// The same for exactly mantissa * 2^exponent.
uint64_t roundToFloat(const BigInt &mantissa, int exponent, ElementType type,
                      Rounding rounding = Rounding::NearestEven);

} // namespace bittrue
