// The text that `print` and `print_memref` write.
#pragma once

#include "data/Outcome.h"

namespace bittrue {

/// What the frontends' own lowering would write, but that integers of any width
/// are exact and a memref has no address. Any format is safe: a conversion that
/// has no operand, or that prints no number, stays as it is written.
std::string formatPrinted(const Printed &printed);

} // namespace bittrue
