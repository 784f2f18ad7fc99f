#include "sim/csim/emit/Buffers.h"

#include "ir/Hints.h"
#include "ir/Types.h"
#include "ir/dialect/AlloDialect.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace bittrue::emit {
namespace {

bool isShared(Value value) {
  return isa<BaseMemRefType, allo::StreamType>(value.getType());
}

SmallVector<func::ReturnOp> returnsOf(func::FuncOp function) {
  return llvm::to_vector(function.getOps<func::ReturnOp>());
}

} // namespace

bool isArrayType(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  return memref && memref.hasStaticShape() && memref.getNumElements() > 0 &&
         (memref.getLayout().isIdentity() || hasPartitionLayout(memref));
}

bool isUsedInOtherBlocks(Value value) {
  Region *region = value.getParentRegion();
  return !region->hasOneBlock() &&
         llvm::any_of(value.getUsers(), [&](Operation *user) {
           return region->findAncestorBlockInRegion(*user->getBlock()) !=
                  value.getParentBlock();
         });
}

Buffers::Buffers(ArrayRef<func::FuncOp> functions, const Signedness &signedness,
                 SymbolTable &symbols)
    : signedness(signedness), symbols(symbols) {
  func::FuncOp top = functions.front();
  for (Value argument : top.getArguments())
    number(argument);
  for (func::ReturnOp exit : returnsOf(top))
    for (auto [index, value] : llvm::enumerate(exit.getOperands()))
      number(value.getAsOpaquePointer(), resultHint(top, index).isUnsigned());

  for (func::FuncOp function : functions) {
    function.getBody().walk<WalkOrder::PreOrder>(
        [&](Operation *op) { connect(op); });
    SmallVector<func::ReturnOp> exits = returnsOf(function);
    for (func::ReturnOp exit : exits)
      for (auto [a, b] :
           llvm::zip(exit.getOperands(), exits.front().getOperands()))
        share(a, b);
  }
  // Until this is done, `escapes` takes any result of a call for an alias.
  for (func::FuncOp function : functions)
    if (function.getBody().hasOneBlock())
      for (func::ReturnOp exit : returnsOf(function))
        for (OpOperand &result : exit->getOpOperands())
          if (result.get().getDefiningOp<memref::AllocOp>() &&
              isArrayType(result.get().getType()) &&
              !escapes(result.get(), &result))
            fresh.insert(result.get());
}

unsigned Buffers::number(const void *key, bool isUnsigned) {
  auto [entry, isNew] = numbers.try_emplace(key, signs.size());
  if (isNew) {
    signs.push_back(isUnsigned);
    classes.grow(signs.size());
  }
  return entry->second;
}

unsigned Buffers::number(Value buffer) {
  return number(buffer.getAsOpaquePointer(),
                signedness.isTypedUnsigned(buffer));
}

void Buffers::share(Value a, Value b) {
  if (!isShared(a) || !isShared(b))
    return;
  unsigned first = number(a), second = number(b);
  if (elementTypeOf(a.getType()) == elementTypeOf(b.getType()))
    classes.join(first, second);
}

void Buffers::connect(func::CallOp call) {
  func::FuncOp function = callee(call);
  for (auto [a, b] : llvm::zip(call.getOperands(), function.getArguments()))
    share(a, b);
  for (func::ReturnOp exit : returnsOf(function))
    for (auto [a, b] : llvm::zip(exit.getOperands(), call.getResults()))
      share(a, b);
}

void Buffers::connect(Operation *op) {
  if (auto call = dyn_cast<func::CallOp>(op))
    return connect(call);
  if (auto get = dyn_cast<memref::GetGlobalOp>(op)) {
    unsigned value = number(get.getResult());
    classes.join(value, number(symbols.lookup(get.getName()), signs[value]));
    return;
  }
  if (isa<func::ReturnOp, linalg::LinalgOp, memref::CopyOp, allo::PrintOp>(op))
    return;
  // Any other op may pass any of its buffers on to any that it leads to.
  SmallVector<Value> values(op->getOperands());
  Operation *owner =
      op->hasTrait<OpTrait::IsTerminator>() && op->getNumSuccessors() == 0
          ? op->getParentOp()
          : op;
  llvm::append_range(values, owner->getResults());
  for (Region &region : owner->getRegions())
    if (!region.empty())
      llvm::append_range(values, region.getArguments());
  for (Block *successor : op->getSuccessors())
    llvm::append_range(values, successor->getArguments());
  llvm::SmallDenseMap<Type, Value> firstOfType;
  for (Value value : llvm::make_filter_range(values, isShared)) {
    Type element = getElementTypeOrSelf(value.getType());
    share(firstOfType.try_emplace(element, value).first->second, value);
  }
}

bool Buffers::isUnsigned(Value buffer) const {
  auto found = numbers.find(buffer.getAsOpaquePointer());
  return found == numbers.end() ? signedness.isTypedUnsigned(buffer)
                                : signs[classes.findLeader(found->second)];
}

bool Buffers::isUnsignedGlobal(Operation *global) const {
  auto found = numbers.find(global);
  return found != numbers.end() && signs[classes.findLeader(found->second)];
}

func::FuncOp Buffers::callee(func::CallOp call) const {
  return symbols.lookup<func::FuncOp>(call.getCallee());
}

Value Buffers::freshResult(func::FuncOp function, unsigned index) const {
  auto exit = dyn_cast<func::ReturnOp>(function.front().getTerminator());
  return exit && fresh.contains(exit.getOperand(index)) ? exit.getOperand(index)
                                                        : Value();
}

bool Buffers::escapes(Value buffer, OpOperand *ignored) const {
  llvm::SetVector<Value> aliases;
  aliases.insert(buffer);
  // A concurrent call may go on after the loop or branch around it has ended.
  Operation *parent = buffer.getParentRegion()->getParentOp();
  auto function = parent->getParentOfType<func::FuncOp>();
  bool callsOutlive = function && function->hasAttr("dataflow");
  for (size_t next = 0; next < aliases.size(); ++next) {
    Value alias = aliases[next];
    if (isUsedInOtherBlocks(alias))
      return true;
    for (OpOperand &use : alias.getUses()) {
      Operation *user = use.getOwner();
      auto call = dyn_cast<func::CallOp>(user);
      if ((user->hasTrait<OpTrait::IsTerminator>() && &use != ignored) ||
          (call && callsOutlive))
        return true;
      for (OpResult result : user->getResults())
        if (isa<BaseMemRefType>(result.getType()) &&
            !(call && freshResult(callee(call), result.getResultNumber())))
          aliases.insert(result);
    }
  }
  return false;
}

bool Buffers::isArray(Value buffer) const {
  if (!isArrayType(buffer.getType()))
    return false;
  Operation *op = buffer.getDefiningOp();
  if (!op)
    return buffer.getParentBlock()->isEntryBlock() &&
           isa<func::FuncOp>(buffer.getParentBlock()->getParentOp());
  if (isa<memref::GetGlobalOp>(op) || fresh.contains(buffer))
    return true;
  auto [known, isNew] = arrays.try_emplace(buffer);
  if (isNew) {
    auto call = dyn_cast<func::CallOp>(op);
    bool ownsMemory =
        call ? bool(freshResult(callee(call),
                                cast<OpResult>(buffer).getResultNumber()))
             : isa<memref::AllocOp, memref::AllocaOp, allo::GetGlobalFixedOp,
                   allo::StreamGetOp, allo::GlobalStreamGetOp>(op);
    known->second = ownsMemory && !escapes(buffer);
  }
  return known->second;
}

} // namespace bittrue::emit
