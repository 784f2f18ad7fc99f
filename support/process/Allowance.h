// A limit on the time of a child process that a busy machine does not use up.
#pragma once

#include <chrono>
#include <optional>
#include <sys/types.h>

namespace bittrue {

using Deadline = std::chrono::steady_clock::time_point;

inline Deadline deadlineAfter(std::chrono::milliseconds limit) {
  return std::chrono::steady_clock::now() + limit;
}

/// Counts the time in which a process or one of its descendants computes, and
/// that in which all of them are blocked. Time in which they wait for a
/// processor is free. It costs nothing if the wait ends before the first look.
class Allowance {
public:
  explicit Allowance(std::chrono::milliseconds limit);

  /// When `isSpentBy` next has something new to say.
  Deadline nextLook() const { return lastLook + interval; }
  /// Once true, it stays so.
  bool isSpentBy(pid_t process);
  bool wasSpent() const { return left.count() < 0; }

private:
  std::chrono::nanoseconds left, interval;
  Deadline lastLook = deadlineAfter({});
  std::optional<std::chrono::nanoseconds> lastCpuTime;
};

} // namespace bittrue
