// Integer ops of `arith`, `index` and `math`, constants and `select`. An
// operator's result is exact, and wraps when it is assigned.
#include "sim/csim/emit/Emitter.h"
#include "sim/csim/emit/Wide.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

using namespace mlir;

namespace bittrue::emit {
namespace {

using enum Reading;

struct Rule {
  Reading reading;
  /// `$0` and `$1` are the operands, `$2` is the result's type, `$3` the width,
  /// and `$4` the second operand as a shift amount. `$5` to `$7` are the
  /// operands' product, quotient and remainder.
  const char *pattern;
  /// For indices, if they need another.
  const char *nativePattern = nullptr;
};

constexpr const char *quotient = "$6", *remainder = "$7";
// An operator between an `ap_int` and a native integer is slow to compile.
constexpr const char *ceiling =
    "$6 + ap_uint<1>(!($7).iszero() && $0.sign() == $1.sign())";
constexpr const char *floor =
    "$6 - ap_uint<1>(!($7).iszero() && $0.sign() != $1.sign())";
constexpr const char *nativeCeiling =
    "$0 / $1 + int($0 % $1 != 0 && ($0 < 0) == ($1 < 0))";
constexpr const char *nativeFloor =
    "$0 / $1 - int($0 % $1 != 0 && ($0 < 0) != ($1 < 0))";
constexpr const char *least = "$0 < $1 ? $2($0) : $2($1)";
constexpr const char *greatest = "$0 < $1 ? $2($1) : $2($0)";

const llvm::StringMap<Rule> rules = {
    {"arith.addi", {Either, "$0 + $1"}},
    {"arith.subi", {Either, "$0 - $1"}},
    {"arith.muli", {Either, "$5"}},
    {"arith.divsi", {Signed, quotient}},
    {"arith.divui", {Unsigned, quotient}},
    {"arith.ceildivsi", {Signed, ceiling, nativeCeiling}},
    {"arith.ceildivui", {Unsigned, ceiling, nativeCeiling}},
    {"arith.floordivsi", {Signed, floor, nativeFloor}},
    {"arith.remsi", {Signed, remainder}},
    {"arith.remui", {Unsigned, remainder}},
    {"arith.andi", {Either, "$0 & $1"}},
    {"arith.ori", {Either, "$0 | $1"}},
    {"arith.xori", {Either, "$0 ^ $1"}},
    {"arith.shli", {Either, "$0 << $4"}},
    {"arith.shrsi", {Signed, "$0 >> $4"}},
    {"arith.shrui", {Unsigned, "$0 >> $4"}},
    {"arith.minsi", {Signed, least}},
    {"arith.minui", {Unsigned, least}},
    {"arith.maxsi", {Signed, greatest}},
    {"arith.maxui", {Unsigned, greatest}},
    {"arith.extsi", {Signed, "$0"}},
    {"arith.extui", {Unsigned, "$0"}},
    {"arith.trunci", {Either, "$0"}},
    {"arith.index_cast", {Signed, "$0"}},
    {"arith.index_castui", {Unsigned, "$0"}},

    {"index.add", {Either, "$0 + $1"}},
    {"index.sub", {Either, "$0 - $1"}},
    {"index.mul", {Either, "$0 * $1"}},
    {"index.divs", {Signed, quotient}},
    {"index.divu", {Unsigned, quotient}},
    {"index.ceildivs", {Signed, nativeCeiling}},
    {"index.ceildivu", {Unsigned, nativeCeiling}},
    {"index.floordivs", {Signed, nativeFloor}},
    {"index.rems", {Signed, remainder}},
    {"index.remu", {Unsigned, remainder}},
    {"index.and", {Either, "$0 & $1"}},
    {"index.or", {Either, "$0 | $1"}},
    {"index.xor", {Either, "$0 ^ $1"}},
    {"index.shl", {Either, "$0 << $4"}},
    {"index.shrs", {Signed, "$0 >> $4"}},
    {"index.shru", {Unsigned, "$0 >> $4"}},
    {"index.mins", {Signed, least}},
    {"index.minu", {Unsigned, least}},
    {"index.maxs", {Signed, greatest}},
    {"index.maxu", {Unsigned, greatest}},
    {"index.casts", {Signed, "$0"}},
    {"index.castu", {Unsigned, "$0"}},
    {"index.sizeof", {Either, "64"}},

    {"math.absi", {Signed, "$0 < 0 ? $2(-$0) : $2($0)"}},
    {"math.ctlz", {Either, "csim::leadingZeros<$3>($0)"}},
    {"math.cttz", {Either, "csim::trailingZeros<$3>($0)"}},
    {"math.ctpop", {Either, "csim::countOnes<$3>($0)"}},
    {"math.ipowi", {Either, "csim::power<$3>($0, $1)"}}};

/// No frontend marks the `index` dialect, which so goes by opcode throughout.
std::string operand(Emitter &out, StringRef opName, Value value,
                    Reading reading) {
  if (reading != Either && opName.starts_with("index."))
    return out.as(value, reading == Signed);
  return out.read(value, reading);
}

void emitCompare(Emitter &out, Operation *op, StringRef predicate) {
  Reading reading = predicate[0] == 's'   ? Signed
                    : predicate[0] == 'u' ? Unsigned
                                          : Either;
  StringRef name = op->getName().getStringRef();
  Value lhs = op->getOperand(0), rhs = op->getOperand(1);
  out.define(op->getResult(0),
             comparison(predicate, operand(out, name, lhs, reading),
                        operand(out, name, rhs, reading)));
}

/// The exact sum or product, as a low and a high part.
OpTable::Handler extended(bool isProduct, bool isSigned) {
  return [=](Emitter &out, Operation *op) {
    ElementType type = out.element(op->getOperand(0));
    std::string part = typeName(ElementType::integer(type.width, isSigned));
    std::string exact = out.fresh("exact");
    std::string lhs = spell("$0($1)", part, out.name(op->getOperand(0)));
    std::string rhs = spell("$0($1)", part, out.name(op->getOperand(1)));
    out.line("ap_uint<$0> $1 = $2;", 2 * type.width, exact,
             isProduct ? productOf(lhs, rhs, 2 * type.width)
                       : spell("$0 + $1", lhs, rhs));
    out.define(op->getResult(0), exact);
    out.define(op->getResult(1), spell("$0 >> $1", exact, type.width));
  };
}

void emitConstant(Emitter &out, Operation *op) {
  Value result = op->getResult(0);
  out.define(result, literal(out, out.element(result), op->getAttr("value")));
}

void emitSelect(Emitter &out, arith::SelectOp op) {
  out.define(op.getResult(),
             spell("$0 ? $1 : $2", out.name(op.getCondition()),
                   out.convert(op.getTrueValue(), op.getResult()),
                   out.convert(op.getFalseValue(), op.getResult())));
}

/// Between a signless integer and an `si` or `ui` one, whose sign counts.
void emitSignCast(Emitter &out, UnrealizedConversionCastOp op) {
  if (op->getNumOperands() != 1 || op->getNumResults() != 1 ||
      !op->getOperand(0).getType().isIntOrIndex() ||
      !op->getResult(0).getType().isIntOrIndex())
    return out.fail("supports 'builtin.unrealized_conversion_cast' only "
                    "between integers");
  Value from = op->getOperand(0), to = op->getResult(0);
  Value decides = from.getType().isSignlessIntOrIndex() ? to : from;
  out.define(to, out.as(from, out.element(decides).isSigned));
}

} // namespace

std::string literal(Emitter &out, const ElementType &type, Attribute value) {
  if (auto integer = dyn_cast<IntegerAttr>(value))
    return literal(type, integer.getValue());
  if (auto real = dyn_cast<FloatAttr>(value); real && type.isFloat())
    return literal(type, real.getValue().bitcastToAPInt());
  out.fail("does not support a constant of this kind");
  return "";
}

std::string comparison(StringRef predicate, StringRef lhs, StringRef rhs) {
  static const llvm::StringMap<const char *> signs = {
      {"eq", "=="}, {"ne", "!="}, {"lt", "<"},
      {"le", "<="}, {"gt", ">"},  {"ge", ">="}};
  return spell("$0 $1 $2", lhs, signs.at(predicate.take_back(2)), rhs);
}

std::string shiftAmount(Emitter &out, Value amount, Value shifted) {
  unsigned width = out.element(shifted).width;
  llvm::APInt constant;
  if (matchPattern(amount, m_ConstantInt(&constant)) && constant.ult(width))
    return literal(constant.getZExtValue());
  return spell("csim::amount($0, $1)", out.name(amount), width);
}

std::string integerExpression(Emitter &out, StringRef name, ValueRange operands,
                              Value result) {
  auto rule = rules.find(name);
  if (rule == rules.end())
    return "";
  auto [reading, pattern, nativePattern] = rule->second;
  if (nativePattern && result.getType().isIndex())
    pattern = nativePattern;
  Texts parts(2);
  for (auto [part, value] : llvm::zip(parts, operands))
    part = operand(out, name, value, reading);
  parts.push_back(out.type(result));
  unsigned width = out.element(result).width;
  parts.push_back(std::to_string(width));
  if (operands.size() == 2)
    llvm::append_values(parts, shiftAmount(out, operands[1], result),
                        productOf(parts[0], parts[1], width),
                        quotientOf(parts[0], parts[1], width),
                        remainderOf(parts[0], parts[1], width));
  return spellWith(pattern, parts);
}

void addIntegerOps(OpTable &table) {
  for (StringRef name : rules.keys())
    table.add(name, [name](Emitter &out, Operation *op) {
      Value result = op->getResult(0);
      if (isa<BaseMemRefType>(result.getType()))
        return out.fail("does not support '" + name + "' on a memref");
      out.define(result,
                 integerExpression(out, name, op->getOperands(), result));
    });
  table.add(+[](Emitter &out, arith::CmpIOp op) {
    emitCompare(out, op, stringifyEnum(op.getPredicate()));
  });
  table.add(+[](Emitter &out, index::CmpOp op) {
    emitCompare(out, op, stringifyEnum(op.getPred()));
  });
  table.add("arith.addui_extended",
            extended(/*isProduct=*/false, /*isSigned=*/false));
  table.add("arith.mului_extended",
            extended(/*isProduct=*/true, /*isSigned=*/false));
  table.add("arith.mulsi_extended",
            extended(/*isProduct=*/true, /*isSigned=*/true));
  for (StringRef name :
       {"arith.constant", "index.constant", "index.bool.constant"})
    table.add(name, emitConstant);
  table.add(
      +[](Emitter &out, ub::PoisonOp op) { out.declare(op.getResult()); });
  table.add(emitSelect);
  table.add(emitSignCast);
}

} // namespace bittrue::emit
