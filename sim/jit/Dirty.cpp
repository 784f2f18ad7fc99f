#include "sim/jit/Dirty.h"

#include "sim/jit/Host.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace bittrue {

/// The bytes of the buffer that the instruction makes; null if it makes none.
static Value *freshBytes(Instruction &instruction, IRBuilder<> &builder) {
  if (auto *local = dyn_cast<AllocaInst>(&instruction))
    return builder.CreateMul(
        builder.CreateZExtOrTrunc(local->getArraySize(), builder.getInt64Ty()),
        builder.getInt64(local->getDataLayout().getTypeAllocSize(
            local->getAllocatedType())));
  auto *call = dyn_cast<CallInst>(&instruction);
  Function *callee = call ? call->getCalledFunction() : nullptr;
  if (!callee || !callee->isDeclaration() || call->arg_empty() ||
      !is_contained({"malloc", "aligned_alloc"}, callee->getName()))
    return nullptr;
  return builder.CreateZExtOrTrunc(call->getArgOperand(call->arg_size() - 1),
                                   builder.getInt64Ty());
}

/// LLVM takes the bits that pad an odd-width integer in memory to be zero.
static void loadWholeBytes(LoadInst &load, IRBuilder<> &builder) {
  Type *type = load.getType();
  if (!type->isIntegerTy() || type->getIntegerBitWidth() % 8 == 0)
    return;
  Value *bytes = builder.CreateAlignedLoad(
      builder.getIntNTy(alignTo(type->getIntegerBitWidth(), 8)),
      load.getPointerOperand(), load.getAlign());
  load.replaceAllUsesWith(builder.CreateTrunc(bytes, type));
  load.eraseFromParent();
}

void dirtyFreshBuffers(llvm::Module &code) {
  IRBuilder<> builder(code.getContext());
  FunctionCallee fill =
      code.getOrInsertFunction(host::dirtySymbol, builder.getVoidTy(),
                               builder.getPtrTy(), builder.getInt64Ty());
  for (Function &function : code)
    for (Instruction &instruction :
         make_early_inc_range(instructions(function))) {
      if (instruction.isTerminator() || isa<PHINode>(instruction))
        continue;
      builder.SetInsertPoint(instruction.getNextNode());
      if (auto *load = dyn_cast<LoadInst>(&instruction))
        loadWholeBytes(*load, builder);
      else if (Value *bytes = freshBytes(instruction, builder))
        builder.CreateCall(fill, {&instruction, bytes});
    }
}

} // namespace bittrue
