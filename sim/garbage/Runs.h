// Runs trials on garbage, and finds the cells whose values come from it.
#pragma once

#include "data/Outcome.h"
#include "sim/garbage/Garbage.h"

namespace bittrue {

/// Garbage that changes with the trial's bits, and with nothing else.
Garbage garbageFor(const Trial &trial);

/// The garbage for each run of the trial that stands at `position` in its
/// batch. Mixed garbage shows a fault on most inputs only, so the first trials,
/// which may be all there are, also run on the extremes.
llvm::SmallVector<Garbage, 3> garbageOfRuns(const Trial &trial,
                                            size_t position);

Tensor tensorOfGarbage(const Port &port, const Garbage &garbage);

/// Adds one more run to the outcome of a trial. A cell in which the two differ
/// has no value, and the first run that does not finish stands for all.
void mergeRun(std::optional<Outcome> &outcome, Outcome run);

} // namespace bittrue
