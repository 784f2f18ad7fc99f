// A module's data layout may make `index` narrower than the 64 bits that every
// engine gives it. The kernel is then a copy of the module that says so op by
// op, and in which each index is a number of that width, extended by its sign.
#pragma once

#include "ir/Module.h"

namespace bittrue {

/// Whether the data layout gives `index` another width than 64.
bool hasOwnIndexWidth(const Module &module);

/// Makes arithmetic on indices, and the scalar ports of the function `top`,
/// integers of that width. Where an affine expression or a loop's counter would
/// overflow, an assertion fails. What cannot be said in this way is refused.
llvm::Error spellOutIndexWidth(Module &module, mlir::Operation *top);

} // namespace bittrue
