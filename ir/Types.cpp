#include "ir/Types.h"

#include "ir/dialect/AlloDialect.h"
#include "ir/tosa/Values.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace bittrue {
namespace {

ElementType::Kind floatKindOf(Type type) {
  using enum ElementType::Kind;
  return isa<Float8E5M2Type>(type)          ? F8E5M2
         : isa<Float8E4M3Type>(type)        ? F8E4M3
         : isa<Float8E3M4Type>(type)        ? F8E3M4
         : isa<Float8E4M3FNType>(type)      ? F8E4M3FN
         : isa<Float8E5M2FNUZType>(type)    ? F8E5M2FNUZ
         : isa<Float8E4M3FNUZType>(type)    ? F8E4M3FNUZ
         : isa<Float8E4M3B11FNUZType>(type) ? F8E4M3B11FNUZ
         : type.isBF16()                    ? BFloat
                                            : Float;
}

} // namespace

std::optional<ElementType> elementTypeOf(Type type) {
  if (auto stream = dyn_cast<allo::StreamType>(type))
    type = stream.getBaseType();
  type = getElementTypeOrSelf(getElementTypeOrSelf(type));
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
    return ElementType{floatKindOf(type), width};
  bool isUnsigned = type.isUnsignedInteger() || type.isSignlessInteger(1) ||
                    isa<allo::StructType>(type);
  return ElementType::integer(width, !isUnsigned);
}

SmallVector<int64_t, 4> cellShapeOf(ShapedType type) {
  SmallVector<int64_t, 4> shape(type.getShape());
  if (VectorType element = vectorElementOf(type))
    llvm::append_range(shape, element.getShape());
  return shape;
}

VectorType vectorElementOf(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped ? dyn_cast<VectorType>(shaped.getElementType()) : nullptr;
}

// A partition maps each dimension to a bank and an address within that bank.
bool hasPartitionLayout(MemRefType type) {
  auto layout = dyn_cast<AffineMapAttr>(type.getLayout());
  return layout && type.getRank() > 0 &&
         layout.getValue().getNumResults() == 2 * type.getRank();
}

std::optional<MemrefStream> streamOfMemref(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  auto space =
      dyn_cast_or_null<StringAttr>(memref ? memref.getMemorySpace() : nullptr);
  if (!space || !space.getValue().starts_with("stream") ||
      !memref.hasStaticShape())
    return std::nullopt;
  auto [depth, axes] = space.getValue().split(':').second.split(';');
  MemrefStream stream{0, 1};
  if (depth.getAsInteger(10, stream.depth) || stream.depth < 1)
    stream.depth = std::max<int64_t>(memref.getNumElements(), 1);
  if (axes.contains('T'))
    stream.count = llvm::product_of(
        memref.getShape().take_front(axes.count('S')), int64_t{1});
  return stream;
}

} // namespace bittrue
