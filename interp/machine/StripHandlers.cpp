// The instructions of interp/compile/Strips.h, on the buffers of one trial.
#include "interp/machine/Cells.h"
#include "interp/machine/Handlers.h"

namespace bittrue::interp {
namespace {

void beginStrip(const Instr &instr, Frame frame, Machine &machine) {
  uint64_t left = readIndex(frame, instr.b) - readIndex(frame, instr.a);
  machine.lanesInUse =
      std::min<uint64_t>(llvm::divideCeil(left, instr.k[0]), laneCount);
  machine.alive = machine.active =
      llvm::maskTrailingOnes<Lanes>(machine.lanesInUse);
  machine.isInStrip = true;
  frame[instr.result] = 0;
  write<uint64_t>(frame, instr.result, 0, machine.lanesInUse - 1);
}

bool endStrip(const Instr &, Frame, Machine &machine) {
  if (machine.alive != llvm::maskTrailingOnes<Lanes>(machine.lanesInUse))
    return false;
  machine.lanesInUse = laneCount;
  machine.alive = machine.active = 1;
  machine.isInStrip = false;
  return true;
}

/// Calls `body` with each lane and its cell. It does not, and says so, if one
/// of those is not below `limit`.
[[gnu::always_inline]] inline bool eachCell(const Instr &instr, Frame frame,
                                            const Machine &machine,
                                            uint64_t limit, auto body) {
  uint64_t first = addressedCell(instr, frame), step = instr.k[3];
  size_t count = machine.lanesInUse;
  if (first >= limit || first + step * (count - 1) >= limit)
    return false;
  auto inRow = [&](size_t lane) { body(lane, first + lane); };
  if (step == 1 && count == laneCount)
    eachLane<laneCount>(inRow);
  else if (step == 1 && count == laneCount / 2)
    eachLane<laneCount / 2>(inRow);
  else
    for (size_t lane = 0; lane < count; ++lane)
      body(lane, first + lane * step);
  return true;
}

template <class Cell, bool IsWide>
bool loadStripOf(const Instr &instr, Frame frame, Machine &machine) {
  const Buffer &buffer = *readBuffer(frame, instr.a);
  const auto *from = reinterpret_cast<Cell *>(buffer.data.get());
  const Poison *shadow = buffer.shadow.get();
  uint64_t *to = frame + instr.result + 1;
  unsigned words = IsWide ? wordsOf(instr.width) : 1;
  const Recast recast = instr.recast;
  Poison poison = 0;
  frame[instr.result] = 0;
  return eachCell(instr, frame, machine, buffer.readable,
                  [&](size_t lane, uint64_t cell) {
                    poison |= shadow[cell];
                    if (IsWide)
                      std::copy_n(from + cell * words, words,
                                  to + lane * words);
                    else
                      to[lane] = recast(from[cell]);
                  }) &&
         !poison;
}

template <class Cell, bool IsWide>
bool storeStripOf(const Instr &instr, Frame frame, Machine &machine) {
  const Buffer &buffer = *readBuffer(frame, instr.a);
  auto *to = reinterpret_cast<Cell *>(buffer.data.get());
  Poison *shadow = buffer.shadow.get();
  const uint64_t *from = frame + instr.result + 1;
  unsigned words = IsWide ? wordsOf(instr.width) : 1;
  auto put = [&](size_t lane, uint64_t cell) {
    shadow[cell] = 0;
    if (IsWide)
      std::copy_n(from + lane * words, words, to + cell * words);
    else
      to[cell] = from[lane];
  };
  Lanes active = machine.active;
  if (from[-1] & active)
    return false;
  if (active == llvm::maskTrailingOnes<Lanes>(machine.lanesInUse))
    return eachCell(instr, frame, machine, buffer.writable, put);
  return eachCell(instr, frame, machine, buffer.writable,
                  [&](size_t lane, uint64_t cell) {
                    if (active >> lane & 1)
                      put(lane, cell);
                  });
}

template <class Cell, bool IsWide = false>
Handler stripAccessOf(bool writes) {
  return writes ? vectorStep<storeStripOf<Cell, IsWide>>()
                : vectorStep<loadStripOf<Cell, IsWide>>();
}

} // namespace

Handler handlers::enterStrip() { return step<beginStrip>; }
Handler handlers::leaveStrip() { return step<endStrip>; }

Handler handlers::accessStrip(unsigned width, bool writes) {
  switch (storageBytes(width)) {
  case 1:
    return stripAccessOf<uint8_t>(writes);
  case 2:
    return stripAccessOf<uint16_t>(writes);
  case 4:
    return stripAccessOf<uint32_t>(writes);
  case 8:
    return stripAccessOf<uint64_t>(writes);
  default:
    return stripAccessOf<uint64_t, true>(writes);
  }
}

} // namespace bittrue::interp
