// A normal form for bits: each is the parity of some variables, of which one
// that is no input's stands for the product of two such bits. It shows at once
// that two CRCs or two scramblers are one, on which a SAT solver is lost.
#pragma once

#include "prove/solve/Circuit.h"

namespace bittrue::prove {

/// Whether that form shows the last gate to be 0, within that many steps.
bool isZeroByParities(llvm::ArrayRef<Gate> gates, uint64_t steps);

} // namespace bittrue::prove
