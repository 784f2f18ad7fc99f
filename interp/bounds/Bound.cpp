#include "interp/bounds/Bound.h"

#include "interp/semantics/Word.h"

namespace bittrue::bounds {

static bool precedes(double a, double b) {
  return a < b || (a == b && std::signbit(a) && !std::signbit(b));
}

bool Bound::contains(double value) const {
  return std::isnan(value) ? mayBeNan
                           : !precedes(value, low) && !precedes(high, value);
}

void Bound::include(double value) {
  mayBeNan |= std::isnan(value);
  if (precedes(value, low))
    low = value;
  if (precedes(high, value))
    high = value;
}

void Bound::include(const Bound &other) {
  mayBeNan |= other.mayBeNan;
  if (!other.hasNumbers())
    return;
  include(other.low);
  include(other.high);
}

void Bound::widen(double below, double above) {
  if (std::isfinite(low) && below > 0)
    low = std::nextafter(low - below, -INFINITY);
  if (std::isfinite(high) && above > 0)
    high = std::nextafter(high + above, INFINITY);
}

void Bound::includeBothZeros() {
  if (low > 0 || high < 0)
    return;
  include(-0.0);
  include(0.0);
}

BigInt Bounded::integer(bool isSigned) const {
  return isSigned && bit_test(bits, width - 1) ? bits - (BigInt(1) << width)
                                               : bits;
}

Bound Bounded::asFloat(ElementType type) const {
  if (bound && bound->type == type)
    return *bound;
  Bound result{.type = type, .origin = origin()};
  if (!bound) {
    result.include(number(type));
    return result;
  }
  // Floats of one sign are in the order of their bits.
  auto [least, greatest] = range(/*isSigned=*/true);
  if ((least < 0) == (greatest < 0))
    for (const BigInt &end : {least, greatest})
      result.include(floatValue(
          static_cast<uint64_t>(Width<BigInt>(width).wrap(end)), type));
  if (!result.hasNumbers() || result.mayBeNan)
    result.include(Bound::anyFloat(type));
  return result;
}

Bound Bounded::asInteger() const {
  if (!bound)
    return Bound::offsets(0, 0);
  if (!bound->isFloat())
    return *bound;
  Bound result = Bound::anyInteger();
  if (!bound->mayBeNan &&
      std::signbit(bound->low) == std::signbit(bound->high)) {
    auto [least, greatest] =
        std::minmax({roundToFloat(bound->low, bound->type, Rounding::Down),
                     roundToFloat(bound->high, bound->type, Rounding::Up)});
    result = within(least, greatest, /*isSigned=*/false);
  }
  result.origin = bound->origin;
  return result;
}

std::pair<BigInt, BigInt> Bounded::range(bool isSigned) const {
  BigInt value = integer(isSigned);
  if (!bound)
    return {value, value};
  const Width<BigInt> w(width);
  BigInt lowest = isSigned ? -w.sign : BigInt(0), highest = lowest + w.ones;
  if (Bound offsets = asInteger(); std::isfinite(offsets.high - offsets.low)) {
    BigInt least = value + BigInt(offsets.low);
    BigInt greatest = value + BigInt(offsets.high);
    if (lowest <= least && greatest <= highest)
      return {least, greatest};
  }
  return {lowest, highest};
}

Bound Bounded::within(const BigInt &least, const BigInt &greatest,
                      bool isSigned) const {
  auto atLeast = [](const BigInt &distance) {
    auto near = std::max(distance.convert_to<double>(), 0.0);
    return near < 0x1p53 ? near : std::nextafter(near, INFINITY);
  };
  BigInt value = integer(isSigned);
  return Bound::offsets(-atLeast(value - least), atLeast(greatest - value));
}

} // namespace bittrue::bounds
