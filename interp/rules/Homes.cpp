// Tensors and clones that bufferization may keep in a buffer that others see
// too. The interpreter gives each cells of its own, and accounts here for what
// an op would do to that other buffer.
#include "interp/rules/Rules.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/SmallBitVector.h"

using namespace mlir;

namespace bittrue::interp {
namespace {

bool isInsertedSlice(OpOperand &tensor) {
  return isa<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp>(
             tensor.getOwner()) &&
         tensor.getOperandNumber() == 0;
}

/// Whether the tensor's buffer stays as it is, in this op and through its
/// results.
bool staysIntact(OpOperand &tensor) {
  Operation *op = tensor.getOwner();
  if (auto style = dyn_cast<DestinationStyleOpInterface>(op))
    return !style.isDpsInit(&tensor);
  if (auto buffer = dyn_cast<bufferization::ToBufferOp>(op))
    return buffer.getReadOnly();
  if (isa<tensor::CollapseShapeOp, tensor::ExpandShapeOp, tensor::ReshapeOp,
          tensor::PadOp>(op))
    return llvm::all_of(op->getUses(), staysIntact);
  return isa<tensor::ExtractOp, tensor::DimOp, tensor::RankOp, tensor::ConcatOp,
             bufferization::AllocTensorOp, func::ReturnOp>(op);
}

/// Notes the reads that are sure to happen.
void readSharedHome(Compiler &c, OpOperand &tensor, const Array &home) {
  Operation *op = tensor.getOwner();
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  if (auto extract = dyn_cast<tensor::ExtractOp>(op))
    touch(c.builder, home, asSums(c.scalars(extract.getIndices())), Use::Read);
  else if (isInsertedSlice(tensor) || op->hasTrait<OpTrait::Elementwise>() ||
           (structured && structured.payloadUsesValueFromOperand(&tensor) &&
            structured.getMatchingIndexingMap(&tensor)
                .isProjectedPermutation()))
    touchAll(c.builder, home, Use::Read);
}

/// The cells that the op would write if it worked in place.
Array overwrittenPart(Compiler &c, Operation *op, const Array &home) {
  if (auto insert = dyn_cast<tensor::InsertSliceOp>(op))
    return sliceOf(c, op, home, insert.getDroppedDims());
  auto insert = dyn_cast<tensor::InsertOp>(op);
  if (!insert)
    return home;
  Regs ones(home.sizes.size(), c.builder.index(1));
  return slice(c.builder, home, c.scalars(insert.getIndices()), ones, ones);
}

/// A clone may be its source, so neither may be written once it is made.
void forbidWriteAfterClone(Compiler &c, OpOperand &memref) {
  Operation *op = memref.getOwner();
  Value root = rootBuffer(memref.get());
  auto isEarlierClone = [&](Operation *user) {
    Operation *later = isa<bufferization::CloneOp>(user)
                           ? user->getBlock()->findAncestorOpInBlock(*op)
                           : nullptr;
    return later && user->isBeforeInBlock(later);
  };
  if (hasEffect<MemoryEffects::Write>(op, memref.get()) &&
      (root.getDefiningOp<bufferization::CloneOp>() ||
       llvm::any_of(root.getUsers(), isEarlierClone)))
    c.builder.require(c.builder.constant(1, 0), "clone-written",
                      "writes to " + c.array(memref.get()).name +
                          ", which bufferization.clone may have shared");
}

} // namespace

void Compiler::followHomes(Operation *op) {
  for (OpOperand &tensor : op->getOpOperands()) {
    if (isa<MemRefType>(tensor.get().getType())) {
      forbidWriteAfterClone(*this, tensor);
      continue;
    }
    auto found = homes.find(tensor.get());
    if (found == homes.end())
      continue;
    Array home = *found->second;
    if (auto part = dyn_cast<tensor::ExtractSliceOp>(op)) {
      setHome(part, sliceOf(*this, op, home, part.getDroppedDims()));
    } else if (isa<tensor::CastOp>(op)) {
      setHome(op->getResult(0), home);
    } else if (home.isWatched) {
      readSharedHome(*this, tensor, home);
    } else if (!staysIntact(tensor)) {
      forget(builder, overwrittenPart(*this, op, home));
      if (isa<tensor::InsertOp, tensor::InsertSliceOp>(op))
        setHome(op->getResult(0), home);
    }
  }
}

} // namespace bittrue::interp
