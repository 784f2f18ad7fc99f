// The families of static checks.
#pragma once

#include "ir/Signedness.h"
#include "ir/lint/Lint.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace bittrue {

struct Linter {
  const Module &module;
  Signedness signedness;
  std::vector<Suspicion> found = {};

  /// Where `word` stands in the op's own text; else where the op starts.
  Location locateWord(mlir::Operation *op, llvm::StringRef word);

  /// The line with that number; empty if there is none.
  llvm::StringRef line(unsigned number);

  llvm::SmallVector<llvm::StringRef, 0> lines = {};
};

/// Hint strings against the signature and the buffers.
void checkHints(Linter &linter, mlir::func::FuncOp function, bool isCalled);
/// An opcode against the signs of its operands.
void checkOpcode(Linter &linter, mlir::Operation *op);
/// Fixed-point ops on which a frontend's JIT and its HLS C++ are known to part.
void checkConventions(Linter &linter, mlir::Operation *op);

/// Whether the value's top bit is plainly 0, so that its sign cannot matter.
bool isTopBitClear(mlir::Value value);

} // namespace bittrue
