// Allocation, loads, stores and copies.
#include "interp/machine/Cells.h"
#include "interp/machine/Guards.h"
#include "interp/machine/Handlers.h"
#include "interp/machine/Partials.h"

#include "llvm/Support/FormatVariadic.h"

namespace bittrue::interp {

[[gnu::cold, gnu::noinline]] bool failAccess(Machine &machine,
                                             const Instr &instr,
                                             const Buffer &buffer,
                                             uint64_t cell) {
  const std::string &name = machine.program.sites[instr.site].text;
  if (cell >= buffer.cells)
    return machine.fail(instr.site, "out-of-bounds",
                        "reaches outside the memory of " + name);
  if (cell >= buffer.readable)
    return machine.fail(
        instr.site, "use-after-free",
        "uses " + name +
            (buffer.scope ? " after the scope of its memref.alloca has ended"
                          : " after it was freed"));
  return machine.fail(instr.site, "constant-written",
                      "writes to " + name + ", which is constant");
}

namespace {

bool allocateBuffer(const Instr &instr, Frame frame, Machine &machine) {
  // A count that has overflowed is past every limit.
  uint64_t cells = frame[instr.a] ? UINT64_MAX : readIndex(frame, instr.a);
  Buffer *buffer = readBuffer(frame, instr.result);
  if (instr.k[0] && buffer && buffer->readable == cells)
    buffer->clear();
  else
    buffer = machine.allocate(instr.site, cells, instr.width);
  writeBuffer(frame, instr.result, buffer);
  return buffer && machine.charge(instr.site, cells / cellsPerAllocationStep);
}

bool releaseBuffer(const Instr &instr, Frame frame, Machine &machine) {
  Buffer &buffer = *readBuffer(frame, instr.a);
  const std::string &name = machine.program.sites[instr.site].text;
  using enum Buffer::Place;
  if (buffer.place != Heap)
    return machine.fail(instr.site, "bad-free",
                        "frees " + name + ", which is " +
                            (buffer.place == Stack ? "on the stack"
                             : buffer.place == Global
                                 ? "a global"
                                 : "an argument of the kernel"));
  if (buffer.isFreed)
    return machine.fail(instr.site, "use-after-free",
                        "frees " + name + " a second time");
  buffer.release();
  return true;
}

void stackBuffer(const Instr &instr, Frame frame, Machine &) {
  Buffer &buffer = *readBuffer(frame, instr.a);
  buffer.place = Buffer::Place::Stack;
  buffer.scope = frame + instr.b;
}

void unstackBuffer(const Instr &instr, Frame frame, Machine &) {
  if (Buffer &buffer = *readBuffer(frame, instr.a);
      buffer.scope == frame + instr.b)
    buffer.release();
}

void sealBuffer(const Instr &instr, Frame frame, Machine &) {
  readBuffer(frame, instr.a)->writable = 0;
}

bool findGlobal(const Instr &instr, Frame frame, Machine &machine) {
  Buffer *buffer = machine.global(instr.site, instr.k[0]);
  writeBuffer(frame, instr.result, buffer);
  return buffer;
}

[[gnu::cold, gnu::noinline]] bool failIndex(const Instr &instr, Frame frame,
                                            Machine &machine) {
  if (frame[instr.a])
    return machine.failOnPoison(instr.site, frame[instr.a], "an address");
  return machine.fail(
      instr.site, "out-of-bounds",
      llvm::formatv("is out of bounds: the index is {0}, but dimension {1} of "
                    "{2} has size {3}",
                    readIndex(frame, instr.a), instr.k[0],
                    machine.program.sites[instr.site].text,
                    readIndex(frame, instr.b)));
}

struct CheckIndex {
  template <unsigned L>
  static bool run(const Instr &instr, Frame frame, Machine &machine) {
    auto size = read<uint64_t>(frame, instr.b);
    Lanes outside = lanesWhere(L, [&](size_t lane) {
      return read<uint64_t>(frame, instr.a, lane) >= size;
    });
    if (L > 1)
      return machine.drop(outside | frame[instr.a]);
    return !(outside | frame[instr.a]) || failIndex(instr, frame, machine);
  }
};

/// Memory holds an integer of up to 64 bits in the smallest Cell that fits, and
/// a wider one in as many 64-bit cells as its register has words.
template <class Cell, bool IsWide>
struct Load {
  template <unsigned L>
  static Detour run(const Instr &instr, Frame frame, Machine &machine) {
    const Buffer &buffer = *readBuffer(frame, instr.a);
    uint64_t cell = addressedCell(instr, frame);
    if (cell >= buffer.readable) [[unlikely]]
      return failAccess(machine, instr, buffer, cell);

    unsigned words = IsWide ? wordsOf(instr.width) : 1;
    unsigned copies = L > 1 ? buffer.copies : 1;
    const Cell *from =
        reinterpret_cast<Cell *>(buffer.data.get()) + cell * copies * words;
    uint64_t *to = frame + instr.result + 1;
    Poison poison =
        L > 1 ? buffer.laneShadow(cell).poison : buffer.shadow[cell];
    const Recast recast = instr.recast;
    // The processor does not foresee a walk down a column.
    if (uint64_t ahead = cell + 2 * instr.k[1];
        L > 1 && ahead < buffer.readable) {
      __builtin_prefetch(from + (ahead - cell) * copies * words);
      __builtin_prefetch(&buffer.laneShadow(ahead));
    }
    if (IsWide && copies == 1)
      for (size_t lane = 0; lane < lanesFor<L>(machine); ++lane)
        std::copy_n(from, words, to + lane * words);
    else if (IsWide)
      std::copy_n(from, copies * words, to);
    else if (copies == 1)
      std::fill_n(to, L, recast(*from));
    else
      eachLane<L>([&](size_t lane) { to[lane] = recast(from[lane]); });
    return endWith<poisonOfLoad, L>(poison, instr, frame);
  }
};

void storeShadow(LaneShadow &shadow, Lanes lanes, LaneShadow value) {
  shadow.poison = (shadow.poison & ~lanes) | (value.poison & lanes);
  shadow.unwritten = (shadow.unwritten & ~lanes) | (value.unwritten & lanes);
}

template <class Cell, bool IsWide>
struct Store {
  template <unsigned L>
  static bool run(const Instr &instr, Frame frame, Machine &machine) {
    const Buffer &buffer = *readBuffer(frame, instr.a);
    uint64_t cell = addressedCell(instr, frame);
    if (cell >= buffer.writable) [[unlikely]]
      return failAccess(machine, instr, buffer, cell);

    unsigned words = IsWide ? wordsOf(instr.width) : 1;
    unsigned copies = L > 1 ? buffer.copies : 1;
    Cell *to =
        reinterpret_cast<Cell *>(buffer.data.get()) + cell * copies * words;
    const uint64_t *from = frame + instr.result + 1;
    Lanes lanes = L > 1 ? machine.writable() : 1;
    if (L > 1)
      storeShadow(buffer.laneShadow(cell), lanes,
                  {static_cast<Lanes>(from[-1]), 0});
    else
      buffer.shadow[cell] = from[-1];
    if (L > 1 && lanes != ~Lanes{0})
      eachOf(lanes & machine.batchLanes(), [&](size_t lane) {
        std::copy_n(from + lane * words, words, to + lane * words);
      });
    else if (IsWide || copies < L)
      std::copy_n(from, copies * words, to);
    else
      eachLane<L>([&](size_t lane) { to[lane] = from[lane]; });
    return true;
  }
};

template <template <class, bool> class Access>
Handler byCell(unsigned width, bool hasLanes) {
  switch (storageBytes(width)) {
  case 1:
    return byLanes<Access<uint8_t, false>>(hasLanes);
  case 2:
    return byLanes<Access<uint16_t, false>>(hasLanes);
  case 4:
    return byLanes<Access<uint32_t, false>>(hasLanes);
  case 8:
    return byLanes<Access<uint64_t, false>>(hasLanes);
  default:
    return byLanes<Access<uint64_t, true>>(hasLanes);
  }
}

/// A load or store with an address for each lane.
template <bool Writes>
bool accessEach(const Instr &instr, Frame frame, Machine &machine) {
  const Buffer &buffer = *readBuffer(frame, instr.a);
  uint64_t limit = Writes ? buffer.writable : buffer.readable;
  auto cellOf = [&](size_t lane) {
    return read<uint64_t>(frame, instr.b, lane);
  };
  if (!machine.drop(lanesWhere(
          laneCount, [&](size_t lane) { return cellOf(lane) >= limit; })))
    return false;

  unsigned bytes = buffer.valueBytes, words = wordsOf(instr.width);
  Lanes poison = Writes ? frame[instr.result] : 0;
  eachOf(machine.active, [&](size_t lane) {
    uint8_t *memory = buffer.at(cellOf(lane), lane);
    uint64_t *value = frame + instr.result + 1 + lane * words;
    LaneShadow &shadow = buffer.laneShadow(cellOf(lane));
    if (Writes) {
      std::memcpy(memory, value, bytes);
      storeShadow(shadow, Lanes{1} << lane, {poison, 0});
    } else {
      *value = 0;
      std::memcpy(value, memory, bytes);
      poison |= shadow.poison & Lanes{1} << lane;
    }
  });
  frame[instr.result] = poison;
  return true;
}

bool forgetCells(const Instr &instr, Frame frame, Machine &machine) {
  Cells cells(machine.program.layouts[instr.k[0]], frame);
  if (!machine.charge(instr.site, std::min<uint64_t>(cells.count, INT64_MAX)))
    return false;
  const Buffer &buffer = *cells.buffer;
  for (uint64_t left = cells.count; left; --left) {
    uint64_t cell = cells.next();
    if (cell >= buffer.writable)
      return failAccess(machine, instr, buffer, cell);
    if (buffer.isMany)
      storeShadow(buffer.laneShadow(cell), machine.writable(),
                  {~Lanes{0}, ~Lanes{0}});
    else
      buffer.shadow[cell] = neverWritten;
  }
  return true;
}

/// Whether the result of a copy within one buffer depends on its order. A cell
/// may be copied to itself.
bool overlaps(Cells from, Cells to) {
  std::vector<uint64_t> sources, targets;
  // Any more would repeat cells.
  for (uint64_t left = std::min(from.count, from.buffer->cells); left; --left)
    if (uint64_t in = from.next(), out = to.next(); in != out) {
      sources.push_back(in);
      targets.push_back(out);
    }
  llvm::sort(sources);
  return llvm::any_of(targets, [&](uint64_t cell) {
    return llvm::binary_search(sources, cell);
  });
}

bool copyCells(const Instr &instr, Frame frame, Machine &machine) {
  Cells from(machine.program.layouts[instr.k[0]], frame);
  Cells to(machine.program.layouts[instr.k[1]], frame);
  if (from.shape != to.shape)
    return machine.fail(instr.site, "shape-mismatch",
                        "copies between arrays of different sizes");
  if (!machine.charge(instr.site, std::min<uint64_t>(from.count, INT64_MAX)))
    return false;
  if (from.buffer == to.buffer && overlaps(from, to))
    return machine.fail(instr.site, "overlapping-copy",
                        "copies between parts of " +
                            machine.program.sites[instr.site].text +
                            " that overlap");

  const Buffer &source = *from.buffer, &target = *to.buffer;
  unsigned bytes = source.valueBytes;
  Lanes lanes = source.isMany ? machine.writable() : ~Lanes{0};
  bool isWhole = lanes == ~Lanes{0} && source.copies == target.copies;
  for (uint64_t left = from.count; left; --left) {
    uint64_t in = from.next(), out = to.next();
    if (in >= source.readable)
      return failAccess(machine, instr, source, in);
    if (out >= target.writable)
      return failAccess(machine, instr, target, out);
    if (isWhole)
      std::memmove(target.at(out), source.at(in), source.copies * bytes);
    else
      withValueBytes(bytes, [&](auto size) {
        eachOf(lanes & machine.batchLanes(), [&](size_t lane) {
          std::memmove(target.at(out, lane), source.at(in, lane), size);
        });
      });
    if (source.isMany)
      storeShadow(target.laneShadow(out), lanes, source.laneShadow(in));
    else
      target.shadow[out] = source.shadow[in];
  }
  return true;
}

} // namespace

Handler handlers::allocate() { return step<allocateBuffer>; }
Handler handlers::release() { return step<releaseBuffer>; }
Handler handlers::putOnStack() { return step<stackBuffer>; }
Handler handlers::leaveScope() { return step<unstackBuffer>; }
Handler handlers::seal() { return step<sealBuffer>; }
Handler handlers::forget() { return step<forgetCells>; }
Handler handlers::global() { return step<findGlobal>; }
Handler handlers::checkIndex(bool isVarying) {
  return byLanes<CheckIndex>(isVarying);
}
Handler handlers::load(unsigned width, bool hasLanes) {
  return byCell<Load>(width, hasLanes);
}
Handler handlers::store(unsigned width, bool hasLanes) {
  return byCell<Store>(width, hasLanes);
}
Handler handlers::gather() { return step<accessEach<false>>; }
Handler handlers::scatter() { return step<accessEach<true>>; }
Handler handlers::copy() { return step<copyCells>; }

} // namespace bittrue::interp
