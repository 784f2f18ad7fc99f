// Finds the accesses of parallel iterations that race, while the iterations run
// one after another.
//
// A clock ticks at each iteration. An earlier access may run at once with the
// present one just if its time lies in an earlier iteration of a loop that is
// still open. Since loops nest, one such access of each kind stands for all, so
// that is what a cell remembers.
//
// Many lanes share one history, as if a single trial made the accesses of all.
// That misses no race, and the one-lane program says whose it is, if anyone's.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace bittrue::interp {

enum class Use { Read, Write, Atomic };

struct Access {
  /// When the innermost iteration began; 0 for no access.
  uint64_t time = 0;
  uint32_t site = 0, task = 0;
};

/// For each Use, nothing or an Access per cell.
using History = std::array<std::vector<Access>, 3>;

struct ParallelLoop {
  /// Its text is the word for an iteration.
  uint32_t site;
  /// When the first iteration began, and the present one.
  uint64_t first, present = 0;
  /// For messages, the time and then the counters of the present iteration and
  /// of those that a cell may remember.
  std::vector<int64_t> log = {};
  unsigned counters = 0;
};

class Machine;

/// Notes that the op at `site` takes an item from the stream or adds one, and
/// says whether the machine goes on.
bool noteTransfer(Machine &machine, uint32_t site, size_t stream, bool writes);

} // namespace bittrue::interp
