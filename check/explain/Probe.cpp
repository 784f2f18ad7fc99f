#include "check/explain/Probe.h"

#include "ir/Functions.h"
#include "ir/Types.h"
#include "ir/tosa/Values.h"

#include "mlir/IR/Builders.h"

using namespace mlir;

namespace bittrue {

bool usesTosa(const Kernel &kernel) {
  return usesTosaOrQuant(kernel.module->op());
}

std::vector<Layer> layersBehind(const Kernel &kernel, size_t output) {
  func::FuncOp top = topFunction(kernel);
  if (!top.getBody().hasOneBlock() || output >= top.getNumResults())
    return {};
  Block &body = top.front();
  llvm::DenseSet<Value> needed{body.getTerminator()->getOperand(output)};
  std::vector<Layer> layers;
  size_t position = body.getOperations().size();
  for (Operation &op : llvm::reverse(body)) {
    --position;
    auto results = llvm::filter_to_vector(
        op.getResults(), [&](Value value) { return needed.contains(value); });
    if (results.empty() || op.hasTrait<OpTrait::ConstantLike>())
      continue;
    op.walk([&](Operation *user) { needed.insert_range(user->getOperands()); });
    auto call = dyn_cast<func::CallOp>(op);
    for (OpResult result : llvm::reverse(results))
      if (!isa<BaseMemRefType>(result.getType()) &&
          elementTypeOf(result.getType()))
        layers.push_back({userOpName(&op), locate(&op), position,
                          result.getResultNumber(),
                          call ? call.getCallee().str() : ""});
  }
  std::ranges::reverse(layers);
  return layers;
}

/// `choose` is given the ops of a copy's body.
static llvm::Expected<Kernel>
withResults(const Kernel &kernel,
            function_ref<SmallVector<Value>(ArrayRef<Operation *>)> choose) {
  std::shared_ptr<Module> copy = kernel.module->clone();
  SymbolTable symbols(copy->op());
  // A copy of the function, since others may call it.
  auto probe = symbols.lookup<func::FuncOp>(kernel.top).clone();
  symbols.insert(probe);
  SmallVector<Value> results =
      choose(llvm::to_vector(llvm::make_pointer_range(probe.front())));
  probe.front().getTerminator()->setOperands(results);
  probe.removeResAttrsAttr();
  probe->removeAttr("otypes");
  probe.setType(Builder(probe).getFunctionType(probe.getArgumentTypes(),
                                               ValueRange(results)));
  probe.setPublic();
  return findKernel(copy, probe.getName());
}

llvm::Expected<Kernel> returning(const Kernel &kernel, ArrayRef<Layer> layers) {
  return withResults(kernel, [&](ArrayRef<Operation *> ops) {
    SmallVector<Value> results;
    for (const Layer &layer : layers)
      results.push_back(ops[layer.position]->getResult(layer.result));
    return results;
  });
}

llvm::Expected<Kernel> returningOperands(const Kernel &kernel,
                                         const Layer &layer) {
  return withResults(kernel, [&](ArrayRef<Operation *> ops) {
    return SmallVector<Value>(ops[layer.position]->getOperands());
  });
}

} // namespace bittrue
