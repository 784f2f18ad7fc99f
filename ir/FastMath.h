// The fast-math flags of an op, in whichever dialect.
#pragma once

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace bittrue {

inline mlir::arith::FastMathFlags fastMathFlagsOf(mlir::Operation *op) {
  using namespace mlir;
  if (auto ofLlvm = dyn_cast<LLVM::FastmathFlagsInterface>(op))
    if (LLVM::FastmathFlagsAttr flags = ofLlvm.getFastmathAttr();
        flags && flags.getValue() != LLVM::FastmathFlags::none) {
      // The two dialects number their flags in different orders.
      std::string names = stringifyEnum(flags.getValue());
      return *arith::symbolizeFastMathFlags(names);
    }
  auto fast = dyn_cast<arith::ArithFastMathInterface>(op);
  auto flags = fast ? fast.getFastMathFlagsAttr() : nullptr;
  return flags ? flags.getValue() : arith::FastMathFlags::none;
}

} // namespace bittrue
