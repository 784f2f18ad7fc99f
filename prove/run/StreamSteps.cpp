// The steps of tasks and FIFOs, and of the watch for races.
#include "interp/machine/Guards.h"
#include "interp/machine/Handlers.h"
#include "prove/run/Memory.h"

namespace bittrue::prove {
namespace {

/// The data must not decide which, or whether.
bool isKnownUse(Run &run, llvm::ArrayRef<uint32_t> regs, uint32_t site,
                llvm::StringRef what) {
  return run.areFixed(regs, site) && run.isAlone(site, what);
}

template <bool Writes>
void transferItem(Run &run, const Instr &instr) {
  if (!isKnownUse(run, instr.a, instr.site, "a stream is used"))
    return;
  auto &[items, depth] = run.fifos[run[instr.a].bits];
  if (Writes ? items.size() >= depth : items.empty())
    return run.block(instr.site);
  if (Writes) {
    items.push_back(run[instr.b]);
  } else {
    run.set(instr.result, items.front());
    items.pop_front();
  }
  run.madeProgress = true;
}

void watchCell(Run &run, const Instr &instr) {
  isKnownUse(run, {instr.a, instr.b, instr.c}, instr.site,
             "a FIFO, or a buffer that parallel iterations share, is used");
}

} // namespace

void addStreamSteps(Steps &steps) {
  namespace handlers = interp::handlers;
  steps[handlers::makeStreams()] = [](Run &run, const Instr &instr) {
    if (!run.isAlone(instr.site, "a stream is made"))
      return;
    // The global ones are made first, and keep their items from call to call.
    run.set(instr.result, {run.fifosMade});
    run.fifosMade += instr.k[1];
    run.fifos.resize(std::max(run.fifos.size(), run.fifosMade),
                     {{}, static_cast<uint64_t>(instr.k[0])});
  };
  steps[handlers::put()] = transferItem<true>;
  steps[handlers::get()] = transferItem<false>;
  steps[handlers::spawn()] = [](Run &run, const Instr &instr) {
    if (!run.isAlone(instr.site, "a process is started"))
      return;
    Run::Task &child = run.newTask();
    child.parent = run.task;
    ++run.task->children;
    run.madeProgress = true;
    run.push(child, instr);
  };
  steps[handlers::join()] = [](Run &run, const Instr &instr) {
    if (run.task->children)
      run.block(instr.site);
  };

  steps[handlers::touch(false)] = watchCell;
  steps[handlers::useMemoryStream()] = watchCell;
  steps[handlers::touchAll()] = [](Run &run, const Instr &instr) {
    if (areFixed(run, run.program.layouts[instr.k[3]], instr.site))
      run.isAlone(instr.site,
                  "a buffer that parallel iterations share is used");
  };
  for (interp::Handler handler :
       {handlers::openParallel(), handlers::beginIteration(),
        handlers::closeParallel(), handlers::openMemoryStream(),
        handlers::enterProcess(), handlers::leaveProcess()})
    steps[handler] = [](Run &, const Instr &) {};
}

} // namespace bittrue::prove
