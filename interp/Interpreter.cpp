#include "interp/Interpreter.h"

#include "interp/compile/Compile.h"
#include "interp/machine/Machine.h"

#include <atomic>
#include <thread>

namespace bittrue {

using namespace interp;

const unsigned Interpreter::batchSize = laneCount;

/// Fewer trials than this run faster one by one.
constexpr size_t smallestBatch = 4, smallestBatchBesideStrips = 12;

llvm::Expected<Interpreter> Interpreter::compile(const Kernel &kernel,
                                                 InterpreterOptions options,
                                                 Observer *observer) {
  llvm::Expected<Programs> programs =
      interp::compile(kernel, options.useLanes, observer);
  if (!programs)
    return programs.takeError();
  if (programs->admitsLanes && !observer &&
      programs->single.functions.front().estimatedSteps >=
          options.stepsForStrips)
    programs->strips = compileWithStrips(kernel, programs->single);
  Interpreter interpreter;
  interpreter.options = options;
  interpreter.observer = observer;
  interpreter.programs = std::make_shared<Programs>(std::move(*programs));
  return interpreter;
}

uint64_t Interpreter::estimatedSteps() const {
  return programs->single.functions.front().estimatedSteps;
}

std::vector<llvm::StringRef> Interpreter::supportedOps() {
  return interp::supportedOps();
}

/// Calls `work(machine, item)` for each item below `count`, on up to `threads`
/// threads that each have a machine of their own.
static void share(const Program &program, size_t count, unsigned threads,
                  llvm::function_ref<void(Machine &, size_t)> work) {
  std::atomic<size_t> next = 0;
  auto takeItems = [&] {
    Machine machine(program);
    for (size_t item; (item = next++) < count;)
      work(machine, item);
  };
  std::vector<std::jthread> helpers;
  while (helpers.size() + 1 < std::min<size_t>(threads, count))
    helpers.emplace_back(takeItems);
  takeItems();
}

std::vector<Outcome> Interpreter::run(llvm::ArrayRef<Trial> trials) const {
  std::vector<Outcome> outcomes(trials.size());
  std::vector<Lanes> finished(llvm::divideCeil(trials.size(), laneCount));
  auto runOn = [&](Machine &machine, size_t first, size_t count) {
    if (observer)
      observer->willRun(machine);
    machine.growsWithSizes = options.growsWithSizes;
    Machine::Result result = machine.run(
        trials.slice(first, count),
        llvm::MutableArrayRef(outcomes).slice(first, count), options.maxSteps);
    if (observer)
      observer->hasRun(machine, count > 1 || outcomes[first].finished()
                                    ? result.finished
                                    : 0);
    return result;
  };
  size_t smallest =
      programs->strips ? smallestBatchBesideStrips : smallestBatch;
  // A batch whose buffers do not fit goes on in smaller parts.
  auto runBatch = [&](Machine &machine, size_t batch) {
    size_t first = batch * laneCount;
    size_t end = std::min<size_t>(first + laneCount, trials.size());
    for (size_t count = laneCount;
         (count = std::min(count, end - first)) >= smallest;) {
      auto [lanes, smallerBatch] = runOn(machine, first, count);
      finished[batch] |= lanes << first % laneCount;
      if (smallerBatch) {
        std::fill_n(&outcomes[first], count, Outcome());
        count = *smallerBatch;
      } else {
        first += count;
      }
    }
  };
  if (programs->many)
    share(*programs->many, finished.size(), options.threads, runBatch);

  std::vector<size_t> rest;
  for (size_t trial = 0; trial < trials.size(); ++trial)
    if (!(finished[trial / laneCount] >> trial % laneCount & 1))
      rest.push_back(trial);
  if (programs->strips) {
    share(*programs->strips, rest.size(), options.threads,
          [&](Machine &machine, size_t item) {
            Outcome &outcome = outcomes[rest[item]] = {};
            if (!runOn(machine, rest[item], 1).finished)
              outcome.status = Outcome::Status::Skipped;
          });
    std::erase_if(rest,
                  [&](size_t trial) { return outcomes[trial].finished(); });
  }
  share(programs->single, rest.size(), options.threads,
        [&](Machine &machine, size_t item) {
          outcomes[rest[item]] = {};
          runOn(machine, rest[item], 1);
        });
  return outcomes;
}

std::vector<Outcome> Interpreter::runCalls(llvm::ArrayRef<Trial> calls,
                                           State *state) const {
  State own, &kept = state ? *state : own;
  if (!kept)
    kept = std::make_shared<Machine>(programs->single);
  Machine &machine = *kept;
  machine.growsWithSizes = options.growsWithSizes;
  std::vector<Outcome> outcomes;
  for (const Trial &call : calls) {
    Outcome &outcome = outcomes.emplace_back();
    if (observer)
      observer->willRun(machine);
    machine.run(call, outcome, options.maxSteps);
    if (observer)
      observer->hasRun(machine, outcome.finished());
    // One that only gave poison has still run to its end.
    if (!outcome.finished() && outcome.outputs.empty())
      break;
    outcome.globals = machine.publicGlobals();
    machine.keepsState = true;
  }
  outcomes.resize(calls.size(), {Outcome::Status::Skipped});
  return outcomes;
}

std::map<std::string, Tensor> Interpreter::publicGlobals() const {
  return Machine(programs->single).publicGlobals();
}

} // namespace bittrue
