// The edits that take ops, regions and ports away.
#include "fuzz/reduce/IrDraft.h"

#include "ir/Hints.h"
#include "ir/Signedness.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace bittrue {
namespace {

void eraseLetter(func::FuncOp function, const Hint &hint) {
  if (!hint.letter)
    return;
  std::string letters =
      function->getAttrOfType<StringAttr>(hint.attribute).str();
  letters.erase(hint.position, 1);
  function->setAttr(hint.attribute,
                    StringAttr::get(function.getContext(), letters));
}

SmallVector<func::CallOp> callsOf(func::FuncOp function) {
  SmallVector<func::CallOp> calls;
  function->getParentOp()->walk([&](func::CallOp call) {
    if (call.getCallee() == function.getName())
      calls.push_back(call);
  });
  return calls;
}

void eraseResult(Operation *op, unsigned index) {
  BitVector erased(op->getNumResults());
  erased.set(index);
  IRRewriter(op->getContext()).eraseOpResults(op, erased);
}

bool isUnusedSymbol(Operation *op) {
  return isa<SymbolOpInterface>(op) && !isa<ModuleOp>(op) &&
         SymbolTable::symbolKnownUseEmpty(op, op->getParentOp());
}

/// What a loop's counter starts from; null if no single value says so.
Value firstCount(Operation *op) {
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return loop.getLowerBound();
  auto loop = dyn_cast<affine::AffineForOp>(op);
  if (!loop || !loop.hasConstantLowerBound())
    return {};
  OpBuilder builder(op);
  return arith::ConstantIndexOp::create(builder, builder.getUnknownLoc(),
                                        loop.getConstantLowerBound());
}

} // namespace

std::vector<Operation *> allOps(const Module &module) {
  std::vector<Operation *> ops;
  module.op()->walk<WalkOrder::PreOrder>(
      [&](Operation *op) { ops.push_back(op); });
  return ops;
}

IrDraft::IrDraft(const Module &original, StringRef topName, Trial trial)
    : module(original.clone()), ops(allOps(*module)),
      top(module->op().lookupSymbol<func::FuncOp>(topName)),
      trial(std::move(trial)) {}

std::string IrDraft::hintsFor(ArrayRef<Value> values) const {
  Signedness signedness(module->op());
  std::string letters;
  for (Value value : values)
    letters += !isSignless(value.getType())        ? '_'
               : signedness.isTypedUnsigned(value) ? 'u'
                                                   : 's';
  return letters;
}

void IrDraft::cut(Operation *first, size_t count, StandIn standIn) {
  SmallVector<Operation *> run = {first};
  while (run.size() < count)
    run.push_back(run.back()->getNextNode());
  if (llvm::is_contained(run, top))
    return;
  Block *block = first->getBlock();
  auto isOutside = [&](Operation *user) {
    Operation *here = block->findAncestorOpInBlock(*user);
    return !here || run.back()->isBeforeInBlock(here);
  };
  SmallVector<Value> needed;
  for (Operation *op : run)
    for (Value result : op->getResults())
      if (llvm::any_of(result.getUsers(), isOutside))
        needed.push_back(result);
  if (!needed.empty() && !replace(needed, run.back()->getNextNode(), standIn))
    return;
  for (Operation *op : llvm::reverse(run))
    op->erase();
}

void IrDraft::stopAfter(Operation *last) {
  SmallVector<Value> given(last->getResults());
  bool isStore = given.empty() && accessedBuffer(last);
  if (isStore)
    given.push_back(last->getOperand(0));
  Operation *end = last->getBlock()->getTerminator();
  end->setOperands({});
  while (end->getPrevNode() != last)
    end->getPrevNode()->erase();
  if (isStore)
    last->erase();

  if (HintString hints = resultHints(top);
      hints.letters && hints.size() == top.getNumResults())
    top->setAttr(hints.attribute,
                 StringAttr::get(top.getContext(), hintsFor(given)));
  end->setOperands(given);
  top.removeResAttrsAttr();
  top.setFunctionType(FunctionType::get(
      top.getContext(), top.getArgumentTypes(), ValueRange(given).getTypes()));
}

bool IrDraft::sweep() {
  bool hasSwept = false;
  // Backwards, an op comes after those that use it or lie in it.
  std::vector<Operation *> present = allOps(*module);
  for (Operation *op : llvm::reverse(llvm::drop_begin(present)))
    if (op != top && (isOpTriviallyDead(op) || isUnusedSymbol(op))) {
      op->erase();
      hasSwept = true;
    }
  for (unsigned index = top.getNumArguments(); index-- > 0;)
    if (top.getArgument(index).use_empty()) {
      dropArgument(top, index);
      hasSwept = true;
    }
  return hasSwept;
}

