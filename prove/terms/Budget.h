// How much a proof may take. It counts steps and not seconds, so a run repeats.
#pragma once

#include "prove/terms/Sum.h"

#include "llvm/Support/Process.h"

namespace bittrue::prove {

class Budget {
public:
  explicit Budget(uint64_t steps)
      : end(llvm::SaturatingAdd(stepsTaken, steps)) {}

  uint64_t left() const { return end - std::min(stepsTaken, end); }
  bool isSpent() { return stepsTaken >= nextLook && look(); }
  /// Once it is spent: a clause.
  std::string reason() const {
    return isOutOfMemory ? "the proof passes the limit of 4 GiB"
                         : "the proof ran out of steps; see --effort";
  }

private:
  bool look() {
    constexpr uint64_t stepsBetweenLooks = 1 << 22, mostBytes = 4ULL << 30;
    if (nextLook && stepsTaken < end && !isOutOfMemory)
      isOutOfMemory = llvm::sys::Process::GetMallocUsage() > mostBytes;
    if (isOutOfMemory)
      end = 0;
    nextLook = std::min(end, stepsTaken + stepsBetweenLooks);
    return stepsTaken >= end;
  }

  uint64_t end, nextLook = 0;
  bool isOutOfMemory = false;
};

} // namespace bittrue::prove
