// The normal forms of bitwise ops, of shifts by data, and of division.
#include "prove/terms/Terms.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace bittrue::prove {

/// The bits that may be set in a tidy sum that is not negative.
Int Terms::possibleOnes(const Sum &sum) const {
  Int below = Int::ones(sum.range.high.length());
  Int fields = sum.constant;
  unsigned zeros = sum.constant.trailingZeros();
  bool areApart = fields >= 0;
  for (const Term &term : sum.terms()) {
    unsigned place = term.factor.trailingZeros();
    Interval range = rangeOf(term);
    Int field = Int::ones(range.high.length()) << place;
    zeros = std::min(zeros, place);
    areApart &=
        term.factor >> place == 1 && range.low >= 0 && (fields & field) == 0;
    fields = fields | field;
  }
  return areApart ? fields & below : below >> zeros << zeros;
}

/// `sum & mask` as slices, if the mask has few runs of ones where it matters.
std::optional<Sum> Terms::masked(const Sum &sum, const Int &mask) {
  constexpr unsigned mostRuns = 2;
  Int ones = possibleOnes(sum);
  if ((ones & ~mask) == 0)
    return sum;
  if ((ones & mask) == 0)
    return Sum(0);
  Int rest = mask.low(ones.length());
  llvm::SmallVector<std::pair<unsigned, unsigned>, mostRuns> runs;
  while (rest != 0) {
    if (runs.size() == mostRuns)
      return std::nullopt;
    unsigned low = rest.trailingZeros(),
             count = (~(rest >> low)).trailingZeros();
    runs.emplace_back(low, count);
    rest = rest - (Int::ones(count) << low);
  }
  Sum total;
  for (auto [low, count] : runs)
    total = total + slice(sum, low, count) * Int::power(low);
  return total;
}

/// Conditions have no Or, and their Xor has no negated operand.
Sum Terms::logical(Kind kind, llvm::ArrayRef<Sum> operands) {
  bool isNegated = kind == Kind::Or;
  std::vector<Sum> plain;
  for (const Sum &operand : operands) {
    Sum tidy = operand.tidy();
    bool flips =
        kind == Kind::Or ||
        (kind == Kind::Xor &&
         (tidy.isConstant() ? tidy.is(1) : tidy.terms().front().factor < 0));
    isNegated ^= flips && kind == Kind::Xor;
    plain.push_back(flips ? 1 - tidy : tidy);
  }
  if (kind == Kind::Or)
    kind = Kind::And;
  plain = flatten(kind, plain);
  std::erase(plain, kind == Kind::And);
  // Of an And: whether an operand is 0, or the negation of another.
  bool isFalse = false;
  llvm::SmallDenseMap<AtomId, bool> signs;
  for (const Sum &each : plain) {
    isFalse |= each.is(0);
    if (AtomId positive = each.atom(); positive || each.terms().size() == 1)
      if (AtomId id = positive ? positive : (1 - each).atom())
        isFalse |= !signs.try_emplace(id, positive).second;
  }
  Sum result = isFalse && kind == Kind::And ? 0
               : plain.empty()              ? Sum(kind == Kind::And)
               : plain.size() == 1          ? plain.front()
                                            : make(kind, plain, {0, 1});
  return isNegated ? 1 - result : result;
}

