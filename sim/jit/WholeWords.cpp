#include "sim/jit/WholeWords.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace bittrue {

/// Only a cell of an array of the type is known to have room for the word.
static bool isCellOf(const llvm::Value *pointer, const llvm::Type *type) {
  const auto *cell = dyn_cast<llvm::GetElementPtrInst>(pointer);
  return cell && cell->getSourceElementType() == type;
}

static void widenAccess(llvm::Instruction &access) {
  auto *type = dyn_cast<llvm::IntegerType>(llvm::getLoadStoreType(&access));
  llvm::Value *pointer = llvm::getLoadStorePointerOperand(&access);
  if (!type || type->getBitWidth() >= 64 || access.isAtomic() ||
      !isCellOf(pointer, type))
    return;
  llvm::IRBuilder<> builder(&access);
  llvm::Type *word =
      builder.getIntNTy(access.getDataLayout().getTypeAllocSizeInBits(type));
  if (word == type)
    return;
  llvm::Align align = llvm::getLoadStoreAlignment(&access);
  if (auto *store = dyn_cast<llvm::StoreInst>(&access))
    builder.CreateAlignedStore(
        builder.CreateZExt(store->getValueOperand(), word), pointer, align);
  else
    access.replaceAllUsesWith(builder.CreateTrunc(
        builder.CreateAlignedLoad(word, pointer, align), type));
  access.eraseFromParent();
}

bool seesBytes(const Module &module) {
  return module.op()
      .walk([](mlir::Operation *op) {
        llvm::StringRef name = op->getName().getStringRef();
        return name == "memref.view" || name.starts_with("llvm.")
                   ? mlir::WalkResult::interrupt()
                   : mlir::WalkResult::advance();
      })
      .wasInterrupted();
}

void accessWholeWords(llvm::Module &code) {
  for (llvm::Function &function : code)
    for (llvm::Instruction &instruction :
         llvm::make_early_inc_range(llvm::instructions(function)))
      if (isa<llvm::LoadInst, llvm::StoreInst>(instruction))
        widenAccess(instruction);
}

} // namespace bittrue
