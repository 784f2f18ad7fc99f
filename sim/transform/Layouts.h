// What became of the layout map of a port.
#pragma once

#include "ir/Kernel.h"

namespace mlir {
class Type;
} // namespace mlir

namespace bittrue {

/// The type that the kernel's function has for one of its ports.
mlir::Type typeOfPort(const Kernel &kernel, const Port &port);

/// Whether the port is a vector, and whether it is that or has vectors for
/// elements.
bool isVectorPort(const Kernel &kernel, const Port &port);
bool holdsVectors(const Kernel &kernel, const Port &port);

/// If `was` had a layout that `is` may be the normalised form of: the row-major
/// position in `is` of each element of `was`. Empty if not, or if none moves.
std::vector<int64_t> placesUnderLayout(const Kernel &before, const Port &was,
                                       const Kernel &after, const Port &is);

} // namespace bittrue
