// Finds narrow types that meet the budget. docs/tuning.md tells how.
#pragma once

#include "check/tune/Design.h"

namespace bittrue::tune {

struct Found {
  /// They meet the budget in a real run, or else are the best that was reached.
  Types types;
  Score score;
  /// Types that are wide enough for the numbers to be what they should.
  Types roomy;
  std::vector<Tuning::Candidate> tried;
};

/// `progress` may be null.
Found findTypes(Design &design, const Judge &judge,
                llvm::raw_ostream *progress);

} // namespace bittrue::tune
