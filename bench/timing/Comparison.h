// A run beside a saved one.
#pragma once

#include "bench/timing/Noise.h"
#include "bench/timing/Run.h"

namespace bittrue::timing {

struct Change {
  /// Medians, in nanoseconds.
  double saved = 0, now = 0;
  Verdict verdict = Verdict::Same;
  /// The stage that grew by most; empty if the timing has none.
  llvm::StringRef stage = {};
  /// In how many measurements it was Slower.
  unsigned timesSlower = verdict == Verdict::Slower;
};

struct Comparison {
  /// The file of the saved run.
  std::string file;
  Allowance allowance;
  /// For each timing that both runs have, but for the yardsticks.
  std::map<std::string, Change> changes = {};
  unsigned measurements = 1;

  size_t count(Verdict verdict) const;
};

/// A Refusal that names `file` if the times of the two would not be of the same
/// work on the same kind of processor. The IR may differ.
llvm::Error checkComparable(const Setting &now, const Setting &saved,
                            llvm::StringRef file);

/// A Refusal if the two have no timing in common.
llvm::Expected<Comparison> compareRuns(const Timings &now, const Timings &saved,
                                       llvm::StringRef file, double threshold);

/// `later`, with only the verdicts that `earlier` gave too. What was Slower or
/// Unsure each time is Slower if it mostly was.
Comparison confirm(const Comparison &earlier, Comparison later);

} // namespace bittrue::timing
