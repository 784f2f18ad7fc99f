// What a kernel needs whatever its input, so that a limit which it is bound to
// pass need not be waited for. This header includes none of MLIR's.
#pragma once

#include "ir/Kernel.h"

namespace bittrue::interp {

/// Lower bounds for a run that gets to its end.
struct Demands {
  uint64_t steps = 0;
  /// Of buffers that are alive at once.
  uint64_t bytes = 0;
};

/// Arguments or constants that no run could hold are an Unsupported.
llvm::Expected<Demands> demandsOf(const Kernel &kernel);

} // namespace bittrue::interp
