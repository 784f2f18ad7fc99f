// Fixed-point arithmetic, as arithmetic on the raw bits.
#include "ir/Types.h"
#include "sim/jit/dialect/Patterns.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace bittrue::lowering {
namespace {

ElementType typeOf(Value value) { return *elementTypeOf(value.getType()); }

/// An op that is one integer op, picked by the type's sign.
template <typename Op, typename Signed, typename Unsigned = Signed>
void addDirect(RewritePatternSet &patterns) {
  addLowering<Op>(patterns, [](Op op, BitBuilder &b) {
    Value lhs = b.toBits(op.getLhs());
    Value rhs = b.resize(b.toBits(op.getRhs()), widthOf(lhs));
    return typeOf(op).isSigned ? b.make<Signed>(lhs, rhs)
                               : b.make<Unsigned>(lhs, rhs);
  });
}

Value multiply(allo::MulFixedOp op, BitBuilder &b) {
  ElementType type = typeOf(op);
  // Bits of the product above these are wrapped away.
  unsigned wide = type.width + std::clamp<int>(type.fraction, 0, type.width);
  // Unless its elements have a machine width, LLVM moves a vector between
  // blocks lane by lane. No machine has lanes of more than 64 bits.
  if (wide < 64)
    wide = llvm::PowerOf2Ceil(wide);
  Value product = b.make<arith::MulIOp>(
      b.resize(b.toBits(op.getLhs()), wide, type.isSigned),
      b.resize(b.toBits(op.getRhs()), wide, type.isSigned));
  return b.scale(product, -type.fraction, type.width, type.isSigned);
}

Value divide(allo::DivFixedOp op, BitBuilder &b) {
  ElementType type = typeOf(op);
  // With one bit to spare, the minimum divided by -1 wraps and does not trap.
  unsigned wide = type.width + std::abs(type.fraction) + type.isSigned;
  Value lhs = b.scale(b.toBits(op.getLhs()), std::max(type.fraction, 0), wide,
                      type.isSigned);
  Value rhs = b.scale(b.toBits(op.getRhs()), std::max(-type.fraction, 0), wide,
                      type.isSigned);
  return b.resize(type.isSigned ? b.make<arith::DivSIOp>(lhs, rhs)
                                : b.make<arith::DivUIOp>(lhs, rhs),
                  type.width);
}

Value compare(allo::CmpFixedOp op, BitBuilder &b) {
  arith::CmpIPredicate predicate =
      *arith::symbolizeCmpIPredicate(allo::stringifyEnum(op.getPredicate()));
  Value lhs = b.toBits(op.getLhs());
  return b.make<arith::CmpIOp>(predicate, lhs, b.toBits(op.getRhs()));
}

Value convert(BitBuilder &b, Value input, ElementType from, ElementType to) {
  return b.scale(b.toBits(input), to.fraction - from.fraction, to.width,
                 from.isSigned);
}

Value toFixed(allo::FixedToFixedOp op, BitBuilder &b) {
  return convert(b, op.getInput(), typeOf(op.getInput()), typeOf(op));
}

Value toInteger(allo::FixedToIntOp op, BitBuilder &b) {
  ElementType from = typeOf(op.getInput());
  if (!from.isSigned)
    return convert(b, op.getInput(), from, typeOf(op));
  // Flooring the magnitude rounds toward zero.
  Value bits = b.toBits(op.getInput());
  Value isNegative = b.compare(arith::CmpIPredicate::slt, bits, 0);
  auto withSign = [&](Value value) {
    Value negated = b.make<arith::SubIOp>(b.constantLike(value, 0), value);
    return b.make<arith::SelectOp>(isNegative, negated, value);
  };
  return withSign(b.scale(withSign(bits), -from.fraction, widthOf(op)));
}

Value copyGlobal(allo::GetGlobalFixedOp op, BitBuilder &b, MemRefType stored) {
  ElementType type = typeOf(op);
  Value source = b.make<memref::GetGlobalOp>(stored, op.getName());
  Value copy = b.make<memref::AllocOp>(op.getType());
  forEachElement(b, copy, [&](ValueRange at) {
    Value bits =
        b.resize(b.make<memref::LoadOp>(source, at), type.width, type.isSigned);
    memref::StoreOp::create(b, b.fromBits(bits, op.getType().getElementType()),
                            copy, at);
  });
  return copy;
}

} // namespace

void addFixedPointPatterns(RewritePatternSet &patterns,
                           const Readings &readings,
                           SymbolTableCollection &symbols) {
  addDirect<allo::AddFixedOp, arith::AddIOp>(patterns);
  addDirect<allo::SubFixedOp, arith::SubIOp>(patterns);
  addDirect<allo::MinFixedOp, arith::MinSIOp, arith::MinUIOp>(patterns);
  addDirect<allo::MaxFixedOp, arith::MaxSIOp, arith::MaxUIOp>(patterns);
  addDirect<allo::ShLFixedOp, arith::ShLIOp>(patterns);
  addDirect<allo::ShRFixedOp, arith::ShRSIOp, arith::ShRUIOp>(patterns);
  addLowering<allo::MulFixedOp>(patterns, multiply);
  addLowering<allo::DivFixedOp>(patterns, divide);
  addLowering<allo::CmpFixedOp>(patterns, compare);
  addLowering<allo::FixedToFixedOp>(patterns, toFixed);
  addLowering<allo::FixedToIntOp>(patterns, toInteger);
  addLowering<allo::IntToFixedOp>(
      patterns, [&](allo::IntToFixedOp op, BitBuilder &b) {
        return convert(b, op.getInput(), readings.at(op).front(), typeOf(op));
      });
  addLowering<allo::GetGlobalFixedOp>(patterns, [&](allo::GetGlobalFixedOp op,
                                                    BitBuilder &b) {
    auto global =
        symbols.lookupNearestSymbolFrom<memref::GlobalOp>(op, op.getNameAttr());
    return copyGlobal(op, b, global.getType());
  });
}

} // namespace bittrue::lowering
