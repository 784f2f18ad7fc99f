// Which ports of a kernel have no sign.
#pragma once

#include "ir/Kernel.h"

#include "llvm/ADT/StringSet.h"

namespace bittrue {

/// The names of the integer ports that are read as signed only for want of any
/// word on it: those of plain MLIR, which has no mark and no hint.
llvm::StringSet<> signlessPorts(const Kernel &kernel);

} // namespace bittrue
