#include "ir/analysis/ValueFlow.h"

#include "ir/Functions.h"
#include "ir/Signedness.h"
#include "ir/dialect/AlloDialect.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;

namespace bittrue {

ValueFlow::ValueFlow(ModuleOp module) : symbols(module) {
  module.walk([&](Operation *op) { visit(op); });
}

ArrayRef<Value> ValueFlow::sourcesOf(Value value) const {
  auto found = sources.find(value);
  return found == sources.end() ? ArrayRef<Value>() : found->second;
}

Attribute ValueFlow::initialValueOf(Value value) const {
  Operation *op = value.getDefiningOp();
  if (!isa_and_present<memref::GetGlobalOp, allo::GetGlobalFixedOp>(op))
    return {};
  auto global = symbols.lookup<memref::GlobalOp>(
      op->getAttrOfType<FlatSymbolRefAttr>("name").getAttr());
  return global ? global.getInitialValueAttr() : Attribute();
}

void ValueFlow::add(Value to, Value from) {
  sources[rootBuffer(to)].push_back(rootBuffer(from));
}

void ValueFlow::addTails(ValueRange to, ValueRange from) {
  size_t count = std::min(to.size(), from.size());
  for (auto [target, source] :
       llvm::zip(to.take_back(count), from.take_back(count)))
    if (getElementTypeOrSelf(target) == getElementTypeOrSelf(source))
      add(target, source);
}

void ValueFlow::visitCall(Operation *op) {
  auto call = cast<func::CallOp>(op);
  auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
  if (!callee || callee.isExternal())
    return;
  for (auto [argument, operand] :
       llvm::zip(callee.getArguments(), call.getOperands())) {
    add(argument, operand);
    if (isa<MemRefType, allo::StreamType>(operand.getType()))
      add(operand, argument);
  }
  for (OpResult result : call.getResults())
    for (Value returned : returnedValues(callee, result.getResultNumber()))
      add(result, returned);
}

void ValueFlow::visitRegions(Operation *op) {
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  auto loop = dyn_cast<LoopLikeOpInterface>(op);
  size_t counters = 0;
  if (auto variables = loop ? loop.getLoopInductionVars() : std::nullopt)
    counters = variables->size();
  for (Region &region : op->getRegions()) {
    if (region.empty() || !region.back().mightHaveTerminator())
      continue;
    ValueRange yielded = region.back().getTerminator()->getOperands();
    ValueRange carried = region.getArguments().drop_front(counters);
    addTails(op->getResults(), yielded);
    if (!structured) {
      addTails(carried, op->getOperands());
      for (Region &other : op->getRegions())
        if (loop && !other.empty())
          addTails(other.getArguments().drop_front(counters), yielded);
      continue;
    }
    for (auto [argument, operand] :
         llvm::zip(carried, structured.getOpOperandsMatchingBBargs()))
      add(argument, operand->get());
    if (op->getNumResults() == 0)
      addTails(structured.getDpsInits(), yielded);
  }
}

void ValueFlow::visit(Operation *op) {
  if (Value buffer = accessedBuffer(op)) {
    if (op->getNumResults() == 0)
      add(buffer, op->getOperand(0));
    else
      add(op->getResult(0), buffer);
  } else if (auto copy = dyn_cast<memref::CopyOp>(op)) {
    add(copy.getTarget(), copy.getSource());
  } else if (auto put = dyn_cast<allo::StreamPutOp>(op)) {
    add(put.getStream(), put.getData());
  } else if (auto get = dyn_cast<allo::StreamGetOp>(op)) {
    add(get.getRes(), get.getStream());
  } else if (isa<func::CallOp>(op)) {
    visitCall(op);
  } else if (auto branch = dyn_cast<BranchOpInterface>(op)) {
    for (auto [index, block] : llvm::enumerate(op->getSuccessors()))
      addTails(block->getArguments(),
               branch.getSuccessorOperands(index).getForwardedOperands());
  } else if (!isa<FunctionOpInterface>(op)) {
    visitRegions(op);
  }
}

} // namespace bittrue
