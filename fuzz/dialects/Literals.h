// Random constants as MLIR spells them, mostly those that folders look for.
#pragma once

#include "fuzz/programs/generator/Dice.h"

#include "llvm/ADT/StringRef.h"

namespace bittrue::dialects {

/// Of an `f16`, `bf16`, `f32` or `f64`. Some are infinite, and some NaN.
std::string drawFloat(generator::Dice &dice, llvm::StringRef type);
/// Of at most 64 bits.
std::string drawInteger(generator::Dice &dice, unsigned width);

} // namespace bittrue::dialects
