#include "sim/csim/emit/Tensors.h"

#include "ir/Module.h"
#include "ir/Signedness.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/FuncBufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/ControlFlow/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/Linalg/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tensor/IR/TensorInferTypeOpInterfaceImpl.h"
#include "mlir/Dialect/Tensor/Transforms/BufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Tensor/Transforms/SubsetInsertionOpInterfaceImpl.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace bittrue::emit {
namespace {

bool hasTensor(TypeRange types) {
  return llvm::any_of(types, llvm::IsaPred<TensorType>);
}

/// The loads that the passes make have no mark, so a cast after each keeps it.
void keepMark(Operation *load) {
  Value loaded = load->getResult(0);
  if (!isMarked(load) || !loaded.getType().isSignlessInteger())
    return;
  OpBuilder builder(load->getContext());
  builder.setInsertionPointAfter(load);
  auto cast = arith::BitcastOp::create(builder, load->getLoc(),
                                       loaded.getType(), loaded);
  cast->setAttr("unsigned", builder.getUnitAttr());
  loaded.replaceAllUsesExcept(cast, cast);
}

/// A tensor is the buffer as it was, which MLIR leaves to us to ensure.
void takeSnapshot(bufferization::ToTensorOp op) {
  Value buffer = op.getBuffer();
  auto type = dyn_cast<MemRefType>(buffer.getType());
  if (!type)
    return;
  OpBuilder builder(op);
  Value copy = memref::AllocOp::create(
      builder, op.getLoc(), memref::getMixedSizes(builder, op.getLoc(), buffer),
      type.getElementType());
  memref::CopyOp::create(builder, op.getLoc(), buffer, copy);
  op.getBufferMutable().assign(copy);
  op.setRestrict(true);
  op.setWritable(true);
}

void registerModels(MLIRContext &context) {
  DialectRegistry registry;
  arith::registerBufferizableOpInterfaceExternalModels(registry);
  bufferization::func_ext::registerBufferizableOpInterfaceExternalModels(
      registry);
  cf::registerBufferizableOpInterfaceExternalModels(registry);
  linalg::registerBufferizableOpInterfaceExternalModels(registry);
  scf::registerBufferizableOpInterfaceExternalModels(registry);
  tensor::registerBufferizableOpInterfaceExternalModels(registry);
  tensor::registerInferTypeOpInterfaceExternalModels(registry);
  context.appendDialectRegistry(registry);
  context.loadDialect<arith::ArithDialect, memref::MemRefDialect>();
}

} // namespace

bool isBufferized(OperationName name) {
  static const llvm::StringSet<> names = {
      "bufferization.alloc_tensor",
      "bufferization.materialize_in_destination",
      "bufferization.to_buffer",
      "bufferization.to_tensor",
      "linalg.pack",
      "linalg.unpack",
      "tensor.cast",
      "tensor.collapse_shape",
      "tensor.concat",
      "tensor.dim",
      "tensor.empty",
      "tensor.expand_shape",
      "tensor.extract",
      "tensor.extract_slice",
      "tensor.from_elements",
      "tensor.generate",
      "tensor.insert",
      "tensor.insert_slice",
      "tensor.pad",
      "tensor.parallel_insert_slice",
      "tensor.rank",
      "tensor.reshape",
      "tensor.splat",
      "tensor.yield"};
  return names.contains(name.getStringRef());
}

bool usesTensors(func::FuncOp function) {
  return hasTensor(function.getArgumentTypes()) ||
         function
             .walk([](Operation *op) {
               return hasTensor(op->getResultTypes()) ? WalkResult::interrupt()
                                                      : WalkResult::advance();
             })
             .wasInterrupted();
}

llvm::Error bufferize(ModuleOp module) {
  registerModels(*module.getContext());
  IRRewriter rewriter(module.getContext());
  module.walk([&](Operation *op) {
    rewriter.setInsertionPoint(op);
    // One that stays is refused later.
    if (auto pack = dyn_cast<linalg::PackOp>(op))
      std::ignore = linalg::lowerPack(rewriter, pack);
    else if (auto unpack = dyn_cast<linalg::UnPackOp>(op))
      std::ignore = linalg::lowerUnPack(rewriter, unpack);
  });
  bool affineCarriesTensors = false;
  module.walk([&](Operation *op) {
    if (isa<tensor::ExtractOp, affine::AffineLoadOp>(op))
      keepMark(op);
    if (auto snapshot = dyn_cast<bufferization::ToTensorOp>(op))
      takeSnapshot(snapshot);
    affineCarriesTensors |= isa<affine::AffineForOp, affine::AffineIfOp>(op) &&
                            hasTensor(op->getResultTypes());
  });

  bufferization::OneShotBufferizePassOptions options;
  options.allowReturnAllocsFromLoops = true;
  options.allowUnknownOps = true;
  options.bufferizeFunctionBoundaries = true;
  options.functionBoundaryTypeConversion =
      bufferization::LayoutMapOption::IdentityLayoutMap;
  PassManager passes(module.getContext());
  if (affineCarriesTensors)
    passes.addPass(createLowerAffinePass());
  passes.addPass(createConvertElementwiseToLinalgPass());
  passes.addPass(bufferization::createOneShotBufferizePass(options));

  Location where = locate(module);
  std::string why;
  ScopedDiagnosticHandler handler(module.getContext(), [&](Diagnostic &said) {
    if (why.empty() && said.getSeverity() == DiagnosticSeverity::Error) {
      where = locate(said.getLocation());
      why = said.str();
    }
  });
  if (failed(passes.run(module)))
    return unsupported(where, "C-sim cannot put tensors into buffers: " + why);
  return llvm::Error::success();
}

} // namespace bittrue::emit
