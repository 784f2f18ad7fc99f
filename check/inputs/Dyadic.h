// Exact arithmetic on the constants of programs, whatever their types.
#pragma once

#include "data/Tensor.h"

namespace bittrue {

/// mantissa * 2^exponent, which holds every integer, fixed-point number and
/// finite float.
class Dyadic {
public:
  Dyadic(BigInt mantissa = 0, int exponent = 0);
  /// None for NaN and the infinities.
  static std::optional<Dyadic> of(double value);

  bool isZero() const { return mantissa == 0; }
  bool isNegative() const { return mantissa < 0; }
  bool isInteger() const { return exponent >= 0; }
  /// Whether no type has room for it, so that computing on is of no use.
  bool isOutsized() const;

  /// Times 2^power.
  Dyadic scaled(int power) const { return {mantissa, exponent + power}; }
  BigInt floor() const;
  /// The number, if it is an integer from 0 to `most`.
  std::optional<int> count(int most) const;
  /// The bits of the nearest float of that type.
  uint64_t toFloat(ElementType type) const;
  double toDouble() const;

  Dyadic operator-() const { return {-mantissa, exponent}; }
  Dyadic operator+(const Dyadic &other) const;
  Dyadic operator-(const Dyadic &other) const { return *this + -other; }
  Dyadic operator*(const Dyadic &other) const;
  /// Exact where the quotient is dyadic, and else to more bits than a double
  /// has. `other` must not be zero.
  Dyadic operator/(const Dyadic &other) const;

  bool operator==(const Dyadic &) const = default;
  /// An order for sets, which is not that of the numbers.
  bool operator<(const Dyadic &other) const {
    return std::tie(exponent, mantissa) <
           std::tie(other.exponent, other.mantissa);
  }

private:
  /// Odd, or zero with the exponent.
  BigInt mantissa;
  int exponent;
};

} // namespace bittrue
