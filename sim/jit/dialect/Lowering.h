// Rewrites the hcl/allo dialect into upstream ops, for the JIT.
#pragma once

#include "llvm/Support/Error.h"

namespace mlir {
class ModuleOp;
} // namespace mlir

namespace bittrue {

/// Leaves no op or type of the dialect and no partition layout. Fixed-point
/// numbers and structs become the integers that hold their bits, in signatures
/// too. Streams and prints become calls of the functions in Runtime.h. The new
/// ops are of arith, affine, scf, memref, func, bufferization and llvm.
///
/// Marks decide the sign of `int_to_fixed` and of printed values, so this runs
/// before any pass that drops them. What it cannot lower is Unsupported.
llvm::Error lowerAlloDialect(mlir::ModuleOp module);

} // namespace bittrue
