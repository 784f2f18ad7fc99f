// Ops read as functions of real numbers, forward and backward. Rounding and
// wrapping are ignored: the neighbours of an answer are tried as well.
#pragma once

#include "check/inputs/Dyadic.h"
#include "ir/OpTable.h"

#include "mlir/IR/Operation.h"

namespace bittrue {

using Numbers = std::vector<Dyadic>;

/// Constants that a value may be.
struct KnownNumbers {
  Numbers numbers = {};
  /// Whether it can be nothing else.
  bool isConstant = false;
};
using NumbersOf = llvm::function_ref<const KnownNumbers &(mlir::Value)>;

/// What a cast or simple arithmetic gives; none for any other op.
std::optional<KnownNumbers> foldOp(mlir::Operation *op, NumbersOf numbersOf);

/// What `operand` must be for `op` to give the `results`; none where those
/// themselves are the best guess.
std::optional<Numbers> undoOp(mlir::Operation *op, mlir::Value operand,
                              const Numbers &results, NumbersOf numbersOf);

} // namespace bittrue
