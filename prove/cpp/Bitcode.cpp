#include "prove/cpp/Bitcode.h"

#include "interp/rules/Library.h"
#include "sim/csim/Checks.h"
#include "sim/csim/Protocol.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace bittrue::prove {
namespace {

/// Whether all that it does is to show text, or to tidy up at the end.
bool isOfNoConsequence(StringRef name) {
  return is_contained({"printf", "puts", "putchar", "fflush", "__cxa_atexit",
                       "__cxa_guard_abort", "_ZNSt8ios_base4InitC1Ev"},
                      name) ||
         name.starts_with("_ZNSols") ||
         (name.starts_with("_ZStls") && name.contains("basic_ostream"));
}

/// Whether a print reads no memory but constant text, and writes none.
bool printsSafely(CallInst &call, StringRef name) {
  auto isText = [](llvm::Value *argument) {
    StringRef text;
    return getConstantStringInfo(argument, text, /*TrimAtNul=*/false) &&
           text.contains('\0');
  };
  if (name == "puts" || name.ends_with("_PKc"))
    return isText(call.getArgOperand(call.arg_size() - 1));
  if (name != "printf")
    return true;
  StringRef format;
  if (!getConstantStringInfo(call.getArgOperand(0), format))
    return false;
  for (unsigned next = 1; format.contains('%');) {
    StringRef rest = format.split('%').second;
    format = rest.ltrim("-+ #.0123456789hlLjzt");
    if (format.consume_front("%"))
      continue;
    if (format.empty() || StringRef("n*$").contains(format[0]) ||
        next == call.arg_size() ||
        (format[0] == 's' && !isText(call.getArgOperand(next))))
      return false;
    ++next;
  }
  return true;
}

bool isInterpreted(StringRef name) {
  return is_contained({"__assert_fail", "calloc", "free", "malloc", "memcpy",
                       "memmove", "memset"},
                      name) ||
         interp::libraryFunction(name) ||
         (name.consume_back("f") && interp::libraryFunction(name));
}

/// What stands for the call of a function without a body; null if nothing can.
llvm::Value *standInFor(CallInst &call, StringRef name) {
  IRBuilder<> b(&call);
  llvm::Module &code = *call.getModule();
  llvm::Value *first = call.arg_empty() ? nullptr : call.getArgOperand(0);
  if (isOfNoConsequence(name))
    return !printsSafely(call, name)       ? nullptr
           : call.use_empty()              ? b.getTrue()
           : call.getType()->isPointerTy() ? first
                                           : nullptr;
  if (is_contained({"_Znwm", "_Znam"}, name))
    return b.CreateCall(
        code.getOrInsertFunction("malloc", b.getPtrTy(), b.getInt64Ty()),
        first);
  if (is_contained({"_ZdlPv", "_ZdaPv", "_ZdlPvm", "_ZdaPvm"}, name))
    return b.CreateCall(
        code.getOrInsertFunction("free", b.getVoidTy(), b.getPtrTy()), first);
  if (name == "__cxa_guard_acquire")
    return b.CreateZExt(b.CreateIsNull(b.CreateLoad(b.getInt8Ty(), first)),
                        call.getType());
  if (name == "__cxa_guard_release")
    return b.CreateStore(b.getInt8(1), first);
  if (is_contained({"abs", "labs", "llabs"}, name) &&
      call.getType()->isIntegerTy())
    return b.CreateBinaryIntrinsic(Intrinsic::abs, first, b.getFalse());
  if (is_contained({"fabs", "fabsf"}, name) &&
      call.getType()->isFloatingPointTy())
    return b.CreateUnaryIntrinsic(Intrinsic::fabs, first);
  return nullptr;
}

/// Says whether the call can stay, or has been replaced.
bool settleCall(CallInst &call) {
  Function *callee = call.getCalledFunction();
  if (!callee)
    return false;
  StringRef name = callee->getName();
  llvm::Value *standIn = nullptr;
  if (is_contained({Intrinsic::ptr_annotation, Intrinsic::var_annotation},
                   callee->getIntrinsicID()))
    standIn = call.getArgOperand(0);
  else if (callee->isIntrinsic() ||
           (callee->isDeclaration() ? isInterpreted(name)
                                    : !isOfNoConsequence(name)))
    return true;
  else
    standIn = standInFor(call, name);
  if (!standIn)
    return false;
  if (!call.use_empty())
    call.replaceAllUsesWith(standIn);
  SmallVector<WeakTrackingVH> operands(call.args());
  call.eraseFromParent();
  for (WeakTrackingVH &operand : operands)
    if (auto *load = dyn_cast_if_present<LoadInst>(&*operand);
        load && load->use_empty() &&
        isa<GlobalVariable>(load->getPointerOperand()))
      load->eraseFromParent();
  return true;
}

/// Clang fills a variable that is declared without a value. That becomes the
/// start of its life, so that it has none in each trip of a loop.
void unfillVariables(Function &function) {
  for (Instruction &filling : make_early_inc_range(instructions(function))) {
    if (!filling.hasMetadata(LLVMContext::MD_annotation) ||
        !isa<StoreInst, MemIntrinsic>(filling))
      continue;
    auto *variable = dyn_cast<AllocaInst>(
        getUnderlyingObject(filling.getOperand(isa<StoreInst>(filling))));
    if (variable && !filling.getParent()->isEntryBlock())
      IRBuilder<>(&filling).CreateLifetimeStart(variable);
    filling.eraseFromParent();
  }
}

/// Only those that are surely written before they are read leave memory.
void promoteVariables(Function &function) {
  DominatorTree tree(function);
  SmallVector<AllocaInst *> promoted;
  for (Instruction &instruction : function.getEntryBlock()) {
    auto *variable = dyn_cast<AllocaInst>(&instruction);
    if (!variable || !isAllocaPromotable(variable))
      continue;
    auto users = map_to_vector(variable->users(), CastTo<Instruction>);
    auto comesFirst = [&](Instruction *first) {
      return isa<StoreInst>(first) && all_of(users, [&](Instruction *user) {
               return user == first || (isa<LoadInst, StoreInst>(user) &&
                                        tree.dominates(first, user));
             });
    };
    if (any_of(reverse(users), comesFirst))
      promoted.push_back(variable);
  }
  PromoteMemToReg(promoted, tree);
}

void settleCalls(Function &function) {
  for (BasicBlock &block : function) {
    if (auto *invoke = dyn_cast<InvokeInst>(block.getTerminator()))
      changeToCall(invoke);
    for (Instruction &instruction : make_early_inc_range(block))
      if (auto *call = dyn_cast<CallInst>(&instruction);
          call && !settleCall(*call)) {
        changeToUnreachable(call);
        break;
      }
  }
  EliminateUnreachableBlocks(function);
  function.setPersonalityFn(nullptr);
  // No call goes through a pointer, so any address will do for a function.
  for (Instruction &instruction : instructions(function))
    for (Use &operand : instruction.operands())
      if (auto *call = dyn_cast<CallInst>(&instruction);
          isa<Function>(operand) && !(call && call->isCallee(&operand)))
        operand = ConstantExpr::getIntToPtr(
            ConstantInt::get(Type::getInt64Ty(function.getContext()), 1),
            operand->getType());
}

bool doesNothing(const Function &function, unsigned depth = 0) {
  return !function.isDeclaration() && depth < 8 &&
         all_of(
             instructions(function),
             [&](const Instruction &instruction) {
               auto *call = dyn_cast<CallInst>(&instruction);
               return call ? doesNothing(*call->getCalledFunction(), depth + 1)
                           : isa<ReturnInst>(instruction);
             });
}

/// Runs the constructors of statics, the first time that it is called.
void addStart(llvm::Module &code, ArrayRef<Function *> constructors) {
  IRBuilder<> b(code.getContext());
  auto *start =
      Function::Create(FunctionType::get(b.getVoidTy(), false),
                       Function::ExternalLinkage, "bittrue.start", code);
  auto block = [&] { return BasicBlock::Create(code.getContext(), "", start); };
  b.SetInsertPoint(block());
  if (any_of(constructors,
             [](Function *each) { return !doesNothing(*each); })) {
    auto *hasRun = new GlobalVariable(code, b.getInt8Ty(), false,
                                      GlobalValue::InternalLinkage,
                                      b.getInt8(0), "bittrue.started");
    BasicBlock *first = block(), *later = block();
    b.CreateCondBr(b.CreateIsNull(b.CreateLoad(b.getInt8Ty(), hasRun)), first,
                   later);
    b.SetInsertPoint(first);
    b.CreateStore(b.getInt8(1), hasRun);
    for (Function *constructor : constructors)
      b.CreateCall(constructor);
    b.CreateBr(later);
    b.SetInsertPoint(later);
  }
  b.CreateRetVoid();
}

/// Names the functions that the wrapper calls.
void nameEntries(Closed &closed, Constant &testbench) {
  auto *call = cast<Function>(testbench.getAggregateElement(1));
  call->setName("bittrue.call");
  promoteVariables(*call);
  call->getArg(0)->replaceAllUsesWith(testbench.getAggregateElement(0U));
  Constant *parameters =
      cast<GlobalVariable>(testbench.getAggregateElement(2))->getInitializer();
  for (auto [index, parameter] : enumerate(parameters->operand_values()))
    for (llvm::Value *field : cast<Constant>(parameter)->operand_values()) {
      auto *global = dyn_cast<GlobalVariable>(field);
      if (!global)
        continue;
      Constant *access = global->getInitializer();
      closed.streamBytes[index] =
          cast<ConstantInt>(access->getAggregateElement(0U))->getZExtValue();
      for (auto [at, name] :
           enumerate(std::array{"construct", "put", "take", "count"})) {
        // Two parameters may share them.
        auto *own = cast<Function>(access->getAggregateElement(2 + at));
        auto *entry = Function::Create(
            own->getFunctionType(), Function::ExternalLinkage,
            "bittrue." + Twine(name) + "." + Twine(index), *closed.code);
        IRBuilder<> b(BasicBlock::Create(own->getContext(), "", entry));
        llvm::Value *result = b.CreateCall(
            own, SmallVector<llvm::Value *>(make_pointer_range(entry->args())));
        result->getType()->isVoidTy() ? b.CreateRetVoid() : b.CreateRet(result);
      }
    }
}

/// A call leaves them as it found them.
void clearScratch(llvm::Module &code) {
  for (BasicBlock &block : *code.getFunction("bittrue.call"))
    if (auto *end = dyn_cast<ReturnInst>(block.getTerminator()))
      for (GlobalVariable &global : code.globals())
        if (global.getSection() == csim::scratchSection)
          IRBuilder<>(end).CreateStore(global.getInitializer(), &global);
}

void dropUnused(llvm::Module &code, const std::set<std::string> &shown) {
  for (bool hasDropped = true; std::exchange(hasDropped, false);)
    for (GlobalValue &symbol : make_early_inc_range(code.global_values())) {
      symbol.removeDeadConstantUsers();
      if (symbol.use_empty() && !symbol.getName().starts_with("bittrue.") &&
          !shown.contains(symbol.getName().str())) {
        symbol.eraseFromParent();
        hasDropped = true;
      }
    }
}

} // namespace

