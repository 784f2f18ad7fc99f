// The numbers that a value may have if nothing is lost in it.
#pragma once

#include "data/Tensor.h"

#include "mlir/IR/Value.h"

namespace bittrue {

/// The multiples of 2^-fraction between two of them.
struct Content {
  BigInt low = 0, high = 0;
  int fraction = 0;

  /// All that the type holds.
  static Content of(const ElementType &type);
  Content joined(const Content &other) const;
  /// The narrowest fixed-point type for it whose point is within its bits.
  ElementType holder(bool isSigned) const;
};

/// The exact result of the op that makes the value, from the contents of its
/// operands. None if there is no such op, or its result has no last digit.
std::optional<Content>
exactContent(mlir::Value value,
             llvm::function_ref<Content(mlir::Value)> contentOf);

} // namespace bittrue
