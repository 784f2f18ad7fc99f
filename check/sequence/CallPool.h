// The inputs from which the calls of sequences are drawn.
#pragma once

#include "data/Outcome.h"

#include <random>

namespace bittrue {

using Sequence = std::vector<Trial>;

class CallPool {
public:
  /// Keeps an even sample of what it is offered. `isDefined` is on a fresh
  /// state.
  void offer(const Trial &trial, bool isDefined);

  llvm::ArrayRef<Trial> defined() const { return samples[1].kept; }
  bool hasUndefined() const { return !samples[0].kept.empty(); }
  uint64_t meanBytes() const;

  struct Style {
    /// Holds an argument for stretches, so that a reset does not always come
    /// soon.
    bool holds = false;
    /// Avoids the floats that swallow all that is added to them.
    bool isModerate = false;
    /// Also takes inputs that only a later state can make defined, as a pop.
    bool takesUndefined = false;
    /// Goes on from this place in an order that has every input once.
    std::optional<uint64_t> from = {};
  };
  /// There must be a defined input.
  Sequence draw(uint64_t length, Style style);

private:
  struct Sample {
    std::vector<Trial> kept;
    uint64_t offered = 0, bytes = 0;
  };
  std::array<Sample, 2> samples;
  /// The inputs already follow from the user's seed.
  std::mt19937_64 random{1}; // NOLINT(bugprone-random-generator-seed)
};

} // namespace bittrue
