// Runs a kernel with the error that each of its ops allows carried along. This
// header includes none of MLIR's.
#pragma once

#include "data/Outcome.h"
#include "interp/bounds/Bound.h"
#include "ir/analysis/Latitude.h"

namespace bittrue::interp {
struct Program;
} // namespace bittrue::interp

namespace bittrue::bounds {

/// A branch or an address needs a value, not a bound. This says which it gets.
struct Course {
  enum class Kind {
    /// The interpreter's own.
    Own,
    /// Another within the bound: the lowest, the highest, then one at random.
    Fork,
    /// No bound is carried. Each inexact result is moved by about its error.
    Shaken
  };
  Kind kind = Kind::Own;
  /// Tells the runs of one kind apart.
  unsigned number = 0;
};

struct Run {
  Outcome outcome = {};
  /// For each printed value in order and then for each output, the bounds of
  /// its cells; empty where all are certain.
  std::vector<std::vector<std::optional<Bound>>> bounds = {};
  /// What finding the bounds took beside the outcome's steps.
  uint64_t moreSteps = 0;
  /// In how many ways its branches and addresses might have gone.
  double ways = 1;
  /// Why it went another way than the interpreter, if it did.
  Origin fork = {};
};

class Envelope {
public:
  /// The kernel must be one that the interpreter runs.
  Envelope(const Kernel &kernel, const Leeway &leeway);

  Run run(const Trial &trial, Course course, uint64_t maxSteps) const;
  /// The name and the place of the op of an Origin.
  Note describe(uint32_t site) const;

private:
  std::shared_ptr<const interp::Program> program;
};

} // namespace bittrue::bounds
