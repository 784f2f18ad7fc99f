#include "interp/compile/Sharing.h"

#include "ir/Functions.h"
#include "ir/Signedness.h"
#include "ir/dialect/AlloDialect.h"
#include "support/Limits.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace bittrue::interp {
namespace {

/// Past this many memrefs in one loop, comparing each pair costs more than
/// watching them all.
constexpr size_t mostComparedMemrefs = 256;
constexpr int noCounter = -1;

bool isParallelLoop(Operation *op) {
  return isa<affine::AffineParallelOp, scf::ParallelOp, scf::ForallOp,
             linalg::LinalgOp>(op);
}

/// The positions of the counters that are parallel.
SmallVector<unsigned> parallelCounters(Operation *loop) {
  SmallVector<unsigned> positions;
  if (auto structured = dyn_cast<linalg::LinalgOp>(loop))
    structured.getParallelDims(positions);
  else if (auto forall = dyn_cast<scf::ForallOp>(loop))
    llvm::append_range(positions, llvm::seq<unsigned>(forall.getRank()));
  else
    llvm::append_range(positions,
                       llvm::seq(loop->getRegion(0).getNumArguments()));
  return positions;
}

/// For each axis of the operand, the counter of `loop` that is its index.
SmallVector<int> countersByAxis(Operation *loop, OpOperand &memref) {
  Operation *op = memref.getOwner();
  SmallVector<int> axes(cast<MemRefType>(memref.get().getType()).getRank(),
                        noCounter);
  auto structured = dyn_cast<linalg::LinalgOp>(loop);
  if (op != loop && (structured || !accessedBuffer(op)))
    return axes;
  auto stated = op->getAttrOfType<AffineMapAttr>("map");
  AffineMap map =
      op == loop ? structured.getMatchingIndexingMap(&memref)
      : isa<affine::AffineLoadOp, affine::AffineStoreOp>(op)
          ? stated.getValue()
          : AffineMap::getMultiDimIdentityMap(axes.size(), op->getContext());
  for (auto [axis, expr] : llvm::zip(axes, map.getResults())) {
    auto dim = dyn_cast<AffineDimExpr>(expr);
    if (!dim)
      continue;
    if (op == loop) {
      axis = dim.getPosition();
      continue;
    }
    auto index = dyn_cast<BlockArgument>(
        op->getOperand(memref.getOperandNumber() + 1 + dim.getPosition()));
    if (index && index.getOwner()->getParentOp() == loop)
      axis = index.getArgNumber();
  }
  return axes;
}

/// Whether the op itself may read or write the cells of a memref operand.
bool reachesCells(Operation *op) {
  return isa<linalg::LinalgOp>(op) ||
         !(op->getNumRegions() || op->hasTrait<OpTrait::IsTerminator>() ||
           op->hasTrait<allo::ScheduleOp>() || isMemoryEffectFree(op));
}

bool mayChange(OpOperand &memref) {
  auto op = dyn_cast<MemoryEffectOpInterface>(memref.getOwner());
  if (!op)
    return true;
  SmallVector<MemoryEffects::EffectInstance> effects;
  op.getEffects(effects);
  return llvm::any_of(effects, [&](MemoryEffects::EffectInstance &effect) {
    return isa<MemoryEffects::Write, MemoryEffects::Free>(effect.getEffect()) &&
           (!effect.getValue() || effect.getValue() == memref.get());
  });
}

bool foldsCells(Operation *op) {
  if (auto view = dyn_cast<memref::ReinterpretCastOp>(op))
    return !view.getType().getLayout().isIdentity();
  auto view = dyn_cast<memref::SubViewOp>(op);
  return view && llvm::any_of(view.getStaticStrides(), [](int64_t stride) {
           return stride == 0 || ShapedType::isDynamic(stride);
         });
}

bool isMadeIn(Operation *op, Value value) {
  return op->isAncestor(value.getParentRegion()->getParentOp());
}

bool isFreshAllocation(Value root) {
  return isa_and_present<memref::AllocOp, memref::AllocaOp>(
      root.getDefiningOp());
}

bool isParameter(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  return argument && argument.getOwner()->isEntryBlock() &&
         isa<func::FuncOp>(argument.getOwner()->getParentOp());
}

/// What a loop does to one memref.
struct Usage {
  bool changes = false, isAtomic = true;
  /// The counter that every access has for an index, by axis.
  SmallVector<int> counters;
};

} // namespace

