// What `profile` reports. docs/profiling.md describes it.
#pragma once

#include "data/Number.h"
#include "interp/observe/Meter.h"

#include <deque>

namespace bittrue {

struct Interval {
  Number low, high;
};

struct ValueProfile {
  /// `buffer`, `op` or `layer`.
  llvm::StringRef kind;
  std::string name;
  Location location;
  ElementType type;
  /// How many numbers it had, at least one.
  uint64_t count = 0;
  /// What was seen, what the type holds, and what would have been seen had
  /// nothing wrapped or saturated there.
  Interval range = {}, typeRange = {}, exactRange = {};
  /// The narrowest type that holds its numbers once nothing wraps, here or
  /// before. None for a float, and where those numbers are not known.
  std::optional<ElementType> narrowest = {};
  /// How often a number was changed to make it fit.
  uint64_t wrapped = 0;
  bool saturates = false;
  struct Rounding {
    double largest, mean;
  };
  std::optional<Rounding> rounding = {};
  /// All that wrapping and rounding changed, summed in real numbers.
  double lost = 0;
  /// Of a quantised type: the real number of one step.
  std::optional<double> scale = {};
};

/// An output against the user's float answers.
struct OutputError {
  std::string name;
  uint64_t cells = 0;
  double largest = 0, mean = 0, largestRelative = 0;
  /// Such as `ret0[3]`.
  std::string worstCell = {};
  /// Cells beyond the tolerance, if there is one.
  std::optional<uint64_t> outside = {};
};

struct Profile {
  /// Buffers first, then ops and layers in the order of the file.
  std::deque<ValueProfile> values = {};
  /// Of the inputs, ops and layers that lost anything, the worst first.
  std::vector<size_t> ranking = {};
  std::vector<OutputError> outputs = {};
  /// The file that `coverage` speaks of.
  std::string file = {};
  Coverage coverage = {};
  std::vector<StreamProfile> streams = {};
};

} // namespace bittrue
