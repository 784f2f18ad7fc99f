// Cuts a module down to one kernel that can reach nothing outside it.

#include "ir/Module.h"
#include "sim/jit/Host.h"
#include "sim/jit/Stages.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace bittrue {
namespace {

bool isDeclaration(Operation *symbol) {
  if (auto function = dyn_cast<FunctionOpInterface>(symbol))
    return function.isExternal();
  if (auto global = dyn_cast<memref::GlobalOp>(symbol))
    return global.isExternal();
  auto global = dyn_cast<LLVM::GlobalOp>(symbol);
  return global && !global.getValueOrNull() && !global.getInitializerBlock();
}

/// Whether one of MLIR's lowerings declared it, rather than the user.
/// `convert-math-to-libm` marks its declarations as reading no memory.
bool isLibraryFunction(Operation *symbol) {
  return (isa<LLVM::LLVMFuncOp>(symbol) || symbol->hasAttr("llvm.readnone")) &&
         host::isCallable(SymbolTable::getSymbolName(symbol));
}

llvm::Error refuseExternal(Operation *user, Operation *symbol) {
  StringRef name = SymbolTable::getSymbolName(symbol);
  return unsupported(
      locate(user),
      isa<FunctionOpInterface>(symbol)
          ? "the JIT does not call the external function '" + name + "'"
          : "the JIT has no value for the external global '" + name + "'");
}

llvm::Expected<llvm::SetVector<Operation *>> reachableFrom(Operation *top,
                                                           ModuleOp module) {
  SymbolTable table(module);
  llvm::SetVector<Operation *> reached;
  reached.insert(top);
  for (size_t next = 0; next < reached.size(); ++next) {
    auto uses = SymbolTable::getSymbolUses(reached[next]);
    if (!uses)
      continue;
    for (const SymbolTable::SymbolUse &use : *uses) {
      Operation *symbol = table.lookup(use.getSymbolRef().getRootReference());
      if (!symbol)
        continue;
      if (isDeclaration(symbol) && !isLibraryFunction(symbol))
        return refuseExternal(use.getUser(), symbol);
      reached.insert(symbol);
    }
  }
  return reached;
}

/// Whether the op could run code that is not in the module.
bool escapes(Operation *op) {
  auto call = dyn_cast<LLVM::CallOp>(op);
  return (call && !call.getCallee()) ||
         isa<LLVM::InlineAsmOp, LLVM::CallIntrinsicOp, LLVM::InvokeOp>(op);
}

bool isReserved(StringRef name) {
  return host::symbols().contains(name) || name.starts_with("llvm.") ||
         name.empty() || name.contains('\0');
}

void renameReserved(ModuleOp module) {
  unsigned counter = 0;
  for (Operation &symbol : *module.getBody()) {
    // The C wrapper would be one more name, and one more function to compile.
    symbol.removeAttr(LLVM::LLVMDialect::getEmitCWrapperAttrName());
    if (isDeclaration(&symbol) ||
        !isReserved(SymbolTable::getSymbolName(&symbol)))
      continue;
    StringAttr name;
    do
      name = StringAttr::get(module.getContext(), "user" + Twine(counter++));
    while (module.lookupSymbol(name));
    std::ignore = SymbolTable::replaceAllSymbolUses(&symbol, name, module);
    SymbolTable::setSymbolName(&symbol, name);
  }
}

} // namespace

llvm::Error isolate(ModuleOp module, Operation *top) {
  auto reached = reachableFrom(top, module);
  if (!reached)
    return reached.takeError();
  for (Operation &op :
       llvm::make_early_inc_range(llvm::reverse(*module.getBody())))
    if (!reached->contains(&op))
      op.erase();
  // They may name another target, or hold assembly.
  module->setAttrs(ArrayRef<NamedAttribute>());

  if (auto ops = collectOps(module, escapes); !ops.empty())
    return unsupported(locate(ops.front()),
                       "the JIT does not run this '" +
                           ops.front()->getName().getStringRef() +
                           "', which could reach outside the kernel");
  renameReserved(module);
  return llvm::Error::success();
}

} // namespace bittrue
