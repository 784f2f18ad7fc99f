// Reading the file of one port, in whichever format it is.
#pragma once

#include "data/Cells.h"

namespace bittrue {

/// Takes `hex:`, `bin:` or `dec:` off the front of a file's name.
std::optional<Notation> consumeRadix(llvm::StringRef &path);

/// `path` may have a radix before it.
llvm::Expected<Samples> readPortFile(llvm::StringRef path, const Port &port);

} // namespace bittrue
