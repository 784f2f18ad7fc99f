// Takes the `vector` dialect to the LLVM dialect by MLIR's passes, and mends
// what those leave to the target.

#include "ir/ElementType.h"
#include "sim/jit/Stages.h"
#include "sim/jit/VectorForms.h"
#include "sim/worker/Passes.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace bittrue {
namespace {

/// Marks the ops that were in the LLVM dialect before, which stay as they are.
constexpr StringLiteral givenMark = "given";

bool usesVectorValues(ModuleOp module) {
  return usesDialect(module, "vector") ||
         !collectOps(module, [](Operation *op) {
            return !isOfDialect(op, "llvm") &&
                   llvm::any_of(llvm::concat<Type>(op->getOperandTypes(),
                                                   op->getResultTypes()),
                                llvm::IsaPred<VectorType>);
          }).empty();
}

llvm::Error lowerScans(ModuleOp module) {
  SmallVector<Operation *> scans =
      collectOps(module, llvm::IsaPred<vector::ScanOp>);
  if (scans.empty())
    return llvm::Error::success();
  return runStage(module, "lower-vector-scan", [&] {
    RewritePatternSet patterns(module.getContext());
    vector::populateVectorScanLoweringPatterns(patterns);
    return applyOpPatternsGreedily(scans, std::move(patterns),
                                   GreedyRewriteConfig().setStrictness(
                                       GreedyRewriteStrictness::ExistingOps));
  });
}

/// LLVM packs the lanes of a vector in memory, and a memref pads each cell to
/// `storageBytes`. So the access gets lanes as wide as the cells.
void accessWholeCells(Operation *access) {
  using namespace LLVM;
  bool writes = access->getNumResults() == 0;
  Value data = writes ? access->getOperand(0) : access->getResult(0);
  auto type = dyn_cast<VectorType>(data.getType());
  if (!type || !type.getElementType().isInteger())
    return;
  ImplicitLocOpBuilder builder(access->getLoc(), access);
  VectorType wide = type.clone(
      builder.getIntegerType(8 * storageBytes(type.getElementTypeBitWidth())));
  if (wide == type)
    return;
  // The third operand of a masked load gives the lanes that it does not read.
  if (unsigned given = writes ? 0 : 2; given < access->getNumOperands())
    access->setOperand(
        given, ZExtOp::create(builder, wide, access->getOperand(given)));
  if (writes)
    return;
  builder.setInsertionPointAfter(access);
  data.setType(wide);
  auto narrow = TruncOp::create(builder, type, data);
  data.replaceAllUsesExcept(narrow, narrow);
}

void mendLowered(Operation *op) {
  using namespace LLVM;
  if (op->removeDiscardableAttr(givenMark))
    return;
  if (isa<LoadOp, StoreOp, MaskedLoadOp, MaskedStoreOp, masked_expandload,
          masked_compressstore>(op))
    return accessWholeCells(op);
  // `vector.fma` rounds once, which `fmuladd` need not.
  if (isa<FMulAddOp>(op))
    IRRewriter(op).replaceOpWithNewOp<FMAOp>(
        op, op->getOperand(0), op->getOperand(1), op->getOperand(2));
}

} // namespace

llvm::Error lowerVectors(ModuleOp module) {
  if (!usesVectorValues(module))
    return llvm::Error::success();
  module.getContext()->loadDialect<vector::VectorDialect>();
  if (usesDialect(module, "affine"))
    if (llvm::Error error = runPasses(module, {"lower-affine"}))
      return error;
  if (llvm::Error error = normalizeVectorOps(module))
    return error;
  if (llvm::Error error = lowerScans(module))
    return error;
  module.walk([](Operation *op) {
    if (isOfDialect(op, "llvm"))
      op->setDiscardableAttr(givenMark, UnitAttr::get(op->getContext()));
  });
  // Unless it unrolls, `convert-vector-to-scf` grows the stack in each loop.
  if (llvm::Error error = runPasses(
          module, {"func.func(lower-vector-mask,lower-vector-multi-reduction)",
                   "convert-vector-to-scf{full-unroll}",
                   "convert-vector-to-llvm{force-32bit-vector-indices=false}"}))
    return error;
  module.walk(mendLowered);
  return llvm::Error::success();
}

} // namespace bittrue
