#include "ir/upgrade/TosaMaker.h"

#include "ir/tosa/Values.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace bittrue::upgrade {

Value TosaMaker::constant(Type element, ArrayRef<int64_t> values) {
  Type storage = storageTypeOf(element);
  SmallVector<Attribute> items;
  for (int64_t value : values)
    items.push_back(number(storage, value));
  auto type = RankedTensorType::get({std::ssize(values)}, storage);
  return tosa::ConstOp::create(*this, type.clone(element),
                               DenseElementsAttr::get(type, items));
}

Value TosaMaker::shape(ArrayRef<int64_t> values) {
  return tosa::ConstShapeOp::create(
      *this, tosa::shapeType::get(getContext(), values.size()),
      getIndexTensorAttr(values));
}

Value TosaMaker::reshape(Value input, ArrayRef<int64_t> sizes) {
  return tosa::ReshapeOp::create(
      *this, RankedTensorType::get(sizes, getElementTypeOrSelf(input)), input,
      openShape(sizes));
}

Value TosaMaker::crop(Value input, size_t axis, int64_t size) {
  auto type = cast<RankedTensorType>(input.getType());
  Integers sizes(type.getShape());
  sizes[axis] = size;
  return tosa::SliceOp::create(*this, type.clone(sizes), input,
                               shape(Integers(sizes.size())), openShape(sizes));
}

Attribute TosaMaker::number(Type type, int64_t value) {
  if (isa<FloatType>(type))
    return getFloatAttr(type, static_cast<double>(value));
  unsigned width = type.getIntOrFloatBitWidth();
  if (!llvm::isIntN(width, value) && !llvm::isUIntN(width, value))
    emitError() << value << " does not fit " << type;
  return getIntegerAttr(type, APInt(64, value).sextOrTrunc(width));
}

Value TosaMaker::openShape(ArrayRef<int64_t> sizes) {
  Integers open(sizes);
  llvm::replace(open, ShapedType::kDynamic, int64_t{-1});
  return shape(open);
}

} // namespace bittrue::upgrade
