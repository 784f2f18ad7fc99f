// The ops of the `hcl`/`allo` dialect that compute: fixed point, bits, logic,
// structs and printing. ir/dialect/ValueOps.td gives their meanings in words.
#include "interp/rules/Rules.h"
#include "ir/dialect/AlloDialect.h"

#include "mlir/IR/Operation.h"

using namespace mlir;
using namespace bittrue::semantics;

namespace bittrue::interp {
namespace {

/// `value` * 2^`shift`, floored, then wrapped to `width`.
Reg scale(Builder &b, Reg value, bool isSigned, int shift, unsigned width) {
  if (shift >= static_cast<int>(width))
    return b.integer<And>(b.resize(value, width, isSigned), 0);
  if (shift > 0)
    return b.integer<Shl>(b.resize(value, width, isSigned), shift);
  if (shift < 0) {
    // One more bit lets a shift of the whole width through.
    unsigned amount = std::min<unsigned>(-shift, value.width);
    if (amount == value.width)
      value = b.resize(value, value.width + 1, isSigned);
    value = isSigned ? b.integer<ShrS>(value, amount)
                     : b.integer<ShrU>(value, amount);
  }
  return b.resize(value, width, isSigned);
}

/// The op that the sign of the fixed-point type calls for.
template <class Signed, class Unsigned = Signed>
void bySign(Compiler &c, Operation *op) {
  Reg lhs = c.scalar(op->getOperand(0)), rhs = c.scalar(op->getOperand(1));
  c.define(op->getResult(0), typeOf(op->getResult(0)).isSigned
                                 ? c.builder.integer<Signed>(lhs, rhs)
                                 : c.builder.integer<Unsigned>(lhs, rhs));
}

void multiply(Compiler &c, allo::MulFixedOp op) {
  Builder &b = c.builder;
  ElementType type = typeOf(op);
  auto wide = [&](Value value) {
    return b.resize(c.scalar(value), 2 * type.width, type.isSigned);
  };
  Reg lhs = wide(op.getLhs());
  Reg product = b.integer<Mul>(lhs, wide(op.getRhs()));
  c.define(op, scale(b, product, type.isSigned, -type.fraction, type.width));
}

void divide(Compiler &c, allo::DivFixedOp op) {
  Builder &b = c.builder;
  ElementType type = typeOf(op);
  unsigned width = type.width + std::abs(type.fraction) + 1;
  auto wide = [&](Value value, int shift) {
    return scale(b, c.scalar(value), type.isSigned, std::max(shift, 0), width);
  };
  Reg dividend = wide(op.getLhs(), type.fraction);
  Reg quotient = b.integer<DivS>(dividend, wide(op.getRhs(), -type.fraction));
  c.define(op, b.resize(quotient, type.width, false));
}

template <class Signed, class Unsigned = Signed>
void shift(Compiler &c, Operation *op) {
  Builder &b = c.builder;
  ElementType type = typeOf(op->getResult(0));
  // A negative amount becomes a large one, and so gives poison.
  Value amount = op->getOperand(1);
  unsigned common = std::max({type.width, widthOf(amount), 32U});
  Reg wide = b.resize(c.scalar(amount), common,
                      !c.unit.signedness.isTypedUnsigned(amount));
  Reg capped = b.resize(b.integer<MinU>(wide, type.width), type.width, false);
  Reg value = c.scalar(op->getOperand(0));
  c.define(op->getResult(0), type.isSigned
                                 ? b.integer<Signed>(value, capped)
                                 : b.integer<Unsigned>(value, capped));
}

void toFixed(Compiler &c, Operation *op) {
  Value input = op->getOperand(0);
  ElementType from = typeOf(input), to = typeOf(op->getResult(0));
  c.define(op->getResult(0), scale(c.builder, c.scalar(input),
                                   !c.unit.signedness.isTypedUnsigned(input),
                                   to.fraction - from.fraction, to.width));
}

void toInteger(Compiler &c, allo::FixedToIntOp op) {
  Builder &b = c.builder;
  ElementType from = typeOf(op.getInput());
  Reg value = c.scalar(op.getInput());
  if (!from.isSigned || from.fraction <= 0)
    return c.define(
        op, scale(b, value, from.isSigned, -from.fraction, widthOf(op)));
  value =
      b.resize(value, std::max<unsigned>(from.width, from.fraction + 2), true);
  c.define(op, b.resize(b.integer<DivS>(value, BigInt(1) << from.fraction),
                        widthOf(op), true));
}

void addFixedRules(Rules &rules) {
  rules.add<allo::AddFixedOp>(bySign<Add>);
  rules.add<allo::SubFixedOp>(bySign<Sub>);
  rules.add<allo::MulFixedOp>(multiply);
  rules.add<allo::DivFixedOp>(divide);
  rules.add<allo::MinFixedOp>(bySign<MinS, MinU>);
  rules.add<allo::MaxFixedOp>(bySign<MaxS, MaxU>);
  rules.add<allo::ShLFixedOp>(shift<Shl>);
  rules.add<allo::ShRFixedOp>(shift<ShrS, ShrU>);
  rules.add<allo::CmpFixedOp>([](Compiler &c, allo::CmpFixedOp op) {
    c.define(op, compareIntegers(c.builder, stringifyEnum(op.getPredicate()),
                                 c.scalar(op.getLhs()), c.scalar(op.getRhs())));
  });
  rules.add<allo::FixedToFixedOp, allo::IntToFixedOp>(toFixed);
  rules.add<allo::FixedToIntOp>(toInteger);
  rules.add<allo::FixedToFloatOp, allo::FloatToFixedOp>(
      [](Compiler &c, auto op) {
        c.define(op, c.builder.convertReal(c.scalar(op.getInput()),
                                           typeOf(op.getInput()), typeOf(op)));
      });
  rules.add<allo::GetGlobalFixedOp>([](Compiler &c, allo::GetGlobalFixedOp op) {
    if (auto index = addGlobal(c, op, op.getName(), typeOf(op), true))
      c.define(op, clone(c.builder, globalArray(c.builder, *index)));
  });
}

void addBitRules(Rules &rules) {
  rules.add<allo::GetIntBitOp, allo::GetIntSliceOp>([](Compiler &c,
                                                       Operation *op) {
    Regs operands = c.scalars(op->getOperands());
    c.define(op->getResult(0),
             c.builder.extractBits(operands[0], operands[1], operands.back(),
                                   widthOf(op->getResult(0))));
  });
  rules.add<allo::SetIntBitOp, allo::SetIntSliceOp>([](Compiler &c,
                                                       Operation *op) {
    Regs operands = c.scalars(op->getOperands());
    Reg part = operands.pop_back_val();
    c.define(op->getResult(0), c.builder.insertBits(operands[0], operands[1],
                                                    operands.back(), part));
  });
  rules.add<allo::BitReverseOp>([](Compiler &c, allo::BitReverseOp op) {
    Reg value = c.scalar(op.getNum());
    c.define(op, c.builder.integer<ReverseBits>(value, value));
  });

  rules.add<allo::StructConstructOp>(
      [](Compiler &c, allo::StructConstructOp op) {
        Builder &b = c.builder;
        Reg packed = b.constant(widthOf(op), 0);
        unsigned low = 0;
        for (Reg field : c.scalars(op.getInput())) {
          packed = b.insertBits(packed, b.index(low + field.width - 1),
                                b.index(low), field);
          low += field.width;
        }
        c.define(op, packed);
      });
  rules.add<allo::StructGetOp>([](Compiler &c, allo::StructGetOp op) {
    Builder &b = c.builder;
    unsigned low = op.getInput().getType().getOffset(op.getIndex());
    c.define(op, b.extractBits(c.scalar(op.getInput()),
                               b.index(low + widthOf(op) - 1), b.index(low),
                               widthOf(op)));
  });
  rules.add<allo::IntToStructOp>(
      [](Compiler &c, allo::IntToStructOp op) { c.alias(op, op.getInput()); });
}

template <class Join>
void logical(Compiler &c, Operation *op) {
  Reg result = c.builder.constant(1, std::is_same_v<Join, And>);
  for (Reg operand : c.scalars(op->getOperands()))
    result = c.builder.integer<Join>(result,
                                     c.builder.integer<NotEqual>(operand, 0));
  c.define(op->getResult(0), result);
}

/// Runs each region while the result so far is `Undecided`.
template <bool Undecided>
void shortCircuit(Compiler &c, Operation *op) {
  Builder &b = c.builder;
  Reg result = b.variable(1);
  b.assign(result, b.constant(1, Undecided));
  for (Region &region : op->getRegions())
    b.branch(b.integer<Equal>(result, Undecided),
             [&] { c.compileInto(region, result); });
  c.define(op->getResult(0), result);
}

void print(Compiler &c, Operation *op, std::optional<StringRef> format) {
  SmallVector<std::pair<Array, ElementType>, 1> values;
  for (OpOperand &operand : op->getOpOperands()) {
    Value value = operand.get();
    Array array = isa<ShapedType>(value.getType())
                      ? c.array(value)
                      : box(c.builder, c.scalar(value));
    values.emplace_back(array.firstByte ? clone(c.builder, array) : array,
                        c.unit.signedness.printedType(operand));
  }
  emitPrint(c.builder, format, values);
}

} // namespace

void emitPrint(Builder &b, std::optional<StringRef> format,
               ArrayRef<std::pair<Array, ElementType>> values) {
  std::vector<std::string> &formats = b.program.formats;
  b.expectSteps(printSteps);
  b.emit({.run = handlers::beginPrint(),
          .site = b.site(),
          .k = {format ? std::ssize(formats) : -1}});
  if (format)
    formats.push_back(format->str());
  for (const auto &[array, type] : values)
    b.emitExport({.run = handlers::print(),
                  .site = b.site("", "a print"),
                  .k = {addLayout(b, array, type)}});
}

void addAlloRules(Rules &rules) {
  addFixedRules(rules);
  addBitRules(rules);
  rules.add<allo::LogicalAndOp>(logical<And>);
  rules.add<allo::LogicalOrOp>(logical<Or>);
  rules.add<allo::AndOp>(shortCircuit<true>);
  rules.add<allo::OrOp>(shortCircuit<false>);
  rules.addEmpty<allo::YieldOp>();
  rules.add<allo::PrintOp>([](Compiler &c, allo::PrintOp op) {
    print(c, op, op.getFormatOrDefault());
  });
  rules.add<allo::PrintMemRefOp>(
      [](Compiler &c, allo::PrintMemRefOp op) { print(c, op, std::nullopt); });
}

} // namespace bittrue::interp
