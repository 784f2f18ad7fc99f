// Makes the TOSA ops that stand for what once was an attribute, or was implied.
#pragma once

#include "mlir/IR/Builders.h"

namespace bittrue::upgrade {

using Integers = llvm::SmallVector<int64_t>;

class TosaMaker : public mlir::ImplicitLocOpBuilder {
public:
  explicit TosaMaker(mlir::Operation *op)
      : ImplicitLocOpBuilder(op->getLoc(), op) {}

  /// A tensor of rank 1, whose `element` may be a quantised type.
  mlir::Value constant(mlir::Type element, llvm::ArrayRef<int64_t> values);
  mlir::Value shape(llvm::ArrayRef<int64_t> values);
  mlir::Value reshape(mlir::Value input, llvm::ArrayRef<int64_t> sizes);
  /// The first `size` indices along `axis`.
  mlir::Value crop(mlir::Value input, size_t axis, int64_t size);

private:
  mlir::Attribute number(mlir::Type type, int64_t value);
  mlir::Value openShape(llvm::ArrayRef<int64_t> sizes);
};

} // namespace bittrue::upgrade
