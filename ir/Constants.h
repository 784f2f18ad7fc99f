// The numbers that a program singles out. This header includes none of MLIR's.
#pragma once

#include "ir/Module.h"

namespace bittrue {

/// The integer constants that the module compares values with, in order and
/// once each. Random bits would hardly ever hit one.
std::vector<int64_t> comparedConstants(const Module &module);

} // namespace bittrue
