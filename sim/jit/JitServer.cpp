#include "sim/jit/JitServer.h"

#include "sim/garbage/Runs.h"
#include "sim/jit/Backend.h"
#include "sim/jit/Dirty.h"
#include "sim/jit/Entry.h"
#include "sim/jit/Host.h"
#include "sim/jit/Jit.h"
#include "sim/jit/Lowering.h"
#include "sim/jit/OddVectors.h"
#include "sim/jit/WholeWords.h"
#include "sim/jit/WideOps.h"
#include "sim/worker/Channel.h"

#include "llvm/IR/Module.h"

#include <ctime>

namespace bittrue {
namespace {

using protocol::Kind;
using Clock = std::chrono::steady_clock;

class CpuStopwatch {
public:
  /// The time since the last call.
  std::chrono::nanoseconds lap() {
    std::chrono::nanoseconds before = std::exchange(last, now());
    return last - before;
  }

private:
  static std::chrono::nanoseconds now() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) +
           std::chrono::nanoseconds(time.tv_nsec);
  }

  std::chrono::nanoseconds last = now();
};

/// LLVM vectorises and schedules a block in time that grows with the square of
/// its length.
bool hasHugeBlock(const llvm::Module &code) {
  constexpr size_t longest = 4096;
  return llvm::any_of(code, [](const llvm::Function &function) {
    return llvm::any_of(function, [](const llvm::BasicBlock &block) {
      return block.size() > longest;
    });
  });
}

/// Sends outcomes in batches, since a message costs more than a small trial.
class Reporter {
public:
  Reporter() { flush(); }

  void add(const Outcome &outcome) { held.write(outcome); }
  void flushIfDue() {
    if (held.bytes.size() >= batchBytes || Clock::now() >= due)
      flush();
  }
  void flush() {
    channel::send(Kind::Outcomes, held.bytes);
    held.bytes.clear();
    due = Clock::now() + protocol::reportInterval;
  }

private:
  static constexpr size_t batchBytes = 48 << 10;

  wire::Writer held;
  Clock::time_point due;
};

} // namespace

JitServer::JitServer() = default;
JitServer::~JitServer() = default;

llvm::Expected<std::string> JitServer::compile(wire::Reader &request) {
  llvm::StringRef bytes, top;
  unsigned optLevel = 0;
  request.read(bytes, top, callee.signature, dirtiesBuffers, optLevel);
  if (!backend)
    if (llvm::Error error = Backend::create().moveInto(backend))
      return error;

  CpuStopwatch stopwatch;
  CompileTimes times;
  auto module = Module::deserialize(bytes);
  if (!module)
    return module.takeError();
  times.parse = stopwatch.lap();

  bool ownsPadding = !seesBytes(**module);
  llvm::Expected<Lowered> lowered =
      lower(**module, top, backend->dataLayout(), backend->context(),
            /*optimises=*/optLevel > 1);
  if (!lowered)
    return lowered.takeError();
  callee.layouts = std::move(lowered->layouts);
  llvm::Module &code = *lowered->code;
  if (dirtiesBuffers)
    dirtyFreshBuffers(code);
  globals = addEntry(*lowered->top, /*merges=*/optLevel == 0);
  times.lower = stopwatch.lap();

  channel::enterStage("llvm-optimise");
  if (hasHugeBlock(code))
    optLevel = std::min(optLevel, 1U);
  if (optLevel > 0 && ownsPadding)
    accessWholeWords(code);
  backend->optimise(code, optLevel);
  times.optimise = stopwatch.lap();

  channel::enterStage("llvm-codegen");
  callOutForWideOps(code);
  compareOddLanesApart(code);
  if (separateHugeOps(code) || hasHugeBlock(code))
    optLevel = 0;
  llvm::Expected<void *> entry = backend->load(code, optLevel, entryName);
  if (!entry)
    return entry.takeError();
  callee.entry = reinterpret_cast<EntryFunction>(*entry);
  addresses = static_cast<const char *const *>(backend->find(globalsName));
  times.codegen = stopwatch.lap();
  return wire::encode(times);
}

llvm::Expected<Outcome> JitServer::runOnGarbage(const Trial &trial,
                                                size_t position) {
  std::optional<Outcome> outcome;
  for (const Garbage &garbage : garbageOfRuns(trial, position)) {
    host::setGarbage(garbage);
    llvm::Expected<Outcome> run = callOnce(callee, trial);
    if (!run)
      return run;
    mergeRun(outcome, std::move(*run));
  }
  return std::move(*outcome);
}

llvm::Expected<std::string> JitServer::run(wire::Reader &request) {
  using protocol::Start;
  bool oneByOne = false;
  Start start = Start::FreshEach;
  uint32_t count = 0;
  request.read(oneByOne, start, count);
  bool isSequence = start != Start::FreshEach;
  Reporter reporter;
  Trial trial;
  for (uint32_t at = 0; at < count && request.read(trial); ++at) {
    if (isSequence && dirtiesBuffers)
      host::setGarbage(garbageFor(trial));
    llvm::Expected<Outcome> outcome =
        dirtiesBuffers && !isSequence
            ? runOnGarbage(trial, at)
            : callOnce(callee, trial, nullptr, start == Start::Kept);
    if (!outcome)
      return outcome.takeError();
    if (isSequence) {
      start = Start::Kept;
      for (auto [index, global] : llvm::enumerate(globals))
        outcome->globals[global.name] =
            bytesOf({addresses[index], global.bytes});
    }
    reporter.add(*outcome);
    if (oneByOne)
      reporter.flush();
    else
      reporter.flushIfDue();
  }
  reporter.flush();
  return "";
}

llvm::Expected<std::string> JitServer::time(wire::Reader &request) {
  Trial trial;
  uint64_t calls = 0;
  request.read(trial, calls);
  std::chrono::nanoseconds total{};
  // The empty reports tell bittrue that no call has hung.
  for (Reporter reporter; calls; --calls, reporter.flushIfDue()) {
    // The CPU clock is slow to read, but leaves out the turns of other
    // processes.
    CpuStopwatch cpu;
    std::chrono::nanoseconds elapsed{};
    if (llvm::Error error = callOnce(callee, trial, &elapsed).takeError())
      return error;
    total += std::min(elapsed, cpu.lap());
  }
  return wire::encode(total);
}

} // namespace bittrue
