// What the type of a C array says of its cells.
#pragma once

#include "data/Cells.h"

namespace bittrue {

/// The cells as C++ reads them, where `preamble` is the C before the array's
/// `=`. In an array of reals, `0x10` is sixteen and not a pattern of bits. It
/// refuses a cell that the array's type would change, and a hex one whose
/// meaning depends on a type that the file does not define.
llvm::Expected<SharedCells> asDeclared(std::shared_ptr<const TextCells> cells,
                                       llvm::StringRef preamble,
                                       const Port &port);

} // namespace bittrue
