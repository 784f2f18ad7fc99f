// Float ops of `arith` and `math`, and the casts to and from floats. A 16-bit
// float is computed as a `float`, and rounded when it is assigned.
#include "sim/csim/emit/Emitter.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace bittrue::emit {
namespace {

/// `$0` to `$2` are the operands, and `$3` is the `f` that ends the name of a
/// libm function on floats. `$4` is the first operand in its own type.
llvm::StringMap<std::string> makePatterns() {
  llvm::StringMap<std::string> all = {
      {"arith.addf", "$0 + $1"},
      {"arith.subf", "$0 - $1"},
      {"arith.mulf", "$0 * $1"},
      {"arith.divf", "$0 / $1"},
      {"arith.remf", "__builtin_fmod$3($0, $1)"},
      {"arith.negf", "-$0"},
      {"arith.extf", "$0"},
      {"arith.minimumf", "csim::minimum($0, $1)"},
      {"arith.maximumf", "csim::maximum($0, $1)"},
      {"arith.minnumf", "csim::minNumber($0, $1)"},
      {"arith.maxnumf", "csim::maxNumber($0, $1)"},
      {"math.absf", "__builtin_fabs$3($0)"},
      {"math.atan2", "__builtin_atan2$3($0, $1)"},
      {"math.clampf", "csim::maximum(csim::minimum($0, $2), $1)"},
      {"math.copysign", "__builtin_copysign$3($0, $1)"},
      {"math.fma", "__builtin_fma$3($0, $1, $2)"},
      {"math.isfinite", "bool(__builtin_isfinite($0))"},
      {"math.isinf", "bool(__builtin_isinf($0))"},
      {"math.isnan", "bool(__builtin_isnan($0))"},
      {"math.isnormal", "csim::isNormal($4)"},
      {"math.powf", "__builtin_pow$3($0, $1)"},
      {"math.rsqrt", "1 / decltype($0)(decltype($4)(__builtin_sqrt$3($0)))"}};
  for (StringRef name :
       {"acos",  "acosh", "asin", "asinh", "atan",      "atanh", "cbrt",
        "ceil",  "cos",   "cosh", "erf",   "erfc",      "exp",   "exp2",
        "expm1", "floor", "log",  "log10", "log1p",     "log2",  "round",
        "sin",   "sinh",  "sqrt", "tan",   "roundeven", "tanh",  "trunc"})
    all["math." + name.str()] = "__builtin_" + name.str() + "$3($0)";
  return all;
}

const llvm::StringMap<std::string> &floatPatterns() {
  static const llvm::StringMap<std::string> all = makePatterns();
  return all;
}

void emitFloatCompare(Emitter &out, arith::CmpFOp op) {
  static const llvm::StringMap<const char *> tests = {
      {"false", "false"},
      {"true", "true"},
      {"oeq", "$0 == $1"},
      {"ogt", "$0 > $1"},
      {"oge", "$0 >= $1"},
      {"olt", "$0 < $1"},
      {"ole", "$0 <= $1"},
      {"one", "$0 < $1 || $0 > $1"},
      {"ord", "!__builtin_isunordered($0, $1)"},
      {"ueq", "!($0 < $1 || $0 > $1)"},
      {"ugt", "!($0 <= $1)"},
      {"uge", "!($0 < $1)"},
      {"ult", "!($0 >= $1)"},
      {"ule", "!($0 > $1)"},
      {"une", "$0 != $1"},
      {"uno", "bool(__builtin_isunordered($0, $1))"}};
  out.define(op.getResult(),
             spell(tests.at(stringifyEnum(op.getPredicate())),
                   out.real(op.getLhs()), out.real(op.getRhs())));
}

void emitTruncate(Emitter &out, arith::TruncFOp op) {
  std::string value = out.real(op.getIn());
  if (std::optional<arith::RoundingMode> mode = op.getRoundingmode())
    value = spell("csim::narrowed<$0>($1, csim::Rounding::$2)",
                  out.type(op.getResult()), value,
                  llvm::convertToCamelFromSnakeCase(stringifyEnum(*mode),
                                                    /*capitalizeFirst=*/true));
  out.define(op.getResult(), value);
}

OpTable::Handler fromInteger(Reading reading) {
  return [reading](Emitter &out, Operation *op) {
    out.define(op->getResult(0),
               spell("csim::toFloat<$0>($1)", out.type(op->getResult(0)),
                     out.readWide(op->getOperand(0), reading)));
  };
}

void emitFloatToInteger(Emitter &out, Operation *op) {
  out.define(op->getResult(0), spell("csim::finite(__builtin_trunc($0))",
                                     out.real(op->getOperand(0))));
}

void emitBitcast(Emitter &out, arith::BitcastOp op) {
  if (isa<BaseMemRefType>(op.getType()))
    return out.fail("does not support 'arith.bitcast' on a memref");
  out.define(op.getResult(),
             fromBits(out.element(op.getResult()),
                      toBits(out.element(op.getIn()), out.name(op.getIn()))));
}

void emitIntegerPower(Emitter &out, math::FPowIOp op) {
  out.define(op.getResult(),
             spell("csim::integerPower($0, $1)", out.real(op.getLhs()),
                   out.readWide(op.getRhs(), Reading::Signed)));
}

void emitSinCos(Emitter &out, math::SincosOp op) {
  for (auto [name, result] :
       {std::pair{"math.sin", op.getSin()}, {"math.cos", op.getCos()}})
    out.define(result, floatExpression(out, name, op->getOperands()));
}

} // namespace

std::string floatExpression(Emitter &out, StringRef name, ValueRange operands) {
  auto pattern = floatPatterns().find(name);
  if (pattern == floatPatterns().end())
    return "";
  Texts parts(3);
  for (auto [part, value] : llvm::zip(parts, operands))
    part = out.real(value);
  parts.emplace_back(operands[0].getType().isF64() ? "" : "f");
  parts.push_back(out.name(operands[0]));
  if (name == "math.fma" && out.element(operands[0]).width == 16)
    return spellWith("csim::fusedMultiplyAdd($0, $1, $2)", parts);
  return spellWith(pattern->second, parts);
}

void addFloatOps(OpTable &table) {
  for (StringRef name : floatPatterns().keys())
    table.add(name, [name](Emitter &out, Operation *op) {
      out.define(op->getResult(0),
                 floatExpression(out, name, op->getOperands()));
    });
  table.add("arith.sitofp", fromInteger(Reading::Signed));
  table.add("arith.uitofp", fromInteger(Reading::Unsigned));
  table.add("arith.fptosi", emitFloatToInteger);
  table.add("arith.fptoui", emitFloatToInteger);
  table.add(emitFloatCompare);
  table.add(emitTruncate);
  table.add(emitBitcast);
  table.add(emitIntegerPower);
  table.add(emitSinCos);
}

} // namespace bittrue::emit
