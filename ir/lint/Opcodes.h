// The ops that come in a signed and an unsigned form, which HLS C++ prints
// alike.
#pragma once

#include "mlir/IR/Operation.h"

#include <optional>

namespace bittrue {

struct SignedOpcode {
  /// What the op does, in a word: `compare`, `divide`, `extension`, ...
  llvm::StringRef family;
  /// None for an op that is neither, such as a test for equality.
  std::optional<bool> isSigned;
  /// As the user reads it: `arith.divsi`, `arith.cmpi slt`.
  std::string spelling;
  /// The form with the other sign.
  std::string twin;
  /// How many operands, from the first, decide the sign in C++.
  unsigned operands;
};

/// None if the op's result does not depend on signs.
std::optional<SignedOpcode> signedOpcode(mlir::Operation *op);

/// Puts in the op's place what C++ computes: each operand is extended by its
/// own type, and the op is then exact.
void followTypes(mlir::Operation *op, llvm::ArrayRef<bool> isUnsigned);

} // namespace bittrue
