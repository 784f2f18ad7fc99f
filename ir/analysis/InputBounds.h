// Finds bounds on a kernel's arguments within which its TOSA ops tend to meet
// their REQUIREs. Inputs drawn from whole types seldom do: one i32 sum in a
// tensor that overflows makes the whole trial undefined.
#pragma once

#include "ir/Kernel.h"

#include <cmath>

namespace bittrue {

/// Both ends are included.
struct Bounds {
  double low = -INFINITY, high = INFINITY;

  bool operator==(const Bounds &) const = default;
};

/// One per argument. They are a guess, which the interpreter still screens.
std::vector<Bounds> likelyDefinedBounds(const Kernel &kernel);

} // namespace bittrue
