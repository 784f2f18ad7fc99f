// What an op's result would be if its type had no bounds, and how its values
// are best read.
#pragma once

#include "interp/compile/Compiler.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace bittrue::interp {

/// The attribute of an op that a Meter passes over.
constexpr llvm::StringLiteral unmeteredMark = "bittrue.unmetered";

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

/// Whether the op's unwrapped number is capped far beyond its type.
bool capsExact(mlir::Operation *op);

/// The unwrapped number of one step of a reduction of `type`, which takes in
/// `value`. None for a kind that cannot wrap.
std::optional<Reg> reduceExactly(Compiler &c, mlir::arith::AtomicRMWKind kind,
                                 ElementType type, Reg total,
                                 mlir::Value value);

} // namespace bittrue::interp
