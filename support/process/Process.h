// Child processes that can neither block, outlive nor bring down bittrue.
#pragma once

#include "support/Error.h"
#include "support/process/Allowance.h"

#include <atomic>
#include <memory>

namespace bittrue {

struct Command {
  /// The program, looked up in PATH unless it has a slash, then its arguments.
  std::vector<std::string> arguments;
  /// `NAME=value` entries that add to or replace those of this process.
  std::vector<std::string> environment = {};
  /// A cap on the address space of the child and of each of its descendants;
  /// 0 for none. A program built with a sanitizer cannot run under one.
  uint64_t memoryBytes = 0;
};

/// How a process ended, and what it wrote.
struct Ending {
  enum class How { Exited, Signalled, TimedOut, Flooded };

  How how = How::Exited;
  /// The exit status or the signal.
  int code = 0;
  /// What `receive` had not taken of standard output.
  std::string output = {};
  /// Standard error; of a long one, the start and the end.
  std::string errors = {};

  bool succeeded() const { return how == How::Exited && code == 0; }
};

/// Completes "the compiler ...": `died of SIGSEGV`, `exited with status 1`.
std::string toString(const Ending &ending);

/// A spawned child with pipes for its standard streams. It leads a process
/// group of its own, which is killed when this object goes or this process
/// ends, in whatever way. One thread at a time may use it.
class Process {
public:
  /// A program that cannot be started is a CouldNotRun.
  static llvm::Expected<std::unique_ptr<Process>> start(const Command &command);
  ~Process();

  /// Queues bytes for standard input and returns at once. What the pipe does
  /// not take now is written during `receive` and `finish`.
  void send(llvm::StringRef bytes);

  /// The next `count` bytes of standard output, valid until the next call. None
  /// if the output ended or the deadline passed first: `finish` says which.
  std::optional<llvm::StringRef> receive(size_t count, Deadline deadline);
  std::optional<llvm::StringRef> receive(size_t count, Allowance &allowance);

  /// Ends standard input and waits for the exit. A child that passes the
  /// deadline, or writes more than a file may hold, is killed. The last call.
  Ending finish(Deadline deadline);
  /// Another thread may cut the wait short by setting `abandoned`.
  Ending finish(Allowance &allowance,
                const std::atomic<bool> &abandoned = false);

private:
  struct State;
  explicit Process(std::unique_ptr<State> state);
  Ending finishUnless(llvm::function_ref<bool()> isLate);

  std::unique_ptr<State> state;
};

/// Runs the command to its end with `input` as standard input. The limit is
/// that of an Allowance.
llvm::Expected<Ending> runProcess(const Command &command, llvm::StringRef input,
                                  std::chrono::milliseconds limit);

} // namespace bittrue
