// Records how a fault shows over the trials, so that a baseline can tell it
// from another one in the same place.
#pragma once

#include "ir/Explanation.h"
#include "sim/check/Compare.h"

namespace bittrue {

/// Counts a trial on which `outcome` differs from `reference` there.
void addFailure(Spread &spread, const Trial &trial, const Outcome &reference,
                const Outcome &outcome, const Difference &difference);

/// Counts a trial on which `output` is not what the user expects.
void addFailure(Spread &spread, const Trial &trial, const Tensor &output);

} // namespace bittrue
