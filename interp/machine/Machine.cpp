#include "interp/machine/Machine.h"

#include "support/Limits.h"

#include "llvm/Support/Alignment.h"
#include "llvm/Support/FormatVariadic.h"

namespace bittrue::interp {

/// Past this, fewer trials run at a time.
constexpr uint64_t batchMemoryBytes = uint64_t{96} << 20;
/// A run that is bound to pass a limit gets this far, in which it may yet show
/// undefined behaviour.
constexpr int64_t doomedSteps = 1 << 22;
constexpr uint64_t doomedBytes = 1 << 20;
/// A limit grows by this many times the estimate for a trial's sizes, and by no
/// more than the second in all.
constexpr uint64_t growthFactor = 16, greatestGrowth = uint64_t{1} << 34;
/// For the registers of a task's calls in progress, and for a run's prints.
constexpr uint64_t sideMemoryBytes = limits::memoryBytes / 2;

Machine::Result Machine::run(llvm::ArrayRef<Trial> batch,
                             llvm::MutableArrayRef<Outcome> results,
                             uint64_t maxSteps) {
  trials = batch;
  outcomes = results;
  active = alive = batchLanes();
  lanesInUse = program.lanes > 1 ? batch.size() : laneCount;
  isInStrip = false;
  recurrence = {};
  stepLimit = std::min<uint64_t>(maxSteps, INT64_MAX);
  fuel = program.leastSteps > stepLimit
             ? std::min<int64_t>(stepLimit, doomedSteps)
             : stepLimit;
  printedBytes = 0;
  isStopped = hasGrown = false;
  spoiledOutput.reset();
  smallerBatch.reset();

  tasks.resize(std::min<size_t>(tasks.size(), 1));
  task = tasks.empty() ? &newTask() : tasks.front().get();
  task->depth = task->children = 0;
  task->parallel.clear();
  task->process = 0;
  task->stream.reset();
  streams.reset(keepsState ? program.globalStreams : 0);
  globals.resize(program.globals.size());
  objects.reset(globals.size(), keepsState);
  if (!keepsState) {
    partials.clear();
    partialIds.clear();
    for (auto [buffer, global] : llvm::zip(globals, program.globals))
      if (!global.isConstant)
        buffer = nullptr;
  }
  collect();

  const Function &entry = program.functions.front();
  push(*task, entry, nullptr);
  task->resume = entry.code.data();
  schedule();
  if (!streams.traffic.fifos.empty())
    judgeStreams();
  if (spoiledOutput) {
    Outcome whole = std::move(outcomes.front());
    auto [site, poison] = *spoiledOutput;
    failOnPoison(site, poison, program.sites[site].text);
    outcomes.front().outputs = std::move(whole.outputs);
    outcomes.front().printed = std::move(whole.printed);
  }

  uint64_t room = 0;
  for (const Stream &stream :
       llvm::ArrayRef(streams.all).take_front(program.globalStreams))
    room += stream.items.empty() ? 0 : stream.depth;
  for (Outcome &outcome : outcomes) {
    outcome.steps = stepLimit - fuel;
    outcome.streamState = room;
  }
  if (program.lanes == 1)
    return {!isInStrip};
  return {isStopped || !active ? 0 : alive, smallerBatch};
}

/// Runs each task in turn until it ends or has to wait.
void Machine::schedule() {
  while (tasks.front()->resume) {
    madeProgress = false;
    // A task may add others while it runs.
    for (size_t index = 0; index < tasks.size(); ++index) {
      task = tasks[index].get();
      if (const Instr *next = std::exchange(task->resume, nullptr))
        next->run(next, task->top().frame, *this);
      if (isStopped || !active)
        return;
    }
    std::erase_if(tasks,
                  [](auto &each) { return each->parent && !each->resume; });
    if (madeProgress || !tasks.front()->resume)
      continue;
    if (!streams.noteDeadlock(*this))
      return;
    // Without bounds, a writer may never end.
    int64_t spare = std::max<int64_t>(
        fuel - doomedSteps -
            std::min<int64_t>(program.functions.front().estimatedSteps,
                              1 << 26) *
                4,
        0);
    fuel -= spare;
    stepLimit -= spare;
    hasGrown = true;
  }
}

void Machine::judgeStreams() {
  if (std::optional<Finding> deadlock =
          streams.findDeadlock(*this, /*isWhole=*/!isStopped)) {
    spoiledOutput.reset();
    stop(Outcome::Status::Undefined, std::move(*deadlock));
  } else if (!isStopped) {
    outcomes.front().warnings = streams.warnings(program);
    // Without a replay, a depth is known to do only if the run kept within it.
    const Traffic &traffic = streams.traffic;
    if (traffic.isWhole())
      return;
    for (const auto &[buffer, memory] : streams.inMemory)
      for (const Traffic::Fifo &fifo :
           llvm::ArrayRef(traffic.fifos)
               .slice(memory.first, memory.counts.size()))
        if (const Traffic::Group &group = traffic.groups[fifo.group];
            !fifo.isLoose && fifo.mostItems > group.depth)
          exceed(group.place, "memory-limit",
                 llvm::Twine(Traffic::mostEvents) +
                     " transfers, so the depth of " + group.name +
                     " cannot be checked");
  }
}

bool Machine::stop(Outcome::Status status, Finding finding) {
  isStopped = true;
  outcomes.front() = {.status = status, .finding = std::move(finding)};
  return false;
}

bool Machine::fail(uint32_t site, llvm::StringRef rule,
                   const llvm::Twine &text) {
  const Site &where = program.sites[site];
  return stop(Outcome::Status::Undefined,
              {.kind = Finding::Kind::Undefined,
               .rule = rule.str(),
               .message = (where.op + " " + text).str(),
               .location = where.location});
}

bool Machine::failOnPoison(uint32_t site, Poison poison,
                           const llvm::Twine &use) {
  if (isTag(poison))
    return fail(site, "", "needs a value that is certain");
  const Site &origin = program.sites[whole(poison)];
  std::string cause =
      origin.rule == "unwritten-read"
          ? "reads a cell of " + origin.text + " that was never written"
          : origin.text;
  fail(whole(poison), origin.rule,
       cause + ", and the poison that it gives reaches " + use);
  outcomes.front().finding->notes.push_back(
      {("the poison reaches " + use + " here").str(),
       program.sites[site].location});
  return false;
}

bool Machine::exceed(uint32_t site, llvm::StringRef rule,
                     const llvm::Twine &limit) {
  return stop(Outcome::Status::OverBudget,
              {.kind = Finding::Kind::Timeout,
               .rule = rule.str(),
               .message = ("the run passes the limit of " + limit).str(),
               .location = program.sites[site].location});
}

bool Machine::exceedSteps(uint32_t site) {
  // Most trials never get here, and so need no estimate of their own.
  if (growsWithSizes && program.stepsForSizes &&
      !std::exchange(hasGrown, true)) {
    uint64_t growth =
        std::min({llvm::SaturatingMultiply(
                      growthFactor, program.stepsForSizes(trials.front())),
                  greatestGrowth, INT64_MAX - stepLimit});
    stepLimit += growth;
    fuel += growth;
    if (fuel >= 0)
      return true;
  }
  exceed(site, "step-limit", llvm::Twine(stepLimit) + " steps");
  outcomes.front().finding->fix =
      "if this loop does end, raise the limit with --max-steps";
  return false;
}

bool Machine::lookBack(const Instr &jump) {
  if (tasks.size() > 1 || !streams.all.empty() || objects.size() || ledger) {
    recurrence.pause();
    return true;
  }
  if (!recurrence.hasRecurred(jump, *task, heap,
                              {uint64_t{alive} << 32 | active, objects.next()}))
    return true;
  return stop(Outcome::Status::OverBudget,
              {.kind = Finding::Kind::Timeout,
               .rule = "step-limit",
               .message = "this loop never ends: it comes back to a state that "
                          "it has been in",
               .location = program.sites[jump.site].location});
}

void Machine::collect() {
  auto reach = [](Buffer *buffer) {
    if (buffer)
      buffer->isReached = true;
  };
  for (const std::unique_ptr<Task> &each : tasks)
    for (const Task::Call &call :
         llvm::ArrayRef(each->calls).take_front(each->depth))
      for (uint32_t handle : call.function->handles)
        reach(std::bit_cast<Buffer *>(call.frame[handle + 1]));
  for (const Stream &stream : streams.all)
    llvm::for_each(stream.items, reach);
  llvm::for_each(globals, reach);
  objects.reach();
  heap.sweep();
}

void Machine::eachPossiblePoison(llvm::function_ref<void(Poison)> visit) {
  collect();
  for (const std::unique_ptr<Task> &each : tasks)
    for (const Task::Call &call :
         llvm::ArrayRef(each->calls).take_front(each->depth))
      std::for_each_n(call.frame, call.function->frameWords, visit);
  for (const std::unique_ptr<Buffer> &buffer : heap.all())
    std::for_each_n(buffer->shadow.get(), buffer->cells, visit);
}

Buffer *Machine::allocate(uint32_t site, uint64_t cells, unsigned width) {
  return allocate(site, cells, width,
                  {program.lanes > 1, static_cast<unsigned>(trials.size())});
}

Buffer *Machine::allocate(uint32_t site, uint64_t cells, unsigned width,
                          Packing packing) {
  uint64_t limit = program.lanes == 1 ? limits::memoryBytes : batchMemoryBytes;
  uint64_t bytes = Buffer::bytesFor(cells, width, packing);
  uint64_t room = program.leastBytes > limit ? doomedBytes : limit;
  auto fits = [&] { return bytes <= room - heap.bytes(); };
  if (heap.isDueForSweep() || !fits())
    collect();
  if (fits())
    return heap.allocate(cells, width, packing);
  // The run may need more than it has asked for so far, so this halves at
  // least.
  uint64_t each = llvm::SaturatingAdd(heap.bytes(), bytes) / trials.size();
  smallerBatch = (trials.size() + 1) / 2;
  while (*smallerBatch > std::max<uint64_t>(room / each, 1))
    smallerBatch = (*smallerBatch + 1) / 2;
  exceed(site, "memory-limit", llvm::Twine(limit >> 20) + " MiB of buffers");
  return nullptr;
}

bool Machine::chargePrint(uint32_t site, uint64_t bytes) {
  printedBytes += bytes * trials.size();
  return printedBytes <= sideMemoryBytes ||
         exceed(site, "memory-limit",
                llvm::Twine(sideMemoryBytes >> 20) + " MiB of prints");
}

Buffer *Machine::global(uint32_t site, size_t index) {
  if (globals[index])
    return globals[index];
  const auto &[contents, isConstant, name] = program.globals[index];
  unsigned copies = isConstant ? 1 : trials.size();
  Buffer *buffer = allocate(site, contents.size(), contents.type().width,
                            {program.lanes > 1, copies});
  if (!buffer)
    return nullptr;
  buffer->fill(llvm::SmallVector<const Tensor *>(buffer->copies, &contents));
  buffer->place = Buffer::Place::Global;
  if (isConstant)
    buffer->writable = 0;
  return globals[index] = buffer;
}

std::map<std::string, Tensor> Machine::publicGlobals() const {
  std::map<std::string, Tensor> held;
  for (auto [index, global] : llvm::enumerate(program.globals)) {
    if (global.publicName.empty())
      continue;
    const Buffer *buffer = index < globals.size() ? globals[index] : nullptr;
    Tensor &tensor = held[global.publicName] =
        buffer ? Tensor(global.contents.type(), global.contents.shape())
               : global.contents;
    for (size_t cell = 0; buffer && cell < tensor.size(); ++cell)
      if (buffer->shadow[cell])
        tensor.markUnwritten(cell);
      else
        std::memcpy(&tensor.bytes()[cell * tensor.stride()], buffer->at(cell),
                    tensor.stride());
  }
  return held;
}

Frame Machine::push(Task &onto, const Function &function, const Instr *caller) {
  // Deep recursion in many lanes could take much memory for its frames.
  unsigned limit = program.lanes == 1 ? limits::callDepth : 64;
  if (onto.depth == limit) {
    exceed(caller->site, "call-depth-limit",
           llvm::Twine(limit) + " nested calls");
    return nullptr;
  }
  uint64_t stackBytes = (onto.depth ? onto.top().stackBytes : 0) +
                        function.frameWords * sizeof(uint64_t);
  if (caller && stackBytes > sideMemoryBytes) {
    exceed(caller->site, "memory-limit",
           llvm::Twine(sideMemoryBytes >> 20) +
               " MiB of values in calls in progress");
    return nullptr;
  }
  if (onto.depth++ == onto.calls.size())
    onto.calls.emplace_back();
  Task::Call &call = onto.top();
  if (call.storage.size() < function.frameWords + 8)
    call.storage.resize(function.frameWords + 8);
  call.function = &function;
  call.caller = caller;
  call.stackBytes = stackBytes;
  call.frame = std::bit_cast<Frame>(
      llvm::alignAddr(call.storage.data(), llvm::Align(64)));
  for (uint32_t handle : function.handles)
    call.frame[handle] = call.frame[handle + 1] = 0;
  return call.frame;
}

Task &Machine::newTask() {
  Task &made = *tasks.emplace_back(std::make_unique<Task>());
  made.id = tasksMade++;
  return made;
}

Poison Machine::partly(Poison poison, const BigInt &definedBits) {
  // Masks that depend on data could make new ones without end.
  constexpr size_t mostPartials = 1 << 18;
  if (partials.size() == mostPartials) {
    auto known = partialIds.find({whole(poison), definedBits});
    return known == partialIds.end() ? whole(poison) : known->second;
  }
  auto [entry, isNew] = partialIds.try_emplace({whole(poison), definedBits},
                                               partials.size() | partialFlag);
  if (isNew)
    partials.push_back(entry->first);
  return entry->second;
}

BigInt Machine::definedBits(Poison poison) const {
  return poison & partialFlag ? partials[poison ^ partialFlag].second : 0;
}

} // namespace bittrue::interp
