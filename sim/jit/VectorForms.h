// Puts ops on vectors into the forms that MLIR's conversions take, and in which
// they keep the ops' meaning.
#pragma once

#include "support/Error.h"

#include "mlir/IR/BuiltinOps.h"

namespace bittrue {

/// What has no such form is Unsupported.
llvm::Error normalizeVectorOps(mlir::ModuleOp module);

} // namespace bittrue
