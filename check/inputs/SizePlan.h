// Chooses the sizes of a check's trials.
#pragma once

#include "check/inputs/SizeSpace.h"

namespace bittrue {

struct SizeGoals {
  /// Tile sizes and the like, the weightiest first.
  std::vector<int64_t> factors;
  /// For each way: whether it is given sizes of its own. One that another needs
  /// is otherwise just large enough.
  std::vector<bool> isVaried;
  bool allowsEmpty = true;
  size_t mostSizes = 0;
  /// What one trial and all of them may cost: those that reach past a factor,
  /// and the others.
  uint64_t farLimit = 0, farBudget = 0, nearLimit = 0, nearBudget = 0;
  uint64_t seed = 0;
};

struct SizePlan {
  /// Small, and as nearly equal as they can be. There is at least one.
  std::vector<Sizes> plain;
  /// The kernel takes them all. The most telling come first.
  std::vector<Sizes> varied;
  /// Small sizes on which the kernel leaves an array although it takes smaller
  /// ones, as a loop does that lacks its remainder; or any on which it is
  /// Faulty.
  std::optional<Sizes> stray;
};

SizePlan planSizes(const SizeSpace &space, const SizeGoals &goals);

} // namespace bittrue
