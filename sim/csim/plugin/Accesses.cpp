#include "sim/csim/plugin/Accesses.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace csim::plugin {

/// The bytes of the row or member that decays to this pointer; else 0. The
/// first does not count, since `a[0]` is how code asks for all of `a` as flat.
static uint64_t rowBytes(Value *pointer) {
  auto *decay = dyn_cast<GetElementPtrInst>(pointer);
  if (!decay || !decay->getName().starts_with("arraydecay"))
    return 0;
  auto *row = dyn_cast<GEPOperator>(decay->getPointerOperand());
  if (!row || !row->hasIndices())
    return 0;
  auto *index = dyn_cast<Constant>(*std::prev(row->idx_end()));
  if (index && index->isNullValue())
    return 0;
  return decay->getDataLayout().getTypeAllocSize(decay->getSourceElementType());
}

/// What the pointer is computed from.
static Value *rootOf(Value *pointer, bool stopsAtRow) {
  while (isa<GEPOperator>(pointer) && !(stopsAtRow && rowBytes(pointer)))
    pointer = cast<GEPOperator>(pointer)->getPointerOperand();
  return pointer;
}

/// Where a caller leaves the `rowBytes` of what it passes.
static Constant *rowSlot(Argument &parameter) {
  Function &function = *parameter.getParent();
  Type *word = Type::getInt64Ty(function.getContext());
  GlobalVariable *slot = function.getParent()->getOrInsertGlobal(
      (function.getName() + ".row" + Twine(parameter.getArgNo())).str(), word);
  slot->setLinkage(GlobalValue::InternalLinkage);
  slot->setInitializer(Constant::getNullValue(word));
  return slot;
}

static bool isGivenRow(Argument &parameter) {
  return any_of(parameter.getParent()->users(), [&](User *user) {
    auto *call = dyn_cast<CallBase>(user);
    return call && parameter.getArgNo() < call->arg_size() &&
           rowBytes(call->getArgOperand(parameter.getArgNo()));
  });
}

/// Whether the pointer may be computed from one to a row.
static bool mayBeInRow(Value *pointer, bool keepsToRow) {
  SmallSetVector<Value *, 4> roots;
  roots.insert(rootOf(pointer, keepsToRow));
  for (size_t next = 0; next < roots.size(); ++next)
    if (auto *phi = dyn_cast<PHINode>(roots[next]))
      for (Value *incoming : phi->incoming_values())
        roots.insert(rootOf(incoming, /*stopsAtRow=*/true));
  return any_of(roots, [](Value *root) {
    return rowBytes(root) ||
           (isa<Argument>(root) && isGivenRow(*cast<Argument>(root)));
  });
}

static StringRef libraryFunction(CallBase &call) {
  Function *callee = call.getCalledFunction();
  return callee && callee->isDeclaration() ? callee->getName() : "";
}

Value *allocatedBytes(Guards &guards, CallBase &call) {
  StringRef callee = libraryFunction(call);
  if (callee == "calloc")
    return guards.CreateMul(call.getArgOperand(0), call.getArgOperand(1));
  return is_contained({"malloc", "_Znwm", "_Znam"}, callee)
             ? call.getArgOperand(0)
             : nullptr;
}

AccessChecker::Bounds AccessChecker::boundsOf(Value *pointer, bool keepsToRow) {
  Value *root = rootOf(pointer, keepsToRow);
  if (auto found = known.find(root); found != known.end())
    return found->second;
  Instruction *next = &*guards.GetInsertPoint();
  Bounds bounds = boundsOfRoot(root);
  guards.SetInsertPoint(next);
  return known[root] = bounds;
}

AccessChecker::Bounds AccessChecker::boundsOfPhi(PHINode &phi) {
  guards.SetInsertPoint(&phi);
  PHINode *first = guards.CreatePHI(guards.getPtrTy(), 2);
  PHINode *bytes = guards.CreatePHI(guards.getInt64Ty(), 2);
  PHINode *name = guards.CreatePHI(guards.getPtrTy(), 2);
  known[&phi] = {first, bytes, name};
  for (auto [pointer, block] : zip(phi.incoming_values(), phi.blocks())) {
    Bounds incoming = boundsOf(pointer, /*keepsToRow=*/true);
    first->addIncoming(incoming.first, block);
    bytes->addIncoming(incoming.bytes, block);
    name->addIncoming(incoming.name, block);
  }
  return {first, bytes, name};
}

/// A row that is itself outside keeps the bounds of the whole.
AccessChecker::Bounds AccessChecker::narrowed(const Bounds &whole, Value *row,
                                              Value *bytes) {
  Value *isWhole =
      guards.CreateOr(guards.CreateIsNull(bytes),
                      guards.isOutside(guards.offsetFrom(whole.first, row),
                                       bytes, whole.bytes));
  return {guards.CreateSelect(isWhole, whole.first, row),
          guards.CreateSelect(isWhole, whole.bytes, bytes),
          guards.CreateSelect(isWhole, whole.name, guards.text("[]"))};
}

