// Which axes a subview drops. MLIR 22's `getDroppedDims` crashes on some that
// its verifier accepts.
#pragma once

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace bittrue {

llvm::SmallBitVector droppedAxes(mlir::memref::SubViewOp op);

} // namespace bittrue
