// Finds the outputs that two correct implementations may compute differently.
#pragma once

#include "ir/Kernel.h"

namespace bittrue {

/// What one output is downstream of.
struct Latitude {
  /// A function of `math` that libraries round in different ways.
  bool math = false;
  /// An op with `fastmath` flags, or one whose result MLIR leaves open.
  bool loose = false;
  /// `minnumf` or `maxnumf`, which may give either of two zeros.
  bool zeroSign = false;
};

/// One per output, and a last one for what the kernel prints.
std::vector<Latitude> findLatitude(const Kernel &kernel);

} // namespace bittrue
