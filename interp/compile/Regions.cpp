// The part of Compiler that walks ops, blocks and regions.
#include "interp/compile/Compiler.h"

#include "interp/compile/Strips.h"
#include "interp/machine/Guards.h"
#include "ir/Types.h"
#include "ir/dialect/AlloDialect.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace bittrue::interp {

void Compiler::describing(Operation *op, Builder::Body body) {
  llvm::SaveAndRestore described(current, op);
  body();
}

/// Whether it is a loop or a call of a dataflow function that uses a memref as
/// a FIFO.
static bool isStreamingProcess(Operation *op) {
  auto usesStream = [](Operation *each) {
    return llvm::any_of(
               each->getOperandTypes(),
               [](Type type) { return streamOfMemref(type).has_value(); })
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return isa<func::FuncOp>(op->getParentOp()) &&
         op->getParentOp()->hasAttr("dataflow") &&
         (op->getNumRegions() || isa<func::CallOp, memref::CopyOp>(op)) &&
         op->walk(usesStream).wasInterrupted();
}

void Compiler::compileOp(Operation *op) {
  if (op->hasTrait<allo::ScheduleOp>() || unit.rejection)
    return;
  llvm::SaveAndRestore describing(current, op);
  builder.countOp();
  if (builder.strip && compilePrivateCell(*this, op))
    return;
  auto call = dyn_cast<func::CallOp>(op);
  bool isConcurrent =
      call && unit.streamUsers.contains(unit.symbols.lookup(call.getCallee()));
  if (!lent.empty() && !isConcurrent &&
      llvm::any_of(
          op->getOperands(),
          [&](Value operand) { return lent.contains(rootBuffer(operand)); }) &&
      !isa<ViewLikeOpInterface>(op))
    join();
  if (!homes.empty())
    followHomes(op);
  if (isa<allo::PrintMemRefOp>(op))
    touchAll(builder, array(op->getOperand(0)), Use::Read);

  bool isProcess =
      unit.hasMemoryStreams && !isConcurrent && isStreamingProcess(op);
  if (isProcess) {
    hasSpawned = true;
    builder.emit(
        {.run = handlers::enterProcess(),
         .site = builder.site("", call ? "@" + call.getCallee()
                                       : "the " + userOpName(op) + " in line " +
                                             llvm::Twine(locate(op).line))});
  }
  const Rules::Rule &rule = *Rules::all().find(op);
  if (llvm::any_of(op->getResultTypes(),
                   llvm::IsaPred<TensorType, VectorType>) &&
      Rules::all().isElementwise(op))
    compileElementwise(op, rule);
  else
    rule(*this, op);
  if (isProcess)
    builder.emit({.run = handlers::leaveProcess()});
}

void Compiler::compileElementwise(Operation *op, const Rules::Rule &rule) {
  llvm::SmallMapVector<Value, Array, 2> operands;
  for (Value operand : op->getOperands())
    if (isa<TensorType, VectorType>(operand.getType()))
      operands.insert({operand, array(operand)});
  for (auto &[operand, tensor] : operands)
    requireSameSizes(builder, operands.front().second, tensor);
  Regs sizes = operands.front().second.sizes;
  auto results = llvm::map_to_vector<2>(op->getResults(), [&](Value result) {
    return isa<VectorType>(result.getType())
               ? defineVector(result)
               : allocate(builder, sizes, widthOf(result));
  });
  builder.loopOver(sizes, [&](ArrayRef<Reg> point) {
    builder.countOp();
    for (auto &[operand, tensor] : operands)
      define(operand, load(builder, tensor, asSums(point)));
    rule(*this, op);
    for (auto [result, tensor] : llvm::zip(op->getResults(), results))
      store(builder, tensor, asSums(point), scalar(result));
  });
  for (auto &[operand, tensor] : operands)
    define(operand, tensor);
  for (auto [result, tensor] : llvm::zip(op->getResults(), results))
    defineOwned(result, tensor);
}

Reg Compiler::scopeAround(Operation *op) {
  auto [entry, isNew] = scopes.try_emplace(
      op->getParentWithTrait<OpTrait::AutomaticAllocationScope>());
  if (isNew)
    entry->second = builder.fresh(64, /*isVarying=*/false);
  return entry->second;
}

/// Memory holds no memrefs, so a scope's own outlive it only as its results.
void Compiler::leaveScope(Operation *terminator) {
  if (terminator->getNumSuccessors() ||
      !terminator->getParentOp()->hasTrait<OpTrait::AutomaticAllocationScope>())
    return;
  for (Value value : terminator->getOperands()) {
    if (!isa<MemRefType>(value.getType()) ||
        rootBuffer(value).getDefiningOp<memref::AllocOp>())
      continue;
    if (isa<func::ReturnOp>(terminator))
      join();
    builder.emit({.run = handlers::leaveScope(),
                  .a = array(value).buffer.offset,
                  .b = scopeAround(terminator).offset});
  }
}

Operation *Compiler::compileBlock(Block &block) {
  Observer *observer = unit.observer;
  if (observer && !unit.rejection)
    observer->enter(*this, block);
  for (Operation &op : block) {
    bool isWatched = observer && !op.hasTrait<allo::ScheduleOp>();
    if (isWatched && !unit.rejection)
      observer->before(*this, &op);
    if (&op == block.getTerminator())
      break;
    compileOp(&op);
    if (isWatched && !unit.rejection)
      observer->after(*this, &op);
  }
  Operation *terminator = block.getTerminator();
  if (!homes.empty() && !unit.rejection)
    describing(terminator, [&] { followHomes(terminator); });
  leaveScope(terminator);
  return terminator;
}

void Compiler::compileRegion(Region &region,
                             llvm::function_ref<void(Operation *)> exit) {
  struct Target {
    Builder::Label label;
    Regs arguments;
  };
  // Depth first, so that each value is compiled before its uses.
  auto blocks = llvm::to_vector(llvm::depth_first(&region.front()));
  llvm::DenseMap<Block *, Target> targets;
  for (Block *block : llvm::drop_begin(blocks)) {
    targets[block] = {builder.label(), declare(block->getArgumentTypes())};
    bind(block->getArguments(), targets[block].arguments);
  }
  Builder::Label end = builder.label();

  for (Block *block : blocks) {
    if (!block->isEntryBlock())
      builder.place(targets[block].label);
    Operation *terminator = compileBlock(*block);
    llvm::SaveAndRestore describing(current, terminator);
    auto goTo = [&, steps = block->getOperations().size()](unsigned successor) {
      const Target &target = targets[terminator->getSuccessor(successor)];
      builder.assign(target.arguments,
                     flatten(cast<BranchOpInterface>(terminator)
                                 .getSuccessorOperands(successor)
                                 .getForwardedOperands()));
      builder.jump(target.label, steps);
    };
    auto goToIf = [&](Reg condition, unsigned successor) {
      builder.branch(builder.agree(condition), [&] { goTo(successor); });
    };
    if (isa<cf::CondBranchOp, LLVM::CondBrOp>(terminator)) {
      goToIf(scalar(terminator->getOperand(0)), 0);
      goTo(1);
    } else if (isa<cf::SwitchOp, LLVM::SwitchOp>(terminator)) {
      Reg flag = scalar(terminator->getOperand(0));
      std::optional<Tensor> cases =
          readElements(terminator->getAttr("case_values"),
                       typeOf(terminator->getOperand(0)));
      for (size_t at = 0; cases && at < cases->size(); ++at)
        goToIf(builder.integer<semantics::Equal>(flag, cases->bits(at)),
               at + 1);
      goTo(0);
    } else if (isa<cf::BranchOp, LLVM::BrOp>(terminator)) {
      goTo(0);
    } else if (isa<LLVM::UnreachableOp>(terminator)) {
      builder.require(builder.constant(1, 0), "unreachable", "is reached");
    } else {
      exit(terminator);
      if (block != blocks.back())
        builder.jump(end);
    }
  }
  builder.place(end);
}

void Compiler::compileInto(Region &region, ArrayRef<Reg> results) {
  compileRegion(region, [&](Operation *yield) {
    builder.assign(results, flatten(yield->getOperands()));
  });
}

void Compiler::compileLoop(Operation *loop, Reg lower, Reg upper, Reg stride,
                           MutableArrayRef<OpOperand> inits, bool isSigned) {
  TypeRange types = loop->getResultTypes();
  Block &body = loop->getRegion(0).front();
  Regs carried = declare(types);
  builder.assign(carried, carry(inits));
  builder.loop(
      deciding(types, lower), deciding(types, upper), deciding(types, stride),
      [&](Reg counter) {
        define(body.getArgument(0), counter);
        bindCarried(body.getArguments().drop_front(), carried);
        builder.assign(carried, carry(compileBlock(body)->getOpOperands()));
      },
      isSigned);
  bindCarried(loop->getResults(), carried);
}

void Compiler::spawn(func::CallOp call, size_t function) {
  builder.call(function, flatten(call.getOperands()), {},
               "@" + call.getCallee().str());
  hasSpawned = true;
  for (Value operand : call.getOperands())
    if (isa<MemRefType>(operand.getType()))
      lent.insert(rootBuffer(operand));
}

void Compiler::join() {
  if (hasSpawned)
    builder.emit({.run = handlers::join()});
}

} // namespace bittrue::interp
