// The buffers of a run. The frontends never free what they allocate, even in
// inner loops, so buffers that no register refers to are collected.
#pragma once

#include "interp/machine/Program.h"
#include "interp/machine/Races.h"

#include <memory>

namespace bittrue::interp {

/// The Poison of a cell in a one-lane program that was never written.
constexpr Poison neverWritten = ~Poison{0};

/// What is known of a cell in a many-lane program. Unwritten lanes are poison.
struct LaneShadow {
  Lanes poison, unwritten;
};

/// How a buffer holds the lanes of its program.
struct Packing {
  /// Whether it is of a many-lane program, and so has LaneShadows.
  bool isMany = false;
  /// The values in each cell: one for each trial of the batch, or one that all
  /// of them share and none may write.
  unsigned copies = 1;
  /// Whether it has no shadow. Its maker defines every cell, and only TOSA's
  /// operators read it.
  bool isBare = false;

  bool operator==(const Packing &) const = default;
};

/// Cells in order, each with the values of all lanes side by side. A load may
/// read `laneCount` values from the start of any cell.
struct Buffer : Packing {
  std::unique_ptr<uint8_t[]> data;
  /// One Poison or one LaneShadow per cell.
  std::unique_ptr<uint32_t[]> shadow;
  /// How many cells may be read and written: 0 once the buffer is freed, and
  /// none may be written of a constant.
  uint64_t readable = 0, writable = 0;
  uint64_t cells = 0;
  unsigned width = 0, valueBytes = 0;
  bool isReached = false, isFreed = false;
  /// Only what is on the heap may be freed.
  enum class Place : uint8_t { Heap, Stack, Argument, Global };
  Place place = Place::Heap;
  /// On the stack, the register that stands for its scope.
  const uint64_t *scope = nullptr;
  /// Null until a parallel loop that may race uses it.
  std::unique_ptr<History> history;

  Buffer(uint64_t cells, unsigned width, Packing packing);

  uint8_t *at(uint64_t cell, unsigned lane = 0) const {
    return &data[(cell * copies + (copies > 1 ? lane : 0)) * valueBytes];
  }
  LaneShadow &laneShadow(uint64_t cell) const {
    return reinterpret_cast<LaneShadow *>(shadow.get())[cell];
  }
  static uint64_t bytesFor(uint64_t cells, unsigned width,
                           Packing packing = {});

  /// Makes every cell unwritten.
  void clear();
  void release() {
    readable = writable = 0;
    isFreed = true;
  }
  /// Fills each copy from its tensor, or leaves it 0 if that is null. Either no
  /// cell of the tensors is unwritten, or all are.
  void fill(llvm::ArrayRef<const Tensor *> tensors);
  size_t shadowWords() const { return isBare ? 0 : isMany ? 2 * cells : cells; }

private:
  size_t dataBytes() const;
};

/// Calls `body` with `bytes`, as a constant where that makes a copy one move.
auto withValueBytes(size_t bytes, auto body) {
  return bytes == 1   ? body(std::integral_constant<size_t, 1>())
         : bytes == 4 ? body(std::integral_constant<size_t, 4>())
                      : body(bytes);
}

class Heap {
public:
  /// Unwritten cells.
  Buffer *allocate(uint64_t cells, unsigned width, Packing packing);
  /// Frees the buffers whose `isReached` is not set, and resets the others'.
  void sweep();
  /// Frees a bare buffer now, so that the next one is still in the cache.
  void recycle(Buffer *buffer);

  llvm::ArrayRef<std::unique_ptr<Buffer>> all() const { return buffers; }
  uint64_t bytes() const { return used; }
  bool isDueForSweep() const { return used > 2 * surviving + (1 << 20); }

private:
  std::vector<std::unique_ptr<Buffer>> buffers;
  /// Large and recycled buffers, kept for as long as that raises no peak.
  std::vector<std::unique_ptr<Buffer>> spare;
  uint64_t used = 0, surviving = 0, spareBytes = 0, peak = 0;
};

} // namespace bittrue::interp
