// Applies the patterns of MLIR's conversions to the LLVM dialect.

#include "ir/Module.h"
#include "sim/jit/Stages.h"
#include "sim/worker/Passes.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace bittrue {
namespace {

/// The patterns of one stage. Collecting them costs more than applying them to
/// a small kernel, so they are kept for the life of the worker.
template <typename Populate>
const FrozenRewritePatternSet &keptPatterns(MLIRContext *context,
                                            Populate populate) {
  static const FrozenRewritePatternSet frozen = [&] {
    RewritePatternSet patterns(context);
    populate(patterns);
    return FrozenRewritePatternSet(std::move(patterns));
  }();
  return frozen;
}

/// Leaves views behind, so it goes before `expandViews`.
llvm::Error expandReallocs(ModuleOp module) {
  if (!hasOp<memref::ReallocOp>(module))
    return llvm::Error::success();
  return runPasses(module, {"expand-realloc"});
}

llvm::Error expandViews(ModuleOp module) {
  SmallVector<Operation *> views =
      collectOps(module, llvm::IsaPred<memref::SubViewOp, memref::ExpandShapeOp,
                                       memref::CollapseShapeOp>);
  if (views.empty())
    return llvm::Error::success();
  return runStage(module, "expand-strided-metadata", [&] {
    auto &patterns = keptPatterns(module.getContext(), [](auto &set) {
      memref::populateExpandStridedMetadataPatterns(set);
    });
    return applyOpPatternsGreedily(
        views, patterns,
        GreedyRewriteConfig().setStrictness(
            GreedyRewriteStrictness::ExistingAndNewOps));
  });
}

/// Rewrites each op of the dialect that is inside no other. Returns whether any
/// pattern applied.
bool rewriteOutermost(ModuleOp module, StringRef dialect,
                      PatternApplicator &patterns) {
  SmallVector<Operation *> outermost;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!isOfDialect(op, dialect))
      return WalkResult::advance();
    outermost.push_back(op);
    return WalkResult::skip();
  });
  PatternRewriter rewriter(module.getContext());
  bool changed = false;
  // Lowering a loop moves the rest of its block. From the back, which MLIR's
  // drivers do not offer, that takes linear time.
  for (Operation *op : llvm::reverse(outermost)) {
    rewriter.setInsertionPoint(op);
    changed |= succeeded(patterns.matchAndRewrite(op, rewriter));
  }
  return changed;
}

/// Converts what it can of the dialect, and leaves the rest.
template <typename Populate>
llvm::Error convertDialect(ModuleOp module, StringRef dialect, StringRef stage,
                           Populate populate) {
  if (!usesDialect(module, dialect))
    return llvm::Error::success();
  return runStage(module, stage, [&] {
    PatternApplicator patterns(keptPatterns(module.getContext(), populate));
    patterns.applyDefaultCostModel();
    while (rewriteOutermost(module, dialect, patterns))
      continue;
    return success();
  });
}

/// MLIR 22 expands floordivsi with a -1 of 64 bits, which it extends with
/// zeros.
LogicalResult expandWideFloorDiv(arith::FloorDivSIOp op,
                                 PatternRewriter &rewriter) {
  auto type = dyn_cast<IntegerType>(op.getType());
  if (!type || type.getWidth() <= 64)
    return failure();
  using enum arith::CmpIPredicate;
  mlir::Location at = op.getLoc();
  Value left = op.getLhs(), right = op.getRhs();
  Value zero = arith::ConstantIntOp::create(rewriter, at, type, 0);
  Value quotient = arith::DivSIOp::create(rewriter, at, left, right);
  Value product = arith::MulIOp::create(rewriter, at, quotient, right);
  Value signs = arith::XOrIOp::create(rewriter, at, left, right);
  Value roundedUp = arith::AndIOp::create(
      rewriter, at, arith::CmpIOp::create(rewriter, at, ne, product, left),
      arith::CmpIOp::create(rewriter, at, slt, signs, zero));
  rewriter.replaceOpWithNewOp<arith::SubIOp>(
      op, quotient, arith::ExtUIOp::create(rewriter, at, type, roundedUp));
  return success();
}