void IrDraft::unwrap(Operation *op, unsigned region, bool isLastTrip) {
  Block &body = op->getRegion(region).front();
  if (!body.mightHaveTerminator())
    return;
  Operation *end = body.getTerminator();
  unsigned results = op->getNumResults();
  if (end->getNumOperands() < results ||
      !llvm::equal(end->getOperands().take_back(results).getTypes(),
                   op->getResultTypes()))
    return;

  op->getContext()->loadDialect<arith::ArithDialect>();
  if (auto loop = dyn_cast<LoopLikeOpInterface>(op); loop && !isLastTrip) {
    for (auto [carried, start] :
         llvm::zip(loop.getRegionIterArgs(), loop.getInits()))
      BlockArgument(carried).replaceAllUsesWith(start);
    if (Value start = firstCount(op))
      body.getArgument(0).replaceAllUsesWith(start);
  }
  SmallVector<Value> needed;
  llvm::copy_if(body.getArguments(), std::back_inserter(needed),
                [](Value argument) { return !argument.use_empty(); });
  if (!replace(needed, &body.front(), StandIn::Constant))
    return;
  op->replaceAllUsesWith(end->getOperands().take_back(results));
  end->erase();
  op->getBlock()->getOperations().splice(op->getIterator(),
                                         body.getOperations());
  op->erase();
}

void IrDraft::inlineCall(func::CallOp call) {
  auto callee = module->op().lookupSymbol<func::FuncOp>(call.getCallee());
  if (!callee || !callee.getBody().hasOneBlock() || callee->isAncestor(call))
    return;
  IRMapping values;
  values.map(callee.getArguments(), call.getOperands());
  OpBuilder builder(call);
  for (Operation &op : callee.front().without_terminator())
    builder.clone(op, values);
  for (auto [result, returned] : llvm::zip(
           call.getResults(), callee.front().getTerminator()->getOperands()))
    result.replaceAllUsesWith(values.lookup(returned));
  call.erase();
  if (callee != top && isUnusedSymbol(callee))
    callee.erase();
}

void IrDraft::takeBranch(Operation *branch, unsigned successor) {
  IRRewriter rewriter(branch);
  Block *from = branch->getBlock(), *to = branch->getSuccessor(successor);
  SmallVector<Value> passed(cast<BranchOpInterface>(branch)
                                .getSuccessorOperands(successor)
                                .getForwardedOperands());
  auto jump = rewriter.replaceOpWithNewOp<cf::BranchOp>(branch, to, passed);
  if (to != from && to->getSinglePredecessor() == from) {
    jump.erase();
    rewriter.mergeBlocks(to, from, passed);
  }
  std::ignore = eraseUnreachableBlocks(rewriter, *from->getParent());
}

void IrDraft::dropArgument(func::FuncOp function, unsigned index) {
  if (!function.getArgument(index).use_empty())
    return;
  for (func::CallOp call : callsOf(function))
    call->eraseOperand(index);
  eraseLetter(function, argumentHint(function, index));
  std::ignore = function.eraseArgument(index);
  if (function == top)
    trial.erase(trial.begin() + index);
}

void IrDraft::dropResult(func::FuncOp function, unsigned index) {
  SmallVector<func::CallOp> calls = callsOf(function);
  for (func::CallOp call : calls)
    if (!call.getResult(index).use_empty())
      return;
  for (func::CallOp call : calls)
    eraseResult(call, index);
  function.walk([&](func::ReturnOp end) { end->eraseOperand(index); });
  eraseLetter(function, resultHint(function, index));
  std::ignore = function.eraseResult(index);
}

void IrDraft::dropYielded(Operation *op, unsigned index) {
  if (isa<scf::ForOp, affine::AffineForOp>(op)) {
    MutableOperandRange starts =
        isa<scf::ForOp>(op) ? cast<scf::ForOp>(op).getInitArgsMutable()
                            : cast<affine::AffineForOp>(op).getInitsMutable();
    Block &body = op->getRegion(0).front();
    op->getResult(index).replaceAllUsesWith(starts[index].get());
    body.getArgument(index + 1).replaceAllUsesWith(starts[index].get());
    body.eraseArgument(index + 1);
    starts.erase(index);
  }
  if (!op->getResult(index).use_empty())
    return;
  for (Region &region : op->getRegions())
    region.front().getTerminator()->eraseOperand(index);
  eraseResult(op, index);
}

} // namespace bittrue
