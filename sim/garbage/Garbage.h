// What memory holds before a kernel writes it. This needs no LLVM, since
// C-sim's host has it too.
#pragma once

#include <cstddef>
#include <cstdint>

namespace bittrue {

struct Garbage {
  /// The two extremes differ in every bit of an integer, so between them they
  /// show any sum, mask, maximum or minimum that starts from what was there.
  enum Kind : uint32_t { Mixed, Highest, Lowest };

  Kind kind = Mixed;
  uint32_t seed = 0;

  /// A number in `bytes` little-endian bytes, extended by its sign.
  struct Cell {
    size_t bytes;
    unsigned width;
    bool isSigned;
    /// Of a float, else 0.
    unsigned fractionBits;
  };

  /// The garbage of another buffer in the same trial.
  Garbage forBuffer(uint32_t number) const { return {kind, seed + number}; }

  /// Gives each cell a valid value of its type.
  void fillCells(void *cells, size_t count, const Cell &cell) const;
  /// For memory whose type is not known.
  void fillBytes(void *memory, size_t bytes) const;
};

} // namespace bittrue
