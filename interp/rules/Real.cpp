// The float ops of `arith` and `math`.
#include "interp/rules/FastMath.h"
#include "interp/rules/Rules.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace bittrue::semantics;

namespace bittrue::interp {
namespace {

template <class Op>
void arithmetic(Compiler &c, Operation *op) {
  Value result = op->getResult(0);
  c.define(result,
           c.builder.real<Op>(typeOf(result), c.scalar(op->getOperand(0)),
                              c.scalar(op->getOperand(1))));
}

/// `Function` takes three floats or three doubles.
template <auto Function>
constexpr MathFunction atBothPrecisions{Function, Function};

/// The libm function `name` of the arguments a, b and c that it is given here.
#define LIBM(name, ...)                                                        \
  atBothPrecisions<[]<class T>([[maybe_unused]] T a, [[maybe_unused]] T b,     \
                               [[maybe_unused]] T c) -> T {                    \
    return std::name(__VA_ARGS__);                                             \
  }>

auto calling(const MathFunction &function) {
  return [&function](Compiler &c, Operation *op) {
    Value result = op->getResult(0);
    c.define(result, c.builder.math(typeOf(result), function,
                                    c.scalars(op->getOperands())));
  };
}

FloatFormat formatOf(Value value) { return FloatFormat::of(typeOf(value)); }

Reg magnitude(Compiler &c, Value value) {
  return c.builder.integer<And>(c.scalar(value), formatOf(value).signBit() - 1);
}

void compare(Compiler &c, arith::CmpFOp op) {
  // A predicate is `o` or `u`, for false or true on a NaN, and then a relation.
  StringRef name = stringifyEnum(op.getPredicate());
  unsigned relations = llvm::StringSwitch<unsigned>(name.drop_front())
                           .Case("eq", Same)
                           .Case("ne", Less | Greater)
                           .Case("lt", Less)
                           .Case("le", Less | Same)
                           .Case("gt", Greater)
                           .Case("ge", Greater | Same)
                           .Default(0);
  if (name == "ord" || name == "true")
    relations = Less | Same | Greater;
  if (name.starts_with("u") || name == "true")
    relations |= Unordered;
  c.define(op, c.builder.compareReals(typeOf(op.getLhs()), relations,
                                      c.scalar(op.getLhs()),
                                      c.scalar(op.getRhs())));
}

/// `IsSigned` is the sign of the side that is an integer.
template <bool IsSigned>
void convert(Compiler &c, Operation *op) {
  ElementType from = typeOf(op->getOperand(0)), to = typeOf(op->getResult(0));
  from.isSigned = to.isSigned = IsSigned;
  c.define(op->getResult(0),
           c.builder.convertReal(c.scalar(op->getOperand(0)), from, to));
}

void narrow(Compiler &c, arith::TruncFOp op) {
  // In the order of arith::RoundingMode.
  constexpr Rounding modes[] = {Rounding::NearestEven, Rounding::Down,
                                Rounding::Up, Rounding::TowardZero,
                                Rounding::NearestAway};
  auto mode =
      op.getRoundingmode().value_or(arith::RoundingMode::to_nearest_even);
  c.define(op,
           c.builder.convertReal(c.scalar(op.getIn()), typeOf(op.getIn()),
                                 typeOf(op), modes[static_cast<int>(mode)]));
}

void fusedMultiplyAdd(Compiler &c, math::FmaOp op) {
  c.define(op,
           multiplyAndAdd(c.builder, typeOf(op), c.scalars(op->getOperands())));
}

/// In f64, which holds the base exactly, and any exponent that matters.
void raiseToInteger(Compiler &c, math::FPowIOp op) {
  static constexpr MathFunction power{integerPower<float>,
                                      integerPower<double>};
  Builder &b = c.builder;
  ElementType type = typeOf(op), wide = ElementType::floating(64);
  auto asReal = [&](Reg integer, bool isSigned) {
    return b.convertReal(integer, ElementType::integer(integer.width, isSigned),
                         wide);
  };
  Reg exponent = c.scalar(op.getRhs());
  Reg result = b.math(wide, power,
                      {b.convertReal(c.scalar(op.getLhs()), type, wide),
                       asReal(exponent, true),
                       asReal(b.resize(exponent, 1, false), false)});
  c.define(op, b.convertReal(result, wide, type));
}

void addSignAndClassRules(FloatRules &rules) {
  rules.add<arith::NegFOp>([](Compiler &c, arith::NegFOp op) {
    c.define(op, c.builder.integer<Xor>(c.scalar(op.getOperand()),
                                        formatOf(op).signBit()));
  });
  rules.add<math::AbsFOp>([](Compiler &c, math::AbsFOp op) {
    c.define(op, magnitude(c, op.getOperand()));
  });
  rules.add<math::CopySignOp>([](Compiler &c, math::CopySignOp op) {
    Reg sign =
        c.builder.integer<And>(c.scalar(op.getRhs()), formatOf(op).signBit());
    c.define(op, c.builder.integer<Or>(magnitude(c, op.getLhs()), sign));
  });
  auto againstInfinity = [](StringRef predicate) {
    return [predicate](Compiler &c, Operation *op) {
      Value value = op->getOperand(0);
      Reg infinity =
          c.builder.constant(widthOf(value), formatOf(value).infinity());
      c.define(
          op->getResult(0),
          compareIntegers(c.builder, predicate, magnitude(c, value), infinity));
    };
  };
  rules.add<math::IsNaNOp>(againstInfinity("ugt"));
  rules.add<math::IsInfOp>(againstInfinity("eq"));
  rules.add<math::IsFiniteOp>(againstInfinity("ult"));
  rules.add<math::IsNormalOp>([](Compiler &c, math::IsNormalOp op) {
    FloatFormat format = formatOf(op.getOperand());
    uint64_t least = uint64_t{1} << format.fractionBits;
    Reg above = c.builder.integer<Sub>(magnitude(c, op.getOperand()), least);
    c.define(op, c.builder.integer<LessU>(above, format.infinity() - least));
  });
}

void addMathRules(FloatRules &rules) {
  using namespace math;
  rules.add<AcosOp>(calling(LIBM(acos, a)));
  rules.add<AcoshOp>(calling(LIBM(acosh, a)));
  rules.add<AsinOp>(calling(LIBM(asin, a)));
  rules.add<AsinhOp>(calling(LIBM(asinh, a)));
  rules.add<AtanOp>(calling(LIBM(atan, a)));
  rules.add<AtanhOp>(calling(LIBM(atanh, a)));
  rules.add<Atan2Op>(calling(LIBM(atan2, a, b)));
  rules.add<CbrtOp>(calling(LIBM(cbrt, a)));
  rules.add<CeilOp>(calling(LIBM(ceil, a)));
  rules.add<CosOp>(calling(LIBM(cos, a)));
  rules.add<CoshOp>(calling(LIBM(cosh, a)));
  rules.add<ErfOp>(calling(LIBM(erf, a)));
  rules.add<ErfcOp>(calling(LIBM(erfc, a)));
  rules.add<ExpOp>(calling(LIBM(exp, a)));
  rules.add<Exp2Op>(calling(LIBM(exp2, a)));
  rules.add<ExpM1Op>(calling(LIBM(expm1, a)));
  rules.add<FloorOp>(calling(LIBM(floor, a)));
  rules.add<FmaOp>(fusedMultiplyAdd);
  rules.add<LogOp>(calling(LIBM(log, a)));
  rules.add<Log10Op>(calling(LIBM(log10, a)));
  rules.add<Log1pOp>(calling(LIBM(log1p, a)));
  rules.add<Log2Op>(calling(LIBM(log2, a)));
  rules.add<PowFOp>(calling(LIBM(pow, a, b)));
  rules.add<RoundOp>(calling(LIBM(round, a)));
  rules.add<RoundEvenOp>(calling(LIBM(nearbyint, a)));
  rules.add<SinOp>(calling(LIBM(sin, a)));
  rules.add<SinhOp>(calling(LIBM(sinh, a)));
  rules.add<SqrtOp>(calling(LIBM(sqrt, a)));
  rules.add<TanOp>(calling(LIBM(tan, a)));
  rules.add<TanhOp>(calling(LIBM(tanh, a)));
  rules.add<TruncOp>(calling(LIBM(trunc, a)));

  rules.add<SincosOp>([](Compiler &c, SincosOp op) {
    ElementType type = typeOf(op.getOperand());
    Reg angle = c.scalar(op.getOperand());
    c.define(op.getSin(), c.builder.math(type, LIBM(sin, a), angle));
    c.define(op.getCos(), c.builder.math(type, LIBM(cos, a), angle));
  });
  rules.add<RsqrtOp>([](Compiler &c, RsqrtOp op) {
    ElementType type = typeOf(op);
    Reg root = c.builder.math(type, LIBM(sqrt, a), c.scalar(op.getOperand()));
    Reg one = c.builder.constant(type.width, roundToFloat(1.0, type));
    c.define(op, c.builder.real<DivF>(type, one, root));
  });
  rules.add<FPowIOp>(raiseToInteger);
  rules.add<ClampFOp>([](Compiler &c, ClampFOp op) {
    Reg capped = c.builder.real<MinimumF>(typeOf(op), c.scalar(op.getValue()),
                                          c.scalar(op.getMax()));
    c.define(op, c.builder.real<MaximumF>(typeOf(op), capped,
                                          c.scalar(op.getMin())));
  });
}

} // namespace

Reg exponential(Builder &builder, ElementType type, Reg value) {
  return builder.math(type, LIBM(exp, a), value);
}

Reg multiplyAndAdd(Builder &builder, ElementType type, ArrayRef<Reg> operands) {
  static constexpr MathFunction narrow{fmaToOdd, LIBM(fma, a, b, c).twice};
  return builder.math(type, type.width <= 16 ? narrow : LIBM(fma, a, b, c),
                      operands);
}

void addRealRules(Rules &all) {
  using namespace arith;
  FloatRules rules{all};
  rules.add<AddFOp>(arithmetic<AddF>);
  rules.add<SubFOp>(arithmetic<SubF>);
  rules.add<MulFOp>(arithmetic<MulF>);
  rules.add<DivFOp>(arithmetic<DivF>);
  rules.add<RemFOp>(arithmetic<RemF>);
  rules.add<MinimumFOp>(arithmetic<MinimumF>);
  rules.add<MaximumFOp>(arithmetic<MaximumF>);
  rules.add<MinNumFOp>(arithmetic<MinNumF>);
  rules.add<MaxNumFOp>(arithmetic<MaxNumF>);
  rules.add<CmpFOp>(compare);
  rules.add<ExtFOp, SIToFPOp, FPToSIOp>(convert<true>);
  rules.add<UIToFPOp, FPToUIOp>(convert<false>);
  rules.add<TruncFOp>(narrow);
  addSignAndClassRules(rules);
  addMathRules(rules);
}

} // namespace bittrue::interp
