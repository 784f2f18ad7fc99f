#include "sim/csim/plugin/Accesses.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace csim::plugin {

/// What the pointer is computed from.
static Value *rootOf(Value *pointer) {
  while (auto *step = dyn_cast<GEPOperator>(pointer))
    pointer = step->getPointerOperand();
  return pointer;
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

AccessChecker::Bounds AccessChecker::boundsOf(Value *pointer) {
  Value *root = rootOf(pointer);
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
    Bounds incoming = boundsOf(pointer);
    first->addIncoming(incoming.first, block);
    bytes->addIncoming(incoming.bytes, block);
    name->addIncoming(incoming.name, block);
  }
  return {first, bytes, name};
}

AccessChecker::Bounds AccessChecker::boundsOfRoot(Value *root) {
  if (auto *phi = dyn_cast<PHINode>(root))
    return boundsOfPhi(*phi);
  Constant *null = ConstantPointerNull::get(guards.getPtrTy());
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

  Value *region = guards.callHost("csim_region", guards.getPtrTy(), root);
  auto member = [&](Type *type, size_t offset) {
    return guards.CreateLoad(
        type, guards.CreatePtrAdd(region, guards.getInt64(offset)));
  };
  return {member(guards.getPtrTy(), offsetof(Region, first)),
          member(guards.getInt64Ty(), offsetof(Region, bytes)),
          member(guards.getPtrTy(), offsetof(Region, name))};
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

/// Each subscript of `a[i][j].b[k]` must be in its own dimension. A pointer
/// that was taken into an array may walk all of it, as code often has it do.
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
          guards.stopIf(isBad,
                        {Fault::Index, {at, size}, boundsOf(pointer).name});
      }
      type = GetElementPtrInst::getTypeAtIndex(type, index);
    }
  }
}

void AccessChecker::checkAccess(Fault::Rule rule, Value *pointer,
                                Value *bytes) {
  bytes = guards.CreateZExtOrTrunc(bytes, guards.getInt64Ty());
  if (auto *count = dyn_cast<ConstantInt>(bytes);
      count && isPlainlyInside(pointer, count->getZExtValue()))
    return;
  auto [first, size, name] = boundsOf(pointer);
  Value *offset =
      guards.CreateSub(guards.CreatePtrToInt(pointer, guards.getInt64Ty()),
                       guards.CreatePtrToInt(first, guards.getInt64Ty()));
  Value *isOutside = guards.CreateICmpUGT(offset, size);
  Value *isTooLong =
      guards.CreateICmpUGT(bytes, guards.CreateSub(size, offset));
  guards.stopIf(guards.CreateOr(isOutside, isTooLong),
                {rule, {offset, size, bytes}, name});
}

void AccessChecker::checkAccess(Fault::Rule rule, Value *pointer,
                                uint64_t bytes) {
  checkSubscripts(pointer);
  checkAccess(rule, pointer, guards.getInt64(bytes));
}

/// Whoever gets a pointer knows only its address, so it must still be in the
/// right region. C++ allows no other to be computed.
void AccessChecker::checkLeaving(Value *value) {
  if (owner == Owner::User && value->getType()->isPointerTy() &&
      isa<GEPOperator, PHINode>(value))
    checkAccess(Fault::StrayPointer, value, guards.getInt64(0));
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
    return;
  }
  if (isa<IntrinsicInst>(call))
    return;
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
