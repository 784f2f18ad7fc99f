#include "sim/garbage/Garbage.h"

#include "support/RandomBits.h"

#include <algorithm>
#include <cstring>

namespace bittrue {
namespace {

/// Bits `index` * 64 and up of the type's largest or smallest finite number.
/// Those past the width have no meaning.
uint64_t extremeWord(const Garbage::Cell &cell, size_t index, bool isHighest) {
  unsigned top = cell.width - 1;
  uint64_t sign = index == top / 64 ? uint64_t{1} << top % 64 : 0;
  if (cell.fractionBits)
    return ~(uint64_t{1} << cell.fractionBits) ^ (isHighest ? sign : 0);
  return (isHighest ? ~uint64_t{0} : 0) ^ (cell.isSigned ? sign : 0);
}

} // namespace

void Garbage::fillCells(void *cells, size_t count, const Cell &cell) const {
  RandomBits noise(seed);
  auto *to = static_cast<char *>(cells);
  size_t last = (cell.width - 1) / 64;
  unsigned spare = -cell.width % 64;
  for (; count; --count) {
    // Now and then an extreme, or a NaN, which even a factor of 0 passes on.
    constexpr unsigned notANumber = 3, styles = 8;
    unsigned style = kind == Mixed ? noise.next() % styles : kind;
    uint64_t word = 0;
    for (size_t index = 0; index * 8 < cell.bytes; ++index) {
      if (index > last)
        word = cell.isSigned && word >> 63 ? ~uint64_t{0} : 0;
      else if (style == Highest || style == Lowest)
        word = extremeWord(cell, index, style == Highest);
      else
        word = style == notANumber && cell.fractionBits ? ~uint64_t{0}
                                                        : noise.next();
      if (index == last && cell.isSigned)
        word = static_cast<int64_t>(word << spare) >> spare;
      else if (index == last)
        word = word << spare >> spare;
      size_t bytes = std::min<size_t>(8, cell.bytes - index * 8);
      std::memcpy(to, &word, bytes);
      to += bytes;
    }
  }
}

void Garbage::fillBytes(void *memory, size_t bytes) const {
  // A large positive number of any type; a large negative integer; a large
  // negative float or unsigned integer; a NaN; a small positive number.
  constexpr uint8_t patterns[] = {0x7F, 0x80, 0xFE, 0xFF, 0x01};
  RandomBits noise(seed);
  size_t style = kind == Mixed ? noise.next() % 8 : kind - Highest;
  if (style < sizeof patterns) {
    std::memset(memory, patterns[style], bytes);
    return;
  }
  for (size_t at = 0; at < bytes; at += 8) {
    uint64_t word = noise.next();
    std::memcpy(static_cast<char *>(memory) + at, &word,
                std::min<size_t>(8, bytes - at));
  }
}

} // namespace bittrue
