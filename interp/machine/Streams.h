// The FIFOs of a one-lane run, and what is wrong with their use.
// docs/dataflow.md has the rules.
#pragma once

#include "interp/machine/Heap.h"
#include "support/dataflow/Depths.h"

#include <deque>
#include <map>

namespace bittrue::interp {

/// A bounded FIFO. Each item is a buffer, of one cell for a scalar.
struct Stream {
  std::deque<Buffer *> items;
  uint64_t depth;
  /// Where it was made; the site's text is its name.
  uint32_t site;
  /// The last get and the last put within a parallel loop.
  std::array<Access, 2> lastTransfers = {};
  /// In the run's traffic, once it is used.
  std::optional<Traffic::Id> fifo = {};
};

/// A memref that becomes FIFOs, one for each `cellsEach` of its cells. It runs
/// as memory, and must be used so that this makes no difference.
struct MemoryStream {
  /// Its FIFOs in the traffic start here.
  Traffic::Id first, maker;
  uint64_t cellsEach;
  /// For each FIFO, how many items were read, and how many written.
  std::vector<std::array<uint64_t, 2>> counts;
  /// For each cell, which item of its FIFO it holds, from 1.
  std::vector<uint64_t> item;
};

class Streams {
public:
  /// Forgets all but the first `kept` streams.
  void reset(size_t kept);

  /// The FIFO of a stream in the traffic.
  Traffic::Id fifoOf(size_t stream, const Program &program);
  /// Notes what all tasks wait for. Says whether the run should go on without
  /// bounds, to learn the depths that it needs.
  bool noteDeadlock(const Machine &machine);
  bool hasDeadlocked() const { return !deadlock.empty(); }
  /// Once the run has ended, `isWhole` or not: its deadlock, if it has one.
  std::optional<Finding> findDeadlock(const Machine &machine, bool isWhole);
  /// One for each declaration whose FIFOs are left with items, or were
  /// overfull.
  std::vector<Finding> warnings(const Program &program) const;

  std::vector<Stream> all;
  std::map<const Buffer *, MemoryStream> inMemory;
  Traffic traffic;

private:
  std::vector<Wait> deadlock;
  /// Most runs have the traffic of the one before.
  std::optional<uint64_t> lastTraffic;
  std::optional<Finding> lastFinding;
};

} // namespace bittrue::interp
