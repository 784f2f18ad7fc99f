#include "prove/run/Values.h"

namespace bittrue::prove {

/// A sum of more terms is not wrapped until someone needs that, nor after so
/// many ops.
constexpr size_t longSum = 8;
constexpr unsigned deepestDeferral = 6;

static Value newSymbol(Symbol::Kind kind, unsigned width, Sum sum = {},
                       Flaws flaws = {}) {
  ++stepsTaken;
  return {0, new Symbol{.kind = kind,
                        .width = width,
                        .exactBits = width,
                        .sum = std::move(sum),
                        .flaws = std::move(flaws)}};
}

static unsigned bitsOf(const Value &value) {
  return value.symbol ? value.symbol->width : std::bit_width(value.bits);
}

Values::Values(Terms &terms)
    : terms(terms), blank(newSymbol(Kind::Number, 1, 0, {.blank = 1})),
      lost(newSymbol(Kind::Lost, 1)) {}

Value Values::make(Sum sum, unsigned width, Flaws flaws) {
  if (flaws.vague && flaws.vagueBits == 0)
    flaws.vague = 0;
  if (!flaws.vague)
    flaws.vagueBits = 0;
  // Factors and ranges would else grow without end.
  auto isHuge = [&] {
    return !(sum.range.low.isSmall() && sum.range.high.isSmall()) &&
           sum.range.width() > 2 * width + 64;
  };
  if (isHuge())
    sum = terms.settle(terms.modulo(sum, width));
  if (isHuge())
    sum = terms.wrap(sum, width, true);
  if (sum.isConstant()) {
    Int bits = sum.constant.low(width);
    if (!flaws.any() && bits.length() <= 64)
      return {bits.lowWord()};
    sum = bits.signedLow(width);
  }
  return newSymbol(Kind::Number, width, std::move(sum), std::move(flaws));
}

Value Values::handle(StoreRef store, unsigned width) {
  Value value = newSymbol(Kind::Buffer, width);
  value.symbol->store = std::move(store);
  return value;
}

Sum Values::apply(Kind kind, const Sum &a, const Sum &b) {
  return kind == Kind::Addition      ? a + b
         : kind == Kind::Subtraction ? a - b
                                     : terms.multiply(a, b);
}

Symbol &Values::force(Symbol &symbol) {
  if (symbol.kind == Kind::Number)
    return symbol;
  if (symbol.kind >= Kind::Buffer) {
    isConfused = true;
    return *blank.symbol;
  }
  Value a = std::exchange(symbol.a, {}), b = std::exchange(symbol.b, {});
  if (symbol.kind == Kind::Extension) {
    symbol.sum = number(a, b.bits, true);
  } else {
    Sum left = low(a, symbol.width);
    symbol.sum = apply(symbol.kind, left, low(b, symbol.width));
  }
  symbol.kind = Kind::Number;
  symbol.exactBits = symbol.width;
  symbol.depth = 0;
  return symbol;
}

Sum Values::number(const Value &value, unsigned width, bool isSigned) {
  if (!value.symbol)
    return isSigned ? Int(value.bits).signedLow(width) : Int(value.bits);
  Symbol &symbol = force(*value.symbol);
  if (symbol.width > width)
    return terms.wrap(symbol.sum, width, isSigned);
  isSigned &= symbol.width == width;
  if (std::optional<Sum> same =
          Terms::fitted(symbol.sum, symbol.width, isSigned))
    return *same;
  Id &known = symbol.numbers[isSigned];
  if (!known)
    known = terms.intern(terms.wrap(symbol.sum, symbol.width, isSigned));
  return terms[known];
}

Sum Values::low(const Value &value, unsigned width) {
  if (!value.symbol)
    return Int(value.bits).signedLow(width);
  if (value.symbol->exactBits >= width && value.symbol->kind < Kind::Buffer)
    return value.symbol->sum;
  return value.symbol->width >= width ? force(*value.symbol).sum
                                      : number(value, width, false);
}

Values::Low Values::lazily(const Value &value, unsigned width) {
  if (const Symbol *symbol = value.symbol.get();
      symbol && symbol->exactBits < width &&
      symbol->sum.terms().size() > longSum &&
      (symbol->kind != Kind::Number ||
       !Terms::fitted(symbol->sum, symbol->width, false)))
    return {symbol->sum, symbol->exactBits};
  return {low(value, width), width};
}

Value Values::defer(Kind kind, Low low, unsigned width, Flaws flaws,
                    const Value &a, const Value &b) {
  Value result = newSymbol(kind, width, std::move(low.sum), std::move(flaws));
  Symbol &symbol = *result.symbol;
  symbol.exactBits = low.bits;
  symbol.a = a;
  symbol.b = b;
  for (const Value &operand : {a, b})
    if (operand.symbol)
      symbol.depth = std::max<int>(symbol.depth, operand.symbol->depth + 1);
  if (symbol.depth <= deepestDeferral)
    return result;
  return make(force(symbol).sum, width, symbol.flaws);
}

const Flaws &Values::flawsOf(const Value &value) {
  static const Flaws none;
  return value.symbol ? value.symbol->flaws : none;
}

Id Values::isFlawed(const Value &value) {
  const Flaws &flaws = flawsOf(value);
  return terms.either(terms.either(flaws.poison, flaws.vague), flaws.blank);
}

Flaws Values::mixed(const Value &a, const Value &b, const Int &bits) {
  const Flaws &x = flawsOf(a), &y = flawsOf(b);
  return {terms.either(x.poison, y.poison), terms.either(x.vague, y.vague), 0,
          bits};
}

Value Values::withFlaws(const Value &value, Flaws flaws) {
  unsigned width = value.symbol ? value.symbol->width : 64;
  return make(low(value, width), width, std::move(flaws));
}

Value Values::reveal(const Value &cell, unsigned width) {
  const Flaws &flaws = flawsOf(cell);
  if (!flaws.blank)
    return cell;
  return withFlaws(cell, {flaws.poison, terms.either(flaws.vague, flaws.blank),
                          0, Int::ones(width)});
}

Value Values::ring(Kind kind, const Value &a, const Value &b, unsigned width) {
  Flaws flaws;
  if (const Flaws &x = flawsOf(a), &y = flawsOf(b); x.any() || y.any()) {
    // A vague bit reaches those above it.
    unsigned known =
        std::min(width, (x.vagueBits | y.vagueBits).trailingZeros());
    flaws = mixed(a, b, Int::ones(width) >> known << known);
  }
  Low left = lazily(a, width), right = lazily(b, width);
  Low result{apply(kind, left.sum, right.sum), std::min(left.bits, right.bits)};
  if (result.bits == width)
    return make(std::move(result.sum), width, std::move(flaws));
  return defer(kind, std::move(result), width, std::move(flaws), a, b);
}

Value Values::truncate(const Value &value, unsigned width) {
  if (!value.symbol)
    return {width < 64 ? value.bits & llvm::maxUIntN(width) : value.bits};
  Flaws flaws = value.symbol->flaws;
  if (value.symbol->width <= width && flaws.vagueBits.length() <= width)
    return {0, value.symbol};
  flaws.vagueBits = flaws.vagueBits.low(width);
  width = std::min(width, value.symbol->width);
  return make(low(value, width), width, std::move(flaws));
}

Value Values::resize(const Value &value, unsigned from, unsigned to,
                     bool isSigned) {
  if (to <= from)
    return truncate(value, to);
  if (!isSigned)
    return value;
  if (Symbol *symbol = value.symbol.get();
      symbol && symbol->width == from && symbol->kind == Kind::Number &&
      symbol->sum.atom() && !symbol->flaws.any()) {
    if (!symbol->extended || symbol->extended->width != to)
      symbol->extended = make(number(value, from, true), to).symbol;
    if (symbol->extended)
      return {0, symbol->extended};
  }
  Flaws flaws = flawsOf(value);
  if (flaws.vague && flaws.vagueBits.length() == from)
    flaws.vagueBits = flaws.vagueBits.signedLow(from).low(to);
  if (const Symbol *symbol = value.symbol.get();
      symbol && symbol->width == from && symbol->sum.terms().size() > longSum &&
      (symbol->kind != Kind::Number || !Terms::fitted(symbol->sum, from, true)))
    return defer(Kind::Extension, {symbol->sum, symbol->exactBits}, to,
                 std::move(flaws), value, {from});
  return make(number(value, from, true), to, std::move(flaws));
}

Value Values::extract(const Value &value, unsigned first, unsigned count) {
  if (!value.symbol)
    return truncate({first < 64 ? value.bits >> first : 0}, count);
  if (first == 0)
    return truncate(value, count);
  Flaws flaws = value.symbol->flaws;
  flaws.vagueBits = (flaws.vagueBits >> first).low(count);
  unsigned end = std::min(first + count, value.symbol->width);
  if (end <= first)
    return make(0, count, std::move(flaws));
  return make(terms.shift(low(value, end), first), end - first,
              std::move(flaws));
}

Value Values::concatenate(llvm::ArrayRef<Part> parts) {
  if (parts.size() == 1)
    return parts.front().first;
  Id blankOfAll = flawsOf(parts.front().first).blank;
  for (const auto &[part, width] : parts)
    if (flawsOf(part).blank != blankOfAll)
      blankOfAll = 0;
  Sum sum;
  Flaws flaws{.blank = blankOfAll};
  unsigned place = 0;
  for (const Part &each : parts) {
    const auto &[given, width] = each;
    Value part = blankOfAll ? given : reveal(given, width);
    const Flaws &own = flawsOf(part);
    flaws.poison = terms.either(flaws.poison, own.poison);
    flaws.vague = terms.either(flaws.vague, own.vague);
    flaws.vagueBits = flaws.vagueBits + (own.vagueBits << place);
    sum = sum + (&each == &parts.back() ? low(part, width)
                                        : number(part, width, false)) *
                    Int::power(place);
    place += width;
  }
  return make(std::move(sum), place, std::move(flaws));
}

Value Values::insert(const Value &value, unsigned width, unsigned first,
                     unsigned count, const Value &part) {
  llvm::SmallVector<Part, 3> parts;
  // As in the interpreter, poison spoils only the bits that it gives.
  auto add = [&](const Value &from, unsigned at, unsigned bits) {
    if (bits == 0)
      return;
    Value taken = extract(from, at, bits);
    if (const Flaws &flaws = flawsOf(taken); flaws.poison)
      taken = withFlaws(taken, {0, terms.either(flaws.poison, flaws.vague),
                                flaws.blank, Int::ones(bits)});
    parts.emplace_back(std::move(taken), bits);
  };
  add(value, 0, first);
  add(part, 0, count);
  add(value, first + count, width - first - count);
  return concatenate(parts);
}

Flaws Values::chooseFlaws(const Sum &condition, const Flaws &a,
                          const Flaws &b) {
  auto either = [&](Id x, Id y) {
    return x == y ? x
                  : terms.intern(terms.choose(condition, terms[x], terms[y]));
  };
  return {either(a.poison, b.poison), either(a.vague, b.vague),
          either(a.blank, b.blank), a.vagueBits | b.vagueBits};
}

/// The arms are read with the sign that suits them or the condition, so that a
/// clamp becomes a minimum or a maximum.
Sum Values::chooseLow(const Sum &condition, const Value &a, const Value &b,
                      unsigned width) {
  Sum x = low(a, width), y = low(b, width);
  std::optional<std::pair<Sum, Sum>> best;
  auto spanOf = [](const Sum &one, const Sum &other) {
    return one.range.hull(other.range).span();
  };
  for (bool isSigned : {false, true}) {
    auto first = Terms::fitted(x, width, isSigned);
    auto second = Terms::fitted(y, width, isSigned);
    if (first && second &&
        (!best || spanOf(*first, *second) < spanOf(best->first, best->second)))
      best = {*first, *second};
  }
  Sum test = condition.tidy();
  for (const Sum &reading : {test, (1 - test).tidy()})
    if (const Atom *order = terms.match(reading, Atom::Kind::AtLeastZero))
      for (const Term &term : terms[order->operands[0]].terms())
        if (const Atom &side = terms.atom(term.first);
            !best && side.n == width &&
            (side.kind == Atom::Kind::Signed ||
             side.kind == Atom::Kind::Unsigned)) {
          bool isSigned = side.kind == Atom::Kind::Signed;
          best = {number(a, width, isSigned), number(b, width, isSigned)};
        }
  return best ? terms.choose(test, best->first, best->second)
              : terms.choose(test, x, y);
}

Value Values::choose(const Sum &condition, const Value &ifTrue,
                     const Value &ifFalse) {
  if (ifTrue == ifFalse || condition.isConstant())
    return condition.is(0) ? ifFalse : ifTrue;
  if (ifTrue == lost || ifFalse == lost)
    return lost;
  if (isHandle(ifTrue) || isHandle(ifFalse)) {
    // One that holds no buffer yet is not read on its path.
    if (!isHandle(ifTrue) || !isHandle(ifFalse))
      return isHandle(ifTrue) ? ifTrue : ifFalse;
    if (ifTrue.symbol->store && ifTrue.symbol->store == ifFalse.symbol->store &&
        ifTrue.symbol->width == ifFalse.symbol->width)
      return ifTrue;
    Value either = newSymbol(Kind::Either, 0, condition);
    either.symbol->a = ifTrue;
    either.symbol->b = ifFalse;
    return either;
  }
  const Flaws &a = flawsOf(ifTrue), &b = flawsOf(ifFalse);
  Flaws flaws = chooseFlaws(condition, a, b);
  if (a.poison == 1 || a.blank == 1)
    return withFlaws(ifFalse, std::move(flaws));
  if (b.poison == 1 || b.blank == 1)
    return withFlaws(ifTrue, std::move(flaws));
  unsigned width = std::max({bitsOf(ifTrue), bitsOf(ifFalse), 1U});
  return make(chooseLow(condition, ifTrue, ifFalse, width), width,
              std::move(flaws));
}

} // namespace bittrue::prove
