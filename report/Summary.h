// The sentence that closes a report.
#pragma once

#include "report/Report.h"

namespace bittrue {

/// `2 errors, 1 warning`, `incomplete` or `ok`.
std::string verdict(const Report &report);

/// What was done: `interp and jit agree on 990 inputs (seed 1)`. It only says
/// that engines agree if two or more ran on some input and nothing shows them
/// apart. Empty where there is nothing to say.
std::string describeWork(const Report &report);

} // namespace bittrue
