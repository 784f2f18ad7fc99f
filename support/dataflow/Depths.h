// Replays a run's traffic under other depths, and words what it finds.
#pragma once

#include "support/dataflow/Traffic.h"

#include <string>

namespace bittrue {

struct Wait {
  Traffic::Id process, fifo;
  bool writes;
  /// Who waits and where, which may be a function that the process has called.
  std::string_view name;
  uint64_t place;
};

/// One for each group.
using Depths = std::vector<uint64_t>;

Depths declaredDepths(const Traffic &traffic);

/// Those that never end under these depths. The traffic must be whole.
std::vector<Wait> findDeadlock(const Traffic &traffic, const Depths &depths);

/// Raises the depths until the run ends, past the declared ones only if it
/// must, and so that none could be lower. False if no depths will do.
bool deepen(const Traffic &traffic, Depths &depths);

/// Keeps those of the waits that hold up the rest, each before the one that it
/// waits for, and says what they are.
std::string describeDeadlock(const Traffic &traffic, std::vector<Wait> &waits);
std::string describeWait(const Traffic &traffic, const Wait &wait);

/// The least depths that end a deadlock under these, as a fix; empty if none
/// do.
std::string adviseDepths(const Traffic &traffic, const Depths &depths);

/// Words for a `transfer` that has named a `rival`.
std::string describeSharing(const Traffic &traffic, const Wait &transfer,
                            Traffic::Id rival);

} // namespace bittrue
