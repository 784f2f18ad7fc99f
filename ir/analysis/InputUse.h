// Finds which arguments end up as addresses, bounds, shift amounts or divisors,
// so that generated inputs can lean toward defined and short trials.
#pragma once

#include "ir/Kernel.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace bittrue {

/// Sets `likelyBelow` and `likelyNonzero` of the function's argument ports.
void noteInputUse(mlir::func::FuncOp function,
                  llvm::MutableArrayRef<Port> arguments);

/// For each argument, whether its values become loop bounds, sizes, or indices
/// into a dynamic size: numbers of which the IR does not say how large they may
/// be.
std::vector<bool> sizingArguments(const Kernel &kernel);

} // namespace bittrue
