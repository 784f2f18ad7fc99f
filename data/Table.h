// Rows of text as the data of a port: which are headers, and whether the rest
// has the port's shape.
#pragma once

#include "data/Cells.h"

namespace bittrue {

/// The file as the data of `port`. Without a `stated` radix, a dump, which is
/// also any file with an `@address`, is in hex and the rest in decimal; digits
/// that cast doubt on that are refused.
llvm::Expected<Samples> readTable(std::shared_ptr<Text> text, const Port &port,
                                  std::optional<Notation> stated, bool isDump);

} // namespace bittrue
