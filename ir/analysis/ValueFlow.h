// Where a value may have been copied from: through buffers, streams, calls,
// branches and regions. It is a guess, good for steering inputs and no more.
#pragma once

#include "mlir/IR/BuiltinOps.h"

#include "llvm/ADT/DenseMap.h"

namespace bittrue {

class ValueFlow {
public:
  explicit ValueFlow(mlir::ModuleOp module);

  /// The values whose numbers `value`, or a cell of it, may hold unchanged.
  llvm::ArrayRef<mlir::Value> sourcesOf(mlir::Value value) const;
  /// The initial numbers of the global that `value` is, or null.
  mlir::Attribute initialValueOf(mlir::Value value) const;

private:
  void visit(mlir::Operation *op);
  void visitRegions(mlir::Operation *op);
  void visitCall(mlir::Operation *op);
  void add(mlir::Value to, mlir::Value from);
  /// Pairs the two from their ends, since counters and conditions come first.
  void addTails(mlir::ValueRange to, mlir::ValueRange from);

  mlir::SymbolTable symbols;
  llvm::DenseMap<mlir::Value, llvm::SmallVector<mlir::Value, 1>> sources;
};

} // namespace bittrue
