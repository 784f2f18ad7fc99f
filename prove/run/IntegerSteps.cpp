// The steps of the ops of interp/semantics/Integer.h.
#include "interp/machine/Handlers.h"
#include "interp/semantics/Partial.h"
#include "prove/run/Run.h"

namespace bittrue::prove {
namespace {

namespace ops = semantics;
using ops::isAnyOf;

/// One execution of an op on two values.
struct Operands {
  Run &run;
  const Instr &instr;
  Value a, b;
  Values &values = run.values;
  Terms &terms = run.terms;
  unsigned width = instr.width;

  Sum first(bool isSigned) { return values.number(a, width, isSigned); }
  Sum second(bool isSigned) { return values.number(b, width, isSigned); }
  /// Any bit of an operand may change any of the result.
  Value give(const Sum &sum, unsigned bits) {
    return values.make(sum, bits, values.mixed(a, b, Int::ones(bits)));
  }
  Value give(const Sum &sum) { return give(sum, width); }
  /// The bits of a value that has no flaw and depends on no input.
  std::optional<Int> fixed(const Value &value) {
    if (!value.symbol)
      return Int(value.bits);
    if (value.symbol->flaws.any() || !value.symbol->sum.isConstant() ||
        value.symbol->kind != Symbol::Kind::Number)
      return std::nullopt;
    return values.number(value, width, false).constant;
  }
};

template <class Op>
Value combineBits(Operands &x) {
  using Kind = Atom::Kind;
  constexpr bool isAnd = std::is_same_v<Op, ops::And>;
  constexpr bool isOr = std::is_same_v<Op, ops::Or>;
  if (x.fixed(x.a))
    std::swap(x.a, x.b);
  std::optional<Int> mask = x.fixed(x.b);
  Int vague = Values::flawsOf(x.a).vagueBits | Values::flawsOf(x.b).vagueBits;
  if (mask && (isAnd || isOr))
    vague = vague & (isAnd ? *mask : ~*mask);
  Flaws flaws = x.values.mixed(x.a, x.b, vague);
  if (mask && isAnd && *mask != 0 && *mask == Int::ones(mask->length()))
    return x.values.truncate(x.a, mask->length());
  if (mask && !isAnd && !isOr && *mask == Int::ones(x.width))
    return x.values.make(-1 - x.values.low(x.a, x.width), x.width, flaws);
  Kind kind = isAnd ? Kind::And : isOr ? Kind::Or : Kind::Xor;
  // What the mask drops need not be wrapped.
  Sum left = mask && isAnd && *mask != 0
                 ? x.values.number(x.values.truncate(x.a, mask->length()),
                                   x.width, false)
                 : x.first(false);
  return x.values.make(x.terms.bitwise(kind, {left, x.second(false)}), x.width,
                       flaws);
}

template <class Op>
Value shiftBits(Operands &x) {
  constexpr bool isLeft = std::is_same_v<Op, ops::Shl>;
  constexpr bool isSigned = std::is_same_v<Op, ops::ShrS>;
  if (std::optional<Int> amount = x.fixed(x.b); amount && *amount < x.width) {
    unsigned bits = amount->lowWord();
    if (isLeft) {
      Value product =
          x.values.ring(Symbol::Kind::Multiplication, x.a,
                        x.values.make(Int::power(bits), x.width), x.width);
      Flaws flaws = Values::flawsOf(x.a);
      flaws.vagueBits = (flaws.vagueBits << bits).low(x.width);
      return flaws.vague ? x.values.withFlaws(product, flaws) : product;
    }
    Value high = x.values.extract(x.a, bits, x.width - bits);
    return x.values.resize(high, x.width - bits, x.width, isSigned);
  }
  Sum amount = x.second(false), within = x.terms.min(amount, x.width - 1);
  Flaws flaws = x.values.mixed(x.a, x.b, Int::ones(x.width));
  flaws.poison =
      x.terms.either(x.terms.either(flaws.poison, x.values.isFlawed(x.b)),
                     x.terms.intern(x.terms.atLeastZero(amount - x.width)));
  return x.values.make(
      isLeft ? x.terms.shiftLeft(x.values.low(x.a, x.width), within)
             : x.terms.shiftRight(x.first(isSigned), within),
      x.width, flaws);
}

template <class Op>
std::optional<Value> divide(Operands &x) {
  constexpr bool isSigned = std::is_base_of_v<ops::SignedDivision, Op>;
  Terms &terms = x.terms;
  Sum a = x.first(isSigned), b = x.second(isSigned);
  Sum traps = terms.isZero(b);
  if (isSigned)
    traps = terms.either(
        traps,
        terms.both(terms.isZero(b + 1),
                   terms.either(terms.isZero(a + Int::power(x.width - 1)),
                                terms[x.values.isFlawed(x.a)])));
  if (!x.run.forbidFlaws(x.b, x.instr.site) ||
      !x.run.forbid(traps, x.instr.site))
    return std::nullopt;
  if (isAnyOf<Op, ops::RemU, ops::RemS>)
    return x.give(terms.remainder(a, b));
  Sum quotient = terms.quotient(a, b);
  if (isAnyOf<Op, ops::DivU, ops::DivS>)
    return x.give(quotient);
  // Whether the exact quotient is above, or below, the one toward zero.
  Sum rest = terms.remainder(a, b), isNegative = terms.less(b, 0);
  Sum toward = terms.choose(isNegative, -rest, rest);
  return x.give(std::is_same_v<Op, ops::FloorDivS>
                    ? quotient - terms.less(toward, 0)
                    : quotient + terms.less(0, toward));
}

std::optional<Value> raise(Operands &x) {
  Terms &terms = x.terms;
  Sum base = x.first(true), exponent = x.second(true);
  Sum isNegative = terms.less(exponent, 0);
  if (!x.run.forbidFlaws(x.a, x.instr.site) ||
      !x.run.forbidFlaws(x.b, x.instr.site) ||
      !x.run.forbid(terms.both(isNegative, terms.isZero(base)), x.instr.site))
    return std::nullopt;
  Sum bits = x.second(false);
  Value power = x.values.make(1, x.width), square = x.a;
  auto times = [&](const Value &p, const Value &q) {
    return x.values.ring(Symbol::Kind::Multiplication, p, q, x.width);
  };
  for (unsigned bit = 0; bit < bits.range.high.length(); ++bit) {
    power =
        x.values.choose(terms.slice(bits, bit, 1), times(power, square), power);
    square = times(square, square);
  }
  return x.values.choose(terms.both(isNegative, terms.outside(base, {-1, 1})),
                         {}, power);
}

template <class Op>
Value countBits(Operands &x) {
  Terms &terms = x.terms;
  Sum number = x.first(false), total;
  for (unsigned bit = 0; bit < x.width; ++bit)
    if (std::is_same_v<Op, ops::LeadingZeros>)
      total = total + terms.less(number, Int::power(bit));
    else if (std::is_same_v<Op, ops::TrailingZeros>)
      total = total + terms.isCongruent(number, 0, bit + 1);
    else
      total = total + terms.slice(number, bit, 1) *
                          Int::power(std::is_same_v<Op, ops::CountOnes>
                                         ? 0
                                         : x.width - 1 - bit);
  return x.give(total);
}

template <class Op>
Value order(Operands &x) {
  using namespace ops;
  constexpr bool isSigned = isAnyOf<Op, MinS, MaxS, LessS, AtMostS>;
  Sum a = x.first(isSigned), b = x.second(isSigned);
  return isAnyOf<Op, MinU, MinS>     ? x.give(x.terms.min(a, b))
         : isAnyOf<Op, MaxU, MaxS>   ? x.give(x.terms.max(a, b))
         : isAnyOf<Op, LessU, LessS> ? x.give(x.terms.less(a, b), 1)
                                     : x.give(x.terms.atLeastZero(b - a), 1);
}

template <class Op>
std::optional<Value> applyOp(Operands &x) {
  using namespace ops;
  using Kind = Symbol::Kind;
  if constexpr (isAnyOf<Op, Add, Sub, Mul>) {
    return x.values.ring(std::is_same_v<Op, Add>   ? Kind::Addition
                         : std::is_same_v<Op, Sub> ? Kind::Subtraction
                                                   : Kind::Multiplication,
                         x.a, x.b, x.width);
  } else if constexpr (isAnyOf<Op, And, Or, Xor>) {
    return combineBits<Op>(x);
  } else if constexpr (std::is_base_of_v<Shift, Op>) {
    return shiftBits<Op>(x);
  } else if constexpr (std::is_base_of_v<Division, Op>) {
    return divide<Op>(x);
  } else if constexpr (isAnyOf<Op, Power>) {
    return raise(x);
  } else if constexpr (isAnyOf<Op, Equal, NotEqual>) {
    Sum left = x.values.low(x.a, x.width);
    Sum same = x.terms.isCongruent(left, x.values.low(x.b, x.width), x.width);
    return x.give(std::is_same_v<Op, Equal> ? same : 1 - same, 1);
  } else if constexpr (isAnyOf<Op, Abs>) {
    return x.give(x.terms.magnitude(x.first(true)));
  } else if constexpr (std::is_base_of_v<Slow, Op>) {
    return countBits<Op>(x);
  } else {
    return order<Op>(x);
  }
}

template <class Op>
void integerStep(Run &run, const Instr &instr) {
  const Value &a = run[instr.a], &b = run[instr.b];
  if (!a.symbol && !b.symbol && instr.width <= 64) {
    const Width<uint64_t> w(instr.width);
    bool isDefined = true;
    if constexpr (requires { Op::traps(a.bits, b.bits, w); })
      isDefined = !Op::traps(a.bits, b.bits, w);
    if constexpr (requires { Op::poisons(a.bits, b.bits, w); })
      isDefined = !Op::poisons(a.bits, b.bits, w);
    if (isDefined)
      return run.set(instr.result,
                     {instr.recast(Op::apply(a.bits, b.bits, w))});
  }
  Operands operands{run, instr, a, b};
  if (std::optional<Value> result = applyOp<Op>(operands))
    run.setRecast(instr, std::move(*result));
}

template <class... Ops>
void addOps(Steps &steps) {
  for (unsigned width : handlerWidths)
    ((steps[interp::handlers::integer<Ops>(width, false)] = integerStep<Ops>),
     ...);
}

} // namespace

void addIntegerSteps(Steps &steps) {
  using namespace ops;
  addOps<Add, Sub, Mul, And, Or, Xor, MinU, MaxU, MinS, MaxS, Equal, NotEqual,
         LessU, LessS, AtMostU, AtMostS, Shl, ShrU, ShrS, DivU, RemU, CeilDivU,
         DivS, CeilDivS, FloorDivS, RemS, Power, Abs, LeadingZeros,
         TrailingZeros, CountOnes, ReverseBits>(steps);
}

} // namespace bittrue::prove
