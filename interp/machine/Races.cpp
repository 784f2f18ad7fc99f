#include "interp/machine/Races.h"

#include "interp/machine/Cells.h"
#include "interp/machine/Guards.h"

#include "llvm/Support/FormatVariadic.h"

namespace bittrue::interp {
namespace {

void openLoop(const Instr &instr, Frame, Machine &machine) {
  machine.task->parallel.push_back({instr.site, machine.clock + 1});
}

void tick(const Instr &instr, Frame frame, Machine &machine) {
  ParallelLoop &loop = machine.task->parallel.back();
  bool isForgotten = machine.task->lastAccess < loop.present;
  loop.present = ++machine.clock;
  if (machine.program.lanes > 1)
    return;
  const std::vector<Slot> &counters = machine.program.lists[instr.k[0]];
  loop.counters = counters.size();
  if (isForgotten)
    loop.log.resize(loop.log.size() - 1 - loop.counters);
  loop.log.push_back(loop.present);
  for (Slot counter : counters)
    loop.log.push_back(readIndex(frame, counter.offset));
}

void closeLoop(const Instr &, Frame, Machine &machine) {
  machine.task->parallel.pop_back();
}

/// The loop that may run `earlier` at once with the present access, or null.
const ParallelLoop *loopBetween(const Task &task, const Access &earlier) {
  for (const ParallelLoop &loop : llvm::reverse(task.parallel)) {
    if (earlier.time >= loop.present)
      break;
    if (earlier.time >= loop.first)
      return earlier.task == task.id ? &loop : nullptr;
  }
  return nullptr;
}

void remember(Task &task, Access &access, uint32_t site) {
  task.lastAccess = task.parallel.back().present;
  access = {task.lastAccess, site, task.id};
}

/// Such as `iteration (2, 0)`.
std::string iterationAt(const Machine &machine, const ParallelLoop &loop,
                        uint64_t time) {
  llvm::ArrayRef<int64_t> log = loop.log;
  while (std::cmp_greater(log.take_back(1 + loop.counters).front(), time))
    log = log.drop_back(1 + loop.counters);
  return llvm::formatv("{0} ({1})", machine.program.sites[loop.site].text,
                       llvm::iterator_range(log.take_back(loop.counters)));
}

/// The op at `site` `does` something to `what`, as the earlier one `did`.
bool failRace(Machine &machine, uint32_t site, llvm::StringRef does,
              const std::string &what, const Access &earlier,
              llvm::StringRef did) {
  const ParallelLoop &loop = *loopBetween(*machine.task, earlier);
  const Site &other = machine.program.sites[earlier.site];
  const Site &parallel = machine.program.sites[loop.site];
  std::string then = iterationAt(machine, loop, earlier.time);
  machine.fail(site, "data-race",
               llvm::formatv("{0} {1} in {2} of {3}, and races with {4}, which "
                             "{5} it in {6}",
                             does, what,
                             iterationAt(machine, loop, loop.present),
                             parallel.op, other.op, did, then));
  machine.outcomes.front().finding->notes = {
      {llvm::formatv("{0} {1} it here, in {2}", other.op, did, then),
       other.location},
      {llvm::formatv("the {0}s of this {1} may run in any order, or at once",
                     parallel.text, parallel.op),
       parallel.location}};
  return false;
}

llvm::StringRef verbFor(Use use) {
  return use == Use::Read    ? "reads"
         : use == Use::Write ? "writes"
                             : "atomically updates";
}

/// The words before the buffer's name. That name is not a view's, so indices
/// would mislead unless the view is all of the buffer, in order.
std::string wordsForCell(Cells view, uint64_t cell) {
  bool isWhole = view.count == view.buffer->cells;
  for (uint64_t place = 0; isWhole && place < view.count; ++place)
    isWhole = view.next() == place;
  if (!isWhole)
    return llvm::formatv("the cell at offset {0} of ", cell);
  std::string indices;
  for (int64_t size : llvm::reverse(view.shape))
    indices.insert(
        0, llvm::formatv("[{0}]", std::exchange(cell, cell / size) % size));
  return indices.empty() ? "" : "cell " + indices + " of ";
}

[[gnu::cold, gnu::noinline]] bool failCellRace(const Instr &instr, Frame frame,
                                               Machine &machine, uint64_t cell,
                                               const Access &earlier, Use use) {
  if (machine.program.lanes > 1)
    return machine.drop(machine.active);
  std::string what =
      wordsForCell(Cells(machine.program.layouts[instr.k[3]], frame), cell) +
      machine.program.sites[instr.site].text;
  return failRace(machine, instr.site, verbFor(Use(instr.width)), what, earlier,
                  verbFor(use));
}

[[gnu::always_inline]] inline bool noteCell(const Instr &instr, Frame frame,
                                            Machine &machine, Buffer &buffer,
                                            uint64_t cell) {
  Task &task = *machine.task;
  // Nothing races on a constant, and the access itself reports a wrong cell.
  if (task.parallel.empty() || cell >= buffer.writable)
    return true;
  if (!buffer.history) [[unlikely]]
    buffer.history = std::make_unique<History>();
  History &history = *buffer.history;
  if (history[instr.width].empty()) [[unlikely]]
    history[instr.width].resize(buffer.cells);

  // Whatever races with this has raced with its like in the same iteration.
  if (history[instr.width][cell].time == task.parallel.back().present)
    return true;
  auto use = Use(instr.width);
  for (Use other : {Use::Write, Use::Atomic, Use::Read}) {
    std::vector<Access> &accesses = history[llvm::to_underlying(other)];
    if (accesses.empty())
      continue;
    if (!loopBetween(task, accesses[cell])) {
      if (other == use)
        remember(task, accesses[cell], instr.site);
    } else if (other != use || use == Use::Write) {
      return failCellRace(instr, frame, machine, cell, accesses[cell], other);
    }
  }
  return true;
}

bool touchCell(const Instr &instr, Frame frame, Machine &machine) {
  return noteCell(instr, frame, machine, *readBuffer(frame, instr.a),
                  addressedCell(instr, frame));
}

bool touchEachLane(const Instr &instr, Frame frame, Machine &machine) {
  bool goesOn = true;
  eachOf(machine.active, [&](size_t lane) {
    goesOn =
        goesOn && noteCell(instr, frame, machine, *readBuffer(frame, instr.a),
                           readIndex(frame, instr.b, lane));
  });
  return goesOn;
}

bool touchCells(const Instr &instr, Frame frame, Machine &machine) {
  if (machine.task->parallel.empty())
    return true;
  Cells cells(machine.program.layouts[instr.k[3]], frame);
  // A view with more cells than its buffer repeats them, and could take ages.
  if (cells.count > cells.buffer->cells &&
      !machine.charge(instr.site, std::min<uint64_t>(cells.count, INT64_MAX)))
    return false;
  for (uint64_t left = cells.count; left; --left)
    if (!noteCell(instr, frame, machine, *cells.buffer, cells.next()))
      return false;
  return true;
}

} // namespace

bool noteTransfer(Machine &machine, uint32_t site, size_t stream, bool writes) {
  Task &task = *machine.task;
  if (task.parallel.empty())
    return true;
  Access &last = machine.streams.all[stream].lastTransfers[writes];
  llvm::StringRef verb = verbFor(writes ? Use::Write : Use::Read);
  if (loopBetween(task, last))
    return failRace(
        machine, site, verb,
        machine.program.sites[machine.streams.all[stream].site].text, last,
        verb);
  remember(task, last, site);
  return true;
}

Handler handlers::openParallel() { return step<openLoop>; }
Handler handlers::beginIteration() { return step<tick>; }
Handler handlers::closeParallel() { return step<closeLoop>; }
Handler handlers::touch(bool isVarying) {
  return isVarying ? step<touchEachLane> : step<touchCell>;
}
Handler handlers::touchAll() { return step<touchCells>; }

} // namespace bittrue::interp
