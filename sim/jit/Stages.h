// The stages of Lowering.h, in the order in which they run. Each returns at
// once if the module has nothing for it.
#pragma once

#include "support/Error.h"

#include "mlir/IR/BuiltinOps.h"

namespace bittrue {

/// Erases what `top` cannot reach, refuses calls that leave the module, and
/// renames the definitions whose names the lowering needs for itself.
llvm::Error isolate(mlir::ModuleOp module, mlir::Operation *top);

/// Drops from types what has no effect on bits: signs, quantisation parameters,
/// memory spaces and layouts that are not strided.
void simplifyTypes(mlir::ModuleOp module);

/// Tensors and linalg to loops over memrefs.
llvm::Error lowerStructuredOps(mlir::ModuleOp module);

/// Puts the loop that walks along rows innermost, where that changes no bit.
void orderLoops(mlir::ModuleOp module, mlir::Operation *top);

/// If ports of the function `name` hold vectors, gives that name to a new one
/// which has memrefs of their elements instead.
llvm::Error wrapVectorPorts(mlir::ModuleOp module, mlir::StringAttr name);

/// The `vector` dialect to the LLVM dialect, and to scalars those other ops on
/// vectors that the later stages take no vectors for.
llvm::Error lowerVectors(mlir::ModuleOp module);

/// The math ops that MLIR would approximate, or cannot convert.
llvm::Error lowerMath(mlir::ModuleOp module);

/// Views, affine ops, loops and all the rest to the LLVM dialect.
llvm::Error convertToLlvmDialect(mlir::ModuleOp module,
                                 llvm::StringRef dataLayout);

/// The ops for which `wanted` holds, inner ones first.
inline llvm::SmallVector<mlir::Operation *>
collectOps(mlir::ModuleOp module,
           llvm::function_ref<bool(mlir::Operation *)> wanted) {
  llvm::SmallVector<mlir::Operation *> ops;
  module.walk([&](mlir::Operation *op) {
    if (wanted(op))
      ops.push_back(op);
  });
  return ops;
}

template <typename... Ops>
bool hasOp(mlir::ModuleOp module) {
  return !collectOps(module, llvm::IsaPred<Ops...>).empty();
}

inline bool isOfDialect(mlir::Operation *op, llvm::StringRef dialect) {
  return op->getDialect() && op->getDialect()->getNamespace() == dialect;
}

inline bool usesDialect(mlir::ModuleOp module, llvm::StringRef dialect) {
  auto belongs = [&](mlir::Operation *op) { return isOfDialect(op, dialect); };
  return module.getContext()->getLoadedDialect(dialect) &&
         !collectOps(module, belongs).empty();
}

} // namespace bittrue
