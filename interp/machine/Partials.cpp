#include "interp/machine/Partials.h"

namespace bittrue::interp {

static bool isPartial(const Machine &machine, Poison poison) {
  return machine.whole(poison) != poison;
}

/// Boost's `~` gets the sign of -(2^64 + 1) and its like wrong.
static BigInt complement(const BigInt &bits) { return -1 - bits; }

std::optional<BigInt> unknownBits(const Machine &machine, Poison poison) {
  if (!poison)
    return 0;
  if (!isPartial(machine, poison))
    return std::nullopt;
  return complement(machine.definedBits(poison));
}

Poison withUnknownBits(Machine &machine, Poison origin, const BigInt &unknown) {
  if (unknown == 0)
    return 0;
  BigInt defined = complement(unknown);
  // A sum that began unwritten gets here once for each term.
  if (machine.definedBits(origin) == defined)
    return origin;
  return machine.partly(origin, defined);
}

Poison poisonOfLoad(const Instr &instr, Frame frame, Machine &machine) {
  Poison cell = frame[instr.result];
  bool isUnwritten = cell == neverWritten;
  if (!isUnwritten && (instr.recast == Recast() || !isPartial(machine, cell)))
    return cell;
  BigInt unknown = isUnwritten ? Width<BigInt>(instr.width).ones
                               : *unknownBits(machine, cell);
  if (instr.width <= 64)
    unknown = instr.recast(static_cast<uint64_t>(unknown));
  return withUnknownBits(machine, isUnwritten ? instr.site : cell, unknown);
}

Poison poisonOfResize(const Instr &instr, Frame frame, Machine &machine) {
  Poison poison = frame[instr.a];
  std::optional<BigInt> unknown = unknownBits(machine, poison);
  if (!unknown)
    return poison;
  const Width<BigInt> from(instr.k[0]), to(instr.width);
  if (instr.k[1] && from.isNegative(*unknown))
    *unknown |= (to.ones | from.ones) ^ from.ones;
  return withUnknownBits(machine, poison, to.wrap(*unknown));
}

Poison poisonOfSelect(const Instr &instr, Frame frame, Machine &machine) {
  Poison condition = frame[instr.a];
  if (!condition)
    return frame[read<uint64_t>(frame, instr.a) ? instr.b : instr.c];
  auto b = readPartial<BigInt>(machine, frame, instr.b, instr.width);
  auto c = readPartial<BigInt>(machine, frame, instr.c, instr.width);
  if (!isPartial(machine, condition) || !b || !c)
    return machine.whole(condition);
  return withUnknownBits(machine, condition,
                         b->unknown | c->unknown | (b->bits ^ c->bits));
}

Poison poisonOfMixture(const Instr &instr, Frame frame, Machine &machine,
                       unsigned width) {
  Poison first = 0;
  bool isSpoilt = false;
  for (uint32_t operand : {instr.a, instr.b, instr.c}) {
    Poison poison = frame[operand];
    first = first ? first : poison;
    isSpoilt |= poison && !isPartial(machine, poison);
  }
  if (isSpoilt)
    return machine.whole(first);
  return withUnknownBits(machine, first,
                         llvm::maskTrailingOnes<uint64_t>(width));
}

} // namespace bittrue::interp
