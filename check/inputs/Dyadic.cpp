#include "check/inputs/Dyadic.h"

#include "data/Float.h"
#include "support/Limits.h"

#include <cmath>

namespace bittrue {

Dyadic::Dyadic(BigInt whole, int power)
    : mantissa(std::move(whole)), exponent(mantissa == 0 ? 0 : power) {
  if (mantissa == 0)
    return;
  unsigned zeros = lsb(abs(mantissa));
  mantissa >>= zeros;
  exponent += static_cast<int>(zeros);
}

std::optional<Dyadic> Dyadic::of(double value) {
  if (!std::isfinite(value))
    return std::nullopt;
  int power = 0;
  double fraction = std::frexp(value, &power);
  return Dyadic(static_cast<int64_t>(std::ldexp(fraction, 53)), power - 53);
}

bool Dyadic::isOutsized() const {
  return !isZero() && (msb(abs(mantissa)) > limits::width ||
                       std::abs(exponent) > int{limits::width});
}

BigInt Dyadic::floor() const {
  if (isInteger())
    return mantissa << exponent;
  BigInt magnitude = abs(mantissa) >> -exponent;
  return isNegative() ? -magnitude - 1 : magnitude;
}

std::optional<int> Dyadic::count(int most) const {
  if (!isInteger() || isNegative() || floor() > most)
    return std::nullopt;
  return static_cast<int>(floor());
}

uint64_t Dyadic::toFloat(ElementType type) const {
  return roundToFloat(mantissa, exponent, type);
}

double Dyadic::toDouble() const {
  ElementType type = ElementType::floating(64);
  return floatValue(toFloat(type), type);
}

Dyadic Dyadic::operator+(const Dyadic &other) const {
  int least = std::min(exponent, other.exponent);
  return {scaled(-least).floor() + other.scaled(-least).floor(), least};
}

Dyadic Dyadic::operator*(const Dyadic &other) const {
  return {mantissa * other.mantissa, exponent + other.exponent};
}

Dyadic Dyadic::operator/(const Dyadic &other) const {
  int extra = static_cast<int>(msb(abs(other.mantissa))) + 96 +
              std::max(exponent - other.exponent, 0);
  return {(mantissa << extra) / other.mantissa,
          exponent - other.exponent - extra};
}

} // namespace bittrue
