// What the cells of a file mean for a port.
#pragma once

#include "data/Cells.h"
#include "data/Inputs.h"

namespace bittrue {

/// The number that a valid cell stands for beside values of `type`: bits are
/// decoded, a number is rounded to a float type unless it is beyond its range,
/// and the print of a double that a fixed-point type holds is that double.
Number meaning(const Cell &cell, const ElementType &type);

/// Whether the cells need an integer of that width to be unsigned. One sign
/// holds for all, so beside -1 an answer of 200 shows a wrap.
bool isUnsignedData(const Cells &cells, unsigned width);

/// Refuses the first cell that cannot be an answer for the port.
llvm::Error checkAnswers(const Cells &cells, const Port &port);

/// The cells as an argument. It refuses what is out of range. Reals in a
/// fixed-point port are floored, with a warning.
llvm::Expected<Tensor> toArgument(const Cells &cells, const Port &port,
                                  std::vector<Note> &warnings);
/// The same, but a fixed-point port wraps, and what is lost is measured. An
/// integer port without a sign takes that of its cells, and loses nothing.
llvm::Expected<FittedInput> toFitted(const Cells &cells, const Port &port,
                                     bool hasSign);

} // namespace bittrue
