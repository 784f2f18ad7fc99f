// Runs the interpreter's one-lane program on symbolic data. Control runs as it
// is where it can; paths that part on data are merged again where they meet.
//
// Each handler of the interpreter has a Step here, which gives the same bits.
// What is undefined there is a Hazard here. Deadlocks and races are left to a
// concrete run: a run gives up unless its transfers on FIFOs and its watched
// accesses are the same for all inputs, so that any input shows them.
#pragma once

#include "prove/run/Order.h"
#include "prove/run/Paths.h"
#include "prove/run/Values.h"
#include "prove/terms/Budget.h"

#include "llvm/ADT/DenseSet.h"

#include <map>

namespace bittrue::prove {

using interp::Instr;

/// A condition on the inputs under which the program may be undefined.
struct Hazard {
  Id condition;
  uint32_t site;
  /// Whether it comes of Flaws, and so may hold where the program is defined.
  bool isOfFlaw = false;
};

/// Of one call.
struct Results {
  std::vector<Array> outputs;
  std::vector<std::pair<int64_t, std::vector<Array>>> prints;
  std::vector<Hazard> hazards;
  /// Set if the run did not come to its end, and not for a hazard's sake.
  std::optional<Note> obstacle;
  /// Whether every input meets a hazard, so that there are no outputs.
  bool isDoomed = false;
};

class Run;
using Step = void (*)(Run &, const Instr &);
using Steps = llvm::DenseMap<interp::Handler, Step>;

struct Fifo {
  std::deque<Value> items;
  uint64_t depth;
};

/// What pointers lead to. The numbers are as in interp/machine/Objects.h.
struct Objects {
  llvm::DenseMap<uint64_t, StoreRef> live;
  std::vector<uint64_t> stack;
  uint64_t next = 0;
  /// How many that were made on the heap may be alive.
  uint64_t onHeap = 0;

  /// Ends those on the stack from this number on.
  void unwind(uint64_t mark) {
    while (!stack.empty() && stack.back() >= mark) {
      live.erase(stack.back());
      stack.pop_back();
    }
  }
};

class Run {
public:
  /// `isPossible` says whether a condition can hold; true where in doubt.
  Run(Terms &terms, const interp::Program &program, Budget &budget,
      std::function<bool(Id)> isPossible);
  ~Run();

  /// On the globals that the last call left.
  Results call(llvm::ArrayRef<Array> arguments);
  /// The store of Program::globals[index].
  Store &global(size_t index);
  /// Those that are not constant, as far as they have been used.
  std::vector<size_t> usedGlobals() const;
  bool holdsItems() const;

  // What steps are made of.

  const Value &operator[](uint32_t reg) const { return registers[reg]; }
  /// For a register that only this instruction writes.
  void set(uint32_t reg, Value value) {
    paths.write(*top->frame, reg, std::move(value), top->from);
  }
  void assign(uint32_t reg, Value value) {
    paths.write(*top->frame, reg, std::move(value));
  }
  /// `set`, after the instruction's recast.
  void setRecast(const Instr &instr, Value value);
  /// The signed number in a register of 64 bits.
  Sum index(uint32_t reg) { return values.number(registers[reg], 64, true); }

  /// The path is undefined where the condition holds. These say whether it goes
  /// on; if not, the step must return at once.
  bool forbid(const Sum &condition, uint32_t site);
  bool forbid(Id condition, uint32_t site, bool isOfFlaw = false);
  bool forbidFlaws(const Value &value, uint32_t site) {
    return !value.symbol || forbid(values.isFlawed(value), site, true);
  }
  /// Whether the registers hold plain bits or one buffer each. If not, the path
  /// has parted into one for each case, in which the instruction runs again.
  bool areFixed(llvm::ArrayRef<uint32_t> regs, uint32_t site);
  /// Whether no branch on data is open. If one is, the run gives up on `what`.
  bool isAlone(uint32_t site, llvm::StringRef what);
  /// Ends the run. `why` is a clause.
  bool giveUp(uint32_t site, const llvm::Twine &why);
  /// Counts steps that an instruction is about to take.
  bool spend(uint64_t steps, uint32_t site);

  struct Routine;
  struct Call {
    Routine *routine;
    StoreRef frame;
    /// Null for the first of a task.
    const Instr *caller;
    /// The next instruction, and the last; `nowhere` if a path has just
    /// resumed.
    uint32_t pc = 0, from = nowhere;
    struct Path {
      Paths::Node *node;
      uint32_t pc;
    };
    /// The first object that it put on the stack, or 0.
    uint64_t mark = 0;
    /// By their rank in the Order.
    std::multimap<uint32_t, Path> waiting = {};
  };
  static constexpr uint32_t nowhere = UINT32_MAX;
  struct Task {
    std::deque<Call> calls = {};
    Task *parent = nullptr;
    unsigned children = 0;
  };

  /// Starts the call that `instr` describes on the task.
  void push(Task &onto, const Instr &instr);
  void jumpUnless(const Instr &instr, const Value &condition);
  void leave(const Instr &instr);
  /// Lets other tasks run, and then runs the instruction again.
  void block(uint32_t site);
  Task &newTask();

  Terms &terms;
  const interp::Program &program;
  Values values;
  Paths paths;
  llvm::ArrayRef<Array> arguments;
  Results results;
  Task *task = nullptr;
  Call *top = nullptr;
  bool madeProgress = false;
  std::vector<Fifo> fifos;
  /// How many of them this call has made.
  size_t fifosMade = 0;
  Objects objects;
  /// Is told of each number that is marked, or that a marked buffer gets.
  std::function<void(const void *mark, const Value &, unsigned width)> onMarked;

private:
  Routine &routine(size_t function);
  void setTop(Call *call);
  void schedule();
  void execute();
  void end();

  // Branches.cpp

  const Order &order();
  void wait(Paths::Node *node, uint32_t pc, uint32_t rank);
  /// At the start of a block, while paths wait.
  void arrive();
  /// Goes on with the paths of the lowest rank, as one.
  void resume();
  void dropPath();
  bool mayPart(uint32_t site);
  bool split(uint32_t reg, uint32_t site);
  void merge(const Sum &condition,
             llvm::MutableArrayRef<Paths::Change> changes);

  Budget &budget;
  std::function<bool(Id)> isPossible;
  size_t pathsAtNextQuery = 0;
  Value *registers = nullptr;
  std::vector<std::unique_ptr<Routine>> routines;
  std::vector<StoreRef> globals;
  std::vector<std::unique_ptr<Task>> tasks;
  llvm::DenseSet<Id> knownHazards;
};

struct Run::Routine {
  const interp::Function &function;
  struct Op {
    Step step;
    const Instr *instr;
    bool startsBlock;
  };
  /// The last is the function's end.
  std::vector<Op> ops = {};
  std::optional<Order> order = {};
};

/// Stands in an instruction that marks the number or the buffer a with k[0].
void markHandler(const Instr *, interp::Frame, interp::Machine &);

// Each adds the steps of a family of handlers.
void addIntegerSteps(Steps &steps);
void addBitSteps(Steps &steps);
void addRealSteps(Steps &steps);
void addMemorySteps(Steps &steps);
void addObjectSteps(Steps &steps);
void addStreamSteps(Steps &steps);
void addTosaSteps(Steps &steps);

/// One of each size of word that the interpreter has a handler for.
constexpr unsigned handlerWidths[] = {8,   16,  32,  64,  128,
                                      256, 384, 512, 640, 1024};

} // namespace bittrue::prove
