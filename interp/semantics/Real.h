// The meaning of each basic float op. f16 and bf16 are computed in f32 and then
// rounded, which for these ops is the same as rounding once.
#pragma once

#include <cmath>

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