Sum Terms::bitwise(Kind kind, llvm::ArrayRef<Sum> operands) {
  if (llvm::all_of(operands,
                   [](const Sum &each) { return each.range.high <= 1; }))
    return logical(kind, operands);
  bool isAnd = kind == Kind::And, areApart = !isAnd;
  const Int neutral = isAnd ? -1 : 0;
  Int constant = neutral, ones = neutral;
  std::vector<Sum> all;
  for (Sum &each : flatten(kind, operands)) {
    Int own = each.isConstant() ? each.constant : possibleOnes(each);
    areApart &= (ones & own) == 0;
    ones = isAnd ? ones & own : ones | own;
    if (!each.isConstant())
      all.push_back(std::move(each));
    else
      constant = isAnd              ? constant & own
                 : kind == Kind::Or ? constant | own
                                    : constant ^ own;
  }
  if (all.empty())
    return constant;
  if (areApart)
    return std::accumulate(all.begin(), all.end(), Sum(constant))
        .within({0, ones});
  if (all.size() == 1 && constant == neutral)
    return all.front();
  if (all.size() == 1) {
    const Sum &x = all.front();
    if (std::optional<Sum> line = interpolate(x, [&](const Int &value) {
          return isAnd              ? value & constant
                 : kind == Kind::Or ? value | constant
                                    : value ^ constant;
        }))
      return *line;
    if (kind == Kind::Xor && constant == ones)
      return constant - x;
    if (kind != Kind::Xor)
      if (std::optional<Sum> part =
              masked(x, isAnd ? constant : ones & ~constant))
        return isAnd ? *part : *part + constant;
  }
  // A mask that is all or nothing is a choice.
  if (isAnd && all.size() == 2 && constant == neutral)
    for (size_t at : {0, 1})
      if (const Sum &mask = all[at], &x = all[1 - at];
          mask.terms().size() == 1 && mask.constant == 0 &&
          rangeOf(mask.terms().front()) == Interval{0, 1} &&
          (possibleOnes(x) & ~mask.terms().front().factor) == 0)
        return choose(mask.over(mask.terms().front().factor), x, 0);
  if (constant != neutral)
    all.emplace_back(constant);
  return make(kind, all, {0, ones});
}

Sum Terms::shiftLeft(const Sum &sum, const Sum &amount) {
  Sum bits = settle(amount);
  Interval factor{Int::power(bits.range.low.lowWord()),
                  Int::power(bits.range.high.lowWord())};
  if (bits.isConstant())
    return sum * factor.low;
  return make(Kind::ShiftLeft, {sum, bits}, sum.range * factor);
}

Sum Terms::shiftRight(const Sum &sum, const Sum &amount) {
  Sum bits = settle(amount);
  if (bits.isConstant())
    return shift(sum, bits.constant.lowWord());
  auto by = [&](const Int &count) -> Interval {
    return {sum.range.low >> count.lowWord(),
            sum.range.high >> count.lowWord()};
  };
  return make(Kind::ShiftRight, {sum, bits},
              by(bits.range.low).hull(by(bits.range.high)));
}

/// The power of two that a divisor is.
static std::optional<unsigned> exponentOf(const Sum &divisor) {
  if (!divisor.isConstant() || divisor.constant <= 0)
    return std::nullopt;
  unsigned zeros = divisor.constant.trailingZeros();
  return divisor.constant >> zeros == 1 ? std::optional(zeros) : std::nullopt;
}

Sum Terms::quotient(const Sum &a, const Sum &b) {
  Sum x = settle(a), y = settle(b);
  if (y.is(0))
    return 0;
  if (std::optional<unsigned> bits = exponentOf(y);
      bits && (x.range.low >= 0 || *bits == 0))
    return shift(x, *bits);
  Interval range = x.range.hull({0, 0});
  if (y.range.low > 0 || y.range.high < 0) {
    auto over = [&](const Int &divisor) {
      Int low = x.range.low / divisor, high = x.range.high / divisor;
      return Interval{low, low}.hull({high, high});
    };
    range = over(y.range.low).hull(over(y.range.high));
  } else if (y.range.low < 0) {
    range = range.hull(range * -1);
  }
  return make(Kind::Quotient, {x, y}, range);
}

Sum Terms::remainder(const Sum &a, const Sum &b) {
  Sum x = settle(a), y = settle(b);
  if (y.is(0) || y.is(1))
    return 0;
  if (std::optional<unsigned> bits = exponentOf(y); bits && x.range.low >= 0)
    return wrap(x, *bits, false);
  if (y.isConstant())
    if (Int times = x.range.low / y.constant;
        times == x.range.high / y.constant)
      return x - times * y.constant;
  Int most = std::max(y.range.low.magnitude(), y.range.high.magnitude()) - 1;
  return make(Kind::Remainder, {x, y},
              x.range.hull({0, 0}).meet({-most, most}));
}

} // namespace bittrue::prove
