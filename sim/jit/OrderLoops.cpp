// Swaps two nested loops where the inner one would else skip through memory, as
// that of a GEMM does. LLVM vectorises only an innermost loop.

#include "ir/analysis/Iterations.h"
#include "sim/jit/Stages.h"

#include "mlir/Dialect/Affine/LoopUtils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using affine::AffineForOp;

namespace bittrue {

/// Whether no other value can be the same memory.
static bool isOwnMemory(Value buffer, Operation *outermost) {
  return isa<BlockArgument>(buffer)
             ? buffer.getParentBlock()->getParentOp() == outermost &&
                   buffer.getParentBlock()->isEntryBlock()
             : isa<memref::AllocOp, memref::AllocaOp>(buffer.getDefiningOp());
}

static bool gainsFromSwap(AffineForOp inner, Operation *outermost) {
  auto outer = dyn_cast<AffineForOp>(inner->getParentOp());
  if (!outer || outer.getBody()->getOperations().size() != 2 ||
      inner.getNumResults() || !inner.getOps<AffineForOp>().empty())
    return false;
  std::optional<Accesses> all = independentAccesses(outer);
  if (!all)
    return false;
  int gain = 0;
  for (const auto &[buffer, accesses] : *all) {
    if (!isOwnMemory(buffer, outermost))
      return false;
    for (Operation *access : accesses)
      gain += skipsRows(access, inner.getInductionVar()) -
              skipsRows(access, outer.getInductionVar());
  }
  return gain > 0;
}

void orderLoops(ModuleOp module, Operation *top) {
  // A kernel that calls its top again may pass it one buffer twice.
  Operation *outermost =
      SymbolTable::symbolKnownUseEmpty(top, module) ? top : nullptr;
  for (Operation *inner : collectOps(module, [&](Operation *op) {
         return isa<AffineForOp>(op) &&
                gainsFromSwap(cast<AffineForOp>(op), outermost);
       }))
    affine::interchangeLoops(cast<AffineForOp>(inner->getParentOp()),
                             cast<AffineForOp>(inner));
}

} // namespace bittrue
