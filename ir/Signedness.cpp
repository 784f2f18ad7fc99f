#include "ir/Signedness.h"

#include "ir/Hints.h"
#include "ir/Types.h"
#include "ir/dialect/AlloDialect.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace bittrue {

bool isMarked(Operation *op) { return op->hasAttr("unsigned"); }

Value rootBuffer(Value view) {
  while (Operation *op = view.getDefiningOp()) {
    if (auto viewLike = dyn_cast<ViewLikeOpInterface>(op))
      view = viewLike.getViewSource();
    else if (auto transpose = dyn_cast<memref::TransposeOp>(op))
      view = transpose.getIn();
    else
      break;
  }
  return view;
}

Value accessedBuffer(Operation *op) {
  return llvm::TypeSwitch<Operation *, Value>(op)
      .Case<affine::AffineLoadOp, affine::AffineStoreOp, memref::LoadOp,
            memref::StoreOp>([](auto access) -> Value {
        if (isa<VectorType>(access.getMemRefType().getElementType()))
          return {};
        return access.getMemRef();
      })
      .Default(Value());
}

StringRef bufferName(Value buffer) {
  Value root = rootBuffer(buffer);
  if (auto global = root.getDefiningOp<memref::GetGlobalOp>())
    return global.getName();
  if (Operation *op = root.getDefiningOp())
    if (auto name = op->getAttrOfType<StringAttr>("name"))
      return name;
  for (Operation *user : root.getUsers())
    for (StringRef attribute : {"from", "to"})
      if (auto name = user->getAttrOfType<StringAttr>(attribute))
        if (accessedBuffer(user) == root)
          return name;
  return {};
}

static bool isAllocation(Operation *op) {
  return isa_and_present<memref::AllocOp, memref::AllocaOp>(op);
}

Signedness::Signedness(ModuleOp module) : module(module), symbols(module) {
  module.walk([&](Operation *op) {
    plain &= !isMarked(op);
    if (auto function = dyn_cast<func::FuncOp>(op))
      plain &=
          !argumentHints(function).letters && !resultHints(function).letters;
    else if (Value buffer = accessedBuffer(op))
      noteAccess(op, rootBuffer(buffer));
    else
      noteAllocation(op);
  });
}

void Signedness::noteAllocation(Operation *op) {
  Operation *owner = isAllocation(op) ? op : nullptr;
  if (auto global = dyn_cast<memref::GetGlobalOp>(op))
    owner = symbols.lookup(global.getName());
  if (owner && isMarked(owner))
    buffers[op->getResult(0)] = {Sign::Unsigned, owner};
}

void Signedness::noteAccess(Operation *op, Value buffer) {
  Declaration &known = buffers[buffer];
  if (isMarked(op) && known.sign != Sign::Unsigned)
    known = {Sign::Unsigned, op};
  // The frontends treat an i1 as a truth value whatever its source type, so the
  // lack of a mark says nothing of it.
  else if (known.sign == Sign::Unknown && op->hasAttr("to") &&
           isAllocation(buffer.getDefiningOp()) &&
           !getElementTypeOrSelf(buffer).isInteger(1))
    known = {Sign::Signed, op};
}

Signedness::Declaration Signedness::declared(Value buffer) const {
  if (!getElementTypeOrSelf(buffer).isSignlessInteger())
    return {};
  return buffers.lookup(rootBuffer(buffer));
}

bool Signedness::isTypedUnsigned(Value value) const {
  std::optional<ElementType> type = elementTypeOf(value.getType());
  if (!type)
    return false;
  if (!isSignless(value.getType()) || type->width == 1)
    return !type->isSigned;

  value = rootBuffer(value);
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    auto function = dyn_cast<func::FuncOp>(argument.getOwner()->getParentOp());
    return function && argument.getOwner()->isEntryBlock() &&
           argumentHint(function, argument.getArgNumber()).isUnsigned();
  }
  auto result = cast<OpResult>(value);
  Operation *op = result.getOwner();
  if (auto call = dyn_cast<func::CallOp>(op)) {
    Hint hint = resultHint(symbols.lookup<func::FuncOp>(call.getCallee()),
                           result.getResultNumber());
    return hint.letter ? hint.isUnsigned() : isMarked(op);
  }
  if (auto global = dyn_cast<memref::GetGlobalOp>(op))
    return isMarked(symbols.lookup(global.getName()));
  if (isa<UnrealizedConversionCastOp>(op) && op->getNumOperands() == 1 &&
      getElementTypeOrSelf(op->getOperand(0)).isUnsignedInteger())
    return true;
  return isMarked(op);
}

ElementType Signedness::printedType(OpOperand &operand) const {
  Value value = operand.get();
  ElementType type = *elementTypeOf(value.getType());
  if (!isSignless(value.getType()))
    return type;
  auto print = dyn_cast<allo::PrintOp>(operand.getOwner());
  StringRef letters = print ? print.getSignedness().value_or("") : "";
  type.isSigned =
      !letters.substr(operand.getOperandNumber()).starts_with("u") &&
      !isMarked(operand.getOwner()) && !isTypedUnsigned(value);
  return type;
}

bool isSignless(Type type) {
  if (auto stream = dyn_cast<allo::StreamType>(getElementTypeOrSelf(type)))
    return isSignless(stream.getBaseType());
  return getElementTypeOrSelf(type).isSignlessInteger();
}

} // namespace bittrue
