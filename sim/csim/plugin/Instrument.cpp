#include "sim/csim/plugin/Instrument.h"

#include "sim/csim/plugin/Accesses.h"
#include "sim/csim/plugin/Arithmetic.h"
#include "sim/csim/plugin/Processes.h"
#include "sim/csim/plugin/Variables.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

#include <bit>

using namespace llvm;

namespace csim::plugin {
namespace {

/// `trap` is what -fsanitize=return puts at the end of a function. A header's
/// function returns all the same, as it does when it is not optimised.
void replaceMissingReturn(Guards &guards, Instruction &trap, Owner owner) {
  if (owner == Owner::User)
    return guards.stopIf(guards.getTrue(), {Fault::MissingReturn});
  Type *type = trap.getFunction()->getReturnType();
  Instruction *end = trap.getParent()->getTerminator();
  guards.SetInsertPoint(end);
  if (type->isVoidTy())
    guards.CreateRetVoid();
  else
    guards.CreateRet(Constant::getNullValue(type));
  end->eraseFromParent();
  trap.eraseFromParent();
}

void checkInstruction(Guards &guards, AccessChecker &accesses,
                      Instruction &instruction, Owner owner) {
  auto *call = dyn_cast<CallBase>(&instruction);
  if (isa<PHINode, AllocaInst>(instruction) ||
      (owner == Owner::Trusted && !call && !isa<BinaryOperator>(instruction)))
    return;
  guards.aimAt(instruction);
  if (call && call->getIntrinsicID() == Intrinsic::ubsantrap)
    return replaceMissingReturn(guards, instruction, owner);
  // The functions that the exception came through have not said that they left.
  if (call && call->getCalledOperand()->getName() == "__cxa_begin_catch")
    guards.callHost("csim_leave", guards.getVoidTy(),
                    ConstantPointerNull::get(guards.getPtrTy()));
  if (owner == Owner::User && isa<UnreachableInst>(instruction) &&
      !isa_and_nonnull<CallBase>(instruction.getPrevNode()))
    guards.stopIf(guards.getTrue(), {Fault::Unreachable});
  if (owner != Owner::Trusted)
    accesses.check(instruction);
  checkArithmetic(guards, instruction, owner);
  if (owner == Owner::User && call && !isa<IntrinsicInst>(call) &&
      !call->getCalledOperand()->getName().starts_with("csim_"))
    guards.markSite();
}

/// One function, from when its variables are promoted until it has its checks.
struct Prepared {
  Function *function;
  Owner owner;
  std::vector<ScalarRead> reads = {};
  SmallVector<AllocaInst *> sharedLocals = {};
};

Prepared prepare(Guards &guards, Function &function, bool observes) {
  Prepared prepared{&function, guards.ownerOf(function)};
  if (prepared.owner == Owner::Trusted)
    return prepared;
  if (prepared.owner == Owner::User)
    prepared.reads = dirtyVariables(guards, function, observes);
  promoteVariables(function);
  // Most scalars are plainly set.
  for (ScalarRead &read : prepared.reads)
    if (read.isSet == guards.getTrue() || isa<UndefValue>(read.isSet)) {
      read.value->replaceAllUsesWith(read.value->getOperand(0));
      std::exchange(read.value, nullptr)->eraseFromParent();
    }
  if (prepared.owner == Owner::User)
    for (Instruction &instruction : function.getEntryBlock())
      if (auto *local = dyn_cast<AllocaInst>(&instruction);
          local && !local->isArrayAllocation() && isShared(*local))
        prepared.sharedLocals.push_back(local);
  return prepared;
}

/// A constant that the value is compared with, or 0.
Value *comparedConstant(Guards &guards, Value &value) {
  for (User *user : value.users()) {
    if (isa<SExtInst, ZExtInst>(user))
      return comparedConstant(guards, *user);
    if (isa<CmpInst>(user))
      for (Value *operand : user->operands()) {
        if (isa<ConstantInt>(operand))
          return operand;
        if (auto *real = dyn_cast<ConstantFP>(operand))
          return guards.getInt(real->getValue().bitcastToAPInt());
      }
    if (auto *choice = dyn_cast<SwitchInst>(user);
        choice && choice->getNumCases())
      return choice->case_begin()->getCaseValue();
  }
  return guards.getInt64(0);
}

void addChecks(Guards &guards, const Prepared &prepared, bool hasMembers) {
  DenseMap<Instruction *, const ScalarRead *> reads;
  for (const ScalarRead &read : prepared.reads)
    if (read.value)
      reads[read.value] = &read;
  AccessChecker accesses(guards, prepared.owner, hasMembers);
  auto all = to_vector(make_pointer_range(instructions(*prepared.function)));
  // From the end, so that each split of a block moves few instructions.
  for (Instruction *instruction : reverse(all)) {
    if (const ScalarRead *read = reads.lookup(instruction)) {
      guards.aimAt(*instruction);
      guards.doubtIf(
          guards.CreateNot(read->isSet), *instruction,
          {Fault::Unset, {comparedConstant(guards, *instruction)}, read->name});
    } else {
      checkInstruction(guards, accesses, *instruction, prepared.owner);
    }
  }
  announceLocals(guards, prepared.sharedLocals);
}

/// Whether it is a variable of the source that nothing finds by its place.
bool isMovable(const GlobalVariable &global) {
  StringRef name = global.getName();
  return global.hasInitializer() && !global.isThreadLocal() &&
         !global.hasSection() && !global.hasPrivateLinkage() &&
         (global.hasLocalLinkage() || global.hasHiddenVisibility()) &&
         !name.starts_with("__") && !name.starts_with("_ZT") &&
         !name.starts_with("_ZG");
}

/// Makes each trip of a loop take from `csim_fuel`.
void countTrips(Guards &guards, Function &function) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> edges;
  FindFunctionBackedges(function, edges);
  SmallSetVector<const Instruction *, 8> latches;
  for (auto [latch, header] : edges)
    latches.insert(latch->getTerminator());
  Constant *fuel =
      guards.module.getOrInsertGlobal("csim_fuel", guards.getInt64Ty());
  for (const Instruction *latch : latches) {
    guards.aimAt(const_cast<Instruction &>(*latch));
    Value *left = guards.CreateSub(guards.CreateLoad(guards.getInt64Ty(), fuel),
                                   guards.getInt64(1));
    guards.CreateStore(left, fuel);
    guards.stopIf(guards.CreateIsNeg(left), {Fault::OutOfFuel});
  }
}

/// Wherever the top function sets `csim_site`, it sets `csim_outer` too.
void markOuterSites(Guards &guards, const Span &top) {
  Constant *outer =
      guards.module.getOrInsertGlobal("csim_outer", guards.getInt64Ty());
  if (GlobalVariable *site = guards.module.getNamedGlobal("csim_site"))
    for (User *user : site->users())
      if (auto *store = dyn_cast<StoreInst>(user))
        if (auto *place = dyn_cast<ConstantInt>(store->getValueOperand());
            place && top.contains(std::bit_cast<Site>(place->getZExtValue())))
          IRBuilder<>(store).CreateAlignedStore(place, outer,
                                                Align::Of<Site>());
}

/// Signed numbers wrap in it just where they do in the checked code, and it
/// promises to keep to each dimension, row and member.
void writeForProver(const Module &module, const CheckPlan &plan) {
  std::unique_ptr<Module> copy = CloneModule(module);
  Guards guards(*copy, plan.usersFiles);
  guards.isForProver = true;
  bool hasMembers = markMembers(*copy);
  size_t ownGlobals = copy->global_size();
  for (Function &function : *copy) {
    Owner owner = guards.ownerOf(function);
    for (Instruction &instruction : instructions(function))
      letWrap(instruction, owner);
    if (owner != Owner::Trusted && !function.isDeclaration())
      promoteVariables(function, /*onlyPointers=*/true);
  }
  for (Function &function : *copy) {
    Owner owner = guards.ownerOf(function);
    if (owner == Owner::Trusted)
      continue;
    auto all = to_vector(make_pointer_range(instructions(function)));
    AccessChecker accesses(guards, owner, hasMembers);
    for (Instruction *instruction : reverse(all))
      if (!isa<PHINode, AllocaInst>(instruction)) {
        guards.aimAt(*instruction);
        accesses.check(*instruction);
      }
    SmallPtrSet<Instruction *, 32> own(from_range, all);
    for (BasicBlock &block : reverse(function))
      for (Instruction &added : make_early_inc_range(reverse(block)))
        if (!own.contains(&added) && isInstructionTriviallyDead(&added))
          added.eraseFromParent();
  }
  for (GlobalVariable &global : drop_begin(copy->globals(), ownGlobals))
    if (!global.isConstant())
      global.setSection(scratchSection);
  std::error_code failure;
  raw_fd_ostream out(plan.bitcode, failure);
  if (!failure)
    WriteBitcodeToFile(*copy, out);
}

struct ChecksPass : PassInfoMixin<ChecksPass> {
  explicit ChecksPass(CheckPlan plan) : plan(std::move(plan)) {}

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    writeForProver(module, plan);
    Guards guards(module, plan.usersFiles);
    bool hasMembers = markMembers(module);
    std::vector<Prepared> functions;
    for (Function &function : module)
      if (!function.isDeclaration())
        functions.push_back(prepare(guards, function, plan.observes));
    SmallVector<GlobalVariable *> sharedGlobals;
    for (GlobalVariable &global : module.globals())
      if (isMovable(global) && isShared(global))
        sharedGlobals.push_back(&global);
    std::vector<Function *> usersFunctions;
    for (const Prepared &function : functions) {
      addChecks(guards, function, hasMembers);
      if (function.owner == Owner::User)
        usersFunctions.push_back(function.function);
    }
    for (Function *function : usersFunctions)
      countTrips(guards, *function);
    addDataflow(guards, usersFunctions, plan.directives);
    announceGlobals(guards, sharedGlobals, globalsSymbol + plan.source);
    if (plan.observes)
      markOuterSites(guards, plan.top);
    StripDebugInfo(module);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

  CheckPlan plan;
};

} // namespace

void scheduleChecks(PassBuilder &builder, CheckPlan plan) {
  builder.registerPipelineStartEPCallback(
      [plan = std::move(plan)](ModulePassManager &passes, OptimizationLevel) {
        passes.addPass(ChecksPass(plan));
      });
}

} // namespace csim::plugin
