// TOSA and `quant` to linalg and arith, by MLIR's own passes, since those are
// what users ship. The JIT and C-sim both go on from there.
#pragma once

#include "ir/Kernel.h"
#include "sim/Engine.h"

namespace bittrue {

/// The passes in order, each with its options.
llvm::ArrayRef<llvm::StringLiteral> tosaPasses();

/// Runs the first `passes` of them, inside the worker. Quantised types become
/// their storage types. A pass that declines an op is a CouldNotRun; one that
/// leaves invalid IR is a Breakdown.
llvm::Error lowerTosa(mlir::ModuleOp module, size_t passes = SIZE_MAX);

/// Has a worker do that to a copy of the functions that the kernel reaches. A
/// pass that dies or hangs is a Breakdown too.
llvm::Expected<std::shared_ptr<Module>>
lowerTosaInWorker(const Kernel &kernel, TimeLimit limit,
                  size_t passes = SIZE_MAX);

} // namespace bittrue
