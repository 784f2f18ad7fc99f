// Tells a change of speed from noise. docs/bench.md states the rule.
#pragma once

#include "llvm/ADT/ArrayRef.h"

namespace bittrue::timing {

/// With fewer on each side, the rank test could never be sure.
constexpr unsigned fewestRepetitions = 5;

/// Every function here takes positive times, and at least one.
using Times = llvm::ArrayRef<double>;

double median(Times times);
/// Half the distance between the quartiles, as a fraction of the median.
double spread(Times times);

/// Whether `times` exceed `others` times `factor` so steadily that chance would
/// do it less than once in a hundred: a one-sided Mann-Whitney U test.
bool exceeds(Times times, Times others, double factor);

/// Unsure is slower, but by no more than the machine may have slowed.
enum class Verdict { Same, Slower, Unsure, Faster };

struct Allowance {
  /// The fraction by which a time may change, however quiet the machine.
  double threshold = 0;
  /// The least and the greatest ratio of a yardstick's time to its saved one.
  double leastDrift = 1, greatestDrift = 1;
};

/// Drift only ever excuses a change: it makes none out of equal times.
Verdict judge(Times now, Times saved, const Allowance &allowance);

} // namespace bittrue::timing
