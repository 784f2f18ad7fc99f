#include "sim/csim/plugin/Members.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace csim::plugin {

static bool isAnnotation(const Value *value) {
  const auto *call = dyn_cast<IntrinsicInst>(value);
  return call && call->getIntrinsicID() == Intrinsic::ptr_annotation;
}

/// Whether it is only read, written and subscripted, which has other checks.
static bool staysInPlace(const Value *pointer) {
  return all_of(pointer->users(), [&](const User *user) {
    if (const auto *step = dyn_cast<GEPOperator>(user)) {
      const auto *stride = dyn_cast<Constant>(step->getOperand(1));
      return stride && stride->isNullValue() && staysInPlace(step);
    }
    // A copy constructor moves a run of members from the first of them.
    if (isa<MemCpyInst>(user))
      return isAnnotation(pointer);
    return isAnnotation(user) ? staysInPlace(user)
                              : getLoadStorePointerOperand(user) == pointer;
  });
}

bool markMembers(Module &module) {
  LLVMContext &context = module.getContext();
  Constant *zero = ConstantInt::get(Type::getInt64Ty(context), 0);
  bool hasMarks = false;
  for (Function &function : module)
    for (Instruction &use : make_early_inc_range(instructions(function))) {
      StringRef text;
      uint64_t bytes = 0;
      if (!isAnnotation(&use) ||
          !getConstantStringInfo(use.getOperand(1), text) ||
          !text.consume_front(memberAnnotation) ||
          text.consumeInteger(10, bytes))
        continue;
      Value *pointer = use.getOperand(0);
      if (!staysInPlace(&use)) {
        auto *mark = GetElementPtrInst::Create(
            ArrayType::get(Type::getInt8Ty(context), bytes), pointer,
            {zero, zero}, "", use.getIterator());
        mark->setMetadata(
            memberAnnotation,
            MDNode::get(context, MDString::get(context, text.ltrim())));
        pointer = mark;
        hasMarks = true;
      }
      use.replaceAllUsesWith(pointer);
      use.eraseFromParent();
    }
  return hasMarks;
}

static MDNode *markOf(Value *pointer) {
  auto *step = dyn_cast<GetElementPtrInst>(pointer);
  return step ? step->getMetadata(memberAnnotation) : nullptr;
}

MemberChecker::Member MemberChecker::none() {
  Constant *null = ConstantPointerNull::get(guards.getPtrTy());
  return {null, guards.getInt64(0), null};
}

/// A function has a slot for each parameter, and then one for its result.
Value *MemberChecker::slot(Function &function, unsigned number, size_t part) {
  Type *type = none()[part]->getType();
  GlobalVariable *global = guards.module.getOrInsertGlobal(
      (function.getName() + ".member" + Twine(number) + "." + Twine(part))
          .str(),
      type);
  global->setLinkage(GlobalValue::InternalLinkage);
  global->setInitializer(Constant::getNullValue(type));
  return global;
}

MemberChecker::Member MemberChecker::read(Function &function, unsigned number) {
  Member member = none();
  for (auto [part, value] : enumerate(member))
    value = guards.CreateLoad(value->getType(), slot(function, number, part));
  return member;
}

void MemberChecker::write(Function &function, unsigned number,
                          const Member &member) {
  for (auto [part, value] : enumerate(member))
    guards.CreateStore(value, slot(function, number, part));
}

Function *MemberChecker::checkedCallee(Value *call) {
  Function *callee =
      isa<CallBase>(call) ? cast<CallBase>(call)->getCalledFunction() : nullptr;
  return callee && !callee->isDeclaration() &&
                 guards.ownerOf(*callee) != Owner::Trusted
             ? callee
             : nullptr;
}

