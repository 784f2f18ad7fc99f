#include "sim/csim/plugin/Variables.h"

#include "sim/csim/plugin/Accesses.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace csim::plugin {
namespace {

/// -ftrivial-auto-var-init puts one wherever a declaration is reached.
bool isPatternFill(const Instruction &instruction) {
  return isa<StoreInst, MemIntrinsic>(instruction) &&
         instruction.hasMetadata(LLVMContext::MD_annotation);
}

/// Keeps a flag beside the scalar that `fill` declares.
void followScalar(Guards &guards, AllocaInst &scalar, StoreInst &fill,
                  std::vector<ScalarRead> &reads) {
  guards.SetInsertPoint(&scalar);
  Value *flag = guards.CreateAlloca(guards.getInt1Ty());
  for (User *user : to_vector(scalar.users())) {
    auto *access = cast<Instruction>(user);
    guards.SetInsertPoint(access->getNextNode());
    guards.SetCurrentDebugLocation(access->getDebugLoc());
    if (isa<StoreInst>(access)) {
      guards.CreateStore(guards.getInt1(access != &fill), flag);
    } else if (isa<LoadInst>(access)) {
      Value *isSet = guards.CreateLoad(guards.getInt1Ty(), flag);
      // This stays when the load goes.
      auto *value = cast<Instruction>(guards.CreateFreeze(access));
      access->replaceAllUsesWith(value);
      value->setOperand(0, access);
      reads.push_back({value, isSet, guards.nameOf(scalar)});
    }
  }
}

void dirtyLocal(Guards &guards, Instruction &fill, bool observes,
                std::vector<ScalarRead> &reads) {
  Constant *garbage = guards.module.getOrInsertGlobal(
      "csim_garbage", ArrayType::get(guards.getInt8Ty(), smallLocalBytes));
  guards.SetInsertPoint(&fill);
  if (auto *store = dyn_cast<StoreInst>(&fill)) {
    Type *type = store->getValueOperand()->getType();
    if ((!type->isIntegerTy() && !type->isFloatingPointTy()) ||
        type->getPrimitiveSizeInBits() > 8 * smallLocalBytes)
      return;
    store->setOperand(0, guards.CreateAlignedLoad(type, garbage, Align()));
    if (auto *scalar = dyn_cast<AllocaInst>(store->getPointerOperand());
        scalar && scalar->getAllocatedType() == type &&
        isAllocaPromotable(scalar))
      followScalar(guards, *scalar, *store, reads);
    return;
  }
  auto &block = cast<MemIntrinsic>(fill);
  auto *bytes = dyn_cast<ConstantInt>(block.getLength());
  if (observes) {
    guards.aimAt(fill);
    guards.markSite();
  }
  if (!observes && bytes && bytes->getZExtValue() <= smallLocalBytes)
    guards.CreateMemCpy(block.getRawDest(), block.getDestAlign(), garbage,
                        Align(), bytes);
  else
    guards.callHost(observes ? "csim_declare" : "csim_dirty",
                    guards.getVoidTy(),
                    {block.getRawDest(), block.getLength()});
  block.eraseFromParent();
}

bool holdsArray(Type *type) {
  return type->isArrayTy() || any_of(type->subtypes(), holdsArray);
}

/// The variable's type, between a gap that keeps its alignment and a byte.
StructType *withGaps(Guards &guards, Type *type, Align alignment) {
  return StructType::get(guards.getContext(),
                         {ArrayType::get(guards.getInt8Ty(), alignment.value()),
                          type, guards.getInt8Ty()},
                         /*isPacked=*/true);
}

} // namespace

std::vector<ScalarRead> dirtyVariables(Guards &guards, Function &function,
                                       bool observes) {
  std::vector<ScalarRead> reads;
  for (Instruction *instruction :
       to_vector(make_pointer_range(instructions(function)))) {
    if (isPatternFill(*instruction)) {
      dirtyLocal(guards, *instruction, observes, reads);
    } else if (auto *call = dyn_cast<CallBase>(instruction);
               call && call->arg_size() == 1) {
      if (Value *bytes = allocatedBytes(guards, *call)) {
        guards.SetInsertPoint(*call->getInsertionPointAfterDef());
        guards.callHost("csim_dirty", guards.getVoidTy(), {call, bytes});
      }
    }
  }
  return reads;
}

void promoteVariables(Function &function, bool onlyPointers) {
  SmallVector<AllocaInst *> variables;
  for (Instruction &instruction : function.getEntryBlock())
    if (auto *local = dyn_cast<AllocaInst>(&instruction);
        local && isAllocaPromotable(local) &&
        (!onlyPointers || local->getAllocatedType()->isPointerTy()))
      variables.push_back(local);
  DominatorTree dominators(function);
  PromoteMemToReg(variables, dominators);
}

