// Fixed-point ops. Assigning to an `ap_fixed` floors and wraps, as they do.
#include "ir/dialect/AlloDialect.h"
#include "sim/csim/emit/Emitter.h"
#include "sim/csim/emit/Wide.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace bittrue::emit {
namespace {

/// `$0` and `$1` are the operands.
constexpr std::pair<const char *, const char *> fixedPatterns[] = {
    {"allo.add_fixed", "$0 + $1"},
    {"allo.sub_fixed", "$0 - $1"},
    {"allo.min_fixed", "$0 < $1 ? $0 : $1"},
    {"allo.max_fixed", "$0 < $1 ? $1 : $0"},
    {"allo.fixed_to_fixed", "$0"},
    {"allo.float_to_fixed", "csim::finite($0)"},
    {"allo.int_to_fixed", "$0"}};

/// The number times 2^fraction, as an integer.
std::string raw(Emitter &out, Value fixed) {
  ElementType type = out.element(fixed);
  return spell("$0($1.range())",
               typeName(ElementType::integer(type.width, type.isSigned)),
               out.name(fixed));
}

/// The product's bits from the fraction's width upward are the result.
void emitMultiply(Emitter &out, allo::MulFixedOp op) {
  ElementType type = out.element(op.getResult());
  unsigned width =
      std::min(2 * type.width, type.width + std::max(type.fraction, 0));
  if (width <= widestOperatorProduct)
    return out.define(op.getResult(), spell("$0 * $1", out.name(op.getLhs()),
                                            out.name(op.getRhs())));
  std::string product =
      productOf(raw(out, op.getLhs()), raw(out, op.getRhs()), width + 1);
  out.define(op.getResult(),
             fromBits(type, spell("$0 >> $1", product, type.fraction)));
}

/// The vendor's quotient has the dividend's fraction, cut toward zero, unless
/// that fraction is negative.
void emitDivide(Emitter &out, allo::DivFixedOp op) {
  ElementType type = out.element(op.getResult());
  unsigned width = type.width + std::abs(type.fraction);
  if (type.fraction >= 0 && width <= widestOperatorDividend)
    return out.define(op.getResult(), spell("$0 / $1", out.name(op.getLhs()),
                                            out.name(op.getRhs())));
  auto scaled = [&](Value value, int places) {
    return spell("(ap_int<$0>($1) << $2)", width + 1, raw(out, value),
                 std::max(places, 0));
  };
  out.define(
      op.getResult(),
      fromBits(type, quotientOf(scaled(op.getLhs(), type.fraction),
                                scaled(op.getRhs(), -type.fraction), width)));
}

OpTable::Handler shift(const char *sign) {
  return [sign](Emitter &out, Operation *op) {
    Value number = op->getOperand(0);
    out.define(op->getResult(0),
               spell("$0 $1 $2", out.name(number), sign,
                     shiftAmount(out, op->getOperand(1), number)));
  };
}

/// As any comparison, this follows its operands' types, unless the module is
/// plain.
void emitCompare(Emitter &out, allo::CmpFixedOp op) {
  StringRef predicate = stringifyEnum(op.getPredicate());
  auto side = [&](Value value) {
    ElementType type = out.element(value);
    if (!out.signedness.isPlain() || (predicate[0] == 's') == type.isSigned)
      return out.name(value);
    return spell("$0($1.range())",
                 typeName(ElementType::integer(type.width, !type.isSigned)),
                 out.name(value));
  };
  out.define(op.getResult(),
             comparison(predicate, side(op.getLhs()), side(op.getRhs())));
}

void emitToFloat(Emitter &out, allo::FixedToFloatOp op) {
  out.define(op.getResult(),
             spell("csim::toFloat<$0>($1, $2)", out.type(op.getResult()),
                   raw(out, op.getInput()),
                   out.element(op.getInput()).fraction));
}

/// The vendor's own conversion floors a number that has no integer bits.
void emitToInteger(Emitter &out, allo::FixedToIntOp op) {
  ElementType type = out.element(op.getInput());
  bool isBelowOne = type.fraction >= static_cast<int>(type.width);
  out.define(
      op.getResult(),
      isBelowOne ? "0" : spell("$0.to_ap_int_base()", out.name(op.getInput())));
}

void emitGlobal(Emitter &out, allo::GetGlobalFixedOp op) {
  auto global = out.symbols.lookup<memref::GlobalOp>(op.getName());
  ElementType fixed = out.element(op.getResult());
  ElementType stored = out.element(global.getType(), !fixed.isSigned);
  stored.isSigned = fixed.isSigned;
  out.allocate(op.getResult());
  out.forEach(out.sizes(op.getResult()), [&](const Texts &indices) {
    std::string bits = out.symbol(op.getName()) + subscripts(indices);
    out.line("$0 = $1;", out.cell(op.getResult(), indices),
             fromBits(fixed, fromBits(stored, bits)));
  });
}

} // namespace

void addFixedOps(OpTable &table) {
  for (auto [name, pattern] : fixedPatterns)
    table.add(name, [pattern](Emitter &out, Operation *op) {
      out.define(op->getResult(0),
                 spellWith(pattern, out.names(op->getOperands())));
    });
  table.add("allo.shl_fixed", shift("<<"));
  table.add("allo.shr_fixed", shift(">>"));
  table.add(emitMultiply);
  table.add(emitDivide);
  table.add(emitCompare);
  table.add(emitToFloat);
  table.add(emitToInteger);
  table.add(emitGlobal);
}

} // namespace bittrue::emit
