#include "data/Float.h"

#include <bit>
#include <cmath>

namespace bittrue {
namespace {

constexpr FloatFormat f64Format = {11, 52};

/// Whether a magnitude grows when `rest`, in units of 2^-64 of its last place,
/// is rounded away.
bool roundsUp(Rounding rounding, bool negative, bool odd, uint64_t rest) {
  constexpr uint64_t half = uint64_t{1} << 63;
  switch (rounding) {
  case Rounding::NearestEven:
    return rest > half || (rest == half && odd);
  case Rounding::NearestAway:
    return rest >= half;
  case Rounding::Down:
    return rest && negative;
  case Rounding::Up:
    return rest && !negative;
  case Rounding::TowardZero:
    return false;
  }
  llvm_unreachable("every mode rounds");
}

uint64_t withSign(bool negative, uint64_t magnitude, FloatFormat format) {
  bool isSigned =
      magnitude || format.specials != FloatFormat::Specials::NanAtNegativeZero;
  return magnitude | (negative && isSigned ? format.signBit() : 0);
}

/// Rounds significand * 2^exponent. A carry out of the fraction steps the
/// exponent field, which takes subnormals to normals and those to infinity.
uint64_t pack(bool negative, uint64_t significand, int64_t exponent,
              FloatFormat format, Rounding rounding) {
  if (!significand)
    return withSign(negative, 0, format);
  int64_t lowest = 1 - format.bias();
  int64_t leading =
      std::max<int64_t>(exponent + std::bit_width(significand) - 1, lowest);
  uint64_t overflow =
      format.infinity() - 1 + roundsUp(rounding, negative, true, UINT64_MAX);
  if (leading - lowest >= int64_t{1} << format.exponentBits)
    return withSign(negative, overflow, format);

  int64_t dropped = leading - format.fractionBits - exponent;
  uint64_t kept = 0, rest = 1;
  if (dropped <= 0) {
    kept = significand << -dropped;
    rest = 0;
  } else if (dropped <= 64) {
    kept = significand >> 1 >> (dropped - 1);
    rest = significand << (64 - dropped);
  }
  uint64_t magnitude = ((leading - lowest) << format.fractionBits) + kept +
                       roundsUp(rounding, negative, kept & 1, rest);
  return withSign(negative, std::min(magnitude, overflow), format);
}

double float8Value(uint64_t bits, FloatFormat format) {
  uint64_t magnitude = bits & (format.signBit() - 1);
  uint64_t hidden = uint64_t{1} << format.fractionBits;
  int field = magnitude >> format.fractionBits;
  double value =
      std::ldexp(magnitude % hidden + (field ? hidden : 0),
                 std::max(field, 1) - format.bias() - format.fractionBits);
  if (magnitude >= format.infinity() || bits == format.quietNan())
    value = format.isIeee() && magnitude == format.infinity() ? INFINITY : NAN;
  return bits & format.signBit() ? -value : value;
}

double halfValue(uint64_t bits) {
  constexpr FloatFormat half = {5, 10};
  uint64_t magnitude = bits & (half.signBit() - 1);
  uint64_t moved = magnitude << (f64Format.fractionBits - half.fractionBits);
  double value = 0;
  if (magnitude >= half.infinity())
    value = std::bit_cast<double>(moved | f64Format.infinity());
  else if (magnitude >> half.fractionBits)
    value = std::bit_cast<double>(moved) * 0x1p1008; // The biases' difference.
  else
    value = static_cast<double>(magnitude) * 0x1p-24;
  return bits & half.signBit() ? -value : value;
}

} // namespace

double floatValue(uint64_t bits, ElementType type) {
  if (type.width == 64)
    return std::bit_cast<double>(bits);
  if (type.width == 32)
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (type.kind == ElementType::Kind::BFloat)
    return std::bit_cast<float>(static_cast<uint32_t>(bits << 16));
  return type.isFloat8() ? float8Value(bits, FloatFormat::of(type))
                         : halfValue(bits);
}

uint64_t roundToFloat(double value, ElementType type) {
  if (type.width == 32)
    return std::bit_cast<uint32_t>(static_cast<float>(value));
  return roundToFloat(value, type, Rounding::NearestEven);
}

uint64_t roundToFloat(double value, ElementType type, Rounding rounding) {
  auto bits = std::bit_cast<uint64_t>(value);
  if (type.width == 64)
    return bits;
  FloatFormat format = FloatFormat::of(type);
  bool negative = std::signbit(value);
  uint64_t hidden = uint64_t{1} << f64Format.fractionBits;
  uint64_t fraction = bits & (hidden - 1);
  if (!std::isfinite(value))
    return (negative ? format.signBit() : 0) |
           (fraction ? format.quietNan() : format.infinity()) |
           (format.isIeee()
                ? fraction >> (f64Format.fractionBits - format.fractionBits)
                : 0);
  int64_t field = (bits & f64Format.infinity()) >> f64Format.fractionBits;
  return pack(negative, field ? hidden | fraction : fraction,
              std::max<int64_t>(field, 1) - f64Format.bias() -
                  f64Format.fractionBits,
              format, rounding);
}

uint64_t roundToFloat(const BigInt &mantissa, int exponent, ElementType type,
                      Rounding rounding) {
  if (mantissa == 0)
    return 0;
  // Of the bits below the top 64, it only matters whether any is set.
  BigInt magnitude = abs(mantissa);
  unsigned excess = std::max<unsigned>(msb(magnitude), 63) - 63;
  uint64_t significand =
      static_cast<uint64_t>(magnitude >> excess) | (lsb(magnitude) < excess);
  return pack(mantissa < 0, significand, int64_t{exponent} + excess,
              FloatFormat::of(type), rounding);
}

} // namespace bittrue
