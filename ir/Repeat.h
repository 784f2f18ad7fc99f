// Writes a sequence of calls as one kernel.
#pragma once

#include "ir/Kernel.h"

#include "llvm/ADT/ArrayRef.h"

namespace bittrue {

/// A kernel that calls this one `calls` times, and takes the arguments of each
/// in turn. Its results are, for each call, those of the call and then the
/// `globals` as that call left them. Their ports are named `@symbol`.
Kernel repeatCalls(const Kernel &kernel, size_t calls,
                   llvm::ArrayRef<Port> globals);

} // namespace bittrue
