#include "sim/jit/OddVectors.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace bittrue {

void compareOddLanesApart(llvm::Module &code) {
  for (llvm::Function &function : code)
    for (llvm::Instruction &each :
         llvm::make_early_inc_range(llvm::instructions(function))) {
      auto *lane = llvm::dyn_cast<llvm::ExtractElementInst>(&each);
      auto *compare =
          lane ? llvm::dyn_cast<llvm::ICmpInst>(lane->getVectorOperand())
               : nullptr;
      if (!compare ||
          llvm::is_contained(
              {8U, 16U, 32U, 64U},
              compare->getOperand(0)->getType()->getScalarSizeInBits()))
        continue;
      llvm::IRBuilder<> builder(lane);
      auto operand = [&](unsigned index) {
        return builder.CreateExtractElement(compare->getOperand(index),
                                            lane->getIndexOperand());
      };
      llvm::Value *left = operand(0);
      lane->replaceAllUsesWith(
          builder.CreateICmp(compare->getPredicate(), left, operand(1)));
      lane->eraseFromParent();
    }
}

} // namespace bittrue
