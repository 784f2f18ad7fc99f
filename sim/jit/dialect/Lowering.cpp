#include "sim/jit/dialect/Lowering.h"

#include "ir/Module.h"
#include "ir/Signedness.h"
#include "ir/Types.h"
#include "sim/jit/dialect/Patterns.h"
#include "sim/jit/dialect/RuntimeCalls.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Transforms/RegionUtils.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;

namespace bittrue {
namespace lowering {

void forEachElement(BitBuilder &builder, Value array,
                    function_ref<void(ValueRange)> visit) {
  OpBuilder::InsertionGuard guard(builder);
  auto type = cast<ShapedType>(array.getType());
  auto index = [&](int64_t number) {
    return builder.make<arith::ConstantIndexOp>(number);
  };
  SmallVector<Value> subscripts;
  for (int64_t dimension = 0; dimension < type.getRank(); ++dimension) {
    Value size = type.isDynamicDim(dimension)
                     ? builder.make<memref::DimOp>(array, dimension)
                     : index(type.getDimSize(dimension));
    auto loop = scf::ForOp::create(builder, index(0), size, index(1));
    subscripts.push_back(loop.getInductionVar());
    builder.setInsertionPointToStart(loop.getBody());
  }
  visit(subscripts);
}

namespace {

bool isOfAllo(Operation *op) {
  return isa_and_present<allo::AlloDialect>(op->getDialect());
}

Operation *findOp(ModuleOp module, function_ref<bool(Operation *)> isWanted) {
  Operation *found = nullptr;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    found = isWanted(op) ? op : nullptr;
    return found ? WalkResult::interrupt() : WalkResult::advance();
  });
  return found;
}

void eraseScheduleOps(ModuleOp module) {
  module.walk<WalkOrder::PreOrder>([](Operation *op) {
    if (!op->hasTrait<allo::ScheduleOp>())
      return WalkResult::advance();
    op->dropAllUses();
    op->erase();
    return WalkResult::skip();
  });
}

Readings readOperands(ModuleOp module) {
  Signedness signedness(module);
  Readings readings;
  module.walk([&](Operation *op) {
    if (!isa<allo::IntToFixedOp, allo::PrintOp, allo::PrintMemRefOp>(op))
      return;
    auto letters = op->getAttrOfType<StringAttr>("signedness");
    auto &types = readings[op];
    for (auto [index, operand] : llvm::enumerate(op->getOperands())) {
      bool saysUnsigned =
          !isa<allo::IntToFixedOp>(op) &&
          (isMarked(op) ||
           (letters && letters.strref().substr(index).starts_with("u")));
      ElementType type = *elementTypeOf(operand.getType());
      if (getElementTypeOrSelf(operand).isSignlessInteger())
        type.isSigned = !saysUnsigned && !signedness.isTypedUnsigned(operand);
      types.push_back(type);
    }
  });
  return readings;
}

void rewriteOps(ModuleOp module, RuntimeCalls &calls) {
  MLIRContext *context = module.getContext();
  context->loadDialect<affine::AffineDialect, arith::ArithDialect,
                       func::FuncDialect, LLVM::LLVMDialect, math::MathDialect,
                       memref::MemRefDialect, scf::SCFDialect,
                       bufferization::BufferizationDialect>();
  // The driver below passes over unreachable blocks.
  IRRewriter rewriter(context);
  std::ignore = eraseUnreachableBlocks(rewriter, module->getRegions());

  Readings readings = readOperands(module);
  RewritePatternSet patterns(context);
  addFixedPointPatterns(patterns, readings, calls.symbols);
  addFloatCastPatterns(patterns);
  addBitPatterns(patterns);
  addRuntimePatterns(patterns, readings, calls);
  walkAndApplyPatterns(module, std::move(patterns));
  module.walk([&](allo::StreamGlobalOp global) {
    calls.symbols.getSymbolTable(global->getParentOp()).erase(global);
  });
}

/// Ops of other dialects only move these types around, so they stay as they
/// are.
void replaceTypes(ModuleOp module) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([](Type type) -> std::optional<Type> {
    if (isa<allo::FixedType, allo::UFixedType, allo::StructType>(type))
      return IntegerType::get(type.getContext(), allo::bitWidthOf(type));
    if (isa<allo::StreamType>(type))
      return IntegerType::get(type.getContext(), 64);
    auto buffer = dyn_cast<MemRefType>(type);
    if (buffer && hasPartitionLayout(buffer))
      return MemRefType(MemRefType::Builder(buffer).setLayout({}));
    return std::nullopt;
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
  module.walk([](UnrealizedConversionCastOp cast) {
    if (!llvm::equal(cast.getOperandTypes(), cast.getResultTypes()))
      return;
    cast.replaceAllUsesWith(cast.getOperands());
    cast.erase();
  });
}

} // namespace
} // namespace lowering

llvm::Error lowerAlloDialect(ModuleOp module) {
  using namespace lowering;
  eraseScheduleOps(module);
  // Without streams no call can wait, so running them in order is the same.
  bool hasStreams = findOp(module, [](Operation *op) {
    return isa<allo::StreamConstructOp, allo::StreamGlobalOp>(op);
  });
  SymbolTableCollection symbols;
  RuntimeCalls calls(module, symbols);
  if (findOp(module, isOfAllo))
    rewriteOps(module, calls);
  if (Operation *left = findOp(module, isOfAllo))
    return unsupported(locate(left),
                       "the JIT does not run '" + userOpName(left) + "'");
  replaceTypes(module);
  if (hasStreams)
    spawnDataflowCalls(module, calls);
  return llvm::Error::success();
}

} // namespace bittrue
