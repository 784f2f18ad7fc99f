#include "ir/analysis/Subviews.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

llvm::SmallBitVector bittrue::droppedAxes(memref::SubViewOp op) {
  MemRefType kept = op.getType();
  MemRefType whole = memref::SubViewOp::inferResultType(
      op.getSourceType(), op.getStaticOffsets(), op.getStaticSizes(),
      op.getStaticStrides());
  SmallVector<int64_t> keptStrides = kept.getStridesAndOffset().first,
                       strides = whole.getStridesAndOffset().first;
  // Of neighbouring axes of size 1, the strides tell which one stays.
  llvm::SmallBitVector dropped(whole.getRank());
  for (bool goesByStrides : {true, false}) {
    SmallVector<int64_t> shape;
    for (auto [axis, size] : llvm::enumerate(whole.getShape())) {
      size_t next = shape.size();
      dropped[axis] =
          size == 1 &&
          (next >= keptStrides.size() || kept.getDimSize(next) != 1 ||
           (goesByStrides && keptStrides[next] != strides[axis]));
      if (!dropped[axis])
        shape.push_back(size);
    }
    if (shape == kept.getShape())
      break;
  }
  return dropped;
}
