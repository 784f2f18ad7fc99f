// Runs a kernel in which one value is always a little greater than it should
// be. This header includes none of MLIR's.
#pragma once

#include "interp/observe/Meter.h"

namespace bittrue {

/// An integer gains one step, unless it is the greatest of its type. A float
/// gains `amount`. `use` is not called if the kernel does not compile.
void withNudged(const Kernel &kernel, const Metered &value, double amount,
                InterpreterOptions options,
                llvm::function_ref<void(Interpreter &)> use);

} // namespace bittrue
