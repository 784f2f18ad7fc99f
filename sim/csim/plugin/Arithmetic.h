// The checks of what C++ leaves undefined in its own operators.
#pragma once

#include "sim/csim/plugin/Guards.h"

namespace csim::plugin {

/// In any code, a division by zero ends the trial and signed numbers wrap. The
/// rest is checked in the user's own, since headers have their reasons.
void checkArithmetic(Guards &guards, llvm::Instruction &instruction,
                     Owner owner);

/// Takes `nsw` from an op whose overflow is at most a warning.
void letWrap(llvm::Instruction &instruction, Owner owner);

} // namespace csim::plugin
