// The float ops of `arith`, `llvm` and `math`.
#include "interp/rules/FastMath.h"
#include "interp/rules/Library.h"
#include "interp/rules/Rules.h"
#include "interp/rules/llvm/Llvm.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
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

template <class Op>
void compare(Compiler &c, Op op) {
  // A predicate is `o` or `u`, for false or true on a NaN, and then a relation.
  StringRef name = stringifyEnum(op.getPredicate()).ltrim('_');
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

void fusedMultiplyAdd(Compiler &c, Operation *op) {
  Value result = op->getResult(0);
  c.define(result, multiplyAndAdd(c.builder, typeOf(result),
                                  c.scalars(op->getOperands())));
}

/// In f64, which holds the base exactly, and any exponent that matters.
void raiseToInteger(Compiler &c, Operation *op) {
  static constexpr MathFunction power{integerPower<float>,
                                      integerPower<double>};
  Builder &b = c.builder;
  ElementType type = typeOf(op->getResult(0)), wide = ElementType::floating(64);
  auto asReal = [&](Reg integer, bool isSigned) {
    return b.convertReal(integer, ElementType::integer(integer.width, isSigned),
                         wide);
  };
  Reg times = c.scalar(op->getOperand(1));
  Reg result =
      b.math(wide, power,
             {b.convertReal(c.scalar(op->getOperand(0)), type, wide),
              asReal(times, true), asReal(b.resize(times, 1, false), false)});
  c.define(op->getResult(0), b.convertReal(result, wide, type));
}

/// The classes, from bit 0 on: two of NaNs, four negative, and four positive.
void testClass(Compiler &c, LLVM::IsFPClass op) {
  Builder &b = c.builder;
  FloatFormat format = formatOf(op.getIn());
  Reg size = magnitude(c, op.getIn()), holds = b.constant(1, 0);
  uint64_t normal = uint64_t{1} << format.fractionBits;
  uint64_t starts[] = {0,
                       1,
                       normal,
                       format.infinity(),
                       format.infinity() + 1,
                       format.quietNan(),
                       format.signBit()};
  for (unsigned bit = 0; bit < 10; ++bit) {
    if (!(op.getBit() >> bit & 1))
      continue;
    unsigned band = bit < 2 ? 4 + bit : bit < 6 ? 5 - bit : bit - 6;
    uint64_t sign = bit >= 2 && bit < 6 ? format.signBit() : 0;
    Reg above = b.integer<Sub>(bit < 2 ? size : c.scalar(op.getIn()),
                               starts[band] | sign);
    holds = b.integer<Or>(
        holds, b.integer<LessU>(above, starts[band + 1] - starts[band]));
  }
  c.define(op, holds);
}

/// The rule for an op that works on the bits of IEEE's formats. Floats of
/// another go through f64.
auto onBits(Reg (*compute)(Builder &, FloatFormat, ArrayRef<Reg>)) {
  return [compute](Compiler &c, Operation *op) {
    ElementType given = typeOf(op->getOperand(0));
    bool isWidened = !FloatFormat::of(given).isIeee();
    ElementType type = isWidened ? ElementType::floating(64) : given;
    auto operands = c.scalars(op->getOperands());
    if (isWidened)
      for (Reg &operand : operands)
        operand = c.builder.convertReal(operand, given, type);
    Reg result = compute(c.builder, FloatFormat::of(type), operands);
    c.define(op->getResult(0), isWidened && result.width > 1
                                   ? c.builder.convertReal(result, type, given)
                                   : result);
  };
}

Reg withoutSign(Builder &b, FloatFormat format, ArrayRef<Reg> in) {
  return b.integer<And>(in[0], format.signBit() - 1);
}

template <char Relation>
Reg againstInfinity(Builder &b, FloatFormat format, ArrayRef<Reg> in) {
  return compareIntegers(b,
                         Relation == '>'   ? "ugt"
                         : Relation == '<' ? "ult"
                                           : "eq",
                         withoutSign(b, format, in),
                         b.constant(in[0].width, format.infinity()));
}

void addSignAndClassRules(FloatRules &rules) {
  rules.add<arith::NegFOp, LLVM::FNegOp>(
      onBits([](Builder &b, FloatFormat format, ArrayRef<Reg> in) {
        return b.integer<Xor>(in[0], format.signBit());
      }));
  rules.add<math::AbsFOp, LLVM::FAbsOp>(onBits(withoutSign));
  rules.add<math::CopySignOp, LLVM::CopySignOp>(
      onBits([](Builder &b, FloatFormat format, ArrayRef<Reg> in) {
        Reg sign = b.integer<And>(in[1], format.signBit());
        return b.integer<Or>(withoutSign(b, format, in), sign);
      }));
  rules.add<LLVM::IsFPClass>(testClass);
  rules.add<math::IsNaNOp>(onBits(againstInfinity<'>'>));
  rules.add<math::IsInfOp>(onBits(againstInfinity<'='>));
  rules.add<math::IsFiniteOp>(onBits(againstInfinity<'<'>));
  rules.add<math::IsNormalOp>([](Compiler &c, math::IsNormalOp op) {
    FloatFormat format = formatOf(op.getOperand());
    uint64_t least = uint64_t{1} << format.fractionBits;
    Reg above = c.builder.integer<Sub>(magnitude(c, op.getOperand()), least);
    c.define(op, c.builder.integer<LessU>(above, format.infinity() - least));
  });
}

constexpr const MathFunction &toNearest = LIBM(nearbyint, a);
constexpr const MathFunction &exponent = LIBM(exp, a);

/// A function of libm with its op in `math`, if it has one, and whether `llvm`
/// has an intrinsic of its name.
struct LibraryRow {
  StringRef name, inMath;
  bool isIntrinsic;
  const MathFunction *function;
};
const LibraryRow libraryRows[] = {
    {"acos", "acos", true, &LIBM(acos, a)},
    {"acosh", "acosh", false, &LIBM(acosh, a)},
    {"asin", "asin", true, &LIBM(asin, a)},
    {"asinh", "asinh", false, &LIBM(asinh, a)},
    {"atan", "atan", true, &LIBM(atan, a)},
    {"atanh", "atanh", false, &LIBM(atanh, a)},
    {"atan2", "atan2", true, &LIBM(atan2, a, b)},
    {"cbrt", "cbrt", false, &LIBM(cbrt, a)},
    {"ceil", "ceil", true, &LIBM(ceil, a)},
    {"cos", "cos", true, &LIBM(cos, a)},
    {"cosh", "cosh", true, &LIBM(cosh, a)},
    {"erf", "erf", false, &LIBM(erf, a)},
    {"erfc", "erfc", false, &LIBM(erfc, a)},
    {"exp", "exp", true, &exponent},
    {"exp2", "exp2", true, &LIBM(exp2, a)},
    {"expm1", "expm1", false, &LIBM(expm1, a)},
    {"floor", "floor", true, &LIBM(floor, a)},
    {"log", "log", true, &LIBM(log, a)},
    {"log10", "log10", true, &LIBM(log10, a)},
    {"log1p", "log1p", false, &LIBM(log1p, a)},
    {"log2", "log2", true, &LIBM(log2, a)},
    {"roundeven", "roundeven", true, &toNearest},
    {"nearbyint", "", true, &toNearest},
    {"pow", "powf", true, &LIBM(pow, a, b)},
    {"rint", "", true, &toNearest},
    {"round", "round", true, &LIBM(round, a)},
    {"sin", "sin", true, &LIBM(sin, a)},
    {"sinh", "sinh", true, &LIBM(sinh, a)},
    {"sqrt", "sqrt", true, &LIBM(sqrt, a)},
    {"tan", "tan", true, &LIBM(tan, a)},
    {"tanh", "tanh", true, &LIBM(tanh, a)},
    {"trunc", "trunc", true, &LIBM(trunc, a)},
};

void addMathRules(FloatRules &rules) {
  using namespace math;
  for (auto [name, inMath, isIntrinsic, function] : libraryRows) {
    if (!inMath.empty())
      rules.add("math." + inMath.str(), calling(*function));
    if (isIntrinsic)
      rules.add("llvm.intr." + name.str(), calling(*function));
  }
  rules.add<FmaOp, LLVM::FMAOp, LLVM::FMulAddOp>(fusedMultiplyAdd);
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
  rules.add<FPowIOp, LLVM::PowIOp>(raiseToInteger);
  rules.add<ClampFOp>([](Compiler &c, ClampFOp op) {
    Reg capped = c.builder.real<MinimumF>(typeOf(op), c.scalar(op.getValue()),
                                          c.scalar(op.getMax()));
    c.define(op, c.builder.real<MaximumF>(typeOf(op), capped,
                                          c.scalar(op.getMin())));
  });
}

} // namespace

