// The search that both shrinkers share.
#pragma once

#include <cstddef>
#include <utility>

namespace bittrue {

/// Tries `candidate(index)`, which may give none, for each index below
/// `count()`, until `take` has refused them all or has been asked `attempts`
/// times. Where `take` accepts one, the other two go on to that one's own.
void descend(size_t attempts, auto count, auto candidate, auto take) {
  // After a success it goes on from the same place, since the candidates before
  // that have just been tried, and comes round to them last.
  for (size_t next = 0, misses = 0; misses < count() && attempts > 0;) {
    next %= count();
    auto smaller = candidate(next);
    attempts -= smaller.has_value();
    if (smaller && take(std::move(*smaller))) {
      misses = 0;
    } else {
      ++next;
      ++misses;
    }
  }
}

} // namespace bittrue
