#include "ir/Functions.h"

#include "mlir/IR/SymbolTable.h"

using namespace mlir;

namespace bittrue {

func::FuncOp topFunction(const Kernel &kernel) {
  return kernel.module->op().lookupSymbol<func::FuncOp>(kernel.top);
}

SmallVector<func::FuncOp> uncalledFunctions(ModuleOp module) {
  llvm::DenseSet<StringRef> called;
  for (func::FuncOp function : module.getOps<func::FuncOp>())
    function.walk([&](func::CallOp call) {
      if (call.getCallee() != function.getName())
        called.insert(call.getCallee());
    });
  SmallVector<func::FuncOp> uncalled;
  for (func::FuncOp function : module.getOps<func::FuncOp>())
    if (!function.isExternal() && !called.contains(function.getName()))
      uncalled.push_back(function);
  return uncalled;
}

SmallVector<Value> returnedValues(func::FuncOp function, unsigned index) {
  SmallVector<Value> values;
  for (Block &block : function.getBody())
    if (auto exit = dyn_cast<func::ReturnOp>(block.getTerminator()))
      values.push_back(exit.getOperand(index));
  return values;
}

} // namespace bittrue
