// The functions of libm that the interpreter calls. This header includes none
// of MLIR's.
#pragma once

#include "interp/semantics/Real.h"

#include "llvm/ADT/StringRef.h"

namespace bittrue::interp {

/// The one with that name at double precision, or null.
const semantics::MathFunction *libraryFunction(llvm::StringRef name);

} // namespace bittrue::interp
