#include "interp/observe/Dependents.h"

#include "ir/dialect/AlloDialect.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace bittrue {
namespace {

/// Its nodes are values and ops. An op stands for what it computes and for
/// whether it runs, and so leads to its results, its writes and the ops in it.
class FlowGraph {
public:
  explicit FlowGraph(ModuleOp module) : symbols(module) {
    for (func::FuncOp function : module.getOps<func::FuncOp>())
      function.getBody().walk([&](Operation *op) { add(op); });
  }

  ValueIds reachedFrom(const ValueIds &sources) const {
    ValueIds reached;
    std::vector<ValueId> open(sources.begin(), sources.end());
    while (!open.empty()) {
      auto found = edges.find(open.back());
      open.pop_back();
      if (found != edges.end())
        for (ValueId next : found->second)
          if (reached.insert(next).second)
            open.push_back(next);
    }
    return reached;
  }

private:
  static ValueId node(Value value) { return value.getAsOpaquePointer(); }
  static ValueId node(Operation *op) { return op; }
  static bool isShared(Value value) {
    return isa<BaseMemRefType, allo::StreamType>(value.getType());
  }
  void link(auto from, auto to) { edges[node(from)].push_back(node(to)); }

  /// A write to either of two names for one buffer changes both.
  void pass(Value from, Value to) {
    link(from, to);
    if (isShared(from) && isShared(to))
      link(to, from);
  }
  void passToLike(Value from, ValueRange targets) {
    for (Value to : targets)
      if (getElementTypeOrSelf(from) == getElementTypeOrSelf(to))
        pass(from, to);
  }
  /// To the results and the region arguments of `op` that may receive it.
  void passInto(Value from, Operation *op) {
    passToLike(from, op->getResults());
    for (Region &region : op->getRegions())
      passToLike(from, region.getArguments());
  }

  void add(Operation *op) {
    link(op->getParentOp(), op);
    for (Value result : op->getResults())
      link(op, result);
    if (auto call = dyn_cast<func::CallOp>(op))
      return addCall(call);
    if (auto structured = dyn_cast<linalg::LinalgOp>(op))
      return addStructured(structured);
    if (op->hasTrait<OpTrait::IsTerminator>() ||
        isa<scf::InParallelOp>(op->getParentOp()))
      return addExit(op);
    if (op->getNumRegions())
      return addNest(op);
    if (!isa<ShapedDimOpInterface>(op))
      addPlain(op);
  }

  void addPlain(Operation *op) {
    for (Value operand : op->getOperands()) {
      link(operand, op);
      for (Value result : op->getResults())
        if (isShared(operand) && isShared(result))
          link(result, operand);
    }
    if (auto effects = dyn_cast<MemoryEffectOpInterface>(op))
      for (Value operand : op->getOperands())
        if (effects.getEffectOnValue<MemoryEffects::Write>(operand))
          link(op, operand);
    if (isa<allo::StreamPutOp, allo::StreamGetOp>(op))
      link(op, op->getOperand(0));
    if (auto global = dyn_cast<memref::GetGlobalOp>(op)) {
      Operation *symbol = symbols.lookup(global.getName());
      link(symbol, op->getResult(0));
      link(op->getResult(0), symbol);
    } else if (isa<allo::GlobalStreamPutOp, allo::GlobalStreamGetOp>(op)) {
      Operation *symbol = symbols.lookup(
          op->getAttrOfType<FlatSymbolRefAttr>("global").getValue());
      link(op, symbol);
      link(symbol, op);
    }
  }

  void addCall(func::CallOp call) {
    auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
    link(call.getOperation(), callee.getOperation());
    for (auto [operand, argument] :
         llvm::zip(call.getOperands(), callee.getBody().getArguments()))
      pass(operand, argument);
    for (Block &block : callee.getBody())
      if (isa<func::ReturnOp>(block.getTerminator()))
        for (auto [returned, result] :
             llvm::zip(block.getTerminator()->getOperands(), call.getResults()))
          pass(returned, result);
  }

  void addStructured(linalg::LinalgOp op) {
    for (auto [operand, argument] : llvm::zip(op.getOpOperandsMatchingBBargs(),
                                              op.getBlock()->getArguments()))
      link(operand->get(), argument);
    for (auto [init, yielded] :
         llvm::zip(op.getDpsInitsMutable(),
                   op.getBlock()->getTerminator()->getOperands())) {
      Value target =
          isShared(init.get())
              ? init.get()
              : Value(cast<DestinationStyleOpInterface>(*op).getTiedOpResult(
                    &init));
      link(yielded, target);
      link(op.getOperation(), target);
      if (target == init.get())
        continue;
      link(init.get(), target);
      passToLike(yielded, op.getBlock()->getArguments());
    }
  }

  /// What a loop carries does not decide how it runs.
  void addNest(Operation *op) {
    auto loop = dyn_cast<LoopLikeOpInterface>(op);
    for (Value operand : op->getOperands()) {
      passInto(operand, op);
      if (!loop || operand.getType().isIndex() ||
          !llvm::is_contained(loop.getInits(), operand))
        link(operand, op);
    }
    for (Region &region : op->getRegions())
      for (Value argument : region.getArguments())
        link(op, argument);
  }

  void addExit(Operation *op) {
    Operation *owner = op->getParentOp();
    for (Value operand : op->getOperands()) {
      passInto(operand, op);
      for (Block *successor : op->getSuccessors())
        passToLike(operand, successor->getArguments());
      if (isa<func::FuncOp, linalg::LinalgOp>(owner))
        continue;
      passInto(operand, owner);
      // A reduction is the terminator of the loop that it reduces for.
      if (owner->hasTrait<OpTrait::IsTerminator>())
        passInto(operand, owner->getParentOp());
    }
    if (op->getNumSuccessors() > 1 || isa<scf::ConditionOp>(op))
      link(op->getOperand(0), owner);
    for (Block *successor : op->getSuccessors())
      for (Value argument : successor->getArguments())
        link(op, argument);
  }

  SymbolTable symbols;
  DenseMap<ValueId, SmallVector<ValueId, 2>> edges;
};

} // namespace

ValueIds dependentsOf(const Kernel &kernel, const ValueIds &sources) {
  return FlowGraph(kernel.module->op()).reachedFrom(sources);
}

} // namespace bittrue
