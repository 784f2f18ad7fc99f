// Generated TOSA graphs as the cases of a campaign.
#pragma once

#include "fuzz/Case.h"

namespace bittrue {

/// The names of the seeded faults that need such graphs.
std::vector<llvm::StringRef> graphFaults();

/// `fault` is empty, or one of those.
CaseSource makeGraphSource(uint64_t seed, llvm::StringRef fault);

} // namespace bittrue
