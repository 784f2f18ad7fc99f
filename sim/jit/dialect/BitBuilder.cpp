#include "sim/jit/dialect/BitBuilder.h"

#include "ir/dialect/AlloDialect.h"

#include "mlir/IR/BuiltinOps.h"

using namespace mlir;

namespace bittrue::lowering {

unsigned widthOf(Value value) { return allo::bitWidthOf(value.getType()); }

Value BitBuilder::toBits(Value scalar) {
  return fromBits(scalar, getIntegerType(widthOf(scalar)));
}

Value BitBuilder::fromBits(Value bits, Type type) {
  Type from = bits.getType();
  if (from == type)
    return bits;
  if (from.isIndex() || type.isIndex())
    return make<arith::IndexCastOp>(type, bits);
  if (isa<FloatType>(from) || isa<FloatType>(type))
    return make<arith::BitcastOp>(type, bits);
  return UnrealizedConversionCastOp::create(*this, type, bits).getResult(0);
}

Value BitBuilder::constant(unsigned width, int64_t number) {
  APInt bits = APInt(64, number, /*isSigned=*/true).sextOrTrunc(width);
  return make<arith::ConstantOp>(getIntegerAttr(getIntegerType(width), bits));
}

Value BitBuilder::compare(arith::CmpIPredicate predicate, Value bits,
                          int64_t number) {
  return make<arith::CmpIOp>(predicate, bits, constantLike(bits, number));
}

Value BitBuilder::resize(Value bits, unsigned width, bool isSigned) {
  Type type = getIntegerType(width);
  if (width == widthOf(bits))
    return bits;
  if (width < widthOf(bits))
    return make<arith::TruncIOp>(type, bits);
  return isSigned ? make<arith::ExtSIOp>(type, bits)
                  : make<arith::ExtUIOp>(type, bits);
}

Value BitBuilder::scale(Value bits, int exponent, unsigned width,
                        bool isSigned) {
  int from = widthOf(bits);
  if (exponent >= static_cast<int>(width) || (!isSigned && -exponent >= from))
    return constant(width, 0);
  if (exponent > 0)
    return make<arith::ShLIOp>(resize(bits, width, isSigned),
                               constant(width, exponent));
  if (exponent < 0) {
    Value amount = constant(from, std::min(-exponent, from - 1));
    bits = isSigned ? make<arith::ShRSIOp>(bits, amount)
                    : make<arith::ShRUIOp>(bits, amount);
  }
  return resize(bits, width, isSigned);
}

} // namespace bittrue::lowering
