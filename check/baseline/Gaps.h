// What a finding kept from being compared. Once a baseline has taken the
// finding out of a report, this is all that stands between it and "ok".
#pragma once

#include "report/Report.h"

namespace bittrue {

/// Says so in the report, if the known finding stopped an engine.
void noteGap(const Finding &known, Report &report);

/// The same if the kernel was undefined on all inputs. `file` may be empty.
void noteUndefinedKernel(Report &report, const std::string &file);

/// The same for the calls on one state that would have come after an error.
void noteCallsLeftOut(Report &report);

} // namespace bittrue
