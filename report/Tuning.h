// What `tune` reports. docs/tuning.md describes it.
#pragma once

#include "report/Profile.h"

namespace bittrue {

/// How many numbers had each magnitude.
struct Histogram {
  /// By `n`, those from 2^n up to twice that.
  std::map<int, uint64_t> byBit = {};
  uint64_t zeros = 0;

  void add(double number) {
    ++(number == 0 ? zeros : byBit[std::ilogb(number)]);
  }
};

struct TunedType {
  /// How its bits before the point came about.
  enum class Basis { Proved, Data, Overflows, Pinned, Sliced, Untried, Unused };

  std::string name;
  Location location;
  /// The ports and named buffers that have it; in C++, 1.
  unsigned copies;
  ElementType before, after;
  std::string spelledBefore, spelledAfter;
  Basis basis = Basis::Data;
  std::optional<Interval> seen = {};
  /// What it can hold on any input in range, and the width that this takes.
  std::optional<Interval> bound = {};
  unsigned boundWidth = 0;
  Histogram histogram = {};

  /// The basis, in the words of a table.
  std::string remark() const;
};

/// One output against the reference, over all samples.
struct OutputScore {
  std::string name;
  double sqnr = INFINITY, largest = 0;
  /// Cells beyond the tolerance.
  uint64_t outside = 0;
  /// The share of unchanged top classes, where it was asked for.
  std::optional<double> sameClass = {};
};

struct Tuning {
  std::vector<TunedType> types = {};
  uint64_t bitsBefore = 0, bits = 0;
  std::vector<OutputScore> before = {}, after = {};
  /// What a proof holds for: `x within -4 .. 4`.
  std::vector<std::string> assumptions = {};
  struct Candidate {
    uint64_t bits;
    double sqnr;
    bool meetsBudget;
  };
  std::vector<Candidate> tried = {};
  /// Empty if the budget was not met.
  std::string written = {};
};

} // namespace bittrue
