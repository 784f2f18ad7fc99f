// The instructions that keep watch for what MLIR makes undefined or leaves
// open. Comments are as in Handlers.h.
#pragma once

#include "interp/machine/Program.h"

namespace bittrue::interp::handlers {

// Indices that must not overflow, and are poison if they do.

/// result = k[0] + k[1]*a + k[2]*b + k[3]*c.
Handler exactSum(bool isVarying);
/// result = a * b.
Handler exactProduct(bool isVarying);

// The lives of buffers.

/// Says that buffer a lives as long as the scope that register b stands for.
Handler putOnStack();
/// Ends the life of buffer a, if it is of that scope.
Handler leaveScope();
/// Makes buffer a constant.
Handler seal();
/// Makes the cells of layouts[k[0]] unwritten.
Handler forget();

// Races.

/// Begins a parallel loop.
Handler openParallel();
/// Begins an iteration of the innermost, whose counters are lists[k[0]].
Handler beginIteration();
Handler closeParallel();
/// Notes a Use, `width`, of the cell that `load` or, if varying, `gather` would
/// read. That cell is one of layouts[k[3]].
Handler touch(bool isVarying);
/// The same for every cell of layouts[k[3]].
Handler touchAll();

// Memrefs that become FIFOs, in one-lane programs only.

/// Says that buffer a stands for k[1] FIFOs of depth k[0].
Handler openMemoryStream();
/// Notes a Use, `width`, of the cell that `load` would read.
Handler useMemoryStream();
/// These enclose code that runs in order here, and as a process of its own in
/// hardware.
Handler enterProcess();
Handler leaveProcess();

} // namespace bittrue::interp::handlers