AccessChecker::Bounds AccessChecker::boundsOfRoot(Value *root) {
  if (auto *phi = dyn_cast<PHINode>(root))
    return boundsOfPhi(*phi);
  if (auto *decay = dyn_cast<GetElementPtrInst>(root)) {
    Bounds whole = boundsOf(decay->getPointerOperand(), /*keepsToRow=*/false);
    guards.SetInsertPoint(decay->getNextNode());
    return narrowed(whole, root, guards.getInt64(rowBytes(root)));
  }
  Constant *null = ConstantPointerNull::get(guards.getPtrTy());
  Bounds whole{null, guards.getInt64(UINT64_MAX), null};
  if (guards.isForProver && !isa<Argument>(root))
    return whole;
  if (auto *global = dyn_cast<GlobalVariable>(root);
      global && global->hasInitializer())
    return {root,
            guards.getInt64(layout.getTypeAllocSize(global->getValueType())),
            guards.nameOf(*root)};
  if (isa<Constant>(root))
    return {null, guards.getInt64(root == null ? 0 : UINT64_MAX), null};

  Function &function = *guards.GetInsertBlock()->getParent();
  auto *definition = dyn_cast<Instruction>(root);
  auto *local = dyn_cast<AllocaInst>(root);
  guards.SetInsertPoint(
      definition && !(local && local->isStaticAlloca())
          ? *definition->getInsertionPointAfterDef()
          : function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  if (local)
    return {root,
            guards.CreateMul(
                guards.CreateZExt(local->getArraySize(), guards.getInt64Ty()),
                guards.getInt64(
                    layout.getTypeAllocSize(local->getAllocatedType()))),
            guards.nameOf(*root)};
  if (auto *call = dyn_cast<CallBase>(root))
    if (Value *bytes = allocatedBytes(guards, *call))
      return {root, bytes, guards.text("")};

  if (!guards.isForProver) {
    Value *region = guards.callHost("csim_region", guards.getPtrTy(), root);
    auto member = [&](Type *type, size_t offset) {
      return guards.CreateLoad(
          type, guards.CreatePtrAdd(region, guards.getInt64(offset)));
    };
    whole = {member(guards.getPtrTy(), offsetof(Region, first)),
             member(guards.getInt64Ty(), offsetof(Region, bytes)),
             member(guards.getPtrTy(), offsetof(Region, name))};
  }
  auto *parameter = dyn_cast<Argument>(root);
  if (!parameter || owner != Owner::User)
    return whole;
  Value *bytes = guards.CreateLoad(guards.getInt64Ty(), rowSlot(*parameter));
  guards.CreateStore(guards.getInt64(0), rowSlot(*parameter));
  return narrowed(whole, root, bytes);
}

bool AccessChecker::isPlainlyInside(Value *pointer, uint64_t bytes) const {
  APInt offset(64, 0);
  Value *root = pointer->stripAndAccumulateConstantOffsets(
      layout, offset, /*AllowNonInbounds=*/true);
  // The caller has checked a reference that it passed.
  if (!isa<AllocaInst, GlobalVariable, Argument>(root))
    return false;
  bool mayBeNull = false, mayBeFreed = false;
  uint64_t size =
      root->getPointerDereferenceableBytes(layout, mayBeNull, mayBeFreed);
  return bytes <= size && offset.ule(size - bytes);
}

/// Each subscript of `a[i][j].b[k]` must be in its own dimension.
void AccessChecker::checkSubscripts(Value *pointer) {
  for (auto *step = dyn_cast<GEPOperator>(pointer); step && step->hasIndices();
       step = dyn_cast<GEPOperator>(step->getPointerOperand())) {
    auto *stride = dyn_cast<ConstantInt>(step->idx_begin());
    if (!stride || !stride->isZero())
      return;
    Type *type = step->getSourceElementType();
    for (Value *index : drop_begin(step->indices())) {
      if (type->isArrayTy() && type->getArrayNumElements()) {
        Value *size = guards.getInt64(type->getArrayNumElements());
        Value *at = guards.CreateSExtOrTrunc(index, guards.getInt64Ty());
        Value *isBad = guards.CreateICmpUGE(at, size);
        if (isBad != guards.getFalse())
          guards.stopIf(isBad, {Fault::Index,
                                {at, size},
                                boundsOf(pointer, /*keepsToRow=*/false).name});
      }
      type = GetElementPtrInst::getTypeAtIndex(type, index);
    }
  }
}

void AccessChecker::checkAccess(Fault::Rule rule, Value *pointer,
                                Value *bytes) {
  bytes = guards.CreateZExtOrTrunc(bytes, guards.getInt64Ty());
  if (members)
    members->checkAccess(rule, pointer, bytes);
  // Code that moves a block of rows names the first of them.
  bool keepsToRow = rule <= Fault::Use;
  if (guards.isForProver && !mayBeInRow(pointer, keepsToRow))
    return;
  if (auto *count = dyn_cast<ConstantInt>(bytes);
      count && !rowBytes(rootOf(pointer, keepsToRow)) &&
      isPlainlyInside(pointer, count->getZExtValue()))
    return;
  Bounds bounds = boundsOf(pointer, keepsToRow);
  Value *offset = guards.offsetFrom(bounds.first, pointer);
  guards.stopIf(guards.isOutside(offset, bytes, bounds.bytes),
                {rule, {offset, bounds.bytes, bytes}, bounds.name});
}

void AccessChecker::checkAccess(Fault::Rule rule, Value *pointer,
                                uint64_t bytes) {
  checkSubscripts(pointer);
  checkAccess(rule, pointer, guards.getInt64(bytes));
}

/// Whoever gets a pointer knows only its address, so it must still be in the
/// right region. C++ allows no other to be computed.
void AccessChecker::checkLeaving(Value *value) {
  if (owner != Owner::User || !value->getType()->isPointerTy() ||
      !isa<GEPOperator, PHINode>(value))
    return;
  checkAccess(Fault::StrayPointer, value, guards.getInt64(0));
  if (!guards.isForProver)
    return;
  // This is poison if it leaves the object.
  Value *root = rootOf(value, /*stopsAtRow=*/false);
  Value *again =
      guards.CreateInBoundsPtrAdd(root, guards.offsetFrom(root, value));
  guards.stopIf(guards.CreateICmpNE(again, value), {Fault::StrayPointer});
}

void AccessChecker::checkOverlap(CallBase &copy) {
  Value *bytes =
      guards.CreateZExtOrTrunc(copy.getArgOperand(2), guards.getInt64Ty());
  Value *distance = guards.CreateBinaryIntrinsic(
      Intrinsic::abs,
      guards.offsetFrom(copy.getArgOperand(0), copy.getArgOperand(1)),
      guards.getFalse());
  guards.stopIf(guards.CreateICmpULT(distance, bytes),
                {Fault::Overlap, {bytes, distance}});
}

void AccessChecker::checkCall(CallBase &call) {
  // With -fno-builtin, the library's functions are no intrinsics.
  StringRef callee = libraryFunction(call);
  bool compares = callee == "memcmp";
  bool copies =
      isa<MemTransferInst>(call) || callee == "memcpy" || callee == "memmove";
  if (compares || copies || isa<MemSetInst>(call) || callee == "memset") {
    Value *bytes = call.getArgOperand(2);
    // Clang's own copies are those of whole objects, such as `ap_int`s.
    bool isObject = isa<MemCpyInst>(call) && isa<ConstantInt>(bytes);
    for (int at = compares || copies; at >= 0; --at) {
      bool reads = at == 1 || compares;
      if (isObject)
        checkAccess(reads ? Fault::Read : Fault::Write, call.getArgOperand(at),
                    cast<ConstantInt>(bytes)->getZExtValue());
      else
        checkAccess(reads ? Fault::ReadBlock : Fault::WriteBlock,
                    call.getArgOperand(at), bytes);
    }
    // An object may be assigned to itself.
    if (!guards.isForProver &&
        (callee == "memcpy" || (isa<MemCpyInst>(call) && !isObject)))
      checkOverlap(call);
    return;
  }
  if (isa<IntrinsicInst>(call))
    return;
  if (Function *function = call.getCalledFunction();
      function && guards.ownerOf(*function) == Owner::User)
    for (auto [parameter, argument] : zip(function->args(), call.args()))
      if (uint64_t bytes = rowBytes(argument))
        guards.CreateStore(guards.getInt64(bytes), rowSlot(parameter));
  for (auto [at, argument] : enumerate(call.args()))
    if (uint64_t bytes = call.getParamDereferenceableBytes(at))
      checkAccess(Fault::Use, argument, bytes);
    else if (call.isByValArgument(at))
      checkAccess(Fault::Read, argument,
                  layout.getTypeStoreSize(call.getParamByValType(at)));
    else
      checkLeaving(argument);
}

void AccessChecker::check(Instruction &instruction) {
  if (members)
    members->handOver(instruction);
  if (Value *pointer = getLoadStorePointerOperand(&instruction)) {
    auto *store = dyn_cast<StoreInst>(&instruction);
    checkAccess(store ? Fault::Write : Fault::Read, pointer,
                layout.getTypeStoreSize(getLoadStoreType(&instruction)));
    if (store)
      checkLeaving(store->getValueOperand());
  } else if (auto *call = dyn_cast<CallBase>(&instruction)) {
    checkCall(*call);
  } else if (isa<ReturnInst>(instruction) && instruction.getNumOperands()) {
    if (uint64_t bytes = instruction.getFunction()
                             ->getAttributes()
                             .getRetDereferenceableBytes())
      checkAccess(Fault::Use, instruction.getOperand(0), bytes);
    else
      checkLeaving(instruction.getOperand(0));
  }
}

} // namespace csim::plugin
