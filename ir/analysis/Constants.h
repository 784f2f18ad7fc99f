// The numbers by which a program cuts up its work. This header includes none of
// MLIR's.
#pragma once

#include "ir/Module.h"

namespace bittrue {

/// The sizes at which the module may change its ways, in order and once each:
/// steps, tile and vector sizes, and what counters and sizes are divided by,
/// masked with or compared with. All are at least 2.
std::vector<int64_t> sizeFactors(const Module &module);

} // namespace bittrue
