// What each value would need if nothing overflowed. After a wrap, all that
// follows sees wrong numbers, so the trials run again on wider types.
#pragma once

#include "data/Inputs.h"
#include "interp/observe/Widen.h"

namespace bittrue {

/// A batch for each thread, as far as memory allows.
size_t trialsAtOnce(const Signature &signature, unsigned threads);

/// The trials that a meter has finished.
struct Replay {
  /// Of the user's own trial, if that is among them.
  std::optional<llvm::ArrayRef<FittedInput>> given;
  /// Gives the generated ones again, in parts, until the callee returns false.
  std::function<void(llvm::function_ref<bool(llvm::ArrayRef<Trial>)>)>
      generated;
  /// The most that one of them took.
  uint64_t steps = 0;
};

struct Sizing {
  /// The numbers of the values that an overflow has changed.
  llvm::DenseMap<ValueId, Seen> numbers;
  /// Those for which they could not be found, or do not stop growing.
  ValueIds unknown;
  /// Arguments that were given unsigned numbers, and read them as signed.
  ValueIds givenAsBits;
};

Sizing sizeValues(const Kernel &kernel, Meter &meter, const Replay &replay);

/// The numbers that a value's type must hold, given the operands that it got.
Seen neededBy(const Metered &value);

} // namespace bittrue
