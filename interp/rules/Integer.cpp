// The integer ops of `arith`, `index`, `llvm` and `math`, and constants.
#include "interp/rules/Rules.h"
#include "interp/rules/llvm/Llvm.h"
#include "ir/Types.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/BuiltinOps.h"

using namespace mlir;
using namespace bittrue::semantics;

namespace bittrue::interp {

std::optional<Tensor> readElements(Attribute attribute, ElementType type) {
  auto dense = dyn_cast_if_present<DenseIntOrFPElementsAttr>(attribute);
  if (!dense)
    return std::nullopt;
  Tensor tensor(type, dense.getType().getShape());
  if (Type element = dense.getElementType();
      element.isIntOrFloat() && element.getIntOrFloatBitWidth() == type.width &&
      type.width == 8 * tensor.stride() &&
      dense.getRawData().size() == tensor.bytes().size()) {
    llvm::copy(dense.getRawData(), tensor.bytes().begin());
    return tensor;
  }
  auto set = [&, at = size_t{0}](const APInt &bits) mutable {
    if (type.width <= 64 && bits.getBitWidth() == type.width)
      tensor.setWord(at++, bits.getZExtValue());
    else
      tensor.setBits(at++, toBigInt(bits, type.isSigned));
  };
  if (isa<FloatType>(dense.getElementType()))
    for (const APFloat &value : dense.getValues<APFloat>())
      set(value.bitcastToAPInt());
  else
    llvm::for_each(dense.getValues<APInt>(), set);
  return tensor;
}

void compileConstant(Compiler &c, Operation *op) {
  Value result = op->getResult(0);
  Attribute value = op->getAttr("value");
  auto define = [&](const APInt &bits) {
    c.define(result,
             c.builder.constant(widthOf(result), toBigInt(bits, false)));
  };
  if (auto integer = dyn_cast<IntegerAttr>(value))
    define(integer.getValue());
  else if (auto real = dyn_cast<FloatAttr>(value))
    define(real.getValue().bitcastToAPInt());
  else if (std::optional<Tensor> tensor = readElements(value, typeOf(result)))
    c.define(result, constantArray(c.builder, std::move(*tensor)));
  else
    c.unit.reject(op, "only constants written as dense<...> are supported");
}

namespace {

template <class Op>
void binary(Compiler &c, Operation *op) {
  Regs operands = c.scalars(op->getOperands());
  c.define(op->getResult(0),
           c.builder.integer<Op>(operands.front(), operands.back()));
}

/// Makes the result poison if it breaks a promise of `nsw` or `nuw`.
/// `differs(isSigned)` tells whether it is other than the exact result.
void keepPromises(Compiler &c, Operation *op,
                  llvm::function_ref<Reg(bool isSigned)> differs) {
  auto promisesOf = [](auto flags) {
    return std::pair(flags.hasNoSignedWrap(), flags.hasNoUnsignedWrap());
  };
  auto ofLlvm = dyn_cast<LLVM::IntegerOverflowFlagsInterface>(op);
  auto [nsw, nuw] =
      ofLlvm ? promisesOf(ofLlvm)
             : promisesOf(cast<arith::ArithIntegerOverflowFlagsInterface>(op));
  Value result = op->getResult(0);
  Reg value = c.scalar(result);
  if (nsw)
    value = c.builder.poisonIf(
        value, differs(true),
        c.builder.site("signed-overflow",
                       "overflows although it promises nsw"));
  if (nuw)
    value = c.builder.poisonIf(
        value, differs(false),
        c.builder.site("unsigned-overflow",
                       "overflows although it promises nuw"));
  c.define(result, value);
}

/// The op's result at a width in which it cannot overflow.
template <class Op>
Reg exactly(Compiler &c, Operation *op, bool isSigned) {
  auto wide = [&](Value value) {
    unsigned width = widthOf(value);
    return c.builder.resize(c.scalar(value),
                            std::is_same_v<Op, Mul> ? 2 * width : width + 1,
                            isSigned);
  };
  Reg lhs = wide(op->getOperand(0));
  return c.builder.integer<Op>(lhs, wide(op->getOperand(1)));
}

Reg isOtherThan(Builder &b, Reg narrow, Reg exact, bool isSigned) {
  return b.integer<NotEqual>(b.resize(narrow, exact.width, isSigned), exact);
}

template <class Op>
void wrapping(Compiler &c, Operation *op) {
  binary<Op>(c, op);
  keepPromises(c, op, [&](bool isSigned) {
    return isOtherThan(c.builder, c.scalar(op->getResult(0)),
                       exactly<Op>(c, op, isSigned), isSigned);
  });
}

void shiftLeft(Compiler &c, Operation *op) {
  binary<Shl>(c, op);
  keepPromises(c, op, [&](bool isSigned) {
    Reg result = c.scalar(op->getResult(0));
    Reg amount = c.scalar(op->getOperand(1));
    return c.builder.integer<NotEqual>(
        c.scalar(op->getOperand(0)),
        isSigned ? c.builder.integer<ShrS>(result, amount)
                 : c.builder.integer<ShrU>(result, amount));
  });
}

/// An op that may promise to be `exact`: that `Inverse` undoes it.
template <class Op, class Inverse>
void dividing(Compiler &c, Operation *op) {
  binary<Op>(c, op);
  if (!op->hasAttr("isExact"))
    return;
  Builder &b = c.builder;
  Reg result = c.scalar(op->getResult(0));
  Reg undone = b.integer<Inverse>(result, c.scalar(op->getOperand(1)));
  c.define(op->getResult(0),
           b.poisonIf(
               result, b.integer<NotEqual>(undone, c.scalar(op->getOperand(0))),
               b.site("inexact", "leaves a remainder although it is exact")));
}

/// The low part of the exact result, and then the rest.
template <class Op, bool IsSigned>
void extended(Compiler &c, Operation *op) {
  Reg exact = exactly<Op>(c, op, IsSigned);
  unsigned width = widthOf(op->getResult(0));
  c.define(op->getResult(0), c.builder.resize(exact, width, false));
  c.define(op->getResult(1),
           c.builder.resize(c.builder.integer<ShrU>(exact, width),
                            widthOf(op->getResult(1)), false));
}

/// Whether the op alone reads its operand's register. Other ops than these may
/// hand on a register that stands for another value too.
bool ownsOperand(const Compiler &c, Operation *op) {
  Value operand = op->getOperand(0);
  Operation *maker = operand.getDefiningOp();
  auto cut = dyn_cast<arith::TruncIOp>(op);
  return !c.unit.observer && operand.hasOneUse() &&
         !isa<LLVM::LLVMDialect>(op->getDialect()) &&
         !(cut &&
           cut.getOverflowFlags() != arith::IntegerOverflowFlags::none) &&
         maker && !isa<ShapedType>(operand.getType()) &&
         (accessedBuffer(maker) ||
          isa<arith::AddIOp, arith::SubIOp, arith::MulIOp>(maker));
}

template <bool IsSigned>
void resize(Compiler &c, Operation *op) {
  if (isa<MemRefType>(op->getResult(0).getType()))
    return c.unit.reject(op,
                         "casting the elements of a memref is not supported");
  Reg value = c.scalar(op->getOperand(0));
  unsigned width = widthOf(op->getResult(0));
  c.define(op->getResult(0),
           ownsOperand(c, op) ? c.builder.resizeInPlace(value, width, IsSigned)
                              : c.builder.resize(value, width, IsSigned));
}

void truncate(Compiler &c, Operation *op) {
  resize<false>(c, op);
  keepPromises(c, op, [&](bool isSigned) {
    return isOtherThan(c.builder, c.scalar(op->getResult(0)),
                       c.scalar(op->getOperand(0)), isSigned);
  });
}

void select(Compiler &c, arith::SelectOp op) {
  Reg condition = c.scalar(op.getCondition());
  if (!isa<MemRefType>(op.getType()))
    return c.define(op, c.builder.select(condition, c.scalar(op.getTrueValue()),
                                         c.scalar(op.getFalseValue())));
  Regs result = c.declare(op.getType());
  c.builder.branch(
      c.builder.agree(condition),
      [&] { c.builder.assign(result, c.flatten(op.getTrueValue())); },
      [&] { c.builder.assign(result, c.flatten(op.getFalseValue())); });
  c.bind(op.getResult(), result);
}

/// The casts that change only how the same bits are read.
void reinterpret(Compiler &c, UnrealizedConversionCastOp op) {
  auto hasSameBits = [](Value a, Value b) {
    auto first = dyn_cast<ShapedType>(a.getType());
    return widthOf(a) == widthOf(b) &&
           (first ? first.clone(getElementTypeOrSelf(b)) == b.getType()
                  : !isa<ShapedType>(b.getType()));
  };
  bool isSingle = op.getNumOperands() == 1 && op.getNumResults() == 1;
  if (isSingle && castAcrossLowering(c, op.getOperand(0), op.getResult(0)))
    return;
  if (!isSingle || !elementTypeOf(op.getOperand(0).getType()) ||
      !elementTypeOf(op.getResult(0).getType()) ||
      !hasSameBits(op.getOperand(0), op.getResult(0)))
    return c.unit.reject(op, "an unrealized_conversion_cast is supported only "
                             "between types of the same width and shape");
  c.alias(op.getResult(0), op.getOperand(0));
}

void poison(Compiler &c, ub::PoisonOp op) {
  Reg value =
      c.builder.poison(widthOf(op), c.builder.site("poison", "has no value"));
  auto tensor = dyn_cast<RankedTensorType>(op.getType());
  if (!isa<ShapedType>(op.getType()))
    return c.define(op, value);
  if (auto vector = dyn_cast<VectorType>(op.getType()))
    return c.define(op, splat(c.builder, value, c.sizes(vector, {})));
  if (!tensor || !tensor.hasStaticShape())
    return c.unit.reject(
        op,
        "only scalars, vectors and tensors of a static shape can be poison");
  c.define(op, allocate(c.builder, c.sizes(tensor, {}), value.width));
  fill(c.builder, c.array(op), value);
}

} // namespace

Reg compareIntegers(Builder &b, StringRef predicate, Reg lhs, Reg rhs) {
  if (predicate == "eq")
    return b.integer<Equal>(lhs, rhs);
  if (predicate == "ne")
    return b.integer<NotEqual>(lhs, rhs);
  if (predicate[1] == 'g')
    std::swap(lhs, rhs);
  bool isStrict = predicate[2] == 't';
  if (predicate[0] == 's')
    return isStrict ? b.integer<LessS>(lhs, rhs) : b.integer<AtMostS>(lhs, rhs);
  return isStrict ? b.integer<LessU>(lhs, rhs) : b.integer<AtMostU>(lhs, rhs);
}

/// Those that mean what an op of `arith` or `math` does.
static void addLlvmTwins(Rules &rules) {
  using namespace LLVM;
  rules.addElementwise<AddOp>(wrapping<Add>);
  rules.addElementwise<SubOp>(wrapping<Sub>);
  rules.addElementwise<MulOp>(wrapping<Mul>);
  rules.addElementwise<ShlOp>(shiftLeft);
  rules.addElementwise<AShrOp>(dividing<ShrS, Shl>);
  rules.addElementwise<LShrOp>(dividing<ShrU, Shl>);
  rules.addElementwise<SDivOp>(dividing<DivS, Mul>);
  rules.addElementwise<UDivOp>(dividing<DivU, Mul>);
  rules.addElementwise<SRemOp>(binary<RemS>);
  rules.addElementwise<URemOp>(binary<RemU>);
  rules.addElementwise<AndOp>(binary<And>);
  rules.addElementwise<XOrOp>(binary<Xor>);
  rules.addElementwise<SMinOp>(binary<MinS>);
  rules.addElementwise<UMinOp>(binary<MinU>);
  rules.addElementwise<SMaxOp>(binary<MaxS>);
  rules.addElementwise<UMaxOp>(binary<MaxU>);
  rules.addElementwise<CtPopOp>(binary<CountOnes>);
  rules.addElementwise<BitReverseOp>(binary<ReverseBits>);
  rules.addElementwise<SExtOp>(resize<true>);
  rules.addElementwise<TruncOp>(truncate);
}

void addIntegerRules(Rules &rules) {
  addLlvmTwins(rules);
  using namespace arith;
  rules.add<ConstantOp, index::ConstantOp, index::BoolConstantOp>(
      compileConstant);
  rules.add<AddIOp>(wrapping<Add>);
  rules.add<SubIOp>(wrapping<Sub>);
  rules.add<MulIOp>(wrapping<Mul>);
  rules.add<ShLIOp>(shiftLeft);
  rules.add<index::AddOp>(binary<Add>);
  rules.add<index::SubOp>(binary<Sub>);
  rules.add<index::MulOp>(binary<Mul>);
  rules.add<index::ShlOp>(binary<Shl>);
  rules.add<ShRSIOp, index::ShrSOp>(dividing<ShrS, Shl>);
  rules.add<ShRUIOp, index::ShrUOp>(dividing<ShrU, Shl>);
  rules.add<DivSIOp, index::DivSOp>(dividing<DivS, Mul>);
  rules.add<DivUIOp, index::DivUOp>(dividing<DivU, Mul>);
  rules.add<RemSIOp, index::RemSOp>(binary<RemS>);
  rules.add<RemUIOp, index::RemUOp>(binary<RemU>);
  rules.add<CeilDivSIOp, index::CeilDivSOp>(binary<CeilDivS>);
  rules.add<CeilDivUIOp, index::CeilDivUOp>(binary<CeilDivU>);
  rules.add<FloorDivSIOp, index::FloorDivSOp>(binary<FloorDivS>);
  rules.add<AndIOp, index::AndOp>(binary<And>);
  rules.add<OrIOp, index::OrOp>(binary<Or>);
  rules.add<XOrIOp, index::XOrOp>(binary<Xor>);
  rules.add<MinSIOp, index::MinSOp>(binary<MinS>);
  rules.add<MinUIOp, index::MinUOp>(binary<MinU>);
  rules.add<MaxSIOp, index::MaxSOp>(binary<MaxS>);
  rules.add<MaxUIOp, index::MaxUOp>(binary<MaxU>);
  rules.add<AddUIExtendedOp>(extended<Add, false>);
  rules.add<MulSIExtendedOp>(extended<Mul, true>);
  rules.add<MulUIExtendedOp>(extended<Mul, false>);
  rules.add<math::AbsIOp>(binary<Abs>);
  rules.add<math::IPowIOp>(binary<Power>);
  rules.add<math::CountLeadingZerosOp>(binary<LeadingZeros>);
  rules.add<math::CountTrailingZerosOp>(binary<TrailingZeros>);
  rules.add<math::CtPopOp>(binary<CountOnes>);

  rules.add<ExtSIOp, IndexCastOp, index::CastSOp>(resize<true>);
  rules.add<ExtUIOp, IndexCastUIOp, index::CastUOp>(resize<false>);
  rules.add<TruncIOp>(truncate);
  rules.add<UnrealizedConversionCastOp>(reinterpret);
  rules.add<BitcastOp>([](Compiler &c, BitcastOp op) {
    if (isa<MemRefType>(op.getType()))
      c.alias(op, op.getIn());
    else
      c.define(op, c.scalar(op.getIn()));
  });

  rules.add<CmpIOp>([](Compiler &c, CmpIOp op) {
    c.define(op, compareIntegers(c.builder, stringifyEnum(op.getPredicate()),
                                 c.scalar(op.getLhs()), c.scalar(op.getRhs())));
  });
  rules.add<index::CmpOp>([](Compiler &c, index::CmpOp op) {
    c.define(op, compareIntegers(c.builder, stringifyEnum(op.getPred()),
                                 c.scalar(op.getLhs()), c.scalar(op.getRhs())));
  });
  rules.add<SelectOp>(select);
  rules.add<ub::PoisonOp>(poison);
  rules.add<index::SizeOfOp>([](Compiler &c, index::SizeOfOp op) {
    c.define(op, c.builder.index(64));
  });
}

} // namespace bittrue::interp
