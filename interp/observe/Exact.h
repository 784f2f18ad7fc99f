// What an op's result would be if its type had no bounds, and how its values
// are best read.
#pragma once

#include "interp/compile/Compiler.h"

namespace bittrue::interp {

/// The type of a value or its elements, with the sign that marks, buffers and
/// opcodes suggest together.
ElementType likelyType(const Signedness &signedness, mlir::Value value);

struct Exact {
  /// Rounded as the result is but not wrapped, as a signed integer. None for an
  /// op that cannot wrap.
  std::optional<Reg> unwrapped = {};
  /// What rounding took, as an f64. None for an op that does not round.
  std::optional<Reg> error = {};
  /// Whether the operands are too narrow to wrap the result, which thus is the
  /// unwrapped number.
  bool isResult = false;
};

/// Emits the arithmetic, after that of the op itself.
Exact computeExact(Compiler &c, mlir::Operation *op);

} // namespace bittrue::interp
