// Tells a run that has come back to a state that it was in, and so never ends.
// Now and then it keeps the state, and holds each jump of a while against that.
#pragma once

#include "interp/machine/Heap.h"

namespace bittrue::interp {

struct Task;

class Recurrence {
public:
  /// Counts a jump, and says whether `hasRecurred` wants to see it.
  bool isDue() { return --untilDue < 0; }
  /// `more` stands for what else the state has.
  bool hasRecurred(const Instr &jump, const Task &task, const Heap &heap,
                   std::array<uint64_t, 2> more);
  void pause() {
    untilDue = 8 * (span *= 2);
    at = nullptr;
  }

private:
  int64_t untilDue = 1 << 14, span = 1 << 10, left = 0;
  const Instr *at = nullptr;
  std::vector<const Instr *> callers;
  std::vector<std::vector<uint64_t>> frames;
  std::string memory;
  std::array<uint64_t, 2> rest = {};
};

} // namespace bittrue::interp
