// Bittrue's side of the process in which passes and JIT code run.
#pragma once

#include "sim/Engine.h"
#include "sim/worker/Protocol.h"
#include "support/process/Process.h"

namespace bittrue {

class Worker {
public:
  /// An idle worker of this process's pool, else a new one.
  static llvm::Expected<std::unique_ptr<Worker>> acquire();
  /// `program` is one of those under `libexec` that speak the protocol.
  static llvm::Expected<std::unique_ptr<Worker>>
  start(llvm::StringRef program = "worker");
  /// Takes back a worker that owes no answer and has shown no fault.
  static void release(std::unique_ptr<Worker> worker);

  /// Whether an earlier job could have left it damaged.
  bool isUsed() const { return jobs > 0; }

  void send(protocol::Kind kind, llvm::StringRef payload);

  struct Message {
    protocol::Kind kind;
    /// Valid until the next `receive`.
    llvm::StringRef payload;
  };
  /// None if the worker died, or said nothing that makes sense in time.
  std::optional<Message> receive(Allowance &allowance);
  std::optional<Message> receive(TimeLimit limit);
  /// After `receive` gave none: stops the worker and says what became of it.
  Ending stop();

private:
  explicit Worker(std::unique_ptr<Process> process)
      : process(std::move(process)) {}

  std::unique_ptr<Process> process;
  unsigned jobs = 0;
  bool wasLate = false;
};

/// The crash or timeout of `subject`, with the start of what it wrote to
/// standard error. Its rule is `rulePrefix`, then `-crash` or `-timeout`.
Finding findingFor(const Ending &ending, const llvm::Twine &subject,
                   llvm::StringRef rulePrefix, TimeLimit limit,
                   Location location);

/// A request to run passes or to compile, with the worker that serves it.
class Job {
public:
  /// `location` stands for a failure that has no better place.
  Job(protocol::Kind kind, std::string payload, TimeLimit limit,
      Location location)
      : kind(kind), payload(std::move(payload)), limit(limit),
        location(std::move(location)) {}
  ~Job();

  /// Hands the request to a worker and returns at once.
  llvm::Error start();
  /// The payload of Done. A Breakdown costs the worker, and is only returned if
  /// a fresh one shows it too. Only the user's own passes are at fault for
  /// being slow: any other job that passes its limit is a CouldNotRun.
  llvm::Expected<std::string> wait();
  /// Drops the worker and does the job again on a fresh one.
  llvm::Expected<std::string> repeat();
  /// The same for another request, which takes the place of the first.
  llvm::Expected<std::string> repeatAs(std::string newPayload);
  /// The stage in which the last attempt passed its limit; else empty.
  llvm::StringRef slowStage() const { return tooSlow; }

  /// All of a job whose answer is a module.
  llvm::Expected<std::shared_ptr<Module>> runForModule();

  /// For further requests, after `wait` or `repeat` has succeeded.
  Worker &worker() { return *serving; }
  bool hasWorker() const { return serving != nullptr; }
  /// Stops a worker that gave no answer, and says what became of it.
  Ending abandon();

private:
  llvm::Error startOn(llvm::Expected<std::unique_ptr<Worker>> worker);
  llvm::Expected<std::string> answer();

  protocol::Kind kind;
  std::string payload, tooSlow;
  TimeLimit limit;
  Location location;
  std::unique_ptr<Worker> serving;
  bool isPending = false;
};

} // namespace bittrue
