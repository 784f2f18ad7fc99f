// Random functions in upstream dialects, for what no source program becomes:
// vectors, tensors, views, and arithmetic on indices and on narrow integers.
#pragma once

#include "fuzz/Case.h"

namespace bittrue {

/// `arith`, `memref`, `tensor` and `vector`.
std::vector<llvm::StringRef> generatedDialects();

/// A function `kernel` that is mostly of that dialect, is defined on every
/// input, and depends on nothing but the arguments.
Case generateInDialect(llvm::StringRef dialect, uint64_t seed, uint64_t index);

} // namespace bittrue