/// MLIR's expansions of `index.ceildivs` and `floordivs` overflow near the
/// least integer, and those of `arith` do not.
template <typename From, typename To>
LogicalResult divideInArith(From op, PatternRewriter &rewriter) {
  rewriter.replaceOpWithNewOp<To>(op, op.getLhs(), op.getRhs());
  return success();
}

void populateToLlvm(RewritePatternSet &patterns, StringRef dataLayout,
                    SymbolTableCollection *symbols) {
  static const LLVMTypeConverter types = [&] {
    LowerToLLVMOptions options(patterns.getContext());
    options.dataLayout = llvm::DataLayout(dataLayout);
    return LLVMTypeConverter(patterns.getContext(), options);
  }();
  patterns.add(expandWideFloorDiv, /*benefit=*/2);
  patterns.add(divideInArith<mlir::index::CeilDivSOp, arith::CeilDivSIOp>,
               /*benefit=*/2);
  patterns.add(divideInArith<mlir::index::FloorDivSOp, arith::FloorDivSIOp>,
               /*benefit=*/2);
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  arith::populateArithToLLVMConversionPatterns(types, patterns);
  cf::populateAssertToLLVMConversionPattern(types, patterns,
                                            /*abortOnFailure=*/true, symbols);
  cf::populateControlFlowToLLVMConversionPatterns(types, patterns);
  index::populateIndexToLLVMConversionPatterns(types, patterns);
  ub::populateUBToLLVMConversionPatterns(types, patterns);
  populateFinalizeMemRefToLLVMConversionPatterns(types, patterns, symbols);
  populateFuncToLLVMConversionPatterns(types, patterns, symbols);
  populateMathToLLVMConversionPatterns(types, patterns);
}

LogicalResult convertTheRest(ModuleOp module, StringRef dataLayout) {
  ConversionTarget target(*module.getContext());
  target.addLegalDialect<LLVM::LLVMDialect>();
  target.addLegalOp<ModuleOp, UnrealizedConversionCastOp>();
  static SymbolTableCollection symbols;
  auto &patterns = keptPatterns(module.getContext(), [&](auto &set) {
    populateToLlvm(set, dataLayout, &symbols);
  });
  ConversionConfig config;
  // MLIR's folders are among the things under test.
  config.foldingMode = DialectConversionFoldingMode::AfterPatterns;
  LogicalResult result =
      applyPartialConversion(module, target, patterns, config);
  symbols.invalidateSymbolTable(module);
  if (failed(result))
    return failure();
  SmallVector<UnrealizedConversionCastOp> casts;
  module.walk([&](UnrealizedConversionCastOp cast) { casts.push_back(cast); });
  reconcileUnrealizedCasts(casts);
  return success();
}

llvm::Error refuseLeftovers(ModuleOp module) {
  SmallVector<Operation *> left = collectOps(module, [&](Operation *op) {
    return op != module && !isOfDialect(op, "llvm");
  });
  if (left.empty())
    return llvm::Error::success();
  // Casts gather around the op that is really at fault.
  auto *cause =
      llvm::find_if_not(left, llvm::IsaPred<UnrealizedConversionCastOp>);
  Operation *op = cause == left.end() ? left.front() : *cause;
  return unsupported(locate(op), "the JIT has no lowering for '" +
                                     op->getName().getStringRef() + "'");
}

} // namespace

llvm::Error convertToLlvmDialect(ModuleOp module, StringRef dataLayout) {
  // Without it, MLIR and LLVM disagree on the size of an i65 in memory.
  module->setAttr(LLVM::LLVMDialect::getDataLayoutAttrName(),
                  StringAttr::get(module.getContext(), dataLayout));
  if (llvm::Error error = expandReallocs(module))
    return error;
  if (llvm::Error error = expandViews(module))
    return error;
  if (llvm::Error error =
          convertDialect(module, "affine", "lower-affine", [](auto &set) {
            populateAffineToStdConversionPatterns(set);
            affine::populateAffineExpandIndexOpsPatterns(set);
          }))
    return error;
  if (llvm::Error error =
          convertDialect(module, "scf", "convert-scf-to-cf", [](auto &set) {
            populateSCFToControlFlowConversionPatterns(set);
          }))
    return error;
  if (llvm::Error error = runStage(module, "convert-to-llvm", [&] {
        return convertTheRest(module, dataLayout);
      }))
    return error;
  return refuseLeftovers(module);
}

} // namespace bittrue
