#include "ir/Types.h"

#include "ir/dialect/AlloDialect.h"
#include "ir/tosa/Values.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace bittrue {

std::optional<ElementType> elementTypeOf(Type type) {
  if (auto stream = dyn_cast<allo::StreamType>(type))
    type = stream.getBaseType();
  type = getElementTypeOrSelf(type);
  if (isa<quant::UniformQuantizedType, quant::UniformQuantizedPerAxisType>(
          type))
    type = storageTypeOf(type);
  unsigned width = allo::bitWidthOf(type);
  if (width == 0)
    return std::nullopt;
  if (auto fixed = dyn_cast<allo::FixedType>(type))
    return ElementType::fixed(width, fixed.getFrac(), /*isSigned=*/true);
  if (auto fixed = dyn_cast<allo::UFixedType>(type))
    return ElementType::fixed(width, fixed.getFrac(), /*isSigned=*/false);
  if (isa<FloatType>(type))
    return type.isBF16() ? ElementType::bfloat() : ElementType::floating(width);
  bool isUnsigned = type.isUnsignedInteger() || type.isSignlessInteger(1) ||
                    isa<allo::StructType>(type);
  return ElementType::integer(width, !isUnsigned);
}

// A partition maps each dimension to a bank and an address within that bank.
bool hasPartitionLayout(MemRefType type) {
  auto layout = dyn_cast<AffineMapAttr>(type.getLayout());
  return layout && type.getRank() > 0 &&
         layout.getValue().getNumResults() == 2 * type.getRank();
}

} // namespace bittrue
