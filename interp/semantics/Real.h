// The meaning of each basic float op. f16 and bf16 are computed in f32 and then
// rounded, which for these ops is the same as rounding once.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

namespace bittrue::semantics {

struct AddF {
  static auto apply(auto a, auto b) { return a + b; }
};
struct SubF {
  static auto apply(auto a, auto b) { return a - b; }
};
struct MulF {
  static auto apply(auto a, auto b) { return a * b; }
};
struct DivF {
  static auto apply(auto a, auto b) { return a / b; }
};
struct RemF {
  static auto apply(auto a, auto b) { return std::fmod(a, b); }
};

/// The order in which -0 is below +0.
inline bool isBelow(auto a, auto b) {
  return a < b || (a == b && std::signbit(a));
}
/// A NaN wins.
struct MinimumF {
  static auto apply(auto a, auto b) {
    return std::isnan(a) || isBelow(a, b) ? a : b;
  }
};
struct MaximumF {
  static auto apply(auto a, auto b) {
    return std::isnan(a) || isBelow(b, a) ? a : b;
  }
};
/// A NaN loses.
struct MinNumF {
  static auto apply(auto a, auto b) {
    return std::isnan(b) || isBelow(a, b) ? a : b;
  }
};
struct MaxNumF {
  static auto apply(auto a, auto b) {
    return std::isnan(b) || isBelow(b, a) ? a : b;
  }
};

/// a * b + c, or if that is no f32, the odd one of the two around it. Rounding
/// this to f16 or bf16 is then the same as rounding once.
inline float fmaToOdd(float a, float b, float c) {
  // The product is exact, and `lost` is exactly what the sum lacks.
  double product = double{a} * b, sum = product + c;
  double taken = sum - product;
  double lost = (product - (sum - taken)) + (c - taken);
  auto nearest = static_cast<float>(sum);
  double rest = (sum - nearest) + lost;
  if (!std::isfinite(sum) || rest == 0 || std::bit_cast<uint32_t>(nearest) & 1)
    return nearest;
  return std::nextafter(nearest, rest > 0 ? HUGE_VALF : -HUGE_VALF);
}

/// `base` to an integer power. A large one has lost its parity as a float, so
/// `odd` is 1 or 0 for that.
template <class T>
T integerPower(T base, T exponent, T odd) {
  T magnitude = std::pow(std::fabs(base), exponent);
  return odd != 0 ? std::copysign(magnitude, base) : magnitude;
}

/// How two floats relate. A predicate is the set of relations that satisfy it.
enum Relation : unsigned { Less = 1, Same = 2, Greater = 4, Unordered = 8 };

inline Relation relate(auto a, auto b) {
  return a < b ? Less : a > b ? Greater : a == b ? Same : Unordered;
}

/// A function of libm at both its precisions. Unused parameters are ignored.
struct MathFunction {
  float (*single)(float, float, float);
  double (*twice)(double, double, double);

  float operator()(float a, float b, float c) const { return single(a, b, c); }
  double operator()(double a, double b, double c) const {
    return twice(a, b, c);
  }
};

} // namespace bittrue::semantics
