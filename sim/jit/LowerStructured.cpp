// Lowers the ops that work on whole tensors and buffers.

#include "sim/jit/Stages.h"
#include "sim/worker/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;

namespace bittrue {
namespace {

/// MLIR decomposes a softmax on tensors only.
linalg::SoftmaxOp moveToTensors(RewriterBase &rewriter, linalg::SoftmaxOp op) {
  mlir::Location at = op.getLoc();
  Type type = memref::getTensorTypeFromMemRefType(op.getInput().getType());
  Value input =
      bufferization::ToTensorOp::create(rewriter, at, type, op.getInput());
  auto softmax = linalg::SoftmaxOp::create(rewriter, at, type, input, input,
                                           op.getDimension());
  bufferization::MaterializeInDestinationOp::create(
      rewriter, at, Type(), softmax->getResult(0), op.getOutput(),
      /*restrict=*/false, /*writable=*/true);
  rewriter.eraseOp(op);
  return softmax;
}

LogicalResult decompose(RewriterBase &rewriter, Operation *op) {
  rewriter.setInsertionPoint(op);
  if (auto pack = dyn_cast<linalg::PackOp>(op))
    return linalg::lowerPack(rewriter, pack);
  if (auto unpack = dyn_cast<linalg::UnPackOp>(op))
    return linalg::lowerUnPack(rewriter, unpack);
  auto softmax = cast<linalg::SoftmaxOp>(op);
  if (softmax->getNumResults() == 0)
    softmax = moveToTensors(rewriter, softmax);
  FailureOr<SmallVector<Value>> results = softmax.decomposeOperation(rewriter);
  if (succeeded(results))
    rewriter.replaceOp(softmax, *results);
  return results;
}

/// Rewrites each op of the given kinds, in a stage called `name`.
template <typename... Ops>
llvm::Error rewriteEach(ModuleOp module, StringRef name,
                        LogicalResult (*rewrite)(RewriterBase &, Operation *)) {
  SmallVector<Operation *> ops = collectOps(module, llvm::IsaPred<Ops...>);
  if (ops.empty())
    return llvm::Error::success();
  return runStage(module, name, [&]() -> LogicalResult {
    IRRewriter rewriter(module.getContext());
    for (Operation *op : ops)
      if (failed(rewrite(rewriter, op)))
        return op->emitOpError("cannot be lowered");
    return success();
  });
}

/// Bufferization takes a `to_tensor` only with the promise that nothing else
/// touches the buffer. A copy makes that true, whatever the op promises.
void snapshotBuffers(ModuleOp module) {
  module.walk([](bufferization::ToTensorOp op) {
    op.setRestrict(true);
    OpBuilder builder(op->getBlock(), std::next(op->getIterator()));
    auto copy = bufferization::AllocTensorOp::create(
        builder, op.getLoc(), cast<RankedTensorType>(op.getType()),
        ValueRange(), op.getResult());
    op.getResult().replaceAllUsesExcept(copy, copy);
  });
}

bool touchesTensors(Operation *op) {
  auto function = dyn_cast<func::FuncOp>(op);
  return isOfDialect(op, "bufferization") ||
         llvm::any_of(function ? TypeRange(function.getArgumentTypes())
                               : TypeRange(op->getResultTypes()),
                      llvm::IsaPred<TensorType>);
}

llvm::Error bufferize(ModuleOp module) {
  if (collectOps(module, touchesTensors).empty())
    return llvm::Error::success();
  snapshotBuffers(module);
  // Only the one of `arith` has a bufferization.
  module.walk([](tensor::BitcastOp op) {
    IRRewriter rewriter(op);
    rewriter.replaceOpWithNewOp<arith::BitcastOp>(op, op.getType(),
                                                  op.getSource());
  });
  // Bufferization would free the buffer under the tensors that go on in it.
  module.walk([](bufferization::DeallocTensorOp op) { op.erase(); });
  return runPasses(module, {"convert-elementwise-to-linalg",
                            "one-shot-bufferize{bufferize-function-boundaries "
                            "allow-return-allocs-from-loops}",
                            "convert-bufferization-to-memref"});
}

LogicalResult toLoops(RewriterBase &rewriter, Operation *op) {
  rewriter.setInsertionPoint(op);
  if (failed(linalg::linalgOpToLoops(rewriter, cast<linalg::LinalgOp>(op))))
    return failure();
  rewriter.eraseOp(op);
  return success();
}

/// Nothing says how a buffer is aligned here, so the promise could be false
/// through no fault of the kernel's.
LogicalResult dropAssumption(RewriterBase &rewriter, Operation *op) {
  rewriter.replaceOp(op, op->getOperand(0));
  return success();
}

/// An `alloca` in a loop lives for one iteration, but MLIR's lowering keeps
/// every one until the function returns, and so overflows the stack.
LogicalResult boundStack(RewriterBase &rewriter, Operation *operation) {
  auto op = cast<memref::AllocaOp>(operation);
  Operation *scope =
      op->getParentWithTrait<OpTrait::AutomaticAllocationScope>();
  if (!isa<LoopLikeOpInterface>(scope))
    return success();
  // Else two executions of the op may be alive at once, or one may be used
  // after its block.
  for (Operation *inner = op; inner->getParentOp() != scope;
       inner = inner->getParentOp())
    if (llvm::any_of(inner->getBlock()->getTerminator()->getOperandTypes(),
                     llvm::IsaPred<BaseMemRefType>) ||
        !inner->getParentRegion()->hasOneBlock())
      return success();

  Block &entry = op->getParentOfType<FunctionOpInterface>().front();
  if (op->getNumOperands() == 0) {
    rewriter.moveOpBefore(op, &entry, entry.begin());
    return success();
  }
  rewriter.setInsertionPoint(op);
  Operation *terminator = op->getBlock()->getTerminator();
  auto onHeap = rewriter.replaceOpWithNewOp<memref::AllocOp>(
      op, op.getType(), op.getDynamicSizes(), op.getSymbolOperands(),
      op.getAlignmentAttr());
  rewriter.setInsertionPoint(terminator);
  memref::DeallocOp::create(rewriter, onHeap.getLoc(), onHeap);
  return success();
}

} // namespace

llvm::Error lowerStructuredOps(ModuleOp module) {
  if (hasOp<linalg::SoftmaxOp>(module))
    module.getContext()->loadDialect<bufferization::BufferizationDialect>();
  if (llvm::Error error =
          rewriteEach<linalg::SoftmaxOp, linalg::PackOp, linalg::UnPackOp>(
              module, "decompose-linalg", decompose))
    return error;
  if (llvm::Error error = bufferize(module))
    return error;
  if (llvm::Error error = rewriteEach<linalg::LinalgOp>(
          module, "convert-linalg-to-loops", toLoops))
    return error;
  if (llvm::Error error = rewriteEach<memref::AssumeAlignmentOp>(
          module, "drop-assumptions", dropAssumption))
    return error;
  return rewriteEach<memref::AllocaOp>(module, "bound-stack", boundStack);
}

} // namespace bittrue
