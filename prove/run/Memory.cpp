#include "prove/run/Memory.h"

#include "prove/run/Cells.h"

namespace bittrue::prove {

Array arrayOf(Values &values, const Tensor &tensor) {
  Array array{tensor.type(), tensor.shape()};
  unsigned width = tensor.type().width;
  array.cells.reserve(tensor.size() + 1);
  for (size_t cell = 0; cell < tensor.size(); ++cell)
    array.cells.push_back(!tensor.isWritten(cell) ? values.blank
                          : width <= 64
                              ? Value{tensor.word(cell)}
                              : values.make(Int(tensor.bits(cell)), width));
  return array;
}

StoreRef newBuffer(Run &run, uint64_t cells, unsigned width, uint32_t site) {
  constexpr uint64_t mostCells = 1 << 27;
  if (!run.spend(cells > mostCells ? UINT64_MAX : cells / 8, site))
    return nullptr;
  StoreRef store = run.paths.newStore(cells + 1, run.values.blank, width);
  store->cells.back() = {1};
  return store;
}

StoreRef newBuffer(Run &run, Array contents) {
  StoreRef store = run.paths.newStore(0, {}, contents.type.width);
  store->cells = std::move(contents.cells);
  store->cells.push_back({1});
  stepsTaken += store->cells.size() / 4;
  return store;
}

bool requireAlive(Run &run, const Store &store, uint32_t site) {
  const Value &life = store.cells.back();
  return (!life.symbol && life.bits) ||
         run.forbid(1 - run.values.number(life, 1, false), site);
}

bool requireWritable(Run &run, const Store &store, uint32_t site) {
  return requireAlive(run, store, site) &&
         run.forbid(Id{store.isConstant}, site);
}

namespace {

/// The offsets within a store that a sum can be: `count`, `stride` apart.
struct Places {
  uint64_t first, stride, count;
  /// Which of them it is.
  Sum index;
};

} // namespace

static std::optional<Places> placesOf(Run &run, const Store &store,
                                      const Sum &given, unsigned width,
                                      uint32_t site) {
  Sum offset = run.terms.settle(given);
  Interval room{0, Int(store.bytes()) - (width + 7) / 8};
  if (!run.forbid(room.high < 0 ? 1 : run.terms.outside(offset, room), site))
    return std::nullopt;
  if (offset.isConstant())
    return Places{offset.constant.lowWord(), 1, 1, 0};
  Int stride = contentOf(offset).magnitude();
  room = room.meet(offset.range);
  Int first =
      offset.constant - (offset.constant - room.low).floorOver(stride) * stride;
  if (first > room.high)
    return run.forbid(Id{1}, site), std::nullopt;
  uint64_t count = ((room.high - first) / stride).lowWord() + 1;
  return Places{first.lowWord(), count > 1 ? stride.lowWord() : 1, count,
                (offset - first).tidy().over(stride)};
}

std::optional<Value> loadAt(Run &run, Store &store, const Sum &offset,
                            unsigned width, uint32_t site) {
  Values &values = run.values;
  std::optional<Places> places = placesOf(run, store, offset, width, site);
  if (!places)
    return std::nullopt;
  auto [first, stride, count, index] = *places;
  if (count == 1)
    return values.reveal(readBits(values, store, first, width), width);
  std::array<uint64_t, 4> key{first, stride, count, width};
  if (!store.table || store.table->key != key) {
    if (!run.spend(4 * count, site))
      return std::nullopt;
    std::vector<Sum> numbers, poisons;
    for (uint64_t at = 0; at < count; ++at) {
      Value cell = readBits(values, store, first + at * stride, width);
      numbers.push_back(values.low(cell, width));
      poisons.push_back(run.terms[values.isFlawed(cell)]);
    }
    store.table = std::make_unique<Store::Table>(key, run.terms.table(numbers),
                                                 run.terms.table(poisons));
  }
  return values.make(run.terms.pick(index, store.table->values), width,
                     {.poison = run.terms.intern(
                          run.terms.pick(index, store.table->poisons))});
}

bool storeAt(Run &run, Store &store, const Sum &offset, unsigned width,
             const Value &value, uint32_t site) {
  Values &values = run.values;
  std::optional<Places> places = placesOf(run, store, offset, width, site);
  if (!places || !run.spend(4 * (places->count - 1), site))
    return false;
  for (uint64_t at = 0; at < places->count; ++at) {
    uint64_t place = places->first + at * places->stride;
    writeBits(values, run.paths, store, place, width,
              places->count == 1
                  ? value
                  : values.choose(run.terms.isZero(places->index - at), value,
                                  readBits(values, store, place, width)));
  }
  return true;
}

static llvm::SmallVector<uint32_t> numbersOf(const interp::Layout &layout) {
  llvm::SmallVector<uint32_t> regs{layout.offset};
  llvm::append_range(regs, layout.sizes);
  llvm::append_range(regs, layout.strides);
  return regs;
}

bool areFixed(Run &run, const interp::Layout &layout, uint32_t site) {
  return run.areFixed(layout.buffer, site) &&
         run.areFixed(numbersOf(layout), site);
}

static std::optional<Window> windowOn(Run &run, const Symbol &buffer,
                                      const interp::Layout &layout,
                                      uint32_t site) {
  Window window{buffer.store, buffer.width, {}, {run[layout.offset].bits}};
  for (auto [size, stride] : llvm::zip(layout.sizes, layout.strides)) {
    uint64_t count = run[size].bits;
    if (!run.spend(llvm::SaturatingMultiply(count, window.offsets.size()) / 2,
                   site))
      return std::nullopt;
    window.shape.push_back(count);
    std::vector<uint64_t> offsets;
    for (uint64_t start : window.offsets)
      for (uint64_t at = 0; at < count; ++at)
        offsets.push_back(start + at * run[stride].bits);
    window.offsets = std::move(offsets);
  }
  uint64_t each = storageBytes(window.width);
  for (uint64_t &offset : window.offsets) {
    if (offset >= window.store->bytes() / each)
      return run.forbid(Id{1}, site), std::nullopt;
    offset *= each;
  }
  return window;
}

std::optional<Window> windowOf(Run &run, const interp::Layout &layout,
                               uint32_t site) {
  return windowOn(run, *run[layout.buffer].symbol, layout, site);
}

/// `holds` is when the handle is the one that counts.
static std::optional<Array> readThrough(Run &run, const Value &handle,
                                        const Sum &holds,
                                        const interp::Layout &layout,
                                        uint32_t site) {
  const Symbol &symbol = *handle.symbol;
  Terms &terms = run.terms;
  if (!symbol.store) {
    auto first =
        readThrough(run, symbol.a, terms.both(holds, symbol.sum), layout, site);
    auto second =
        first ? readThrough(run, symbol.b, terms.both(holds, 1 - symbol.sum),
                            layout, site)
              : std::nullopt;
    if (second)
      for (auto [ifTrue, ifFalse] : llvm::zip(first->cells, second->cells))
        ifFalse = run.values.choose(symbol.sum, ifTrue, ifFalse);
    return second;
  }
  std::optional<Window> window = windowOn(run, symbol, layout, site);
  if (!window)
    return std::nullopt;
  Sum isDead = 1 - run.values.number(symbol.store->cells.back(), 1, false);
  if (!window->offsets.empty() && !run.forbid(terms.both(holds, isDead), site))
    return std::nullopt;
  Array array{layout.type, window->shape};
  for (uint64_t offset : window->offsets)
    array.cells.push_back(
        readBits(run.values, *symbol.store, offset, window->width));
  return array;
}

std::optional<Array> readArray(Run &run, const interp::Layout &layout,
                               uint32_t site) {
  if (layout.global) {
    Array array =
        arrayOf(run.values, run.program.globals[*layout.global].contents);
    array.type = layout.type;
    return array;
  }
  if (!run.areFixed(numbersOf(layout), site))
    return std::nullopt;
  Value handle = run[layout.buffer];
  return readThrough(run, handle, 1, layout, site);
}

} // namespace bittrue::prove
