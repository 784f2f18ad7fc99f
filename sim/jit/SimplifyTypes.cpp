// Replaces types by the plainest ones that hold the same bits.

#include "sim/jit/Stages.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/AttrTypeSubElements.h"

using namespace mlir;

namespace bittrue {
namespace {

Type plainScalar(Type type) {
  if (auto quantised = dyn_cast<quant::QuantizedType>(type))
    type = quantised.getStorageType();
  if (auto integer = dyn_cast<IntegerType>(type))
    return IntegerType::get(type.getContext(), integer.getWidth());
  return type;
}

Type plainType(Type type) {
  if (auto memref = dyn_cast<MemRefType>(type))
    return MemRefType::get(memref.getShape(), memref.getElementType(),
                           memref.isStrided() ? memref.getLayout() : nullptr);
  if (auto unranked = dyn_cast<UnrankedMemRefType>(type))
    return UnrankedMemRefType::get(unranked.getElementType(), Attribute());
  return plainScalar(type);
}

/// Of the attributes that have a type, only constant data changes with it.
AttrTypeReplacer::ReplaceFnResult<Attribute> plainData(TypedAttr attribute) {
  Attribute result = attribute;
  if (auto data = dyn_cast<DenseIntElementsAttr>(attribute))
    result = data.bitcast(plainScalar(data.getElementType()));
  return std::pair(result, WalkResult::skip());
}

bool isIdleCast(Operation *op) {
  StringRef name = op->getName().getStringRef();
  return (isa<UnrealizedConversionCastOp>(op) || name == "quant.scast" ||
          name == "memref.memory_space_cast") &&
         llvm::equal(op->getOperandTypes(), op->getResultTypes());
}

} // namespace

void simplifyTypes(ModuleOp module) {
  AttrTypeReplacer replacer;
  replacer.addReplacement(
      [](Type type) -> std::optional<Type> { return plainType(type); });
  replacer.addReplacement(plainData);
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
  for (Operation *cast : collectOps(module, isIdleCast)) {
    cast->replaceAllUsesWith(cast->getOperands());
    cast->erase();
  }
}

} // namespace bittrue
