#include "interp/machine/Octets.h"

#include "interp/machine/Partials.h"

namespace bittrue::interp {

constexpr Octet unwrittenOctet{0, 0xff, false, neverWritten};

/// The bits of byte `index` that a value of `width` has.
static uint8_t heldBits(unsigned width, unsigned index) {
  return llvm::maskTrailingOnes<uint8_t>(std::min(width - 8 * index, 8U));
}

Octets splitValue(const Machine &machine, const uint8_t *value, unsigned width,
                  Poison poison) {
  Octets octets(llvm::divideCeil(width, 8), unwrittenOctet);
  if (poison == neverWritten)
    return octets;
  std::optional<BigInt> unknown;
  if (poison)
    unknown = unknownBits(machine, poison);
  for (auto [index, octet] : llvm::enumerate(octets)) {
    uint8_t held = heldBits(width, index);
    uint8_t open = !poison ? 0
                   : unknown
                       ? static_cast<uint8_t>(*unknown >> 8 * index & held)
                       : held;
    octet = {value[index], static_cast<uint8_t>(open | ~held),
             poison && !unknown,
             open           ? machine.whole(poison)
             : held == 0xff ? 0
                            : neverWritten};
  }
  return octets;
}

Poison joinValue(Machine &machine, llvm::ArrayRef<Octet> octets, uint8_t *value,
                 unsigned width, uint32_t reader) {
  Poison origin = 0, spoilt = 0;
  BigInt unknown;
  for (unsigned index = 0; 8 * index < width; ++index) {
    const Octet &octet = octets[index];
    uint8_t held = heldBits(width, index);
    value[index] = octet.bits & held;
    if (octet.isSpoilt) {
      spoilt = spoilt ? spoilt : octet.origin;
    } else if (octet.unknown & held) {
      unknown |= BigInt(octet.unknown & held) << 8 * index;
      origin = origin ? origin : octet.origin;
    }
  }
  if (spoilt || !origin)
    return spoilt;
  return withUnknownBits(machine, origin == neverWritten ? reader : origin,
                         unknown);
}

static Octets octetsOfCell(const Machine &machine, const Buffer &buffer,
                           uint64_t cell) {
  Octets octets =
      splitValue(machine, buffer.at(cell), buffer.width, buffer.shadow[cell]);
  octets.resize(buffer.valueBytes, unwrittenOctet);
  return octets;
}

Octets readOctets(const Machine &machine, const Buffer &buffer, uint64_t first,
                  uint64_t count) {
  Octets octets;
  while (octets.size() < count) {
    uint64_t at = first + octets.size();
    Octets cell = octetsOfCell(machine, buffer, at / buffer.valueBytes);
    llvm::append_range(octets, llvm::ArrayRef(cell)
                                   .drop_front(at % buffer.valueBytes)
                                   .take_front(count - octets.size()));
  }
  return octets;
}

void writeOctets(Machine &machine, const Buffer &buffer, uint64_t first,
                 llvm::ArrayRef<Octet> octets, uint32_t writer) {
  while (!octets.empty()) {
    uint64_t cell = first / buffer.valueBytes;
    size_t within = first % buffer.valueBytes;
    llvm::ArrayRef<Octet> part = octets.take_front(buffer.valueBytes - within);
    Octets whole = octetsOfCell(machine, buffer, cell);
    llvm::copy(part, whole.begin() + within);
    whole.truncate(llvm::divideCeil(buffer.width, 8));
    if (!llvm::all_of(whole, [](const Octet &each) { return each.isSpoilt; }))
      for (Octet &each : whole)
        each.isSpoilt = false;
    bool isUnwritten = llvm::all_of(whole, [](const Octet &each) {
      return each.origin == neverWritten && each.unknown == 0xff;
    });
    Poison poison =
        joinValue(machine, whole, buffer.at(cell), buffer.width, writer);
    buffer.shadow[cell] = isUnwritten ? neverWritten : poison;
    first += part.size();
    octets = octets.drop_front(part.size());
  }
}

} // namespace bittrue::interp
