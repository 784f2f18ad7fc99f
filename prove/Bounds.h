// The bounds that a kernel's values keep on all inputs.
#pragma once

#include "prove/Prover.h"

namespace bittrue::prove {

/// The least and the greatest integer, as the bits are read without a sign and
/// with one. None where some input may take the number past that type's ends.
using Extents = std::array<std::optional<std::pair<BigInt, BigInt>>, 2>;

/// Of the results of ops and of buffers, by the `ValueId` of
/// interp/observe/Meter.h. Empty if a symbolic run gives up within that many
/// steps, or if the kernel has state.
std::map<const void *, Extents> boundValues(const Kernel &kernel,
                                            llvm::ArrayRef<Argument> arguments,
                                            uint64_t steps);

} // namespace bittrue::prove
