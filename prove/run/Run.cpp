// The loop of a symbolic run: its tasks, its calls, and how it ends.
#include "prove/run/Run.h"

#include "interp/machine/Handlers.h"
#include "interp/machine/Objects.h"
#include "prove/run/Memory.h"
#include "support/Limits.h"

namespace bittrue::prove {

static void addControlSteps(Steps &steps) {
  namespace handlers = interp::handlers;
  steps[handlers::jump()] = [](Run &run, const Instr &instr) {
    run.top->pc += instr.k[0] - 1;
  };
  steps[handlers::jumpUnless()] = [](Run &run, const Instr &instr) {
    run.jumpUnless(instr, run[instr.a]);
  };
  steps[handlers::nextIteration()] = [](Run &run, const Instr &instr) {
    const Value &counter = run[instr.result], &end = run[instr.a];
    if (!counter.symbol && !end.symbol && !run[instr.b].symbol) {
      uint64_t next = counter.bits + run[instr.b].bits;
      if (static_cast<int64_t>(next) < static_cast<int64_t>(end.bits))
        run.top->pc += instr.k[0] - 1;
      return run.assign(instr.result, {next});
    }
    Sum next = run.index(instr.result) + run.index(instr.b);
    Sum isOver = run.terms.atLeastZero(next - run.index(instr.a));
    run.assign(instr.result, run.values.make(next, 64));
    run.jumpUnless(instr, run.values.make(isOver, 1));
  };
  steps[handlers::require(false)] = [](Run &run, const Instr &instr) {
    if (const Value &holds = run[instr.a]; run.forbidFlaws(holds, instr.site))
      run.forbid(1 - run.values.number(holds, 1, false), instr.site);
  };
  steps[handlers::call()] = [](Run &run, const Instr &instr) {
    run.push(*run.task, instr);
  };
  steps[handlers::leave()] = [](Run &run, const Instr &instr) {
    run.leave(instr);
  };
}

static const Steps &allSteps() {
  static const Steps all = [] {
    Steps steps;
    for (auto add :
         {addControlSteps, addIntegerSteps, addBitSteps, addRealSteps,
          addMemorySteps, addObjectSteps, addStreamSteps, addTosaSteps})
      add(steps);
    return steps;
  }();
  return all;
}

Run::Run(Terms &terms, const interp::Program &program, Budget &budget,
         std::function<bool(Id)> isPossible)
    : terms(terms), program(program), values(terms), paths(terms),
      budget(budget), isPossible(std::move(isPossible)),
      routines(program.functions.size()), globals(program.globals.size()) {
  objects.next = interp::firstObject + globals.size();
}

Run::~Run() = default;

Run::Routine &Run::routine(size_t index) {
  if (routines[index])
    return *routines[index];
  const interp::Function &function = program.functions[index];
  routines[index] = std::make_unique<Routine>(function);
  std::vector<bool> starts = blockStarts(function);
  Step unknown = [](Run &run, const Instr &instr) {
    run.giveUp(instr.site, "the prover does not know this op");
  };
  for (auto [instr, startsBlock] : llvm::zip(function.code, starts))
    routines[index]->ops.push_back(
        {allSteps().lookup_or(instr.run, unknown), &instr, startsBlock});
  routines[index]->ops.push_back({[](Run &run, const Instr &) { run.end(); },
                                  &function.code.back(), true});
  stepsTaken += starts.size();
  return *routines[index];
}

Store &Run::global(size_t index) {
  if (!globals[index]) {
    const interp::Global &global = program.globals[index];
    globals[index] = newBuffer(*this, arrayOf(values, global.contents));
    globals[index]->born = 0;
    globals[index]->number = interp::firstObject + index;
    globals[index]->isConstant = global.isConstant;
  }
  return *globals[index];
}

std::vector<size_t> Run::usedGlobals() const {
  std::vector<size_t> used;
  for (auto [index, store] : llvm::enumerate(globals))
    if (store && !store->isConstant)
      used.push_back(index);
  return used;
}

bool Run::holdsItems() const {
  return llvm::any_of(llvm::ArrayRef(fifos).take_front(program.globalStreams),
                      [](const Fifo &fifo) { return !fifo.items.empty(); });
}

void Run::setTop(Call *call) {
  top = call;
  registers = call ? call->frame->cells.data() : nullptr;
}

Run::Task &Run::newTask() { return *tasks.emplace_back(new Task); }

void Run::push(Task &onto, const Instr &instr) {
  if (onto.calls.size() >= limits::callDepth) {
    giveUp(instr.site, "the calls nest too deeply");
    return;
  }
  Routine &callee = routine(instr.k[0]);
  StoreRef frame = paths.newStore(callee.function.frameWords + 1, {}, 0);
  for (auto [from, to] :
       llvm::zip(program.lists[instr.k[1]], callee.function.parameters))
    frame->cells[to.offset] = registers[from.offset];
  onto.calls.push_back({&callee, frame, &onto == task ? &instr : nullptr});
  setTop(&task->calls.back());
}

void Run::leave(const Instr &instr) {
  if (top->caller) {
    Call &below = task->calls.end()[-2];
    for (auto [from, to] :
         llvm::zip(program.lists[instr.k[0]], program.lists[top->caller->k[2]]))
      paths.write(*below.frame, to.offset, registers[from.offset], below.from);
  }
  top->pc = top->routine->ops.size() - 1;
}

void Run::end() {
  if (top->mark)
    objects.unwind(top->mark);
  task->calls.pop_back();
  if (!task->calls.empty())
    return setTop(&task->calls.back());
  if (task->parent)
    --task->parent->children;
  madeProgress = true;
  setTop(nullptr);
}

void Run::block(uint32_t site) {
  if (!isAlone(site, "a process waits"))
    return;
  top->pc = std::exchange(top->from, nowhere);
  setTop(nullptr);
}

void Run::setRecast(const Instr &instr, Value value) {
  const auto &[sign, ones] = instr.recast;
  if (!value.symbol)
    value.bits = instr.recast(value.bits);
  else if (instr.recast != interp::Recast())
    value = values.resize(value, sign ? std::bit_width(sign) : 64,
                          std::bit_width(ones), sign);
  set(instr.result, std::move(value));
}

bool Run::forbid(const Sum &condition, uint32_t site) {
  return condition.is(0) || forbid(terms.intern(condition), site);
}

bool Run::forbid(Id condition, uint32_t site, bool isOfFlaw) {
  if (!condition)
    return true;
  if (Id met = terms.both(paths.guard(), condition);
      met && knownHazards.insert(met).second)
    results.hazards.push_back({met, site, isOfFlaw});
  if (condition != 1)
    return true;
  dropPath();
  return false;
}

bool Run::isAlone(uint32_t site, llvm::StringRef what) {
  return paths.count() == 1 || giveUp(site, what + " under a branch on data");
}

bool Run::giveUp(uint32_t site, const llvm::Twine &why) {
  // Few instructions have a site, but one nearby does.
  for (uint32_t at = top ? top->pc : 0; !site && at--;)
    site = top->routine->ops[at].instr->site;
  if (!results.obstacle)
    results.obstacle = {why.str(), program.sites[site].location};
  setTop(nullptr);
  return false;
}

bool Run::spend(uint64_t steps, uint32_t site) {
  if (steps > budget.left())
    return giveUp(site, budget.reason());
  stepsTaken += steps;
  return !budget.isSpent() || giveUp(site, budget.reason());
}

void Run::execute() {
  while (top) {
    Call &call = *top;
    const Routine::Op &op = call.routine->ops[call.pc];
    if (op.startsBlock && !call.waiting.empty() && call.from != nowhere) {
      arrive();
      continue;
    }
    call.from = call.pc++;
    op.step(*this, *op.instr);
    ++stepsTaken;
    if (budget.isSpent()) [[unlikely]]
      giveUp(0, budget.reason());
  }
}

/// Tasks take turns as they do in the interpreter.
void Run::schedule() {
  while (!tasks.front()->calls.empty()) {
    madeProgress = false;
    for (size_t index = 0; index < tasks.size(); ++index) {
      task = tasks[index].get();
      if (task->calls.empty())
        continue;
      setTop(&task->calls.back());
      execute();
      if (results.obstacle || results.isDoomed)
        return;
    }
    std::erase_if(
        tasks, [](auto &each) { return each->parent && each->calls.empty(); });
    if (!madeProgress) {
      results.hazards.push_back({1, 0});
      results.isDoomed = true;
      return;
    }
  }
}

Results Run::call(llvm::ArrayRef<Array> given) {
  arguments = given;
  results = {};
  knownHazards.clear();
  tasks.clear();
  fifos.resize(std::min(fifos.size(), program.globalStreams));
  fifosMade = 0;
  Routine &entry = routine(0);
  newTask().calls.push_back(
      {&entry, paths.newStore(entry.function.frameWords + 1, {}, 0), nullptr});
  schedule();
  if (values.isConfused)
    giveUp(0, "a register holds values of two kinds where paths meet");
  return std::move(results);
}

} // namespace bittrue::prove
