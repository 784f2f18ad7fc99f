// What `profile` reports. docs/profiling.md describes it.
#pragma once

#include "data/Number.h"
#include "interp/observe/Meter.h"
#include "sim/csim/Checks.h"

#include <deque>

namespace bittrue {

struct Interval {
  Number low, high;
};

/// In the order in which they are shown.
constexpr llvm::StringLiteral valueKinds[] = {"port", "buffer", "variable",
                                              "layer", "op"};

struct ValueProfile {
  /// One of `valueKinds`.
  llvm::StringRef kind;
  std::string name;
  Location location;
  ElementType type;
  /// How many numbers it had, at least one.
  uint64_t count = 0;
  /// What was seen, what the type holds, and what would have been seen had
  /// nothing wrapped or saturated there.
  Interval range = {}, typeRange = {}, exactRange = {};
  /// What it can hold on any input, if it is known to fit its type on all.
  std::optional<Interval> proved = {};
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
  /// About what that has changed in the cells of the outputs, summed likewise.
  std::optional<double> effect = {};
  /// Of a quantised type: the real number of one step.
  std::optional<double> scale = {};
  /// Of C++: how it spells `type` and `narrowest`.
  std::optional<csim::Format> format = {};
  /// Of C++: the line of the top function that has led there, or 0.
  unsigned caller = 0;

  std::string spell(const ElementType &some) const;
  /// Its line, and its file's name if that is not `usual`.
  std::string line(llvm::StringRef usual) const;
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
  /// The ratio of the answers to the errors, in decibels.
  double sqnr = INFINITY;
};

struct Profile {
  /// Buffers first, then ops and layers in the order of the file.
  std::deque<ValueProfile> values = {};
  /// Of the inputs, ops and layers that lost anything, the greatest effect
  /// first.
  std::vector<size_t> ranking = {};
  std::vector<OutputError> outputs = {};
  /// The file that `coverage` speaks of.
  std::string file = {};
  Coverage coverage = {};
  std::vector<StreamProfile> streams = {};
};

} // namespace bittrue
