// Calls a kernel that has state many times in a row, on every engine.
// docs/state.md describes it.
#pragma once

#include "check/Session.h"

namespace bittrue {

class Sequences {
public:
  /// An input that is defined on a fresh state. Calls are drawn from these.
  void offer(const Trial &trial);

  /// Does nothing if no side has state and `calls` is not given. It leaves out
  /// the rivals that are wrong on a first call. An error is a Refusal.
  llvm::Error run(Session &session, std::optional<uint64_t> calls,
                  TrialCounts &counts, Report &report) const;

private:
  std::vector<Trial> pool;
  uint64_t poolBytes = 0;
};

} // namespace bittrue
