// The two halves of the table of faults.
#pragma once

#include "fuzz/faults/Fault.h"

namespace bittrue {

/// Those that change the type rules or the AST.
std::vector<Fault> sourceFaults();
/// Those that change the IR.
std::vector<Fault> irFaults();

} // namespace bittrue
