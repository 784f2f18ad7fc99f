// Floats of 8 bits, which LLVM has no instructions for. The JIT computes in
// f32, and has APFloat convert.
#pragma once

#include "ir/Module.h"

namespace bittrue {

/// Leaves only ops that move such floats, which MLIR turns into bytes.
void lowerFloat8(mlir::ModuleOp module);

/// `format` is an `APFloat::Semantics`, and `mode` an `arith::RoundingMode`.
constexpr llvm::StringLiteral widenFloat8Symbol = "__bittrue_widen_float8",
                              narrowToFloat8Symbol = "__bittrue_to_float8";
double widenFloat8(uint8_t bits, int32_t format);
uint8_t narrowToFloat8(double value, int32_t format, int32_t mode);

} // namespace bittrue
