// Which values may change when others do. This header includes none of MLIR's.
#pragma once

#include "interp/observe/Meter.h"

#include "llvm/ADT/DenseSet.h"

namespace bittrue {

using ValueIds = llvm::DenseSet<ValueId>;

/// All that `sources` may reach through operands, buffers, streams, calls and
/// conditions, whatever the order of the ops. A source is among them only if
/// one reaches it.
ValueIds dependentsOf(const Kernel &kernel, const ValueIds &sources);

} // namespace bittrue
