// Decides which accesses must be watched for races. The rest are shown to have
// none: their buffer is the iteration's own, or the loop only reads it, or only
// updates it atomically, or each counter of the loop picks a part of its own.
#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/DenseSet.h"

namespace bittrue::interp {

/// A parallel loop here is an `affine.parallel`, an `scf.parallel`, an
/// `scf.forall`, or the parallel iterators of an op of `linalg`.
class Sharing {
public:
  Sharing(mlir::ModuleOp module, const mlir::SymbolTable &symbols);

  /// Whether the loop's iterations may race on a memref or a stream.
  bool mayRace(mlir::Operation *loop) { return contestIn(loop).exists; }
  /// Whether what `user` does to `memref` may be part of a race.
  bool isWatched(mlir::Operation *user, mlir::Value memref);

private:
  struct Contest {
    bool exists = false;
    llvm::DenseSet<mlir::Value> memrefs;
  };
  const Contest &contestIn(mlir::Operation *loop);
  /// Whether a memref that a call of its function makes is a new buffer.
  bool isNew(mlir::Value root) const;
  bool mayAlias(mlir::Value a, mlir::Value b, unsigned depth = 0);

  const mlir::SymbolTable &symbols;
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<mlir::Operation *>> calls;
  /// The functions that may run within a parallel loop.
  llvm::DenseSet<mlir::Operation *> calledInParallel;
  /// Whether a call can change what is not among its operands.
  bool hasGlobalState = false;
  /// Whether two places of one view can be the same cell.
  bool hasFoldedViews = false;
  llvm::DenseMap<mlir::Operation *, Contest> contests;
  llvm::DenseMap<std::pair<mlir::Value, mlir::Value>, bool> aliases;
};

} // namespace bittrue::interp
