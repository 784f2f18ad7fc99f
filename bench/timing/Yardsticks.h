// Work that is the same in every run, so that its time tells how fast the
// machine is at present.
#pragma once

#include "bench/timing/Measure.h"

namespace bittrue::timing {

/// Saved runs hold their times, so one that changes needs a new name.
std::vector<Work> yardsticks();

} // namespace bittrue::timing
