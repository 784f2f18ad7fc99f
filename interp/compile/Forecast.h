// Estimates the steps of a kernel whose loops depend on outer counters or on
// dynamic sizes. This header includes none of MLIR's.
#pragma once

#include "data/Tensor.h"

namespace bittrue::interp {

/// Whether the kernel has an argument with a dynamic size.
bool hasDynamicSizes(const Kernel &kernel);

/// For arguments of the sizes of `trial`, or for small ones if that is empty. A
/// loop whose length depends on data counts once, and every branch is taken.
uint64_t forecastSteps(const Kernel &kernel, llvm::ArrayRef<Tensor> trial = {});

} // namespace bittrue::interp
