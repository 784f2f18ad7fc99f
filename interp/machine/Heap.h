// The buffers of a run. The frontends never free what they allocate, even in
// inner loops, so buffers that no register refers to are collected.
#pragma once

#include "interp/machine/Program.h"

#include <memory>

namespace bittrue::interp {

/// The Poison of a cell in a one-lane program that was never written.
constexpr Poison neverWritten = ~Poison{0};

/// What is known of a cell in a many-lane program. Unwritten lanes are poison.
struct LaneShadow {
  Lanes poison, unwritten;
};

/// Cells in order, each with the values of all lanes side by side.
struct Buffer {
  std::unique_ptr<uint8_t[]> data;
  /// One Poison or one LaneShadow per cell.
  std::unique_ptr<uint32_t[]> shadow;
  /// How many cells may be read and written: 0 once the buffer is freed, and
  /// none may be written of a constant.
  uint64_t readable = 0, writable = 0;
  uint64_t cells = 0;
  unsigned width = 0, lanes = 0;
  bool isReached = false;

  Buffer(uint64_t cells, unsigned width, unsigned lanes);

  unsigned cellBytes() const { return storageBytes(width) * lanes; }
  unsigned shadowWords() const { return lanes == 1 ? 1 : 2; }
  LaneShadow &laneShadow(uint64_t cell) const {
    return reinterpret_cast<LaneShadow *>(shadow.get())[cell];
  }
  static uint64_t bytesFor(uint64_t cells, unsigned width, unsigned lanes);

  /// Makes every cell unwritten.
  void clear();
  /// Fills one lane, and marks all lanes as written. The unwritten cells of a
  /// tensor that has any must be all of them.
  void fill(unsigned lane, const Tensor &tensor);
};

class Heap {
public:
  /// Unwritten cells.
  Buffer *allocate(uint64_t cells, unsigned width, unsigned lanes);
  /// Frees the buffers whose `isReached` is not set, and resets the others'.
  void sweep();

  uint64_t bytes() const { return used; }
  bool isDueForSweep() const { return used > 2 * surviving + (1 << 20); }

private:
  std::vector<std::unique_ptr<Buffer>> buffers;
  uint64_t used = 0, surviving = 0;
};

} // namespace bittrue::interp
