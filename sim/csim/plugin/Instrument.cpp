#include "sim/csim/plugin/Instrument.h"

#include "sim/csim/plugin/Accesses.h"
#include "sim/csim/plugin/Arithmetic.h"
#include "sim/csim/plugin/Processes.h"
#include "sim/csim/plugin/Variables.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Passes/PassBuilder.h"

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

Prepared prepare(Guards &guards, Function &function) {
  Prepared prepared{&function, guards.ownerOf(function)};
  if (prepared.owner == Owner::Trusted)
    return prepared;
  if (prepared.owner == Owner::User)
    prepared.reads = dirtyVariables(guards, function);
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

struct ChecksPass : PassInfoMixin<ChecksPass> {
  ChecksPass(std::vector<std::string> usersFiles, Directives directives)
      : usersFiles(std::move(usersFiles)), directives(std::move(directives)) {}

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    Guards guards(module, usersFiles);
    bool hasMembers = markMembers(module);
    std::vector<Prepared> functions;
    for (Function &function : module)
      if (!function.isDeclaration())
        functions.push_back(prepare(guards, function));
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
    addDataflow(guards, usersFunctions, directives);
    announceGlobals(guards, sharedGlobals);
    StripDebugInfo(module);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

  std::vector<std::string> usersFiles;
  Directives directives;
};

} // namespace

void scheduleChecks(PassBuilder &builder, std::vector<std::string> usersFiles,
                    Directives directives) {
  builder.registerPipelineStartEPCallback(
      [usersFiles = std::move(usersFiles), directives = std::move(directives)](
          ModulePassManager &passes, OptimizationLevel) {
        passes.addPass(ChecksPass(usersFiles, directives));
      });
}

} // namespace csim::plugin
