// Values of which only some bits are undefined.
//
// A read of an unwritten cell gives unknown bits, which a mask, a shift or a
// slice may drop again. Its Poison is then one of Machine::partly, whose
// defined bits go on past the value's width, so that extending with zeros
// changes nothing. Any other Poison spoils all that is computed from it, and
// `merge` turns the first kind into the second.
//
// Only uniform registers know this much. A lane in which such a value comes to
// matter is dropped like any other that has poison.
#pragma once

#include "interp/machine/Step.h"
#include "interp/semantics/Partial.h"

namespace bittrue::interp {

/// The unknown bits of a value with `poison`; none if it is spoilt as a whole.
std::optional<BigInt> unknownBits(const Machine &machine, Poison poison);

/// The Poison of a value whose `unknown` bits go back to `origin`.
Poison withUnknownBits(Machine &machine, Poison origin, const BigInt &unknown);

/// The uniform register at `offset`; none if it is spoilt as a whole.
template <class W>
std::optional<semantics::Partial<W>> readPartial(const Machine &machine,
                                                 Frame frame, uint32_t offset,
                                                 unsigned width) {
  std::optional<BigInt> unknown = unknownBits(machine, frame[offset]);
  if (!unknown)
    return std::nullopt;
  return {{read<W>(frame, offset, 0, width), static_cast<W>(*unknown)}};
}

// The Poison of an instruction's result, where an operand has some.

/// Of a `load`, which has left the cell's shadow in its result.
Poison poisonOfLoad(const Instr &instr, Frame frame, Machine &machine);
Poison poisonOfResize(const Instr &instr, Frame frame, Machine &machine);
Poison poisonOfSelect(const Instr &instr, Frame frame, Machine &machine);
/// Of an instruction that is defined for all a, b and c, and each of whose
/// `width` bits may depend on any of theirs.
Poison poisonOfMixture(const Instr &instr, Frame frame, Machine &machine,
                       unsigned width);

template <auto PoisonOf>
void setPoison(const Instr &instr, Frame frame, Machine &machine) {
  frame[instr.result] = PoisonOf(instr, frame, machine);
}

/// Ends a body of L lanes whose result has `poison`. If that is uniform and
/// not 0, `PoisonOf` has the last word.
template <auto PoisonOf, unsigned L>
[[gnu::always_inline]] inline Detour endWith(Poison poison, const Instr &instr,
                                             Frame frame) {
  frame[instr.result] = poison;
  return L == 1 && poison ? Detour(coldStep<setPoison<PoisonOf>>) : true;
}

} // namespace bittrue::interp
