// The steps that move bits without computing on them, and those of indices.
#include "interp/machine/Guards.h"
#include "interp/machine/Handlers.h"
#include "prove/run/Run.h"

namespace bittrue::prove {
namespace {

Value withPoison(Run &run, const Value &value, Id poison) {
  if (!poison)
    return value;
  Flaws flaws = Values::flawsOf(value);
  flaws.poison = run.terms.either(flaws.poison, poison);
  return run.values.withFlaws(value, flaws);
}

Id flawsIn(Run &run, std::initializer_list<uint32_t> regs) {
  Id any = 0;
  for (uint32_t reg : regs)
    any = run.terms.either(any, run.values.isFlawed(run[reg]));
  return any;
}

void setConstant(Run &run, const Instr &instr) {
  const std::vector<uint64_t> &words = run.program.constants[instr.k[0]];
  if (words.size() == 1 && !instr.site)
    return run.set(instr.result, {words.front()});
  Int bits;
  for (uint64_t word : llvm::reverse(words))
    bits = (bits << 64) + word;
  run.set(instr.result, run.values.make(bits, std::max(bits.length(), 1U),
                                        {.poison = instr.site != 0}));
}

void selectStep(Run &run, const Instr &instr) {
  const Value &condition = run[instr.a];
  if (!condition.symbol)
    return run.set(instr.result, run[condition.bits ? instr.b : instr.c]);
  Value chosen = run.values.choose(run.values.number(condition, 1, false),
                                   run[instr.b], run[instr.c]);
  run.set(instr.result, withPoison(run, chosen, flawsIn(run, {instr.a})));
}

void linearStep(Run &run, const Instr &instr) {
  const Value &a = run[instr.a], &b = run[instr.b], &c = run[instr.c];
  if (!a.symbol && !b.symbol && !c.symbol)
    return run.set(instr.result, {instr.k[0] + instr.k[1] * a.bits +
                                  instr.k[2] * b.bits + instr.k[3] * c.bits});
  Sum sum = instr.k[0];
  for (auto [factor, value] :
       {std::pair(instr.k[1], a), {instr.k[2], b}, {instr.k[3], c}})
    sum = sum + run.values.low(value, 64) * factor;
  run.set(
      instr.result,
      run.values.make(run.terms.settle(sum), 64,
                      {.poison = flawsIn(run, {instr.a, instr.b, instr.c})}));
}

template <bool IsProduct>
void exactStep(Run &run, const Instr &instr) {
  Sum a = run.index(instr.a), b = run.index(instr.b);
  Sum exact = IsProduct ? run.terms.multiply(a, b)
                        : a * instr.k[1] + b * instr.k[2] +
                              run.index(instr.c) * instr.k[3] + instr.k[0];
  Sum overflows = run.terms.outside(exact, Interval::ofType(instr.width, true));
  run.set(instr.result,
          withPoison(run, run.values.make(exact, 64),
                     run.terms.either(flawsIn(run, {instr.a, instr.b, instr.c}),
                                      run.terms.intern(overflows))));
}

/// The bits c down to b of an instruction.
struct BitRange {
  BitRange(Run &run, const Instr &instr) {
    Terms &terms = run.terms;
    Sum from = run.index(instr.b), to = run.index(instr.c);
    Sum isWrong =
        terms.either(terms.either(terms.less(from, 0), terms.less(to, from)),
                     terms.atLeastZero(to - instr.width));
    poison =
        terms.either(terms.intern(isWrong), flawsIn(run, {instr.b, instr.c}));
    low = terms.min(terms.max(from, 0), instr.width - 1);
    count = terms.min(terms.max(terms.settle(to - from + 1), 1), instr.width);
    isFixed = !poison && low.isConstant() && count.isConstant();
    ones = terms.shiftLeft(1, count) - 1;
  }

  Sum low, count, ones;
  Id poison;
  bool isFixed;
};

void extractStep(Run &run, const Instr &instr) {
  BitRange bits(run, instr);
  Values &values = run.values;
  if (bits.isFixed)
    return run.set(instr.result,
                   values.extract(run[instr.a], bits.low.constant.lowWord(),
                                  bits.count.constant.lowWord()));
  Sum moved = run.terms.shiftRight(
      values.number(run[instr.a], instr.width, false), bits.low);
  run.set(
      instr.result,
      values.make(
          run.terms.bitwise(Atom::Kind::And, {moved, bits.ones}), instr.width,
          {.poison = run.terms.either(bits.poison, flawsIn(run, {instr.a}))}));
}

void insertStep(Run &run, const Instr &instr) {
  BitRange bits(run, instr);
  Values &values = run.values;
  Terms &terms = run.terms;
  auto given = static_cast<uint32_t>(instr.k[0]);
  if (bits.isFixed)
    return run.set(instr.result,
                   values.insert(run[instr.a], instr.width,
                                 bits.low.constant.lowWord(),
                                 bits.count.constant.lowWord(), run[given]));
  Sum old = values.number(run[instr.a], instr.width, false);
  auto within = [&](const Sum &number) {
    return terms.bitwise(Atom::Kind::And, {number, bits.ones});
  };
  Sum before = within(terms.shiftRight(old, bits.low));
  Sum after = within(values.number(run[given], instr.width, false));
  run.set(
      instr.result,
      values.make(old + terms.shiftLeft(after - before, bits.low), instr.width,
                  {.poison = terms.either(bits.poison,
                                          flawsIn(run, {instr.a, given}))}));
}

} // namespace

void addBitSteps(Steps &steps) {
  namespace handlers = interp::handlers;
  steps[handlers::constant()] = setConstant;
  steps[handlers::linear()] = linearStep;
  steps[handlers::exactSum(false)] = exactStep<false>;
  steps[handlers::exactProduct(false)] = exactStep<true>;
  steps[handlers::poisonIf(false)] = [](Run &run, const Instr &instr) {
    Id holds = run.terms.intern(run.values.number(run[instr.b], 1, false));
    run.set(instr.result,
            withPoison(run, run[instr.a],
                       run.terms.either(holds, flawsIn(run, {instr.b}))));
  };
  for (unsigned width : handlerWidths) {
    steps[handlers::move(width, false)] = [](Run &run, const Instr &instr) {
      run.assign(instr.result, run[instr.a]);
    };
    steps[handlers::resize(width, width, false)] = [](Run &run,
                                                      const Instr &instr) {
      const Value &value = run[instr.a];
      run.set(
          instr.result,
          !value.symbol && std::max<int64_t>(instr.k[0], instr.width) <= 64
              ? Value{instr.recast(value.bits)}
              : run.values.resize(value, instr.k[0], instr.width, instr.k[1]));
    };
    steps[handlers::select(width, false)] = selectStep;
    steps[handlers::extractBits(width, false)] = extractStep;
    steps[handlers::insertBits(width, false)] = insertStep;
  }
}

} // namespace bittrue::prove
