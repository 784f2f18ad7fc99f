// How C-sim declines a kernel that is no design for HLS.
#pragma once

#include "support/Error.h"

namespace bittrue {

/// HLS C++ has no counterpart of something in the kernel. Unlike another
/// Unsupported, it leaves no gap in a check that has the JIT to compare with.
class Inexpressible : public llvm::ErrorInfo<Inexpressible, Unsupported> {
public:
  static inline char ID;
  using ErrorInfo::ErrorInfo;
};

} // namespace bittrue
