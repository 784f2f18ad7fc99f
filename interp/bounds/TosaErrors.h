// The errors that version 1.0.2 of TOSA allows its float operators.
#pragma once

#include "interp/bounds/Bound.h"

namespace bittrue::bounds {

/// What the error of one cell of a result depends on.
struct OperatorCell {
  ElementType type;
  /// Otherwise, what is wanted is the error that sums really have.
  bool isWorstCase = true;
  /// The operands of an elementwise operator.
  Bound x = {}, y = {};
  /// Of a sum: its terms' magnitudes, added up; of `resize`, the largest input.
  double mass = 0;
  int64_t terms = 0;
  ElementType accumulator = {};
};

/// Widens `result`, which holds the interpreter's value, by the error of the
/// operator of that name.
void addOperatorError(llvm::StringRef name, const OperatorCell &cell,
                      Bound &result);

} // namespace bittrue::bounds
