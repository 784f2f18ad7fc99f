// The state of a running program, as its handlers see it.
//
// Many lanes only ever run the happy path. A lane that meets anything else,
// such as undefined behaviour or a branch that it cannot take with the others,
// is dropped, and its trial is run again alone. So every finding comes from the
// one-lane program, and the two cannot disagree on one.
#pragma once

#include "data/Outcome.h"
#include "interp/machine/Objects.h"
#include "interp/machine/Recurrence.h"
#include "interp/machine/Streams.h"

#include <map>

namespace bittrue::spec {
struct Losses;
} // namespace bittrue::spec

namespace bittrue::bounds {
class Ledger;
} // namespace bittrue::bounds

namespace bittrue::interp {

/// A chain of calls. The calls of a dataflow function each get their own.
struct Task {
  struct Call {
    const Function *function = nullptr;
    /// The instruction that made the call, in the frame below.
    const Instr *caller = nullptr;
    Frame frame = nullptr;
    /// Of this frame and those below it.
    uint64_t stackBytes = 0;
    /// Kept after the call returns, for the next at this depth.
    std::vector<uint64_t> storage;
  };
  std::vector<Call> calls;
  size_t depth = 0;

  /// Where the task goes on; null once it has ended.
  const Instr *resume = nullptr;
  /// The stream that it last waited for, and whether to write to it.
  std::optional<size_t> stream;
  bool waitsToWrite = false;
  Task *parent = nullptr;
  unsigned children = 0;

  uint32_t id = 0;
  /// Whose transfers it makes, in the run's traffic.
  Traffic::Id process = 0;
  /// The watched loops that it is in, the innermost last.
  std::vector<ParallelLoop> parallel;
  /// The time of the last access that was remembered.
  uint64_t lastAccess = 0;

  Call &top() { return calls[depth - 1]; }
};

class Machine {
public:
  explicit Machine(const Program &program) : program(program) {}

  struct Result {
    /// The lanes whose outcome is final.
    Lanes finished;
    /// If the buffers of a batch did not fit, none is, and this is a smaller
    /// size that is worth trying.
    std::optional<size_t> smallerBatch = {};
  };
  /// Runs a trial in each lane.
  Result run(llvm::ArrayRef<Trial> batch,
             llvm::MutableArrayRef<Outcome> results, uint64_t maxSteps);
  /// Whether a run finds globals and global streams as the last one left them.
  bool keepsState = false;
  /// What they hold now, on one lane. A cell of poison counts as unwritten.
  std::map<std::string, Tensor> publicGlobals() const;

  // Ways to stop. Each returns whether the machine goes on.

  bool stop(Outcome::Status status, Finding finding);
  /// Undefined behaviour: `text` follows the name of the site's op.
  bool fail(uint32_t site, llvm::StringRef rule, const llvm::Twine &text);
  /// Poison has reached `use`, such as "a branch".
  bool failOnPoison(uint32_t site, Poison poison, const llvm::Twine &use);
  /// The same for the output at `site`, but only once the run has ended. The
  /// outcome then keeps its outputs, with cells of poison as unwritten ones.
  void failAtEnd(uint32_t site, Poison poison) {
    if (!spoiledOutput)
      spoiledOutput = {site, poison};
  }
  bool exceed(uint32_t site, llvm::StringRef rule, const llvm::Twine &limit);
  /// Gives up on those of `lanes` that are active.
  bool drop(Lanes lanes) {
    alive &= ~(lanes & active);
    active &= alive;
    return active != 0;
  }

  /// Counts executed ops against the budget.
  bool charge(uint32_t site, int64_t steps) {
    return (fuel -= steps) >= 0 || exceedSteps(site);
  }
  /// Stops if the run has been at this jump in the same state before.
  bool goesSomewhere(const Instr &jump) {
    return !recurrence.isDue() || lookBack(jump);
  }
  /// Counts what each lane keeps of a print against the limit.
  bool chargePrint(uint32_t site, uint64_t bytes);
  /// Null, after stopping, if that would pass the limit of memory.
  Buffer *allocate(uint32_t site, uint64_t cells, unsigned width);
  Buffer *allocate(uint32_t site, uint64_t cells, unsigned width,
                   Packing packing);
  /// Frees a bare buffer that no register refers to.
  void recycle(Buffer *buffer) { heap.recycle(buffer); }
  Buffer *global(uint32_t site, size_t index);

  /// Starts a call on `task`; null, after stopping, if that is too deep.
  Frame push(Task &onto, const Function &function, const Instr *caller);
  Task &newTask();
  llvm::ArrayRef<std::unique_ptr<Task>> allTasks() const { return tasks; }

  /// The lanes that have a trial.
  Lanes batchLanes() const {
    return llvm::maskTrailingOnes<Lanes>(trials.size());
  }
  /// The lanes that a store may overwrite.
  Lanes writable() const { return active | ~alive; }

  // Bit and slice writes leave a value partly defined. Its Poison then stands
  // for the origin together with the bits that are defined.
  static constexpr Poison partialFlag = Poison{1} << 31;
  Poison partly(Poison poison, const BigInt &definedBits);
  BigInt definedBits(Poison poison) const;
  /// The Poison of anything computed from a value with `poison`.
  Poison whole(Poison poison) const {
    return poison & partialFlag ? partials[poison ^ partialFlag].first : poison;
  }

  const Program &program;
  /// The lanes that have not been dropped, and those of them that are on the
  /// current path.
  Lanes alive = 0, active = 0;
  /// How many lanes, from the first, hold a trial or an iteration of a strip.
  unsigned lanesInUse = 0;
  bool isInStrip = false;
  llvm::ArrayRef<Trial> trials;
  llvm::MutableArrayRef<Outcome> outcomes;
  Task *task = nullptr;
  Streams streams;
  Objects objects;
  /// Set whenever a task does something that another may be waiting for.
  bool madeProgress = false;
  /// Counts the iterations of watched parallel loops.
  uint64_t clock = 0;
  /// Whether a trial's limit of steps grows with its dynamic sizes.
  bool growsWithSizes = false;
  /// What an Observer keeps for this machine.
  std::shared_ptr<void> notes;
  /// Where TOSA's operators count what they lose, if anyone asks.
  spec::Losses *losses = nullptr;
  /// Set for a program that carries error bounds.
  bounds::Ledger *ledger = nullptr;
  /// Visits the Poison of every live register and cell of a one-lane program,
  /// and other words with them.
  void eachPossiblePoison(llvm::function_ref<void(Poison)> visit);

private:
  bool exceedSteps(uint32_t site);
  bool lookBack(const Instr &jump);
  void schedule();
  void judgeStreams();
  void collect();

  int64_t fuel = 0;
  uint64_t stepLimit = 0, printedBytes = 0;
  bool isStopped = false, hasGrown = false;
  uint32_t tasksMade = 0;
  std::optional<std::pair<uint32_t, Poison>> spoiledOutput;
  std::optional<size_t> smallerBatch;
  Heap heap;
  Recurrence recurrence;
  std::vector<Buffer *> globals;
  /// The first is the kernel's own.
  std::vector<std::unique_ptr<Task>> tasks;
  using Partial = std::pair<Poison, BigInt>;
  std::vector<Partial> partials;
  std::map<Partial, Poison> partialIds;
};

} // namespace bittrue::interp
