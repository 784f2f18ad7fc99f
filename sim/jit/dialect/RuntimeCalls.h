// Builds calls of the functions in Runtime.cpp, declaring each on first use.
#pragma once

#include "sim/jit/dialect/BitBuilder.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace bittrue::lowering {

class RuntimeCalls {
public:
  RuntimeCalls(mlir::ModuleOp module, mlir::SymbolTableCollection &symbols)
      : symbols(symbols), module(module) {}

  /// Calls `__bittrue_<name>`, which returns nothing.
  void call(BitBuilder &builder, llvm::StringRef name,
            mlir::ValueRange arguments);
  /// The same for one that returns an i64.
  mlir::Value ask(BitBuilder &builder, llvm::StringRef name,
                  mlir::ValueRange arguments);

  /// A pointer to a constant copy of the text, with a zero byte after it.
  mlir::Value string(BitBuilder &builder, llvm::StringRef text);
  /// Adds a private symbol to the module, under a name that is free.
  void add(mlir::Operation *symbol);

  mlir::SymbolTableCollection &symbols;

private:
  mlir::func::CallOp build(BitBuilder &builder, llvm::StringRef name,
                           mlir::ValueRange arguments, mlir::TypeRange results);

  mlir::ModuleOp module;
  llvm::StringMap<mlir::func::FuncOp> functions;
  llvm::StringMap<mlir::LLVM::GlobalOp> strings;
  unsigned added = 0;
};

} // namespace bittrue::lowering
