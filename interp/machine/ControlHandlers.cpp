// Branches, loops, lane masks, calls, and the tasks of dataflow.
#include "interp/machine/Handlers.h"
#include "interp/machine/Step.h"

namespace bittrue::interp {
namespace {

const Instr *jumpAlways(const Instr &instr, Frame, Machine &machine) {
  return machine.charge(instr.site, instr.k[1]) &&
                 (instr.k[0] > 0 || machine.goesSomewhere(instr))
             ? &instr + instr.k[0]
             : nullptr;
}

const Instr *jumpIfFalse(const Instr &instr, Frame frame, Machine &machine) {
  if (frame[instr.a]) [[unlikely]] {
    machine.failOnPoison(instr.site, frame[instr.a], "a branch");
    return nullptr;
  }
  return &instr + (readIndex(frame, instr.a) ? 1 : instr.k[0]);
}

const Instr *iterate(const Instr &instr, Frame frame, Machine &machine) {
  int64_t next = readIndex(frame, instr.result) + readIndex(frame, instr.b);
  write(frame, instr.result, 0, next);
  if (!machine.charge(instr.site, instr.k[1])) [[unlikely]]
    return nullptr;
  if (next < readIndex(frame, instr.a)) [[likely]]
    return &instr + instr.k[0];
  return &instr + 1;
}

void saveActive(const Instr &instr, Frame frame, Machine &machine) {
  frame[instr.result + 1] = machine.active;
}

const Instr *activateWhere(const Instr &instr, Frame frame, Machine &machine) {
  Lanes arriving = frame[instr.b + 1];
  machine.alive &= ~(arriving & frame[instr.a]);
  Lanes taking = lanesWhere(laneCount, [&](size_t lane) {
    return readIndex(frame, instr.a, lane) == instr.k[1];
  });
  machine.active = arriving & machine.alive & taking;
  if (machine.active)
    return &instr + 1;
  return arriving & machine.alive ? &instr + instr.k[0] : nullptr;
}

bool activate(const Instr &instr, Frame frame, Machine &machine) {
  machine.active = frame[instr.a + 1] & machine.alive;
  return machine.active != 0;
}

struct Require {
  template <unsigned L>
  static bool run(const Instr &instr, Frame frame, Machine &machine) {
    Lanes broken = lanesWhere(
        L, [&](size_t lane) { return readIndex(frame, instr.a, lane) == 0; });
    if (L > 1)
      return machine.drop(broken | frame[instr.a]);
    const Site &site = machine.program.sites[instr.site];
    if (frame[instr.a])
      return machine.failOnPoison(instr.site, frame[instr.a], site.op);
    return !broken || machine.fail(instr.site, site.rule, site.text);
  }
};

void copySlots(Frame from, llvm::ArrayRef<Slot> sources, Frame to,
               llvm::ArrayRef<Slot> targets) {
  for (auto [source, target] : llvm::zip(sources, targets))
    std::copy_n(from + source.offset, source.words, to + target.offset);
}

/// Starts the call that `instr` describes on `task`, and gives its frame.
Frame enter(const Instr &instr, Frame frame, Machine &machine, Task &task) {
  const Function &callee = machine.program.functions[instr.k[0]];
  Frame inner = machine.push(task, callee, &instr);
  if (!inner || !machine.charge(instr.site, instr.k[3]))
    return nullptr;
  copySlots(frame, machine.program.lists[instr.k[1]], inner, callee.parameters);
  return inner;
}

const Instr *callFunction(const Instr &instr, Frame &frame, Machine &machine) {
  frame = enter(instr, frame, machine, *machine.task);
  return frame ? machine.task->top().function->code.data() : nullptr;
}

const Instr *returnToCaller(const Instr &instr, Frame &frame,
                            Machine &machine) {
  Task &task = *machine.task;
  const Instr *caller = task.top().caller;
  if (--task.depth == 0) {
    if (task.parent)
      --task.parent->children;
    machine.madeProgress = true;
    return nullptr;
  }
  Frame inner = std::exchange(frame, task.top().frame);
  copySlots(inner, machine.program.lists[instr.k[0]], frame,
            machine.program.lists[caller->k[2]]);
  return caller + 1;
}

bool spawnTask(const Instr &instr, Frame frame, Machine &machine) {
  Task &child = machine.newTask();
  if (!enter(instr, frame, machine, child))
    return false;
  child.resume = child.top().function->code.data();
  child.process = machine.streams.traffic.spawn(
      machine.task->process, machine.program.sites[instr.site].text, instr.site,
      instr.site);
  child.parent = machine.task;
  ++machine.task->children;
  machine.madeProgress = true;
  return true;
}

bool joinTasks(const Instr &instr, Frame, Machine &machine) {
  Task &task = *machine.task;
  if (task.children) {
    task.resume = &instr;
    return false;
  }
  machine.streams.traffic.join(task.process);
  return true;
}

} // namespace

Handler handlers::jump() { return step<jumpAlways>; }
Handler handlers::jumpUnless() { return step<jumpIfFalse>; }
Handler handlers::nextIteration() { return step<iterate>; }
Handler handlers::saveLanes() { return step<saveActive>; }
Handler handlers::enterLanes() { return vectorStep<activateWhere>(); }
Handler handlers::restoreLanes() { return step<activate>; }
Handler handlers::require(bool isVarying) {
  return byLanes<Require>(isVarying);
}
Handler handlers::call() { return step<callFunction>; }
Handler handlers::leave() { return step<returnToCaller>; }
Handler handlers::spawn() { return step<spawnTask>; }
Handler handlers::join() { return step<joinTasks>; }

} // namespace bittrue::interp
