#include "interp/observe/Intent.h"

#include "ir/Signedness.h"
#include "ir/lint/Opcodes.h"
#include "ir/tosa/Values.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;

namespace bittrue {

bool isReadSigned(const Kernel &kernel, const Metered &argument) {
  // The values that hold the argument's own cells.
  llvm::SetVector<Value> holders;
  holders.insert(Value::getFromOpaquePointer(argument.id));
  for (size_t next = 0; next < holders.size(); ++next)
    for (OpOperand &use : holders[next].getUses()) {
      Operation *op = use.getOwner();
      std::optional<SignedOpcode> opcode = signedOpcode(op);
      if (isTosaOrQuant(op) || (opcode && opcode->isSigned == true))
        return true;
      if (auto call = dyn_cast<func::CallOp>(op)) {
        auto callee =
            kernel.module->op().lookupSymbol<func::FuncOp>(call.getCallee());
        if (!callee.isExternal())
          holders.insert(callee.getArgument(use.getOperandNumber()));
      } else if (auto structured = dyn_cast<linalg::LinalgOp>(op)) {
        for (auto [operand, cell] :
             llvm::zip(structured.getOpOperandsMatchingBBargs(),
                       structured.getBlock()->getArguments()))
          if (operand == &use)
            holders.insert(cell);
      } else if (isa<ShapedType>(use.get().getType()) &&
                 !op->hasTrait<OpTrait::Elementwise>() &&
                 !isa<ShapedDimOpInterface>(op)) {
        holders.insert_range(op->getResults());
      }
    }
  return false;
}

Clipping clippingOf(const Metered &layer) {
  Value value = Value::getFromOpaquePointer(layer.id);
  if (auto rescale = value.getDefiningOp<tosa::RescaleOp>()) {
    BigInt size = BigInt(1) << layer.type.width,
           lowest = rescale.getOutputUnsigned() ? BigInt(0) : -size / 2;
    auto zero = integersOf(rescale.getOutputZp());
    if (zero && (zero->front() - lowest) % size == 0 &&
        layer.exact.high < lowest + size)
      return Clipping::Relu;
  }
  return llvm::all_of(value.getUsers(), llvm::IsaPred<tosa::ClampOp>)
             ? Clipping::Clamped
             : Clipping::Loss;
}

} // namespace bittrue
