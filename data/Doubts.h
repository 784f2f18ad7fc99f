// When a file that does not state its notation cannot be taken at the default.
#pragma once

#include "data/Cells.h"

namespace bittrue {

/// Refuses digits that mean something else in another usual notation. `width`
/// is the port's.
llvm::Error checkNotation(const TextCells &cells, const Text &text,
                          unsigned width);

} // namespace bittrue
