// The printing functions of MLIR's runner utilities.
#pragma once

#include "mlir/IR/Types.h"

namespace bittrue {

/// The element type, if the name is such as `printMemrefF32`; else null.
mlir::Type elementPrintedBy(llvm::StringRef name, mlir::MLIRContext *context);

} // namespace bittrue
