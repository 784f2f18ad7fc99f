// Tasks that take turns on one thread, each on a stack of its own.
#pragma once

#include "llvm/Support/Memory.h"

#include <deque>
#include <functional>
#include <set>
#include <vector>

#include <ucontext.h>

namespace bittrue::runtime {

/// A task runs until it waits or ends, and then the youngest that can goes on.
/// So a run is repeatable, and a task goes on only when those that it started
/// cannot: calls that never wait run exactly as if in order.
///
/// Task 0 is the thread itself.
class Tasks {
public:
  using Id = size_t;

  Tasks() { reset(); }
  /// Forgets all but task 0, which must be the one running.
  void reset();
  Id current() const { return running; }

  /// Starts a task at once. False if there is no memory for its stack.
  bool spawn(std::function<void()> body);
  /// Lets the tasks that the running one has started catch up.
  void yield();
  /// Suspends the running task until `wake`.
  void wait();
  void wake(Id task) { ready.insert(task); }
  /// Waits for the end of all that the running task has started.
  void join();

  /// Gives up on every task but 0, whose pending call returns. This happens by
  /// itself when all tasks wait.
  void stop();
  bool isStopped() const { return stopped; }

private:
  struct Task {
    ucontext_t context = {};
    llvm::sys::OwningMemoryBlock stack = {};
    std::function<void()> body = {};
    Id parent = 0;
    size_t children = 0;
    bool isJoining = false;
  };

  static void enter();
  void switchTo(Id task);

  std::deque<Task> tasks;
  std::set<Id> ready;
  std::vector<llvm::sys::OwningMemoryBlock> spareStacks;
  Id running = 0;
  bool stopped = false;
};

} // namespace bittrue::runtime
