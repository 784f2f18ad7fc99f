// The steps on floats. Each is a Function of the operands' bits, which the
// interpreter's own handler evaluates.
#include "data/Float.h"
#include "interp/machine/Handlers.h"
#include "interp/semantics/Partial.h"
#include "interp/semantics/Real.h"
#include "prove/run/Concrete.h"
#include "prove/run/Run.h"

namespace bittrue::prove {
namespace {

namespace handlers = interp::handlers;
using Known = Function::Known;

constexpr ElementType doubleType{ElementType::Kind::Float, 64};
constexpr ElementType floatTypes[] = {{ElementType::Kind::Float, 16},
                                      {ElementType::Kind::BFloat, 16},
                                      {ElementType::Kind::Float, 32},
                                      doubleType};

/// What the instruction gives for those bits.
Sum callHandler(Run &run, const Instr &instr, Function function,
                llvm::ArrayRef<Sum> operands) {
  uint32_t number = run.terms.function(
      {std::bit_cast<uint64_t>(instr.run), uint64_t(instr.k[0]),
       uint64_t(instr.k[1]), instr.width},
      [&] {
        function.evaluate = [instr](llvm::ArrayRef<Int> values) -> Int {
          static const interp::Program none;
          thread_local Concrete concrete(none);
          auto at = [&](size_t index) {
            return values[std::min(index, values.size() - 1)].lowWord();
          };
          return concrete(instr, at(0), at(1), at(2)).value_or(0);
        };
        return function;
      });
  return run.terms.call(number, operands);
}

Sum bitsIn(Run &run, uint32_t reg, ElementType type) {
  return run.values.number(run[reg], type.width, false);
}

void giveReal(Run &run, const Instr &instr, const Sum &bits, unsigned width,
              const Sum &isPoison = 0) {
  Values &values = run.values;
  Flaws flaws = values.mixed(run[instr.a], run[instr.b], Int::ones(width));
  const Flaws &third = Values::flawsOf(run[instr.c]);
  flaws.poison = run.terms.either(run.terms.either(flaws.poison, third.poison),
                                  run.terms.intern(isPoison));
  flaws.vague = run.terms.either(flaws.vague, third.vague);
  run.set(instr.result, values.make(bits, width, flaws));
}

Sum haveRelation(Run &run, ElementType type, unsigned relations, const Sum &a,
                 const Sum &b) {
  using namespace semantics;
  // Each relation has one spelling: without Unordered, and Less if it can.
  if (relations & Unordered)
    return 1 -
           haveRelation(run, type, ~relations & (Less | Same | Greater), a, b);
  if ((relations & (Less | Greater)) == Greater)
    return haveRelation(run, type, relations ^ Less ^ Greater, b, a);
  return callHandler(
      run,
      {.run = handlers::compareReals(type, false),
       .width = 1,
       .k = {relations}},
      {Known::Compare, relations, type, ElementType::integer(1, false)},
      {a, b});
}

Sum magnitudeBits(Run &run, const Sum &bits, ElementType type) {
  return run.terms.wrap(bits, type.width - 1, false);
}

template <size_t Type, class Op>
void arithmeticStep(Run &run, const Instr &instr) {
  using namespace semantics;
  constexpr ElementType type = floatTypes[Type];
  Terms &terms = run.terms;
  Sum a = bitsIn(run, instr.a, type), b = bitsIn(run, instr.b, type);
  if constexpr (isAnyOf<Op, MinimumF, MaximumF, MinNumF, MaxNumF>) {
    bool isMin = isAnyOf<Op, MinimumF, MinNumF>;
    const Sum &lower = isMin ? a : b, &upper = isMin ? b : a;
    const Sum &tested = isAnyOf<Op, MinimumF, MaximumF> ? a : b;
    Sum isBelow =
        terms.either(haveRelation(run, type, Less, lower, upper),
                     terms.both(haveRelation(run, type, Same, lower, upper),
                                terms.shift(lower, type.width - 1)));
    Sum isNan = terms.less(FloatFormat::of(type).infinity(),
                           magnitudeBits(run, tested, type));
    giveReal(run, instr, terms.choose(terms.either(isNan, isBelow), a, b),
             type.width);
  } else {
    Known known = std::is_same_v<Op, AddF>   ? Known::Add
                  : std::is_same_v<Op, SubF> ? Known::Subtract
                  : std::is_same_v<Op, MulF> ? Known::Multiply
                  : std::is_same_v<Op, DivF> ? Known::Divide
                                             : Known::No;
    giveReal(run, instr,
             callHandler(run, instr, {known, 0, type, type}, {a, b}),
             type.width);
  }
}

/// From the number itself, so that the width that held it makes no difference.
template <size_t Type>
void fromIntegerStep(Run &run, const Instr &instr) {
  constexpr ElementType type = floatTypes[Type];
  int scale = instr.k[0];
  uint32_t function = run.terms.function({0, Type, uint64_t(scale)}, [&] {
    return Function{scale ? Known::No : Known::FromInteger,
                    0,
                    {},
                    type,
                    [=](llvm::ArrayRef<Int> values) -> Int {
                      return roundToFloat(values[0].big(), scale, type);
                    }};
  });
  giveReal(run, instr,
           run.terms.call(function, run.values.number(run[instr.a], instr.width,
                                                      instr.k[1])),
           type.width);
}

template <bool ToFixed>
void toIntegerStep(Run &run, const Instr &instr) {
  using namespace semantics;
  if (instr.width > 64)
    return void(run.giveUp(instr.site, "a float becomes more than 64 bits"));
  Terms &terms = run.terms;
  Sum real = bitsIn(run, instr.a, doubleType);
  Instr widest = instr;
  widest.width = 64;
  widest.k[1] = ToFixed || instr.k[1] || instr.width < 64;
  Sum bits =
      callHandler(run, widest,
                  {!ToFixed && widest.k[1] ? Known::ToInteger : Known::No, 0,
                   doubleType, ElementType::integer(64, false)},
                  real);
  auto isAbove = [&](double bound, unsigned relations) {
    return haveRelation(run, doubleType, relations, real,
                        std::bit_cast<uint64_t>(bound));
  };
  double end = std::ldexp(1, instr.width - instr.k[1]);
  double least = instr.k[1] ? -end : 0;
  // The fraction is dropped, and a wide type's `least - 1` is `least`.
  Sum fits =
      ToFixed ? terms.less(magnitudeBits(run, real, doubleType),
                           FloatFormat::of(doubleType).infinity())
              : terms.both(isAbove(end, Less),
                           least - 1 < least ? isAbove(least - 1, Greater)
                                             : isAbove(least, Greater | Same));
  giveReal(run, instr, bits, instr.width,
           terms.either(1 - fits, terms[run.values.isFlawed(run[instr.a])]));
}

void poisonIfAnyStep(Run &run, const Instr &instr) {
  Terms &terms = run.terms;
  Flaws flaws{.poison = run.values.isFlawed(run[instr.a])};
  for (uint32_t reg : {instr.b, instr.c}) {
    unsigned width = std::bit_width<uint64_t>(instr.k[0]);
    Sum size =
        run.values.number(run.values.truncate(run[reg], width), 64, false);
    flaws.poison = terms.either(
        terms.either(flaws.poison, run.values.isFlawed(run[reg])),
        terms.intern(1 - terms.outside(size, {instr.k[1], instr.k[2]})));
  }
  run.set(instr.result, run.values.withFlaws(run[instr.a], flaws));
}

template <size_t Type, class... Ops>
void addArithmetic(Steps &steps) {
  ((steps[handlers::real<Ops>(floatTypes[Type], false)] =
        arithmeticStep<Type, Ops>),
   ...);
}

template <size_t Type>
void addStepsOfType(Steps &steps) {
  using namespace semantics;
  static constexpr ElementType type = floatTypes[Type];
  addArithmetic<Type, AddF, SubF, MulF, DivF, RemF, MinimumF, MaximumF, MinNumF,
                MaxNumF>(steps);
  steps[handlers::compareReals(type, false)] = [](Run &run,
                                                  const Instr &instr) {
    Sum a = bitsIn(run, instr.a, type);
    giveReal(run, instr,
             haveRelation(run, type, instr.k[0], a, bitsIn(run, instr.b, type)),
             1);
  };
  steps[handlers::math(type, false)] = [](Run &run, const Instr &instr) {
    giveReal(
        run, instr,
        callHandler(run, instr, {Known::No, 0, type, type},
                    {bitsIn(run, instr.a, type), bitsIn(run, instr.b, type),
                     bitsIn(run, instr.c, type)}),
        type.width);
  };
  steps[handlers::widenReal(type, false)] = [](Run &run, const Instr &instr) {
    giveReal(run, instr,
             callHandler(run, instr, {Known::Convert, 0, type, doubleType},
                         bitsIn(run, instr.a, type)),
             64);
  };
  steps[handlers::narrowReal(type, false)] = [](Run &run, const Instr &instr) {
    bool isNearest = Rounding(instr.k[0]) == Rounding::NearestEven;
    giveReal(run, instr,
             callHandler(
                 run, instr,
                 {isNearest ? Known::Convert : Known::No, 0, doubleType, type},
                 bitsIn(run, instr.a, doubleType)),
             type.width);
  };
  steps[handlers::integerToReal(type, false)] = fromIntegerStep<Type>;
}

} // namespace

void addRealSteps(Steps &steps) {
  addStepsOfType<0>(steps);
  addStepsOfType<1>(steps);
  addStepsOfType<2>(steps);
  addStepsOfType<3>(steps);
  for (unsigned width : {64, 128})
    steps[handlers::wordToDouble(width, false)] = fromIntegerStep<3>;
  steps[handlers::realToInteger(false)] = toIntegerStep<false>;
  steps[handlers::realToFixed(false)] = toIntegerStep<true>;
  steps[handlers::poisonIfAny(false)] = poisonIfAnyStep;
}

} // namespace bittrue::prove
