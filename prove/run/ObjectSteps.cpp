// The steps of interp/machine/Bytes.h. An object that the program makes is a
// store of bytes.
#include "interp/machine/Bytes.h"
#include "interp/machine/Objects.h"
#include "prove/run/Cells.h"
#include "prove/run/Memory.h"

namespace bittrue::prove {
namespace {

/// Null if the number is of none, or of one that has ended on all paths.
Store *findObject(Run &run, uint64_t number) {
  if (number - interp::firstObject < run.program.globals.size())
    return &run.global(number - interp::firstObject);
  auto found = number < interp::objectLimit ? run.objects.live.find(number)
                                            : run.objects.live.end();
  return found == run.objects.live.end() ? nullptr : found->second.get();
}

/// Null if the path does not go on.
Store *reachObject(Run &run, uint32_t object, uint32_t offset, bool writes,
                   uint32_t site) {
  if (!run.areFixed(object, site) || !run.forbidFlaws(run[offset], site))
    return nullptr;
  Store *store = findObject(run, run[object].bits);
  bool goesOn = !store   ? run.forbid(Id{1}, site)
                : writes ? requireWritable(run, *store, site)
                         : requireAlive(run, *store, site);
  return goesOn ? store : nullptr;
}

uint64_t enterObject(Run &run, const StoreRef &store) {
  run.objects.live[run.objects.next] = store;
  return store->number = run.objects.next++;
}

void makeObject(Run &run, const Instr &instr) {
  StoreRef store = run.areFixed(instr.a, instr.site)
                       ? newBuffer(run, run[instr.a].bits, 8, instr.site)
                       : nullptr;
  if (!store)
    return;
  uint64_t number = enterObject(run, store);
  store->mayBeFreed = !instr.k[0];
  run.objects.onHeap += store->mayBeFreed;
  if (instr.k[0]) {
    run.objects.stack.push_back(number);
    if (!run.top->mark)
      run.top->mark = number;
  }
  run.set(instr.result, {number});
}

void freeObject(Run &run, const Instr &instr) {
  if (!run.areFixed({instr.a, instr.b}, instr.site) ||
      (!run[instr.a].bits && !run[instr.b].bits))
    return;
  Store *store = reachObject(run, instr.a, instr.b, false, instr.site);
  if (!store ||
      !run.forbid(Id{run[instr.b].bits || !store->mayBeFreed}, instr.site))
    return;
  run.paths.write(*store, store->size(), {0});
  if (run.paths.count() == 1) {
    run.objects.onHeap -= store->width == 8 && run.objects.onHeap;
    run.objects.live.erase(store->number);
  }
}

/// A call's own objects end with it, once its paths have met.
void unwindObjects(Run &run, const Instr &instr) {
  if (!run.areFixed(instr.a, instr.site) || run[instr.a].bits == run.top->mark)
    return;
  if (run.top->waiting.empty())
    run.objects.unwind(run[instr.a].bits);
  else
    run.isAlone(instr.site, "the stack is restored");
}

void advanceInObject(Run &run, const Instr &instr) {
  if (!run.areFixed(instr.a, instr.site))
    return;
  const Store *store = findObject(run, run[instr.a].bits);
  uint64_t size = store ? store->bytes() : 0;
  const Value &start = run[instr.b], &index = run[instr.c];
  if (uint64_t end = start.bits + index.bits * instr.k[0];
      !start.symbol && !index.symbol && index.bits < interp::objectLimit &&
      std::max(start.bits, end) <= size)
    return run.set(instr.result, {end});
  Terms &terms = run.terms;
  Sum from = run.index(instr.b), steps = run.index(instr.c);
  Sum to = from + steps * instr.k[0];
  Sum isOutside = terms.either(terms.outside(from, {0, size}),
                               terms.outside(to, {0, size}));
  if (instr.k[1])
    isOutside = terms.either(isOutside, terms.less(steps, 0));
  if (!isOutside.is(0))
    isOutside = terms.both(isOutside, 1 - terms.isZero(steps));
  Id poison = terms.either(
      terms.intern(isOutside),
      terms.either(run.values.isFlawed(start), run.values.isFlawed(index)));
  run.set(instr.result, run.values.make(to, 64, {.poison = poison}));
}

template <bool Writes>
void accessObject(Run &run, const Instr &instr) {
  Store *store = reachObject(run, instr.a, instr.b, Writes, instr.site);
  if (!store)
    return;
  Values &values = run.values;
  if (const Value &at = run[instr.b];
      !at.symbol && at.bits % instr.k[0] == 0 && at.bits < store->bytes() &&
      (instr.width + 7) / 8 <= store->bytes() - at.bits) {
    if (Writes)
      return writeBits(values, run.paths, *store, at.bits, instr.width,
                       run[instr.result]);
    return run.set(instr.result,
                   values.reveal(readBits(values, *store, at.bits, instr.width),
                                 instr.width));
  }
  Sum offset = run.index(instr.b);
  if (int zeros = std::countr_zero<uint64_t>(instr.k[0]);
      zeros &&
      !run.forbid(1 - run.terms.isCongruent(offset, 0, zeros), instr.site))
    return;
  if (Writes)
    storeAt(run, *store, offset, instr.width, run[instr.result], instr.site);
  else if (auto value = loadAt(run, *store, offset, instr.width, instr.site))
    run.set(instr.result, std::move(*value));
}

bool holdsBytes(Run &run, const Store &store, uint64_t offset, uint64_t count,
                uint32_t site) {
  return run.forbid(
             Id{offset > store.bytes() || count > store.bytes() - offset},
             site) &&
         run.spend(count / 2, site);
}

void copyObjectBytes(Run &run, const Instr &instr) {
  if (!run.areFixed(instr.c, instr.site) || run[instr.c].bits == 0)
    return;
  uint64_t count = run[instr.c].bits;
  auto object = uint32_t(instr.k[0]), offset = uint32_t(instr.k[1]);
  Store *source = reachObject(run, object, offset, false, instr.site);
  Store *target =
      source ? reachObject(run, instr.a, instr.b, true, instr.site) : nullptr;
  if (!target)
    return;
  // An element of an array of classes is copied whole.
  if ((run[offset].symbol || run[instr.b].symbol) && source != target &&
      count <= 16) {
    if (auto value =
            loadAt(run, *source, run.index(offset), 8 * count, instr.site))
      storeAt(run, *target, run.index(instr.b), 8 * count, *value, instr.site);
    return;
  }
  if (!run.areFixed({offset, instr.b}, instr.site))
    return;
  uint64_t from = run[offset].bits, to = run[instr.b].bits;
  if (!holdsBytes(run, *source, from, count, instr.site) ||
      !holdsBytes(run, *target, to, count, instr.site) ||
      !run.forbid(Id{!instr.k[2] && source == target && from != to &&
                     from < to + count && to < from + count},
                  instr.site))
    return;
  unsigned width = source->width == 8 ? target->width : source->width;
  uint64_t each = storageBytes(width);
  if (width != 8 * each || count % each) {
    width = 8;
    each = 1;
  }
  bool movesPieces = source->width == 8 && target->width == 8;
  std::vector<Value> moved;
  for (uint64_t at = 0; at < count; at += each)
    moved.push_back(movesPieces
                        ? source->cells[from + at]
                        : readBits(run.values, *source, from + at, width));
  for (auto [index, value] : llvm::enumerate(moved))
    if (movesPieces)
      run.paths.write(*target, to + index, value);
    else
      writeBits(run.values, run.paths, *target, to + index * each, width,
                value);
}

void fillObjectBytes(Run &run, const Instr &instr) {
  if (!run.areFixed({instr.c, instr.b}, instr.site) || run[instr.c].bits == 0)
    return;
  uint64_t count = run[instr.c].bits, to = run[instr.b].bits;
  if (!run.areFixed(instr.a, instr.site))
    return;
  Store *store = findObject(run, run[instr.a].bits);
  if (store && instr.k[1])
    run.paths.write(*store, store->size(), {1});
  store = reachObject(run, instr.a, instr.b, true, instr.site);
  if (!store || !holdsBytes(run, *store, to, count, instr.site))
    return;
  if (instr.k[1] == interp::handlers::Ends)
    run.paths.write(*store, store->size(), {0});
  Value byte = instr.k[1] ? run.values.blank : run[instr.k[0]];
  for (uint64_t at = 0; at < count; ++at)
    writeBits(run.values, run.paths, *store, to + at, 8, byte);
}

void viewObjectAsBuffer(Run &run, const Instr &instr) {
  if (!run.areFixed({instr.a, instr.b}, instr.site))
    return;
  uint64_t offset = run[instr.b].bits;
  if (instr.k[0] ? offset : offset % storageBytes(instr.width))
    return void(run.giveUp(instr.site, "a memref starts within an object"));
  StoreRef store = findObject(run, run[instr.a].bits);
  if (!store)
    store = newBuffer(run, 0, 8, instr.site);
  if (store)
    run.set(instr.result, Values::handle(store, instr.width));
}

} // namespace

void addObjectSteps(Steps &steps) {
  namespace handlers = interp::handlers;
  steps[handlers::allocateObject()] = makeObject;
  steps[handlers::releaseObject()] = freeObject;
  steps[handlers::unwindStack()] = unwindObjects;
  steps[handlers::advanceWithin(false)] = advanceInObject;
  steps[handlers::loadBits(false)] = accessObject<false>;
  steps[handlers::storeBits(false)] = accessObject<true>;
  steps[handlers::copyBytes()] = copyObjectBytes;
  steps[handlers::fillBytes()] = fillObjectBytes;
  steps[handlers::bufferOfObject()] = viewObjectAsBuffer;
  steps[handlers::objectOfBuffer()] = [](Run &run, const Instr &instr) {
    if (!run.areFixed(instr.a, instr.site))
      return;
    StoreRef store = run[instr.a].symbol->store;
    if (store->mark)
      return void(run.giveUp(instr.site, "a pointer leads to a marked buffer"));
    run.set(instr.result,
            {store->number ? store->number : enterObject(run, store)});
  };
  // Any number may stand for poison, so the proof must hold for each.
  steps[handlers::freeze(false)] = [](Run &run, const Instr &instr) {
    Value value = run[instr.a];
    if (Id flawed = run.values.isFlawed(value))
      value = run.values.make(
          run.terms.choose(run.terms[flawed],
                           run.terms.input(Interval::ofType(instr.width, true)),
                           run.values.low(value, instr.width)),
          instr.width);
    run.set(instr.result, std::move(value));
  };
}

} // namespace bittrue::prove
