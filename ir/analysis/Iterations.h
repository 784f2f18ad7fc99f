// Whether the iterations of an affine loop may run in any order.
#pragma once

#include "mlir/Dialect/Affine/IR/AffineOps.h"

#include "llvm/ADT/MapVector.h"

namespace bittrue {

bool isAffineAccess(mlir::Operation *op);
/// Whether the op makes a buffer of one cell that is only loaded and stored.
bool isPrivateCell(mlir::Operation *op);

/// The most that its bounds allow; 0 if they do not say.
int64_t tripsOf(mlir::affine::AffineForOp loop);

/// Loads and stores, by their buffers.
using Accesses =
    llvm::MapVector<mlir::Value, llvm::SmallVector<mlir::Operation *>>;
bool isWrittenBy(llvm::ArrayRef<mlir::Operation *> accesses);

/// Those of buffers from outside the loop, if its iterations are independent as
/// long as no two of the buffers are one. Its counter then only becomes
/// subscripts, and it has only scalar arithmetic, loops and branches.
std::optional<Accesses> independentAccesses(mlir::affine::AffineForOp loop);

/// Whether the counter may be in a subscript before the last.
bool skipsRows(mlir::Operation *access, mlir::Value counter);

} // namespace bittrue
