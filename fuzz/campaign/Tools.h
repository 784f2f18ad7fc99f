// Tells whether a campaign still tests what it tested in its earlier runs.
#pragma once

#include "fuzz/campaign/Ledger.h"

#include <atomic>

namespace bittrue {

/// A hash of the files that decide a verdict, as far as they can be named:
/// bittrue, MLIR, C-sim's compiler and headers, and the programs and scripts
/// that stand in a command.
std::string stampOfTools(const Settings &settings);

/// Whether a ledger keeps the command's reply to the program at that position
/// of its shard.
bool keepsReply(const Settings &settings, uint64_t position);

/// Why the programs of `earlier` must be checked again before a report can
/// vouch for them; empty if they need not be. `fresh` has today's fingerprint
/// and tools. It may run the command, and gives up on `interrupt`.
llvm::Expected<std::string>
reasonToStartAfresh(const Settings &settings, const Ledger &earlier,
                    const Ledger &fresh, const std::atomic<int> &interrupt);

} // namespace bittrue
