// Bits, slices and struct fields as shifts and masks; logic as `i1` arithmetic.
#include "sim/jit/dialect/Patterns.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace bittrue::lowering {
namespace {

/// Poison in one slice or field is none in the others, but an `or` would spread
/// it.
Value frozen(BitBuilder &b, Value bits) { return b.make<LLVM::FreezeOp>(bits); }

/// Bits `hi` down to `lo` of a number, all in the number's width.
struct Slice {
  Slice(BitBuilder &b, Value number, Value hi, Value lo)
      : bits(b.toBits(number)), low(b.resize(b.toBits(lo), widthOf(bits))) {
    Value span =
        b.make<arith::SubIOp>(b.resize(b.toBits(hi), widthOf(bits)), low);
    Value rest =
        b.make<arith::SubIOp>(b.constantLike(bits, widthOf(bits) - 1), span);
    ones = b.make<arith::ShRUIOp>(b.constantLike(bits, -1), rest);
  }

  Value get(BitBuilder &b, unsigned width) const {
    Value lowered = b.make<arith::ShRUIOp>(bits, low);
    return b.resize(b.make<arith::AndIOp>(lowered, ones), width);
  }

  Value set(BitBuilder &b, Value value) const {
    Value outside = b.make<arith::XOrIOp>(b.make<arith::ShLIOp>(ones, low),
                                          b.constantLike(bits, -1));
    Value inside = b.make<arith::AndIOp>(
        b.resize(frozen(b, b.toBits(value)), widthOf(bits)), ones);
    return b.make<arith::OrIOp>(b.make<arith::AndIOp>(frozen(b, bits), outside),
                                b.make<arith::ShLIOp>(inside, low));
  }

  Value bits;
  Value low;
  /// As many ones as the slice has bits, at the bottom.
  Value ones;
};

Value getBit(allo::GetIntBitOp op, BitBuilder &b) {
  return Slice(b, op.getNum(), op.getIndex(), op.getIndex()).get(b, 1);
}

Value setBit(allo::SetIntBitOp op, BitBuilder &b) {
  return Slice(b, op.getNum(), op.getIndex(), op.getIndex())
      .set(b, op.getVal());
}

Value getSlice(allo::GetIntSliceOp op, BitBuilder &b) {
  return Slice(b, op.getNum(), op.getHi(), op.getLo()).get(b, widthOf(op));
}

Value setSlice(allo::SetIntSliceOp op, BitBuilder &b) {
  return Slice(b, op.getNum(), op.getHi(), op.getLo()).set(b, op.getVal());
}

Value reverse(allo::BitReverseOp op, BitBuilder &b) {
  return b.make<LLVM::BitReverseOp>(b.toBits(op.getNum()));
}

Value pack(allo::StructConstructOp op, BitBuilder &b) {
  Value packed = b.constant(widthOf(op), 0);
  unsigned offset = 0;
  for (Value field : op.getInput()) {
    packed = b.make<arith::OrIOp>(
        packed, b.scale(frozen(b, b.toBits(field)), offset, widthOf(packed)));
    offset += widthOf(field);
  }
  return packed;
}

Value unpack(allo::StructGetOp op, BitBuilder &b) {
  int offset = op.getInput().getType().getOffset(op.getIndex());
  return b.scale(b.toBits(op.getInput()), -offset, widthOf(op));
}

Value toStruct(allo::IntToStructOp op, BitBuilder &b) {
  return b.toBits(op.getInput());
}

/// `Neutral` is the result for no operands: true for `and`.
template <typename Op, typename Join, bool Neutral>
Value joinAll(Op op, BitBuilder &b) {
  Value result = b.constant(1, Neutral);
  for (Value input : op.getInput())
    result = b.make<Join>(
        result, b.compare(arith::CmpIPredicate::ne, b.toBits(input), 0));
  return result;
}

/// Each region runs only while the result so far is `Neutral`.
template <typename Op, bool Neutral>
Value shortCircuit(Op op, BitBuilder &b) {
  Value result = b.constant(1, Neutral);
  for (Region &body : op.getBodies()) {
    auto branch = scf::IfOp::create(b, result.getType(), result);
    OpBuilder::InsertionGuard guard(b);
    Region &evaluating = branch->getRegion(Neutral ? 0 : 1);
    evaluating.takeBody(body);
    Operation *yield = evaluating.front().getTerminator();
    b.setInsertionPoint(yield);
    scf::YieldOp::create(b, yield->getOperands());
    yield->erase();
    b.createBlock(&branch->getRegion(Neutral ? 1 : 0));
    scf::YieldOp::create(b, result);
    result = branch.getResult(0);
  }
  return result;
}

} // namespace

void addBitPatterns(RewritePatternSet &patterns) {
  addLowering<allo::GetIntBitOp>(patterns, getBit);
  addLowering<allo::SetIntBitOp>(patterns, setBit);
  addLowering<allo::GetIntSliceOp>(patterns, getSlice);
  addLowering<allo::SetIntSliceOp>(patterns, setSlice);
  addLowering<allo::BitReverseOp>(patterns, reverse);
  addLowering<allo::StructConstructOp>(patterns, pack);
  addLowering<allo::StructGetOp>(patterns, unpack);
  addLowering<allo::IntToStructOp>(patterns, toStruct);
  addLowering<allo::LogicalAndOp>(
      patterns, joinAll<allo::LogicalAndOp, arith::AndIOp, true>);
  addLowering<allo::LogicalOrOp>(
      patterns, joinAll<allo::LogicalOrOp, arith::OrIOp, false>);
  addLowering<allo::AndOp>(patterns, shortCircuit<allo::AndOp, true>);
  addLowering<allo::OrOp>(patterns, shortCircuit<allo::OrOp, false>);
}

} // namespace bittrue::lowering
