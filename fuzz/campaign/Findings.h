// The findings that a campaign keeps, of this round and of earlier ones, and
// the report that its ledgers add up to.
#pragma once

#include "fuzz/campaign/Ledger.h"

namespace bittrue {

/// One for each reproducer, each with a stem of its own. Those of the present
/// round come last.
std::vector<Kept> keptBy(llvm::ArrayRef<Ledger> ledgers);

/// Gives `heir` the findings of a ledger whose place it takes.
void inherit(Ledger &heir, const Ledger &replaced);

/// `reproducers` is the folder that has the files.
Report reportOf(llvm::ArrayRef<Ledger> ledgers, llvm::StringRef reproducers);

} // namespace bittrue
