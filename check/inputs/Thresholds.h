// The inputs at which a program's comparisons tip over. Random bits would
// hardly ever hit one.
#pragma once

#include "check/inputs/Dyadic.h"

namespace bittrue {

/// A number worth trying, with its neighbours.
struct Landmark {
  Dyadic value;
  /// Where it is worth trying, as far as that is known.
  std::optional<unsigned> argument = {};
  std::optional<size_t> cell = {};

  bool operator<(const Landmark &other) const {
    return std::tie(argument, cell, value) <
           std::tie(other.argument, other.cell, other.value);
  }
};

struct Thresholds {
  std::vector<Landmark> landmarks;
  bool comparesFloats = false;
};

/// Adds each constant that `module` compares with, for any argument; and for
/// the arguments of the function `top`, what they must hold for a compared
/// value to reach it through casts, scales and offsets.
void findThresholds(const Module &module, llvm::StringRef top,
                    Thresholds &thresholds);

} // namespace bittrue
