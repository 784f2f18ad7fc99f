// What the cells of a file mean for a port.
#pragma once

#include "sim/data/Cells.h"

namespace bittrue {

/// The number that a valid cell stands for beside values of `type`: bits are
/// decoded, a number is rounded to a float type, and the print of a double that
/// a fixed-point type holds is that double.
Number meaning(const Cell &cell, const ElementType &type);

/// Refuses the first cell that cannot be an answer for the port.
llvm::Error checkAnswers(const Cells &cells, const Port &port);

/// The cells as an argument. It refuses what does not fit, but for reals in a
/// fixed-point port, which are quantised with a warning.
llvm::Expected<Tensor> toArgument(const Cells &cells, const Port &port,
                                  std::vector<Note> &warnings);

} // namespace bittrue
