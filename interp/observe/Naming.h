// What explanations call the ops and the loops of a program.
#pragma once

#include "interp/observe/Trace.h"

#include "mlir/IR/Operation.h"

namespace bittrue::interp {

class Namer {
public:
  /// `source` is the text that the ops were read from.
  explicit Namer(llvm::StringRef source) : source(source) {}

  /// Without its counters and its types.
  static TracedOp describe(mlir::Operation *op, TracedOp::Kind kind);
  std::string counterName(mlir::Operation *loop, mlir::Value counter);

private:
  llvm::StringRef source;
  llvm::SmallVector<llvm::StringRef, 0> lines;
};

} // namespace bittrue::interp
