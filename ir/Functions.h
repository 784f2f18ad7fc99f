// Questions about the functions of a module.
#pragma once

#include "ir/Kernel.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace bittrue {

mlir::func::FuncOp topFunction(const Kernel &kernel);

/// The functions with a body that no other function calls.
llvm::SmallVector<mlir::func::FuncOp> uncalledFunctions(mlir::ModuleOp module);

/// The values that the function's returns give for result `index`.
llvm::SmallVector<mlir::Value> returnedValues(mlir::func::FuncOp function,
                                              unsigned index);

} // namespace bittrue