Sharing::Sharing(ModuleOp module, const SymbolTable &symbols)
    : symbols(symbols) {
  llvm::DenseMap<Operation *, SmallVector<Operation *>> callees;
  SmallVector<Operation *> pending;
  module.walk([&](Operation *op) {
    auto global = dyn_cast<memref::GlobalOp>(op);
    hasGlobalState |=
        (global && !global.getConstant()) || isa<allo::StreamGlobalOp>(op);
    hasFoldedViews |= foldsCells(op);
    auto call = dyn_cast<func::CallOp>(op);
    if (!call)
      return;
    Operation *callee = symbols.lookup(call.getCallee());
    calls[callee].push_back(call);
    callees[op->getParentOfType<func::FuncOp>()].push_back(callee);
    while ((op = op->getParentOp()))
      if (isParallelLoop(op))
        return pending.push_back(callee);
  });
  while (!pending.empty())
    if (Operation *callee = pending.pop_back_val();
        calledInParallel.insert(callee).second)
      pending.append(callees.lookup(callee));
}

bool Sharing::isNew(Value root) const {
  auto call = root.getDefiningOp<func::CallOp>();
  if (!call)
    return isFreshAllocation(root);
  // Two results of one call could be one buffer.
  return call.getNumResults() == 1 &&
         llvm::all_of(
             returnedValues(symbols.lookup<func::FuncOp>(call.getCallee()), 0),
             [](Value value) { return isFreshAllocation(rootBuffer(value)); });
}

bool Sharing::mayAlias(Value a, Value b, unsigned depth) {
  a = rootBuffer(a);
  b = rootBuffer(b);
  auto isKnown = [&](Value root) {
    return isNew(root) || isParameter(root) ||
           root.getDefiningOp<memref::GetGlobalOp>();
  };
  if (a == b || !isKnown(a) || !isKnown(b) || depth > limits::nesting)
    return true;
  if (isNew(a) || isNew(b))
    return false;
  if (!isParameter(a) && !isParameter(b))
    return a.getDefiningOp<memref::GetGlobalOp>().getName() ==
           b.getDefiningOp<memref::GetGlobalOp>().getName();

  // The kernel's own arguments never alias, so only calls can make them.
  if (auto [known, isFirst] = aliases.try_emplace({a, b}, true); !isFirst)
    return known->second;
  Operation *function =
      (isParameter(a) ? a : b).getParentRegion()->getParentOp();
  bool answer = llvm::any_of(calls.lookup(function), [&](Operation *call) {
    auto passed = [&](Value root) {
      auto parameter = dyn_cast<BlockArgument>(root);
      return parameter ? call->getOperand(parameter.getArgNumber()) : root;
    };
    return mayAlias(passed(a), passed(b), depth + 1);
  });
  return aliases[{a, b}] = answer;
}

const Sharing::Contest &Sharing::contestIn(Operation *loop) {
  auto [entry, isFirst] = contests.try_emplace(loop);
  Contest &contest = entry->second;
  if (!isFirst)
    return contest;
  SmallVector<unsigned> counters = parallelCounters(loop);
  if (counters.empty())
    return contest;

  llvm::MapVector<Value, Usage> usages;
  bool isOpaque = false;
  loop->walk([&](Operation *op) {
    isOpaque |= hasGlobalState && isa<func::CallOp>(op);
    contest.exists |=
        isa<allo::GlobalStreamGetOp, allo::GlobalStreamPutOp>(op) ||
        llvm::any_of(op->getOperandTypes(), llvm::IsaPred<allo::StreamType>);
    for (OpOperand &operand : op->getOpOperands()) {
      if (!isa<MemRefType>(operand.get().getType()) || !reachesCells(op))
        continue;
      if (Value root = rootBuffer(operand.get());
          isNew(root) && isMadeIn(loop, root))
        continue;
      SmallVector<int> axes = countersByAxis(loop, operand);
      Usage &usage =
          usages.insert({operand.get(), {.counters = axes}}).first->second;
      usage.changes |= mayChange(operand);
      usage.isAtomic &= isa<memref::AtomicRMWOp>(op);
      for (auto [common, counter] : llvm::zip(usage.counters, axes))
        common = common == counter ? common : noCounter;
    }
  });

  isOpaque |= usages.size() > mostComparedMemrefs;
  auto isDivided = [&](Value memref, const Usage &usage) {
    return !isMadeIn(loop, memref) &&
           (!hasFoldedViews ||
            cast<MemRefType>(memref.getType()).getLayout().isIdentity()) &&
           llvm::all_of(counters, [&](int counter) {
             return llvm::is_contained(usage.counters, counter);
           });
  };
  for (auto &[memref, usage] : usages)
    if (isOpaque || llvm::any_of(usages, [&](auto &other) {
          if (other.first == memref)
            return usage.changes && !usage.isAtomic &&
                   !isDivided(memref, usage);
          return (usage.changes || other.second.changes) &&
                 mayAlias(memref, other.first);
        }))
      contest.memrefs.insert(memref);
  contest.exists |= isOpaque || !contest.memrefs.empty();
  return contest;
}

bool Sharing::isWatched(Operation *user, Value memref) {
  for (; !isa<func::FuncOp>(user); user = user->getParentOp())
    if (isParallelLoop(user) && contestIn(user).memrefs.contains(memref))
      return true;
  return calledInParallel.contains(user) && !isNew(rootBuffer(memref));
}

} // namespace bittrue::interp
