#include "sim/jit/Jit.h"

#include "sim/jit/Dirty.h"
#include "sim/worker/Wire.h"
#include "sim/worker/Worker.h"

namespace bittrue {
namespace {

using protocol::Kind;
using protocol::Start;

enum class Purpose { Checking, CheckingOnGarbage, Timing };

class Jit final : public TimedJit {
public:
  Jit(const Kernel &kernel, JitOptions given, Purpose purpose)
      : options(given), location(kernel.location),
        mayStepDown(purpose != Purpose::Timing && options.optLevel > 0),
        program(wire::encode(kernel.module->serialize(), kernel.top,
                             kernel.hinted,
                             purpose == Purpose::CheckingOnGarbage)),
        job(Kind::Compile, program + wire::encode(options.optLevel),
            options.compileLimit, location) {}

  llvm::Error start() { return job.start(); }

  llvm::Expected<std::vector<Outcome>>
  run(llvm::ArrayRef<Trial> trials) override {
    return runAll(trials, Start::FreshEach);
  }
  llvm::Expected<std::vector<Outcome>> runCalls(llvm::ArrayRef<Trial> calls,
                                                bool goesOn) override {
    return runAll(calls, goesOn ? Start::Kept : Start::Fresh);
  }

  llvm::Expected<CompileTimes> compileTimes() override {
    if (llvm::Error error = awaitCode())
      return error;
    return times;
  }

  llvm::Expected<std::chrono::nanoseconds> time(const Trial &trial,
                                                uint64_t calls) override {
    if (llvm::Error error = awaitCode())
      return error;
    job.worker().send(Kind::Time, wire::encode(trial, calls));
    while (auto message = job.worker().receive(trialLimit())) {
      if (message->kind == Kind::Error)
        return wire::decodeError(message->payload);
      std::chrono::nanoseconds total{};
      if (message->kind == Kind::Done &&
          wire::Reader(message->payload).read(total))
        return total;
    }
    return breakdown(failure(job.abandon()));
  }

private:
  TimeLimit trialLimit() const {
    return options.trialLimit + protocol::reportInterval;
  }

  Finding failure(const Ending &ending) const {
    return findingFor(ending, "the code that the JIT made", "jit",
                      options.trialLimit, location);
  }

  /// Makes sure that there is a worker, and that it holds the kernel's code.
  llvm::Error awaitCode() {
    if (compileError.empty() && (!hasWaited || !job.hasWorker())) {
      llvm::Expected<std::string> answer =
          std::exchange(hasWaited, true) ? job.repeat() : job.wait();
      if (!answer && job.slowStage().starts_with("llvm-") &&
          std::exchange(mayStepDown, false)) {
        llvm::consumeError(answer.takeError());
        answer = job.repeatAs(program + wire::encode(0U));
      }
      if (answer)
        wire::Reader(*answer).read(times);
      else
        compileError = wire::encodeError(answer.takeError());
    }
    return compileError.empty() ? llvm::Error::success()
                                : wire::decodeError(compileError);
  }

  llvm::Expected<std::vector<Outcome>> runAll(llvm::ArrayRef<Trial> trials,
                                              Start start) {
    std::vector<Outcome> outcomes;
    outcomes.reserve(trials.size());
    // Outcomes come in batches, so a death tells only roughly where it was. The
    // fresh worker that confirms it reports each trial as it ends.
    std::optional<Ending> death;
    for (bool oneByOne : {false, true}) {
      if (start == Start::Fresh)
        outcomes.clear();
      if (llvm::Error error = awaitCode())
        return error;
      if (llvm::Error error =
              runRest(trials, oneByOne, start, outcomes).moveInto(death))
        return error;
      if (!death || outcomes.size() >= trials.size())
        return outcomes;
      // No other worker has the state.
      if (start == Start::Kept)
        break;
    }
    outcomes.push_back(
        {.status = Outcome::Status::Failed, .finding = failure(*death)});
    outcomes.resize(trials.size(), {.status = Outcome::Status::Skipped});
    return outcomes;
  }

  /// Runs the trials that have no outcome yet. Gives the worker's end if it
  /// does not get through them.
  llvm::Expected<std::optional<Ending>>
  runRest(llvm::ArrayRef<Trial> trials, bool oneByOne, Start start,
          std::vector<Outcome> &outcomes) {
    Worker &worker = job.worker();
    worker.send(Kind::Run, wire::encode(oneByOne, start,
                                        trials.drop_front(outcomes.size())));
    for (auto message = worker.receive(options.compileLimit); message;
         message = worker.receive(trialLimit())) {
      if (message->kind == Kind::Error)
        return wire::decodeError(message->payload);
      if (message->kind == Kind::Done && outcomes.size() == trials.size())
        return std::nullopt;
      if (message->kind != Kind::Outcomes ||
          !readOutcomes(message->payload, trials.size(), outcomes))
        break;
    }
    return job.abandon();
  }

  static bool readOutcomes(llvm::StringRef bytes, size_t most,
                           std::vector<Outcome> &outcomes) {
    for (wire::Reader reader(bytes); !reader.atEnd();) {
      Outcome outcome;
      if (outcomes.size() == most || !reader.read(outcome))
        return false;
      outcomes.push_back(std::move(outcome));
    }
    return true;
  }

  JitOptions options;
  Location location;
  bool mayStepDown;
  /// The request to compile, but for the level.
  std::string program;
  Job job;
  bool hasWaited = false;
  CompileTimes times;
  /// Encoded, so that every call can return it.
  std::string compileError;
};

llvm::Expected<std::unique_ptr<TimedJit>>
startJit(const Kernel &kernel, const JitOptions &options, Purpose purpose) {
  if (options.optLevel > 3)
    return refuse({}, "the JIT's optimisation level is 0, 1, 2 or 3, not " +
                          llvm::Twine(options.optLevel));
  auto jit = std::make_unique<Jit>(kernel, options, purpose);
  if (llvm::Error error = jit->start())
    return error;
  return jit;
}

} // namespace

llvm::Expected<std::unique_ptr<TimedJit>>
makeTimedJit(const Kernel &kernel, const JitOptions &options) {
  return startJit(kernel, options, Purpose::Timing);
}

llvm::Expected<std::unique_ptr<Engine>> makeJit(const Kernel &kernel,
                                                const JitOptions &options) {
  return startJit(kernel, options, Purpose::Checking);
}

llvm::Expected<std::unique_ptr<Engine>>
makeDirtyJit(const Kernel &kernel, const JitOptions &options) {
  return startJit(kernel, options, Purpose::CheckingOnGarbage);
}

} // namespace bittrue
