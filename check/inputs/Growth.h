// Finds by experiment how the sizes of a kernel must relate. From one set that
// it takes, each size is made larger, with as few others as will do. That needs
// no knowledge of ops, so it holds for loops, linalg and TOSA alike.
#pragma once

#include "check/inputs/SizeProbe.h"

namespace bittrue {

/// One way in which sizes can grow: a size alone, or some that must be equal,
/// with those that must be large enough for them.
struct Growth {
  /// The variable that tells how far they have grown.
  size_t pivot = 0;
  /// For each variable: it grows by slope * (that of the pivot) + offset.
  std::vector<double> slopes = {}, offsets = {};
  /// The pivot grows by multiples of this.
  int64_t period = 1;
  /// Whether the kernel does more work for it.
  bool isActive = false;
  /// Whether another growth needs this one, and whether one of a value does.
  bool isNeeded = false, isNeededByValue = false;

  bool moves(size_t variable) const { return slopes[variable] != 0; }
  /// `sizes` with the pivot larger by `amount`, which may be negative.
  Sizes along(Sizes sizes, int64_t amount) const;
};

struct Growths {
  /// Small sizes that the kernel takes.
  Sizes base;
  /// Each may need those before it. A variable that none moves is fixed.
  std::vector<Growth> ways = {};
};

/// None if no sizes were found that the kernel takes. `hints` are numbers that
/// stand in it.
std::optional<Growths> findGrowths(SizeProbe &probe,
                                   llvm::ArrayRef<int64_t> hints);

/// The largest count up to `most` of which `holds` is true, if it is true of 0
/// and of all below that one. A small answer takes few questions.
int64_t largestCount(int64_t most, llvm::function_ref<bool(int64_t)> holds);

} // namespace bittrue
