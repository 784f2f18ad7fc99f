// Keeps a report readable where one cause shows in many places.
#pragma once

#include "report/Report.h"

namespace bittrue {

/// The findings, with one for each kind of warning that a file has four times
/// or more. A note on it has the lines of the others.
std::vector<Finding> foldRepeats(const Report &report);

} // namespace bittrue
