#include "sim/jit/LowerTosa.h"

#include "ir/tosa/Values.h"
#include "sim/jit/Stages.h"
#include "sim/worker/Passes.h"
#include "sim/worker/Wire.h"
#include "sim/worker/Worker.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;

namespace bittrue {
namespace {

/// MLIR's passes do not take quantised types, so all types become plain ones.
/// The ops that read an unsigned type as such keep theirs, between casts.
void simplifyAroundUnsigned(ModuleOp module) {
  auto storedAs = [](Value value) {
    return cast<TensorType>(value.getType())
        .clone(storageTypeOf(value.getType()));
  };
  SmallVector<std::tuple<Operation *, Type, Type>> kept;
  for (Operation *op : collectOps(
           module,
           llvm::IsaPred<tosa::CastOp, tosa::ClampOp, tosa::MaxPool2dOp>))
    kept.emplace_back(op, storedAs(op->getOperand(0)),
                      storedAs(op->getResult(0)));
  simplifyTypes(module);

  for (auto [op, inputType, resultType] : kept) {
    ImplicitLocOpBuilder builder(op->getLoc(), op);
    if (Value input = op->getOperand(0); input.getType() != inputType)
      op->setOperand(
          0, UnrealizedConversionCastOp::create(builder, inputType, input)
                 .getResult(0));
    if (Value result = op->getResult(0); result.getType() != resultType) {
      builder.setInsertionPointAfter(op);
      auto plain =
          UnrealizedConversionCastOp::create(builder, result.getType(), result);
      result.replaceAllUsesExcept(plain.getResult(0), plain);
      result.setType(resultType);
    }
  }
}

/// A fault in a function that the kernel does not run is not the kernel's.
void eraseUncalled(ModuleOp module, StringRef top) {
  SymbolTable symbols(module);
  llvm::SetVector<Operation *> reached;
  reached.insert(symbols.lookup(top));
  for (size_t next = 0; next < reached.size(); ++next)
    reached[next]->walk([&](func::CallOp call) {
      reached.insert(symbols.lookup(call.getCallee()));
    });
  for (auto function : llvm::to_vector(module.getOps<func::FuncOp>()))
    if (!reached.contains(function))
      function.erase();
}

llvm::Error runOnFunctions(ModuleOp module, ArrayRef<StringLiteral> passes) {
  if (passes.empty())
    return llvm::Error::success();
  return runPasses(module, {"func.func(" + llvm::join(passes, ",") + ")"});
}

} // namespace

// Those of `tosa-to-linalg-pipeline` are without its validation, which rejects
// extensions unless a target names them.
ArrayRef<StringLiteral> tosaPasses() {
  static constexpr StringLiteral passes[] = {
      "lower-quant-ops",
      "tosa-optional-decompositions",
      "canonicalize",
      "tosa-infer-shapes",
      "tosa-make-broadcastable",
      "tosa-to-linalg-named",
      "canonicalize",
      "tosa-layerwise-constant-fold",
      "tosa-make-broadcastable",
      "tosa-to-scf",
      "tosa-to-linalg",
      "tosa-to-arith{include-apply-rescale=true}",
      "tosa-to-tensor"};
  return passes;
}

llvm::Error lowerTosa(ModuleOp module, size_t passes) {
  if (!usesTosaOrQuant(module))
    return llvm::Error::success();
  ArrayRef<StringLiteral> wanted = tosaPasses().take_front(passes);
  if (wanted.empty())
    return llvm::Error::success();
  // The first pass is the one that needs the parameters in the types.
  if (hasOp<quant::QuantizeCastOp, quant::DequantizeCastOp>(module))
    if (llvm::Error error = runOnFunctions(module, wanted.take_front()))
      return error;
  simplifyAroundUnsigned(module);
  if (usesDialect(module, "tosa"))
    if (llvm::Error error = runOnFunctions(module, wanted.drop_front()))
      return error;
  if (wanted.size() < tosaPasses().size())
    return llvm::Error::success();

  simplifyTypes(module);
  SmallVector<Operation *> left = collectOps(module, isTosaOrQuant);
  for (Operation *op : llvm::reverse(left)) {
    // The shapes that were operands outlive their users.
    if (!isOpTriviallyDead(op))
      return couldNotRun(locate(op), "MLIR has no lowering for this " +
                                         op->getName().getStringRef());
    op->erase();
  }
  return llvm::Error::success();
}

llvm::Expected<std::shared_ptr<Module>>
lowerTosaInWorker(const Kernel &kernel, TimeLimit limit, size_t passes) {
  std::shared_ptr<Module> copy = kernel.module->clone();
  eraseUncalled(copy->op(), kernel.top);
  Job job(protocol::Kind::LowerTosa, wire::encode(copy->serialize(), passes),
          limit, kernel.location);
  return job.runForModule();
}

} // namespace bittrue
