// C++ has no values of tensor type, so MLIR first turns them into buffers.
#pragma once

#include "support/Error.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace bittrue::emit {

/// Whether `bufferize` replaces the op by ones that the emitter knows.
bool isBufferized(mlir::OperationName name);

bool usesTensors(mlir::func::FuncOp function);

/// Changes the module in place, keeping its marks, hints and locations.
llvm::Error bufferize(mlir::ModuleOp module);

} // namespace bittrue::emit
