#include "sim/jit/Entry.h"

#include "sim/jit/Call.h"
#include "sim/jit/Host.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace bittrue {
namespace {

/// Hands out the places of a frame, one scalar after another.
class FrameCursor {
public:
  FrameCursor(IRBuilder<> &builder, Value *frame)
      : builder(builder), frame(frame) {}

  Value *load(Type *type) {
    return builder.CreateAlignedLoad(type, next(type), Align(8));
  }

  void skip(Type *type) {
    used += type->isPointerTy() ? 1 : frameWords(type->getScalarSizeInBits());
  }

  /// Stores the scalars of `whole` that are under `path`.
  void store(Value *whole, SmallVector<unsigned> path = {}) {
    Type *type = ExtractValueInst::getIndexedType(whole->getType(), path);
    if (!type->isAggregateType()) {
      builder.CreateAlignedStore(
          path.empty() ? whole : builder.CreateExtractValue(whole, path),
          next(type), Align(8));
      return;
    }
    unsigned count = type->isStructTy() ? type->getStructNumElements()
                                        : type->getArrayNumElements();
    for (path.push_back(0); path.back() < count; ++path.back())
      store(whole, path);
  }

private:
  Value *next(Type *type) {
    Value *place =
        builder.CreateConstGEP1_64(builder.getInt64Ty(), frame, used);
    skip(type);
    return place;
  }

  IRBuilder<> &builder;
  Value *frame;
  unsigned used = 0;
};

void resetGlobals(llvm::Module &code, IRBuilder<> &builder, Value *keepsState) {
  for (GlobalVariable *global : to_vector(make_pointer_range(code.globals()))) {
    if (global->isConstant() || global->isDeclaration())
      continue;
    Constant *initial = global->getInitializer();
    Value *bytes = builder.CreateSelect(
        builder.CreateIsNotNull(keepsState), builder.getInt64(0),
        builder.getInt64(
            code.getDataLayout().getTypeAllocSize(initial->getType())));
    if (isa<UndefValue>(initial) || initial->isNullValue()) {
      builder.CreateMemSet(global, builder.getInt8(0), bytes, MaybeAlign());
      continue;
    }
    auto *pristine =
        new GlobalVariable(code, initial->getType(), /*isConstant=*/true,
                           GlobalValue::PrivateLinkage, initial);
    global->setInitializer(Constant::getNullValue(initial->getType()));
    builder.CreateMemCpy(global, MaybeAlign(), pristine, MaybeAlign(), bytes);
  }
}

/// Each buffer that `callOnce` passes is a block of its own.
void separateBuffers(Function &top) {
  // A descriptor has two pointers, and elements are reached through the second.
  bool isSecond = false;
  for (Argument &argument : top.args())
    if (argument.getType()->isPointerTy() && std::exchange(isSecond, !isSecond))
      argument.addAttr(Attribute::NoAlias);
}

void leave(IRBuilder<> &builder, Value *result, Function &entry) {
  if (result && !result->getType()->isVoidTy())
    FrameCursor(builder, entry.getArg(1)).store(result);
  builder.CreateRetVoid();
}

void callFromEntry(Function &top, Function &entry, IRBuilder<> &builder) {
  FrameCursor arguments(builder, entry.getArg(0));
  SmallVector<Value *> values;
  for (Type *type : top.getFunctionType()->params())
    values.push_back(arguments.load(type));
  leave(builder, builder.CreateCall(&top, values), entry);
}

/// Makes the body of `top`, which nothing calls, the rest of `entry`.
void mergeIntoEntry(Function &top, Function &entry, IRBuilder<> &builder) {
  FrameCursor arguments(builder, entry.getArg(0));
  for (Argument &argument : top.args())
    if (argument.use_empty())
      arguments.skip(argument.getType());
    else
      argument.replaceAllUsesWith(arguments.load(argument.getType()));
  BasicBlock &start = top.getEntryBlock();
  start.splice(start.begin(), &entry.getEntryBlock());
  entry.getEntryBlock().eraseFromParent();
  entry.splice(entry.end(), &top);
  top.eraseFromParent();
  for (BasicBlock &block : entry)
    if (auto *exit = dyn_cast<ReturnInst>(block.getTerminator())) {
      builder.SetInsertPoint(exit);
      leave(builder, exit->getReturnValue(), entry);
      exit->eraseFromParent();
    }
}

/// LLVM would fold `llvm.pow(2, x)` into `exp2(x)`, whose last bit may differ.
void replaceMathIntrinsic(Function &intrinsic) {
  Type *type = intrinsic.getReturnType();
  StringRef name = Intrinsic::getBaseName(intrinsic.getIntrinsicID());
  if (!name.consume_front("llvm.") || !host::isInexactMath(name) ||
      !(type->isFloatTy() || type->isDoubleTy()))
    return;
  FunctionCallee libm = intrinsic.getParent()->getOrInsertFunction(
      name.str() + (type->isFloatTy() ? "f" : ""), intrinsic.getFunctionType());
  intrinsic.replaceAllUsesWith(libm.getCallee());
}

void keepLibmCalls(llvm::Module &code) {
  for (Function &function : code) {
    if (function.isIntrinsic()) {
      replaceMathIntrinsic(function);
    } else if (function.isDeclaration() &&
               function.getReturnType()->isFloatingPointTy()) {
      function.addFnAttr(Attribute::NoBuiltin);
      function.setDoesNotAccessMemory();
      function.setWillReturn();
    }
    function.setDoesNotThrow();
  }
}

} // namespace

std::vector<PublicGlobal> addEntry(Function &top, bool merges) {
  llvm::Module &code = *top.getParent();
  std::vector<PublicGlobal> globals;
  SmallVector<Constant *> addresses;
  for (GlobalVariable &global : code.globals())
    if (global.hasExternalLinkage() && !global.isConstant() &&
        !global.isDeclaration()) {
      globals.push_back(
          {global.getName().str(),
           code.getDataLayout().getTypeAllocSize(global.getValueType())});
      addresses.push_back(&global);
    }
  for (GlobalValue &value : code.global_values())
    if (!value.isDeclaration()) {
      value.setName("");
      value.setVisibility(GlobalValue::DefaultVisibility);
      value.setLinkage(GlobalValue::PrivateLinkage);
    }

  IRBuilder<> builder(code.getContext());
  Type *pointer = builder.getPtrTy();
  Function *entry = Function::Create(
      FunctionType::get(builder.getVoidTy(),
                        {pointer, pointer, builder.getInt64Ty()}, false),
      GlobalValue::ExternalLinkage, entryName, code);
  builder.SetInsertPoint(BasicBlock::Create(code.getContext(), "", entry));
  resetGlobals(code, builder, entry->getArg(2));
  // A kernel that calls its top again may pass it one buffer twice.
  if (top.use_empty())
    separateBuffers(top);
  if (top.use_empty() && merges)
    mergeIntoEntry(top, *entry, builder);
  else
    callFromEntry(top, *entry, builder);
  keepLibmCalls(code);
  if (!addresses.empty()) {
    ArrayType *table = ArrayType::get(pointer, addresses.size());
    code.getOrInsertGlobal(globalsName, table)
        ->setInitializer(ConstantArray::get(table, addresses));
  }
  return globals;
}

} // namespace bittrue
