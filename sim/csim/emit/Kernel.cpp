// From a Kernel to its C++: which functions are needed, and which ops are
// known.
#include "ir/Types.h"
#include "ir/analysis/State.h"
#include "ir/dialect/AlloDialect.h"
#include "ir/tosa/Values.h"
#include "sim/csim/Csim.h"
#include "sim/csim/Inexpressible.h"
#include "sim/csim/Ports.h"
#include "sim/csim/emit/Emitter.h"
#include "sim/csim/emit/Tensors.h"
#include "sim/jit/LowerTosa.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

using namespace mlir;

namespace bittrue {
namespace emit {

const OpTable &OpTable::get() {
  static const OpTable table = [] {
    OpTable all;
    for (auto *add : {addIntegerOps, addFloatOps, addFixedOps, addBitOps,
                      addAffineOps, addControlOps, addFunctionOps, addMemoryOps,
                      addViewOps, addLinalgOps, addStreamOps})
      add(all);
    return all;
  }();
  return table;
}

void OpTable::ignore(ArrayRef<StringRef> names) {
  for (StringRef name : names)
    add(name, [](Emitter &, Operation *) {});
}

const OpTable::Handler *OpTable::find(OperationName name) const {
  StringRef key = name.getStringRef();
  if (name.hasTrait<allo::ScheduleOp>())
    key = allo::CreateOpHandleOp::getOperationName();
  else if (name.hasInterface<linalg::LinalgOp>())
    key = linalg::GenericOp::getOperationName();
  auto found = handlers.find(key);
  return found == handlers.end() ? nullptr : &found->second;
}

} // namespace emit

namespace {

bool isSupported(OperationName name) {
  return emit::OpTable::get().find(name) || emit::isBufferized(name);
}

/// What the op has that no design for HLS does; empty if nothing.
StringRef inexpressiblePartOf(Operation *op) {
  auto function = dyn_cast<func::FuncOp>(op);
  TypeRange types = function ? TypeRange(function.getArgumentTypes())
                             : TypeRange(op->getResultTypes());
  if (llvm::any_of(types, [](Type type) {
        return isa<VectorType>(type) || vectorElementOf(type);
      }))
    return "MLIR's vectors";
  auto isFloat8 = [](Type type) {
    std::optional<ElementType> element = elementTypeOf(type);
    return element && element->isFloat8();
  };
  if (llvm::any_of(types, isFloat8))
    return "floats of 8 bits";
  StringRef dialect = op->getName().getDialectNamespace();
  return isSupported(op->getName()) ? ""
         : dialect == "vector"      ? "the vector dialect"
         : dialect == "llvm"        ? "the LLVM dialect"
                                    : "";
}

/// `top` and all that it calls. Refuses the first op that cannot be emitted,
/// unless a later one makes the whole kernel Inexpressible.
llvm::Expected<SmallVector<func::FuncOp>> reachable(SymbolTable &symbols,
                                                    StringRef top) {
  llvm::SetVector<func::FuncOp> functions;
  functions.insert(symbols.lookup<func::FuncOp>(top));
  std::optional<Note> gap, foreign;
  auto visit = [&](Operation *op) {
    if (StringRef part = inexpressiblePartOf(op); !part.empty() && !foreign)
      foreign = {part.str(), locate(op)};
    if (!gap && !isSupported(op->getName()))
      gap = {"does not support '" + op->getName().getStringRef().str() + "'",
             locate(op)};
    auto call = dyn_cast<func::CallOp>(op);
    if (!call)
      return;
    auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
    if (!gap && callee.isExternal())
      gap = {"cannot call '" + call.getCallee().str() + "', which has no body",
             locate(op)};
    functions.insert(callee);
  };
  for (size_t next = 0; next < functions.size(); ++next)
    func::FuncOp(functions[next]).walk<WalkOrder::PreOrder>(visit);
  if (foreign)
    return llvm::make_error<Inexpressible>(
        foreign->location,
        "C-sim does not run this kernel, since HLS C++ has no counterpart of " +
            foreign->message);
  if (gap)
    return unsupported(gap->location, "C-sim " + gap->message);
  return SmallVector<func::FuncOp>(functions.getArrayRef());
}

llvm::Expected<EmittedKernel> emitModule(const Module &module, StringRef top,
                                         bool mayBufferize) {
  SymbolTable symbols(module.op());
  auto functions = reachable(symbols, top);
  if (!functions)
    return functions.takeError();
  if (!mayBufferize || llvm::none_of(*functions, emit::usesTensors))
    return emit::Emitter(*functions, symbols).emit();
  std::shared_ptr<Module> copy = module.clone();
  if (llvm::Error error = emit::bufferize(copy->op()))
    return error;
  return emitModule(*copy, top, /*mayBufferize=*/false);
}

} // namespace

llvm::Expected<EmittedKernel> emitKernel(const Kernel &kernel) {
  if (!usesTosaOrQuant(kernel.module->op()))
    return emitModule(*kernel.module, kernel.top, /*mayBufferize=*/true);
  auto lowered = lowerTosaInWorker(kernel, CsimOptions().compileLimit);
  if (!lowered)
    return lowered.takeError();
  return emitModule(**lowered, kernel.top, /*mayBufferize=*/true);
}

Interface interfaceOf(const Kernel &kernel) {
  Interface interface{kernel.top, kernel.hinted};
  interface.location = kernel.location;
  interface.globals = publicGlobals(*kernel.module);
  interface.repeats.resize(kernel.hinted.results.size());
  if (kernel.foreign) {
    interface.cpp = static_cast<const CppPorts &>(*kernel.foreign);
    interface.goesByNumbers = true;
  }
  auto top = kernel.module->op().lookupSymbol<func::FuncOp>(kernel.top);
  if (!top || top.isExternal())
    return interface;
  interface.keepsState = keepsState(kernel);
  auto exit = dyn_cast<func::ReturnOp>(top.front().getTerminator());
  if (!exit)
    return interface;
  llvm::DenseMap<Value, size_t> first;
  for (BlockArgument argument : top.getArguments())
    first[argument] = argument.getArgNumber();
  for (auto [index, value] : llvm::enumerate(exit.getOperands()))
    if (auto [entry, isNew] =
            first.try_emplace(value, top.getNumArguments() + index);
        !isNew)
      interface.repeats[index] = entry->second;
  return interface;
}

std::vector<std::string> csimOps() {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<affine::AffineDialect, allo::AlloDialect,
                      bufferization::BufferizationDialect,
                      cf::ControlFlowDialect, func::FuncDialect,
                      index::IndexDialect, linalg::LinalgDialect,
                      math::MathDialect, scf::SCFDialect, ub::UBDialect>();
  std::vector<std::string> names;
  for (RegisteredOperationName name : context.getRegisteredOperations())
    if (isSupported(name))
      names.push_back(name.getStringRef().str());
  llvm::sort(names);
  return names;
}

} // namespace bittrue
