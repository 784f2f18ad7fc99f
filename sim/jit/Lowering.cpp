#include "sim/jit/Lowering.h"

#include "sim/jit/Float8.h"
#include "sim/jit/LowerTosa.h"
#include "sim/jit/Stages.h"
#include "sim/jit/dialect/Lowering.h"
#include "sim/worker/Channel.h"
#include "sim/worker/Passes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"

using namespace mlir;

namespace bittrue {
namespace {

/// The worker has one context, so once is enough.
void prepareContext(MLIRContext &context) {
  static bool done = false;
  if (std::exchange(done, true))
    return;
  // Patterns are kept from one kernel to the next. One that was made before its
  // dialect was loaded would then match the wrong op.
  context.loadDialect<mlir::index::IndexDialect, math::MathDialect,
                      ub::UBDialect, affine::AffineDialect, arith::ArithDialect,
                      cf::ControlFlowDialect, LLVM::LLVMDialect,
                      memref::MemRefDialect, scf::SCFDialect>();
  registerBuiltinDialectTranslation(context);
  registerLLVMDialectTranslation(context);
}

std::vector<ArgumentLayout> argumentLayouts(func::FuncOp top) {
  std::vector<ArgumentLayout> layouts;
  for (Type type : top.getArgumentTypes()) {
    ArgumentLayout &layout = layouts.emplace_back();
    if (auto memref = dyn_cast<MemRefType>(type))
      std::ignore = memref.getStridesAndOffset(layout.strides, layout.offset);
  }
  return layouts;
}

/// The stages after which there are only scalars, memrefs and plain
/// arithmetic on vectors.
llvm::Error lowerToLoops(ModuleOp module, StringAttr top, bool optimises) {
  channel::enterStage("lower-allo-dialect");
  if (llvm::Error error = lowerAlloDialect(module))
    return error;
  if (llvm::Error error = lowerTosa(module))
    return error;
  simplifyTypes(module);
  if (llvm::Error error = lowerStructuredOps(module))
    return error;
  if (optimises)
    orderLoops(module, module.lookupSymbol(top));
  if (llvm::Error error = wrapVectorPorts(module, top))
    return error;
  lowerFloat8(module);
  if (llvm::Error error = lowerVectors(module))
    return error;
  return lowerMath(module);
}

/// Verifies for itself, since MLIR does not pass on what LLVM's verifier says.
std::unique_ptr<llvm::Module> translate(ModuleOp module,
                                        llvm::LLVMContext &context) {
  auto code = translateModuleToLLVMIR(module, context, "kernel",
                                      /*disableVerification=*/true);
  std::string problem;
  llvm::raw_string_ostream out(problem);
  if (!code || !llvm::verifyModule(*code, &out))
    return code;
  emitError(module.getLoc(), problem);
  return nullptr;
}

/// A load of an `i5` takes the other bits of its byte to be zero, as a store
/// leaves them. Those of an unwritten cell would get past a mask.
void clearStackPadding(llvm::Function &function) {
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    auto *slot = dyn_cast<llvm::AllocaInst>(&instruction);
    if (!slot || slot->getAllocatedType()->getScalarSizeInBits() % 8 == 0)
      continue;
    llvm::IRBuilder<> builder(slot->getNextNode());
    llvm::Value *bytes = builder.CreateMul(
        builder.CreateZExt(slot->getArraySize(), builder.getInt64Ty()),
        builder.getInt64(function.getDataLayout().getTypeAllocSize(
            slot->getAllocatedType())));
    builder.CreateMemSet(slot, builder.getInt8(0), bytes, slot->getAlign());
  }
}

} // namespace

llvm::Expected<Lowered> lower(Module &source, StringRef topName,
                              StringRef dataLayout, llvm::LLVMContext &context,
                              bool optimises) {
  ModuleOp module = source.op();
  prepareContext(*module.getContext());
  auto top = module.lookupSymbol<func::FuncOp>(topName);
  if (!top || top.isExternal())
    return unsupported(locate(module), "the JIT finds no function '" + topName +
                                           "' in the outermost module");
  if (llvm::Error error = isolate(module, top))
    return error;
  StringAttr symbol = top.getSymNameAttr();
  if (llvm::Error error = lowerToLoops(module, symbol, optimises))
    return error;

  Lowered lowered;
  lowered.layouts = argumentLayouts(module.lookupSymbol<func::FuncOp>(symbol));
  if (llvm::Error error = convertToLlvmDialect(module, dataLayout))
    return error;
  if (llvm::Error error = runStage(module, "mlir-to-llvmir", [&] {
        lowered.code = translate(module, context);
        return success(lowered.code != nullptr);
      }))
    return error;
  llvm::for_each(*lowered.code, clearStackPadding);
  lowered.top = lowered.code->getFunction(symbol);
  return lowered;
}

} // namespace bittrue
