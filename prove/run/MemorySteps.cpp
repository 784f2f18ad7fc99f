// The steps of buffers: their lives, their cells, and the kernel's ports.
#include "interp/machine/Guards.h"
#include "interp/machine/Handlers.h"
#include "prove/run/Cells.h"
#include "prove/run/Memory.h"

namespace bittrue::prove {
namespace {

/// The offset in bytes that a `load` or a `store` means.
Sum offsetOfCell(Run &run, const Instr &instr) {
  const Value &b = run[instr.b], &c = run[instr.c];
  if (!b.symbol && !c.symbol)
    return Int(instr.k[0] + instr.k[1] * b.bits + instr.k[2] * c.bits) *
           storageBytes(instr.width);
  Sum cell = run.values.low(b, 64) * instr.k[1] +
             run.values.low(c, 64) * instr.k[2] + instr.k[0];
  return run.terms.wrap(cell, 64, true) * storageBytes(instr.width);
}

/// The cell itself, if its place is known and nothing can be wrong with it.
std::optional<uint64_t> plainCell(Run &run, const Instr &instr,
                                  const Store *store) {
  const Value &b = run[instr.b], &c = run[instr.c];
  if (!store || b.symbol || c.symbol || store->width != instr.width ||
      store->cells.back() != Value{1})
    return std::nullopt;
  uint64_t cell = instr.k[0] + instr.k[1] * b.bits + instr.k[2] * c.bits;
  return cell < store->size() ? std::optional(cell) : std::nullopt;
}

void loadCell(Run &run, const Instr &instr) {
  if (!run.areFixed(instr.a, instr.site))
    return;
  Store &store = *run[instr.a].symbol->store;
  if (std::optional<uint64_t> cell = plainCell(run, instr, &store))
    return run.setRecast(
        instr, run.values.reveal(store.width == 8
                                     ? readBits(run.values, store, *cell, 8)
                                     : store.cells[*cell],
                                 instr.width));
  if (requireAlive(run, store, instr.site))
    if (auto value = loadAt(run, store, offsetOfCell(run, instr), instr.width,
                            instr.site))
      run.setRecast(instr, std::move(*value));
}

void storeCell(Run &run, const Instr &instr) {
  if (!run.areFixed(instr.a, instr.site))
    return;
  Store &store = *run[instr.a].symbol->store;
  if (store.mark)
    run.onMarked(store.mark, run[instr.result], instr.width);
  if (std::optional<uint64_t> cell = plainCell(run, instr, &store);
      cell && !store.isConstant)
    return run.paths.write(store, *cell, run[instr.result]);
  if (requireWritable(run, store, instr.site))
    storeAt(run, store, offsetOfCell(run, instr), instr.width,
            run[instr.result], instr.site);
}

void checkIndexOfCell(Run &run, const Instr &instr) {
  const Value &index = run[instr.a], &size = run[instr.b];
  if (!index.symbol && !size.symbol)
    return void(run.forbid(Id{index.bits >= size.bits}, instr.site));
  if (!run.forbidFlaws(index, instr.site))
    return;
  Sum at = run.index(instr.a);
  run.forbid(run.terms.either(run.terms.less(at, 0),
                              run.terms.atLeastZero(at - run.index(instr.b))),
             instr.site);
}

void copyWindow(Run &run, const Instr &instr) {
  const interp::Layout &source = run.program.layouts[instr.k[0]];
  const interp::Layout &target = run.program.layouts[instr.k[1]];
  if (!areFixed(run, target, instr.site))
    return;
  std::optional<Array> cells = readArray(run, source, instr.site);
  auto to = cells ? windowOf(run, target, instr.site) : std::nullopt;
  if (!to || !run.forbid(Id{to->shape != cells->shape}, instr.site) ||
      to->offsets.empty() || !requireWritable(run, *to->store, instr.site))
    return;
  if (const Symbol &handle = *run[source.buffer].symbol;
      !handle.store || handle.store == to->store) {
    if (!run.areFixed(source.buffer, instr.site))
      return;
    std::optional<Window> from = windowOf(run, source, instr.site);
    if (!from)
      return;
    llvm::DenseSet<uint64_t> read;
    for (auto [in, out] : llvm::zip(from->offsets, to->offsets))
      if (in != out)
        read.insert(in);
    for (auto [in, out] : llvm::zip(from->offsets, to->offsets))
      if (in != out && read.contains(out))
        return void(run.forbid(Id{1}, instr.site));
  }
  for (auto [offset, cell] : llvm::zip(to->offsets, cells->cells)) {
    if (to->store->mark)
      run.onMarked(to->store->mark, cell, to->width);
    writeBits(run.values, run.paths, *to->store, offset, to->width, cell);
  }
}

void forgetWindow(Run &run, const Instr &instr) {
  const interp::Layout &layout = run.program.layouts[instr.k[0]];
  auto window = areFixed(run, layout, instr.site)
                    ? windowOf(run, layout, instr.site)
                    : std::nullopt;
  if (window && requireWritable(run, *window->store, instr.site))
    for (uint64_t offset : window->offsets)
      writeBits(run.values, run.paths, *window->store, offset, window->width,
                run.values.blank);
}

/// A step on the one buffer in register a.
template <auto Body>
void onBuffer(Run &run, const Instr &instr) {
  if (run.areFixed(instr.a, instr.site))
    Body(run, instr, *run[instr.a].symbol->store);
}

void addLifeSteps(Steps &steps) {
  namespace handlers = interp::handlers;
  steps[handlers::allocate()] = [](Run &run, const Instr &instr) {
    if (!run.areFixed(instr.a, instr.site))
      return;
    if (StoreRef store =
            newBuffer(run, run[instr.a].bits, instr.width, instr.site)) {
      store->mayBeFreed = true;
      run.set(instr.result, Values::handle(store, instr.width));
    }
  };
  steps[handlers::release()] =
      onBuffer<[](Run &run, const Instr &instr, Store &store) {
        if (run.forbid(Id{!store.mayBeFreed}, instr.site) &&
            requireAlive(run, store, instr.site))
          run.paths.write(store, store.size(), {0});
      }>;
  steps[handlers::putOnStack()] =
      onBuffer<[](Run &run, const Instr &instr, Store &store) {
        store.mayBeFreed = false;
        store.scope = &run[instr.b];
      }>;
  steps[handlers::leaveScope()] =
      onBuffer<[](Run &run, const Instr &instr, Store &store) {
        if (store.scope == &run[instr.b])
          run.paths.write(store, store.size(), {0});
      }>;
  steps[handlers::seal()] = onBuffer<[](Run &, const Instr &, Store &store) {
    store.isConstant = true;
  }>;
  steps[handlers::global()] = [](Run &run, const Instr &instr) {
    Store &store = run.global(instr.k[0]);
    run.set(instr.result, Values::handle(&store, store.width));
  };
}

void exportArray(Run &run, const Instr &instr, std::vector<Array> &list) {
  std::optional<Array> array =
      readArray(run, run.program.layouts[instr.k[0]], instr.site);
  if (array && run.isAlone(instr.site, "a size is chosen, or a print is made,"))
    list.push_back(std::move(*array));
}

void addPortSteps(Steps &steps) {
  namespace handlers = interp::handlers;
  steps[handlers::input()] = [](Run &run, const Instr &instr) {
    run.set(
        instr.result,
        Values::handle(newBuffer(run, run.arguments[instr.k[0]]), instr.width));
  };
  steps[handlers::inputSize()] = [](Run &run, const Instr &instr) {
    run.set(instr.result, {static_cast<uint64_t>(
                              run.arguments[instr.k[0]].shape[instr.k[1]])});
  };
  steps[handlers::output()] = [](Run &run, const Instr &instr) {
    exportArray(run, instr, run.results.outputs);
  };
  steps[handlers::beginPrint()] = [](Run &run, const Instr &instr) {
    if (run.isAlone(instr.site, "a print is made"))
      run.results.prints.push_back({instr.k[0], {}});
  };
  steps[handlers::print()] = [](Run &run, const Instr &instr) {
    exportArray(run, instr, run.results.prints.back().second);
  };
}

void markStep(Run &run, const Instr &instr) {
  const auto *mark = std::bit_cast<const void *>(instr.k[0]);
  if (!isHandle(run[instr.a]))
    return run.onMarked(mark, run[instr.a], instr.width);
  Store &store = *run[instr.a].symbol->store;
  store.mark = mark;
  for (uint64_t cell = 0; cell < store.size(); ++cell)
    run.onMarked(mark, store.cells[cell], instr.width);
}

} // namespace

void markHandler(const Instr *, interp::Frame, interp::Machine &) {
  llvm::report_fatal_error("only a symbolic run has marks");
}

void addMemorySteps(Steps &steps) {
  namespace handlers = interp::handlers;
  steps[markHandler] = markStep;
  for (unsigned width : handlerWidths) {
    steps[handlers::load(width, false)] = loadCell;
    steps[handlers::store(width, false)] = storeCell;
  }
  steps[handlers::checkIndex(false)] = checkIndexOfCell;
  steps[handlers::copy()] = copyWindow;
  steps[handlers::forget()] = forgetWindow;
  addLifeSteps(steps);
  addPortSteps(steps);
}

} // namespace bittrue::prove