Expected<Closed> closeProgram(ArrayRef<std::string> bitcodes,
                              const std::set<std::string> &shown,
                              LLVMContext &context) {
  Closed closed;
  for (const std::string &bytes : bitcodes) {
    auto part =
        expectedToOptional(parseBitcodeFile({bytes, "source"}, context));
    if (part && !closed.code)
      closed.code = std::move(*part);
    else if (!part || Linker::linkModules(*closed.code, std::move(*part)))
      return unsupported({}, "its compiled sources cannot be read");
  }
  GlobalVariable *testbench =
      closed.code ? closed.code->getNamedGlobal(csim::testbenchSymbol +
                                                std::string("0"))
                  : nullptr;
  if (!testbench || !isa<ConstantStruct>(testbench->getInitializer()))
    return unsupported({}, "its top function is not found");
  llvm::Module &code = *closed.code;
  for (GlobalAlias &alias : code.aliases())
    alias.replaceAllUsesWith(alias.getAliasee());
  nameEntries(closed, *testbench->getInitializer());

  SmallVector<Function *> constructors;
  if (GlobalVariable *list = code.getNamedGlobal("llvm.global_ctors"))
    for (llvm::Value *entry : list->getInitializer()->operand_values())
      constructors.push_back(
          cast<Function>(cast<Constant>(entry)->getOperand(1)));
  for (Function &function : code)
    if (function.hasExternalWeakLinkage())
      function.replaceAllUsesWith(Constant::getNullValue(function.getType()));
  for (Function &function : code)
    if (!function.isDeclaration()) {
      unfillVariables(function);
      settleCalls(function);
      promoteVariables(function);
    }
  addStart(code, constructors);
  dropUnused(code, shown);
  clearScratch(code);

  for (GlobalObject &object : code.global_objects())
    object.setComdat(nullptr);
  code.getComdatSymbolTable().clear();
  for (GlobalVariable &global : code.globals()) {
    // What another library defines has no bytes here, so no access is defined.
    if (global.isDeclaration())
      global.replaceInitializer(
          Constant::getNullValue(ArrayType::get(Type::getInt8Ty(context), 0)));
    if (!shown.contains(global.getName().str()))
      global.setLinkage(GlobalValue::InternalLinkage);
  }
  return closed;
}

} // namespace bittrue::prove
