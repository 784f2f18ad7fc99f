// The integer ops of `llvm` that `arith` has no twin of.
#include "interp/compile/Aggregates.h"
#include "interp/rules/Rules.h"
#include "interp/rules/Vector.h"
#include "interp/rules/llvm/Llvm.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace bittrue::semantics;

namespace bittrue::interp {

/// Makes the op's result poison where `isBroken`.
static void promise(Compiler &c, Operation *op, Reg isBroken,
                    const Twine &breach) {
  Value result = op->getResult(0);
  c.define(result,
           c.builder.poisonIf(c.scalar(result), isBroken,
                              c.builder.site("broken-promise", breach)));
}

void keepSignPromise(Compiler &c, Operation *op) {
  if (cast<LLVM::NonNegFlagInterface>(op).getNonNeg())
    promise(c, op, c.builder.integer<LessS>(c.scalar(op->getOperand(0)), 0),
            "is given a negative number although it promises nneg");
}

namespace {

void orBits(Compiler &c, LLVM::OrOp op) {
  Builder &b = c.builder;
  Reg lhs = c.scalar(op.getLhs()), rhs = c.scalar(op.getRhs());
  c.define(op, b.integer<Or>(lhs, rhs));
  if (op.getIsDisjoint())
    promise(c, op, b.integer<NotEqual>(b.integer<And>(lhs, rhs), 0),
            "is given a bit twice although it promises disjoint");
}

void absolute(Compiler &c, LLVM::AbsOp op) {
  Reg value = c.scalar(op.getIn());
  c.define(op, c.builder.integer<Abs>(value, value));
  if (op.getIsIntMinPoison())
    promise(c, op,
            c.builder.integer<Equal>(value, BigInt(1) << (value.width - 1)),
            "is given the least integer although it promises otherwise");
}

template <class Count>
constexpr auto countZeros = [](Compiler &c, auto op) {
  Reg value = c.scalar(op.getIn());
  c.define(op, c.builder.integer<Count>(value, value));
  if (op.getIsZeroPoison())
    promise(c, op, c.builder.integer<Equal>(value, 0),
            "is given zero although it promises otherwise");
};

void swapBytes(Compiler &c, LLVM::ByteSwapOp op) {
  Builder &b = c.builder;
  Reg value = c.scalar(op.getIn()), swapped = b.constant(value.width, 0);
  for (unsigned bit = 0; bit < value.width; bit += 8) {
    Reg byte = b.integer<And>(b.integer<ShrU>(value, bit), 0xff);
    swapped =
        b.integer<Or>(swapped, b.integer<Shl>(byte, value.width - 8 - bit));
  }
  c.define(op, swapped);
}

template <bool IsLeft>
void funnelShift(Compiler &c, Operation *op) {
  Builder &b = c.builder;
  unsigned width = widthOf(op->getResult(0));
  auto wide = [&](unsigned at) {
    return b.resize(c.scalar(op->getOperand(at)), 2 * width, false);
  };
  Reg high = b.integer<Shl>(wide(0), width);
  Reg both = b.integer<Or>(high, wide(1));
  Reg amount = b.integer<RemU>(wide(2), width);
  if (IsLeft)
    amount = b.integer<Sub>(b.constant(2 * width, width), amount);
  c.define(op->getResult(0),
           b.resize(b.integer<ShrU>(both, amount), width, false));
}

template <class Less>
void threeWay(Compiler &c, Operation *op) {
  Builder &b = c.builder;
  Regs operands = c.scalars(op->getOperands());
  auto isBelow = [&](unsigned first) {
    return b.resize(b.integer<Less>(operands[first], operands[1 - first]),
                    widthOf(op->getResult(0)), false);
  };
  Reg above = isBelow(1);
  c.define(op->getResult(0), b.integer<Sub>(above, isBelow(0)));
}

/// The result as a signed number at a width in which it cannot overflow.
template <class Op>
Reg unbounded(Builder &b, Reg lhs, Reg rhs, bool isSigned) {
  unsigned width = std::is_same_v<Op, Mul> ? 2 * lhs.width : lhs.width + 2;
  lhs = b.resize(lhs, width, isSigned);
  return b.integer<Op>(lhs, b.resize(rhs, width, isSigned));
}

template <class Op, bool IsSigned>
void saturating(Compiler &c, Operation *op) {
  Builder &b = c.builder;
  Regs operands = c.scalars(op->getOperands());
  const Width<BigInt> w(operands[0].width);
  BigInt least = IsSigned ? -w.sign : BigInt(0);
  Reg exact = unbounded<Op>(b, operands[0], operands[1], IsSigned);
  Reg clamped = b.integer<MinS>(b.integer<MaxS>(exact, least), least + w.ones);
  c.define(op->getResult(0), b.resize(clamped, w.bits, false));
}

template <class Op, bool IsSigned>
void withOverflow(Compiler &c, Operation *op) {
  Builder &b = c.builder;
  auto compute = [&](Reg lhs, Reg rhs) -> Regs {
    Reg exact = unbounded<Op>(b, lhs, rhs, IsSigned);
    Reg low = b.resize(exact, lhs.width, false);
    return {low,
            b.integer<NotEqual>(b.resize(low, exact.width, IsSigned), exact)};
  };
  Value first = op->getOperand(0), second = op->getOperand(1);
  if (!isa<VectorType>(first.getType()))
    return c.defineParts(op->getResult(0),
                         compute(c.scalar(first), c.scalar(second)));
  Array lhs = c.array(first), rhs = c.array(second);
  Array lows = allocate(b, lhs.sizes, lhs.width);
  Array flags = allocate(b, lhs.sizes, 1);
  eachElement(b, lhs.sizes, [&](Point at) {
    Reg left = elementAt(b, lhs, at);
    Regs made = compute(left, elementAt(b, rhs, at));
    store(b, lows, asSums(at), made[0]);
    store(b, flags, asSums(at), made[1]);
  });
  c.defineParts(op->getResult(0), {lows.buffer, flags.buffer});
}

void compareValues(Compiler &c, LLVM::ICmpOp op) {
  auto numberOf = [&](Value value) {
    return isAggregate(value.getType())
               ? addressOf(c.builder, pointerOf(c, value))
               : c.scalar(value);
  };
  Reg lhs = numberOf(op.getLhs());
  c.define(op, compareIntegers(c.builder, stringifyEnum(op.getPredicate()), lhs,
                               numberOf(op.getRhs())));
}

} // namespace

void addLlvmIntegerRules(Rules &rules) {
  using namespace LLVM;
  rules.addElementwise<OrOp>(orBits);
  rules.addElementwise<ICmpOp>(compareValues);
  rules.addElementwise<ZExtOp>([](Compiler &c, ZExtOp op) {
    c.define(op, c.builder.resize(c.scalar(op.getArg()), widthOf(op), false));
    keepSignPromise(c, op);
  });
  rules.addElementwise<AbsOp>(absolute);
  rules.addElementwise<CountLeadingZerosOp>(countZeros<LeadingZeros>);
  rules.addElementwise<CountTrailingZerosOp>(countZeros<TrailingZeros>);
  rules.addElementwise<ByteSwapOp>(swapBytes);
  rules.addElementwise<FshlOp>(funnelShift<true>);
  rules.addElementwise<FshrOp>(funnelShift<false>);
  rules.addElementwise<SCmpOp>(threeWay<LessS>);
  rules.addElementwise<UCmpOp>(threeWay<LessU>);
  rules.addElementwise<SAddSat>(saturating<Add, true>);
  rules.addElementwise<UAddSat>(saturating<Add, false>);
  rules.addElementwise<SSubSat>(saturating<Sub, true>);
  rules.addElementwise<USubSat>(saturating<Sub, false>);
  rules.add<SAddWithOverflowOp>(withOverflow<Add, true>);
  rules.add<UAddWithOverflowOp>(withOverflow<Add, false>);
  rules.add<SSubWithOverflowOp>(withOverflow<Sub, true>);
  rules.add<USubWithOverflowOp>(withOverflow<Sub, false>);
  rules.add<SMulWithOverflowOp>(withOverflow<Mul, true>);
  rules.add<UMulWithOverflowOp>(withOverflow<Mul, false>);
}

} // namespace bittrue::interp
