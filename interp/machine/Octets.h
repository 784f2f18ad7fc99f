// The cells of a one-lane buffer, and uniform registers, byte by byte.
#pragma once

#include "interp/machine/Machine.h"

namespace bittrue::interp {

/// A byte with what is known of it.
struct Octet {
  uint8_t bits = 0, unknown = 0;
  /// Whether it is poison as a whole, and not only unknown.
  bool isSpoilt = false;
  /// The site that made it so, or `neverWritten`.
  Poison origin = 0;
};
using Octets = llvm::SmallVector<Octet, 16>;

/// The bytes that hold a value of `width` with `poison`.
Octets splitValue(const Machine &machine, const uint8_t *value, unsigned width,
                  Poison poison);
/// Writes the low `width` bits of the bytes to `value`, and gives their Poison.
/// Those that were never written go back to `reader`.
Poison joinValue(Machine &machine, llvm::ArrayRef<Octet> octets, uint8_t *value,
                 unsigned width, uint32_t reader);

Octets readOctets(const Machine &machine, const Buffer &buffer, uint64_t first,
                  uint64_t count);
/// In a cell that is only partly spoilt, the spoilt bits become unknown ones.
void writeOctets(Machine &machine, const Buffer &buffer, uint64_t first,
                 llvm::ArrayRef<Octet> octets, uint32_t writer);

} // namespace bittrue::interp
