// Between fixed point and floats. Scaling in floats would overflow or round
// twice, so these work on a float's fields, which is exact at any width.
#include "ir/Types.h"
#include "sim/jit/dialect/Patterns.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using Predicate = arith::CmpIPredicate;

namespace bittrue::lowering {
namespace {

struct FloatFormat {
  explicit FloatFormat(FloatType type)
      : width(type.getWidth()), fractionBits(type.getFPMantissaWidth() - 1),
        exponentBits(width - fractionBits - 1),
        bias((1 << (exponentBits - 1)) - 1) {}

  int width;
  int fractionBits;
  int exponentBits;
  int bias;
};

Value plus(BitBuilder &b, Value bits, int64_t number) {
  return b.make<arith::AddIOp>(bits, b.constantLike(bits, number));
}

Value negate(BitBuilder &b, Value bits) {
  return b.make<arith::SubIOp>(b.constantLike(bits, 0), bits);
}

Value negateIf(BitBuilder &b, Value condition, Value bits) {
  return b.make<arith::SelectOp>(condition, negate(b, bits), bits);
}

/// A signed `amount`, brought into the range that a shift of it may have.
Value asShift(BitBuilder &b, Value amount) {
  Value positive = b.make<arith::MaxSIOp>(amount, b.constantLike(amount, 0));
  return b.make<arith::MinSIOp>(positive,
                                b.constantLike(amount, widthOf(amount) - 1));
}

/// `bits` times 2^exponent, floored. The top bit of the result is unreliable
/// for an exponent past the width.
Value shiftBy(BitBuilder &b, Value bits, Value exponent) {
  Value raised = b.make<arith::ShLIOp>(bits, asShift(b, exponent));
  return b.make<arith::ShRSIOp>(raised, asShift(b, negate(b, exponent)));
}

Value floatToFixed(allo::FloatToFixedOp op, BitBuilder &b) {
  FloatFormat from(cast<FloatType>(op.getInput().getType()));
  ElementType to = *elementTypeOf(op.getType());
  unsigned wide = std::max(to.width + 1, 64U);
  Value bits = b.toBits(op.getInput());

  Value field =
      b.resize(b.scale(bits, -from.fractionBits, from.exponentBits), wide);
  Value hidden =
      b.scale(b.compare(Predicate::ne, field, 0), from.fractionBits, wide);
  Value magnitude = b.make<arith::OrIOp>(
      hidden, b.resize(b.resize(bits, from.fractionBits), wide));
  Value significand =
      negateIf(b, b.compare(Predicate::slt, bits, 0), magnitude);
  // A subnormal has the exponent of field 1.
  Value exponent = plus(b, b.make<arith::MaxUIOp>(field, b.constant(wide, 1)),
                        to.fraction - from.bias - from.fractionBits);
  return b.resize(shiftBy(b, significand, exponent), to.width);
}

/// `magnitude` times 2^exponent, to the nearest integer with ties to even. It
/// must have two bits to spare.
Value roundScaled(BitBuilder &b, Value magnitude, Value exponent) {
  Value withGuard = shiftBy(b, magnitude, plus(b, exponent, 1));
  Value restored = shiftBy(b, withGuard, negate(b, plus(b, exponent, 1)));
  Value isPastHalf = b.make<arith::CmpIOp>(Predicate::ne, restored, magnitude);
  Value floored = b.scale(withGuard, -1, widthOf(magnitude));
  Value roundsUp = b.make<arith::AndIOp>(
      b.resize(withGuard, 1),
      b.make<arith::OrIOp>(isPastHalf, b.resize(floored, 1)));
  return b.make<arith::AddIOp>(floored, b.resize(roundsUp, widthOf(floored)));
}

/// The bits of the float nearest to `magnitude` times 2^-fraction.
Value encode(BitBuilder &b, Value magnitude, int fraction, FloatFormat to) {
  int wide = widthOf(magnitude);
  Value leadingZeros = b.make<math::CountLeadingZerosOp>(magnitude);
  // The exponent field less one, which the hidden bit adds back.
  Value field = b.make<arith::MaxSIOp>(
      plus(b, negate(b, leadingZeros), wide - 2 - fraction + to.bias),
      b.constant(wide, 0));
  Value significand = roundScaled(
      b, magnitude,
      plus(b, negate(b, field), to.fractionBits + to.bias - 1 - fraction));
  Value bits =
      b.make<arith::AddIOp>(b.scale(field, to.fractionBits, wide), significand);
  int64_t infinity = ((int64_t{1} << to.exponentBits) - 1) << to.fractionBits;
  bits = b.make<arith::MinUIOp>(bits, b.constant(wide, infinity));
  Value isZero = b.compare(Predicate::eq, magnitude, 0);
  return b.resize(b.make<arith::SelectOp>(isZero, magnitude, bits), to.width);
}

Value fixedToFloat(allo::FixedToFloatOp op, BitBuilder &b) {
  ElementType from = *elementTypeOf(op.getInput().getType());
  auto type = cast<FloatType>(op.getType());
  FloatFormat to(type);
  Value bits = b.toBits(op.getInput());

  // The usual case: converting rounds once, and scaling a normal number is
  // exact.
  if (to.width >= 32 && from.width <= 64 && std::abs(from.fraction) < 64) {
    Value whole = from.isSigned ? b.make<arith::SIToFPOp>(type, bits)
                                : b.make<arith::UIToFPOp>(type, bits);
    Value unit = b.make<arith::ConstantOp>(
        b.getFloatAttr(type, std::ldexp(1.0, -from.fraction)));
    return b.make<arith::MulFOp>(whole, unit);
  }

  // Wide enough too for any exponent above the fraction bits of an f64.
  Value wide = b.resize(bits, std::max(from.width + 2, 72U), from.isSigned);
  Value isNegative = b.compare(Predicate::slt, wide, 0);
  Value encoded = encode(b, negateIf(b, isNegative, wide), from.fraction, to);
  return b.make<arith::OrIOp>(encoded,
                              b.scale(isNegative, to.width - 1, to.width));
}

} // namespace

void addFloatCastPatterns(RewritePatternSet &patterns) {
  addLowering<allo::FloatToFixedOp>(patterns, floatToFixed);
  addLowering<allo::FixedToFloatOp>(patterns, fixedToFloat);
}

} // namespace bittrue::lowering
