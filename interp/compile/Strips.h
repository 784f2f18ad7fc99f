// Runs the independent iterations of one trial's loop side by side, in the
// lanes that otherwise hold trials. A strip is up to `laneCount` of them.
//
// The loop's counter stays uniform: it is that of the first lane, and an
// access steps on from there. Like many lanes, strips know only the path on
// which all is well, and a trial that leaves it is run again without them.
#pragma once

#include "interp/compile/Compiler.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

namespace bittrue::interp {

/// Compiles the loop in strips, if its iterations are independent and those of
/// no loop inside are. Says whether it has.
bool compileStrips(Compiler &c, mlir::affine::AffineForOp loop, Reg lower,
                   Reg upper);

/// In a strip, a buffer of one cell that an iteration makes for itself is a
/// register. Compiles an op on such a buffer, and says whether it is one.
bool compilePrivateCell(Compiler &c, mlir::Operation *op);

} // namespace bittrue::interp