const MathFunction *libraryFunction(StringRef name) {
  const LibraryRow *row =
      std::ranges::find(libraryRows, name, &LibraryRow::name);
  return row == std::end(libraryRows) ? nullptr : row->function;
}

Reg exponential(Builder &builder, ElementType type, Reg value) {
  return builder.math(type, exponent, value);
}

Reg multiplyAndAdd(Builder &builder, ElementType type, ArrayRef<Reg> operands) {
  static constexpr MathFunction narrow{fmaToOdd, LIBM(fma, a, b, c).twice};
  return builder.math(type, type.width <= 16 ? narrow : LIBM(fma, a, b, c),
                      operands);
}

void addRealRules(Rules &all) {
  using namespace arith;
  FloatRules rules{all};
  rules.add<AddFOp, LLVM::FAddOp>(arithmetic<AddF>);
  rules.add<SubFOp, LLVM::FSubOp>(arithmetic<SubF>);
  rules.add<MulFOp, LLVM::FMulOp>(arithmetic<MulF>);
  rules.add<DivFOp, LLVM::FDivOp>(arithmetic<DivF>);
  rules.add<RemFOp, LLVM::FRemOp>(arithmetic<RemF>);
  rules.add<MinimumFOp, LLVM::MinimumOp>(arithmetic<MinimumF>);
  rules.add<MaximumFOp, LLVM::MaximumOp>(arithmetic<MaximumF>);
  rules.add<MinNumFOp, LLVM::MinNumOp>(arithmetic<MinNumF>);
  rules.add<MaxNumFOp, LLVM::MaxNumOp>(arithmetic<MaxNumF>);
  rules.add<CmpFOp>(compare<CmpFOp>);
  rules.add<LLVM::FCmpOp>(compare<LLVM::FCmpOp>);
  rules.add<ExtFOp, SIToFPOp, FPToSIOp, LLVM::FPExtOp, LLVM::FPTruncOp,
            LLVM::SIToFPOp, LLVM::FPToSIOp>(convert<true>);
  rules.add<UIToFPOp, FPToUIOp, LLVM::FPToUIOp>(convert<false>);
  rules.add<LLVM::UIToFPOp>([](Compiler &c, LLVM::UIToFPOp op) {
    convert<false>(c, op);
    keepSignPromise(c, op);
  });
  rules.add<TruncFOp>(narrow);
  addSignAndClassRules(rules);
  addMathRules(rules);
}

} // namespace bittrue::interp
