// All that another correct implementation may have in the place of one value.
#pragma once

#include "data/Float.h"

#include <cmath>

namespace bittrue::bounds {

/// Why a value may be another. Of several reasons, the last here is given.
enum class Reason : uint8_t {
  /// A higher precision on the other side, which alone excuses nothing.
  None,
  NanBits,
  ZeroSign,
  Order,
  Rounding
};

struct Origin {
  Reason reason = Reason::None;
  /// Of the op that gives the reason; or, with none, of one that made a zero.
  uint32_t site = 0;

  void join(const Origin &other) {
    if (other.reason > reason)
      *this = other;
  }
};

struct Bound {
  /// Of a float, the least and the greatest number, where -0 is below 0; there
  /// is none as long as `low` is the greater. Of an integer, how far it may lie
  /// below and above the interpreter's value, wrapping around.
  double low = INFINITY, high = -INFINITY;
  /// Of a float; else its width is 0.
  ElementType type = {};
  /// Whether it may be any NaN.
  bool mayBeNan = false;
  Origin origin = {};

  /// Of a sum in any order: how many terms it has that are not 0, the sum of
  /// their magnitudes, a power of two that divides them all if they are
  /// certain, and what its bound allows for the order so far.
  double terms = 0, mass = 0, quantum = 0, slack = 0;
  /// Of a product in any order: how many binades its factors are from 1, in
  /// all.
  float reach = 0;

  static Bound offsets(double low, double high) { return {low, high}; }
  static Bound anyInteger() { return {-INFINITY, INFINITY}; }
  static Bound anyFloat(ElementType type) {
    return {-INFINITY, INFINITY, type, true};
  }

  bool isFloat() const { return type.isFloat(); }

  // Of floats.

  bool hasNumbers() const { return low <= high; }
  bool contains(double value) const;
  double magnitude() const { return hasNumbers() ? std::max(-low, high) : NAN; }
  void include(double value);
  void include(const Bound &other);
  /// Moves the finite ends outward.
  void widen(double below, double above);
  /// If it has one zero, lets it have the other.
  void includeBothZeros();
};

/// The interpreter's bits, with their bound unless they are certain.
struct Bounded {
  BigInt bits;
  unsigned width;
  std::optional<Bound> bound = {};
  bool isPoison = false;

  Origin origin() const { return bound ? bound->origin : Origin(); }
  double number(ElementType type) const {
    return floatValue(static_cast<uint64_t>(bits), type);
  }
  BigInt integer(bool isSigned) const;

  /// The bound of these bits as a float, or as an integer, whichever they were.
  Bound asFloat(ElementType type) const;
  Bound asInteger() const;
  /// The least and the greatest integer that it may be.
  std::pair<BigInt, BigInt> range(bool isSigned) const;
  /// The bound with which `range` would be that.
  Bound within(const BigInt &least, const BigInt &greatest,
               bool isSigned) const;
};

/// The distance from 1 to the next float.
inline double epsilonOf(ElementType type) {
  return std::ldexp(1, -FloatFormat::of(type).fractionBits);
}
inline double leastNormalOf(ElementType type) {
  return std::ldexp(1, 1 - FloatFormat::of(type).bias());
}
inline double largestOf(ElementType type) {
  return floatValue(FloatFormat::of(type).infinity() - 1, type);
}
inline double rounded(double value, ElementType type,
                      Rounding rounding = Rounding::NearestEven) {
  return floatValue(roundToFloat(value, type, rounding), type);
}

} // namespace bittrue::bounds