bool isShared(Value &variable) {
  auto *local = dyn_cast<AllocaInst>(&variable);
  bool isArray = holdsArray(local ? local->getAllocatedType()
                                  : cast<GlobalValue>(variable).getValueType());
  SmallSetVector<Value *, 8> pointers;
  pointers.insert(&variable);
  for (size_t next = 0; next < pointers.size(); ++next)
    for (Use &use : pointers[next]->uses()) {
      User *user = use.getUser();
      auto *call = dyn_cast<CallBase>(user);
      if (isa<GEPOperator, PHINode>(user))
        pointers.insert(user);
      else if (isa<LoadInst, CmpInst, PtrToIntOperator, IntrinsicInst>(user) ||
               (isa<StoreInst>(user) &&
                use.getOperandNo() == StoreInst::getPointerOperandIndex()))
        continue;
      else if (!call || !call->isArgOperand(&use) ||
               (call->getCalledOperand()->getName() != "csim_dirty" &&
                (isArray ||
                 !(call->getParamDereferenceableBytes(use.getOperandNo()) ||
                   call->paramHasAttr(use.getOperandNo(),
                                      Attribute::StructRet)))))
        return true;
    }
  return false;
}

void announceLocals(Guards &guards, ArrayRef<AllocaInst *> locals) {
  if (locals.empty())
    return;
  Function &function = *locals.front()->getFunction();
  guards.SetInsertPoint(function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *earliest = nullptr;
  for (AllocaInst *local : locals) {
    Type *type = local->getAllocatedType();
    local->setAllocatedType(withGaps(guards, type, local->getAlign()));
    auto *first = cast<Instruction>(
        guards.CreatePtrAdd(local, guards.getInt64(local->getAlign().value())));
    local->replaceAllUsesWith(first);
    first->setOperand(0, local);
    guards.callHost(
        "csim_enter", guards.getVoidTy(),
        {first,
         guards.getInt64(function.getDataLayout().getTypeAllocSize(type)),
         guards.nameOf(*local)});
    earliest = earliest ? earliest : first;
  }
  for (BasicBlock &block : function)
    if (isa<ReturnInst, ResumeInst>(block.getTerminator())) {
      guards.SetInsertPoint(block.getTerminator());
      guards.callHost("csim_leave", guards.getVoidTy(), earliest);
    }
}

void announceGlobals(Guards &guards, ArrayRef<GlobalVariable *> globals,
                     StringRef symbol) {
  Module &module = guards.module;
  const DataLayout &layout = module.getDataLayout();
  StructType *region = StructType::get(guards.getPtrTy(), guards.getInt64Ty(),
                                       guards.getPtrTy());
  for (GlobalVariable *global :
       llvm::to_vector(make_pointer_range(module.globals())))
    if (global->hasExternalLinkage() && global->hasInitializer() &&
        !global->isConstant() && !global->isThreadLocal())
      module.getOrInsertGlobal(publicSymbol(global->getName()), region)
          ->setInitializer(ConstantStruct::get(
              region, global,
              guards.getInt64(layout.getTypeAllocSize(global->getValueType())),
              Constant::getNullValue(guards.getPtrTy())));
  SmallVector<Constant *> regions;
  for (GlobalVariable *global : globals) {
    Type *type = global->getValueType();
    Align alignment = layout.getPreferredAlign(global);
    StructType *padded = withGaps(guards, type, alignment);
    auto *storage = new GlobalVariable(
        module, padded, global->isConstant(), GlobalValue::PrivateLinkage,
        ConstantStruct::get(padded,
                            Constant::getNullValue(padded->getElementType(0)),
                            global->getInitializer(), guards.getInt8(0)));
    storage->setAlignment(alignment);
    // Another source may use it, or define it too.
    GlobalAlias *first = GlobalAlias::create(
        type, 0,
        global->isWeakForLinker() ? GlobalValue::WeakODRLinkage
                                  : global->getLinkage(),
        "",
        cast<Constant>(
            guards.CreatePtrAdd(storage, guards.getInt64(alignment.value()))),
        &module);
    regions.push_back(ConstantStruct::get(
        region, first, guards.getInt64(layout.getTypeAllocSize(type)),
        guards.nameOf(*global)));
    first->setVisibility(global->getVisibility());
    first->takeName(global);
    global->replaceAllUsesWith(first);
    global->eraseFromParent();
  }
  regions.push_back(Constant::getNullValue(region));
  ArrayType *table = ArrayType::get(region, regions.size());
  module.getOrInsertGlobal(symbol, table)
      ->setInitializer(ConstantArray::get(table, regions));
}

} // namespace csim::plugin