MemberChecker::Member MemberChecker::memberOf(Value *pointer) {
  while (isa<GEPOperator>(pointer) && !markOf(pointer))
    pointer = cast<GEPOperator>(pointer)->getPointerOperand();
  if (auto found = known.find(pointer); found != known.end())
    return found->second;
  Instruction *next = &*guards.GetInsertPoint();
  Member member = memberOfRoot(pointer);
  guards.SetInsertPoint(next);
  return known[pointer] = member;
}

MemberChecker::Member MemberChecker::memberOfPhi(PHINode &phi) {
  guards.SetInsertPoint(&phi);
  Member member = none();
  for (Value *&part : member)
    part = guards.CreatePHI(part->getType(), 2);
  known[&phi] = member;
  for (auto [pointer, block] : zip(phi.incoming_values(), phi.blocks())) {
    Member incoming = memberOf(pointer);
    for (auto [part, value] : zip(member, incoming))
      cast<PHINode>(part)->addIncoming(value, block);
  }
  return member;
}

/// A parameter stays in memory if it is passed on by reference, as it is in
/// `std::copy`. It keeps its member for as long as it keeps its value.
MemberChecker::Member MemberChecker::memberOfLoad(LoadInst &load) {
  if (!isa<AllocaInst>(load.getPointerOperand()))
    return none();
  for (User *user : load.getPointerOperand()->users()) {
    Value *parameter = user->getOperand(0);
    if (!isa<StoreInst>(user) || !isa<Argument>(parameter) ||
        parameter->getType() != load.getType())
      continue;
    Member member = memberOf(parameter);
    guards.SetInsertPoint(load.getNextNode());
    member[1] = guards.CreateSelect(guards.CreateICmpEQ(&load, parameter),
                                    member[1], guards.getInt64(0));
    return member;
  }
  return none();
}

MemberChecker::Member MemberChecker::memberOfRoot(Value *root) {
  if (MDNode *mark = markOf(root)) {
    Type *bytes = cast<GEPOperator>(root)->getSourceElementType();
    return {root, guards.getInt64(bytes->getArrayNumElements()),
            guards.text(cast<MDString>(mark->getOperand(0))->getString())};
  }
  if (auto *phi = dyn_cast<PHINode>(root))
    return memberOfPhi(*phi);
  if (auto *load = dyn_cast<LoadInst>(root))
    return memberOfLoad(*load);
  if (Function *callee = checkedCallee(root)) {
    guards.SetInsertPoint(*cast<CallBase>(root)->getInsertionPointAfterDef());
    return read(*callee, callee->arg_size());
  }
  auto *parameter = dyn_cast<Argument>(root);
  if (!parameter)
    return none();
  Function &function = *parameter->getParent();
  guards.SetInsertPoint(function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Member member = read(function, parameter->getArgNo());
  // The next caller may write nothing.
  write(function, parameter->getArgNo(), none());
  return member;
}

void MemberChecker::checkAccess(Fault::Rule rule, Value *pointer,
                                Value *bytes) {
  auto [first, size, name] = memberOf(pointer);
  if (size == guards.getInt64(0) || (pointer == first && bytes == size))
    return;
  Value *offset = guards.offsetFrom(first, pointer);
  guards.stopIf(guards.CreateAnd(guards.isOutside(offset, bytes, size),
                                 guards.CreateIsNotNull(size)),
                {rule, {offset, size, bytes}, name});
}

void MemberChecker::handOver(Instruction &instruction) {
  Function &function = *instruction.getFunction();
  if (isa<ReturnInst>(instruction) && function.getReturnType()->isPointerTy())
    write(function, function.arg_size(), memberOf(instruction.getOperand(0)));
  Function *callee = checkedCallee(&instruction);
  if (!callee)
    return;
  for (Argument &parameter : callee->args())
    // What is passed by value arrives at another address.
    if (parameter.getType()->isPointerTy() && !parameter.hasByValAttr())
      if (Member member =
              memberOf(instruction.getOperand(parameter.getArgNo()));
          member != none())
        write(*callee, parameter.getArgNo(), member);
}

} // namespace csim::plugin
