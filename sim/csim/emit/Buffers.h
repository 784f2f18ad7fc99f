// Decides how each buffer and stream is held in C++.
//
// A buffer of static shape is a C array, or a pointer to one, where C's scopes
// allow. Any other is a `csim::View`. Buffers that may be the same memory must
// have one element type; which sign that has changes no value, since a load
// converts to the type of its own result.
#pragma once

#include "ir/Signedness.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/SymbolTable.h"

#include "llvm/ADT/IntEqClasses.h"

namespace bittrue::emit {

/// Whether the type is that of a C array: static, not empty, and row-major.
bool isArrayType(mlir::Type type);

/// Whether an op outside the block that defines `value`, but in its region,
/// uses it.
bool isUsedInOtherBlocks(mlir::Value value);

class Buffers {
public:
  /// The first of `functions` is the top, whose ports keep their own signs.
  Buffers(llvm::ArrayRef<mlir::func::FuncOp> functions,
          const Signedness &signedness, mlir::SymbolTable &symbols);

  bool isUnsigned(mlir::Value buffer) const;
  bool isUnsignedGlobal(mlir::Operation *global) const;

  /// Whether the buffer is written as an array rather than as a view.
  bool isArray(mlir::Value buffer) const;

  /// The buffer that the function allocates only to return it as this result.
  /// The caller provides that as an array, as in the frontends' C++.
  mlir::Value freshResult(mlir::func::FuncOp function, unsigned index) const;

  mlir::func::FuncOp callee(mlir::func::CallOp call) const;

private:
  unsigned number(const void *key, bool isUnsigned);
  unsigned number(mlir::Value buffer);
  void share(mlir::Value a, mlir::Value b);
  void connect(mlir::Operation *op);
  void connect(mlir::func::CallOp call);
  /// Whether the memory may be used after its C++ scope ends, other than
  /// through `ignored`.
  bool escapes(mlir::Value buffer, mlir::OpOperand *ignored = nullptr) const;

  const Signedness &signedness;
  mlir::SymbolTable &symbols;
  /// Values and globals, numbered as met. The first of a class gives its sign.
  llvm::DenseMap<const void *, unsigned> numbers;
  llvm::IntEqClasses classes;
  std::vector<bool> signs;
  llvm::DenseSet<mlir::Value> fresh;
  mutable llvm::DenseMap<mlir::Value, bool> arrays;
};

} // namespace bittrue::emit
