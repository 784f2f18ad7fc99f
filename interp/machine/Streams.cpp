#include "interp/machine/Streams.h"

#include "interp/machine/Cells.h"
#include "interp/machine/Guards.h"
#include "interp/machine/Handlers.h"
#include "support/Text.h"

#include "llvm/Support/FormatVariadic.h"

namespace bittrue::interp {
namespace {

void createStreams(const Instr &instr, Frame frame, Machine &machine) {
  std::vector<Stream> &all = machine.streams.all;
  frame[instr.result] = 0;
  write(frame, instr.result, 0, all.size());
  all.resize(all.size() + instr.k[1],
             {{}, static_cast<uint64_t>(instr.k[0]), instr.site});
}

/// Stops if the FIFO has another process at that end.
bool recordTransfer(Machine &machine, uint32_t site, Traffic::Id fifo,
                    bool writes) {
  Traffic &traffic = machine.streams.traffic;
  Traffic::Id process = machine.task->process;
  std::optional<Traffic::Id> rival = traffic.transfer(process, fifo, writes);
  if (!rival)
    return true;
  auto noteOn = [&](Traffic::Id each) {
    const Traffic::Process &call = traffic.processes[each];
    return Note{std::string(call.name) + " starts here",
                machine.program.sites[call.place].location};
  };
  return machine.stop(Outcome::Status::Undefined,
                      {.kind = Finding::Kind::Undefined,
                       .rule = "shared-stream",
                       .message = describeSharing(
                           traffic, {process, fifo, writes, {}, site}, *rival),
                       .location = machine.program.sites[site].location,
                       .notes = {noteOn(*rival), noteOn(process)},
                       .fix = "give each a stream of its own"});
}

template <bool Writes>
bool transfer(const Instr &instr, Frame frame, Machine &machine) {
  size_t index = readIndex(frame, instr.a);
  if (!noteTransfer(machine, instr.site, index, Writes))
    return false;
  Streams &streams = machine.streams;
  // It is recorded as it begins, since it may never end.
  if (!machine.task->stream &&
      !recordTransfer(machine, instr.site,
                      streams.fifoOf(index, machine.program), Writes))
    return false;
  std::deque<Buffer *> &items = streams.all[index].items;
  if (Writes
          ? items.size() >= streams.all[index].depth && !streams.hasDeadlocked()
          : items.empty()) {
    machine.task->stream = index;
    machine.task->waitsToWrite = Writes;
    machine.task->resume = &instr;
    return false;
  }
  if (Writes) {
    items.push_back(readBuffer(frame, instr.b));
  } else {
    writeBuffer(frame, instr.result, items.front());
    items.pop_front();
  }
  machine.task->stream.reset();
  machine.madeProgress = true;
  return true;
}

void openMemory(const Instr &instr, Frame frame, Machine &machine) {
  const Buffer *buffer = readBuffer(frame, instr.a);
  Traffic &traffic = machine.streams.traffic;
  uint64_t count =
      std::clamp<uint64_t>(instr.k[1], 1, std::max<uint64_t>(buffer->cells, 1));
  machine.streams.inMemory[buffer] = {
      static_cast<Traffic::Id>(traffic.fifos.size()), machine.task->process,
      buffer->cells / count, std::vector<std::array<uint64_t, 2>>(count),
      std::vector<uint64_t>(buffer->cells)};
  while (count--)
    traffic.open({machine.program.sites[instr.site].text,
                  static_cast<uint64_t>(instr.k[0]), instr.site});
}

bool useMemory(const Instr &instr, Frame frame, Machine &machine) {
  const Buffer *buffer = readBuffer(frame, instr.a);
  auto found = machine.streams.inMemory.find(buffer);
  if (found == machine.streams.inMemory.end() ||
      buffer->place == Buffer::Place::Global)
    return true;
  auto &[first, maker, cellsEach, counts, item] = found->second;
  uint64_t cell = addressedCell(instr, frame);
  auto &[read, written] = counts[cell / cellsEach];
  Traffic::Id fifo = first + cell / cellsEach;
  Traffic &traffic = machine.streams.traffic;
  traffic.fifos[fifo].isLoose |= machine.task->process == maker;
  bool writes = Use(instr.width) == Use::Write;
  if (writes) {
    item[cell] = ++written;
  } else if (item[cell] != ++read) {
    std::string_view name = traffic.groups[traffic.fifos[fifo].group].name;
    if (read > written)
      machine.fail(
          instr.site, "empty-stream",
          llvm::formatv(
              "reads {0} while it is empty: this is read {1}, after {2}", name,
              read, counted(written, "write")));
    else
      machine.fail(instr.site, "stream-order",
                   llvm::formatv("reads {0} out of order: read {1} gives the "
                                 "item of write {1}, but this cell {2}",
                                 name, read,
                                 item[cell] ? "has that of write " +
                                                  std::to_string(item[cell])
                                            : "is not written"));
    machine.outcomes.front().finding->fix =
        "write each cell once and read it once, in the same order, or keep the "
        "buffer in memory";
    return false;
  }
  return recordTransfer(machine, instr.site, fifo, writes);
}

void beginProcess(const Instr &instr, Frame, Machine &machine) {
  Traffic::Id &process = machine.task->process;
  process = machine.streams.traffic.spawn(
      process, machine.program.sites[instr.site].text, instr.site, instr.site);
}

void endProcess(const Instr &, Frame, Machine &machine) {
  Traffic::Id &process = machine.task->process;
  process = machine.streams.traffic.processes[process].parent;
}

} // namespace

void Streams::reset(size_t kept) {
  all.resize(kept);
  if (traffic.processes.size() == 1 && traffic.fifos.empty())
    return;
  for (Stream &stream : all)
    stream.fifo.reset();
  inMemory.clear();
  traffic.clear();
  deadlock.clear();
}

Traffic::Id Streams::fifoOf(size_t stream, const Program &program) {
  auto &[items, depth, site, lastTransfers, fifo] = all[stream];
  if (!fifo)
    fifo = traffic.open({program.sites[site].text, depth, site}, items.size());
  return *fifo;
}

bool Streams::noteDeadlock(const Machine &machine) {
  if (hasDeadlocked())
    return false;
  for (const std::unique_ptr<Task> &task : machine.allTasks())
    if (uint32_t site = task->stream ? task->resume->site : 0)
      deadlock.push_back({task->process, *all[*task->stream].fifo,
                          task->waitsToWrite, machine.program.sites[site].text,
                          site});
  return llvm::any_of(deadlock, std::mem_fn(&Wait::writes));
}

std::optional<Finding> Streams::findDeadlock(const Machine &machine,
                                             bool isWhole) {
  // A memref has no bound as it runs, so only a replay shows its deadlock.
  if (!hasDeadlocked() && (inMemory.empty() || !isWhole || !traffic.isWhole()))
    return std::nullopt;
  if (std::exchange(lastTraffic, traffic.hash()) == traffic.hash())
    return lastFinding;
  Depths depths = declaredDepths(traffic);
  std::vector<Wait> waits =
      hasDeadlocked() ? deadlock : bittrue::findDeadlock(traffic, depths);
  lastFinding.reset();
  if (waits.empty())
    return std::nullopt;
  Finding finding{.kind = Finding::Kind::Undefined,
                  .rule = "deadlock",
                  .message = "deadlock: " + describeDeadlock(traffic, waits),
                  .location =
                      machine.program.sites[waits.front().place].location,
                  .fix = isWhole ? adviseDepths(traffic, depths) : ""};
  for (const Wait &wait : llvm::ArrayRef(waits).drop_front().take_front(8))
    finding.notes.push_back({describeWait(traffic, wait),
                             machine.program.sites[wait.place].location});
  return lastFinding = finding;
}

std::vector<Finding> Streams::warnings(const Program &program) const {
  std::set<Traffic::Id> reported;
  for (const Stream &stream :
       llvm::ArrayRef(all).take_front(program.globalStreams))
    if (stream.fifo)
      reported.insert(traffic.fifos[*stream.fifo].group);
  std::vector<Finding> findings;
  for (const Traffic::Fifo &fifo : traffic.fifos)
    if (fifo.items && reported.insert(fifo.group).second) {
      const Traffic::Group &group = traffic.groups[fifo.group];
      findings.push_back(
          {.kind = Finding::Kind::Undefined,
           .severity = Finding::Severity::Warning,
           .rule = "leftover-items",
           .message = llvm::formatv("{0} is left with {1}, which in hardware "
                                    "the next call would read",
                                    group.name, counted(fifo.items, "item")),
           .location = program.sites[group.place].location,
           .fix = "read as many items as are written"});
    }
  for (const Traffic::Fifo &fifo : traffic.fifos)
    if (const Traffic::Group &group = traffic.groups[fifo.group];
        fifo.isLoose && fifo.mostItems > group.depth &&
        !traffic.processes[*fifo.ends[1]].hasChildren &&
        reported.insert(fifo.group).second)
      findings.push_back(
          {.kind = Finding::Kind::Undefined,
           .severity = Finding::Severity::Warning,
           .rule = "overfull-stream",
           .message = llvm::formatv(
               "{0} holds {1} items at a depth of {2}, which hangs unless its "
               "reader and its writer run at the same time",
               group.name, fifo.mostItems, group.depth),
           .location = program.sites[group.place].location,
           .fix = "mark the function as dataflow, or make the stream deeper"});
  return findings;
}

Handler handlers::makeStreams() { return step<createStreams>; }
Handler handlers::put() { return step<transfer<true>>; }
Handler handlers::get() { return step<transfer<false>>; }
Handler handlers::openMemoryStream() { return step<openMemory>; }
Handler handlers::useMemoryStream() { return step<useMemory>; }
Handler handlers::enterProcess() { return step<beginProcess>; }
Handler handlers::leaveProcess() { return step<endProcess>; }

} // namespace bittrue::interp
