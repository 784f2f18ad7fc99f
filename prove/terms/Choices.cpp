// The normal forms of conditions, selects, minima, maxima and tables.
#include "prove/terms/Terms.h"

#include "llvm/ADT/STLExtras.h"

namespace bittrue::prove {

Sum Terms::atLeastZero(const Sum &sum) {
  if (sum.range.low >= 0 || sum.range.high < 0)
    return sum.range.low >= 0;
  Sum tidy = settle(sum);
  if (tidy.range.low >= 0 || tidy.range.high < 0)
    return tidy.range.low >= 0;
  Int content = contentOf(tidy);
  if (content < 0)
    return 1 - atLeastZero(-1 - tidy);
  tidy = tidy.over(content);
  if (tidy.range.span() == 1)
    return tidy + 1;
  if (const Atom *inner = match(tidy - tidy.constant, Kind::Shifted))
    return atLeastZero(sums[inner->operands[0]] + (tidy.constant << inner->n));
  return make(Kind::AtLeastZero, tidy, {0, 1});
}

Sum Terms::isZero(const Sum &sum) {
  if (sum.isConstant() || !sum.range.contains({0, 0}))
    return sum.is(0);
  Sum tidy = settle(sum);
  if (tidy.isConstant() || !tidy.range.contains({0, 0}))
    return tidy.is(0);
  Int content = contentOf(tidy);
  if (tidy.constant % content != 0)
    return 0;
  tidy = (content < 0 ? -tidy : tidy).over(content.magnitude());
  if (tidy.range.low == 0 || tidy.range.high == 0)
    return atLeastZero(tidy.range.low == 0 ? -tidy : tidy);
  return make(Kind::IsZero, tidy, {0, 1});
}

Sum Terms::isCongruent(const Sum &a, const Sum &b, unsigned width) {
  Sum gap = a - b;
  for (bool isReduced : {false, true}) {
    if (isReduced)
      gap = settle(modulo(gap, width));
    // The multiples of 2^width that the gap can be.
    Int first = -(-gap.range.low >> width), last = gap.range.high >> width;
    if (first >= last)
      return first == last ? isZero(gap - (first << width)) : 0;
  }
  return isZero(wrap(contentOf(gap) < 0 ? -gap : gap, width, false));
}

Sum Terms::both(const Sum &a, const Sum &b) {
  if (a.isConstant() || b.isConstant())
    return multiply(a, b);
  return bitwise(Kind::And, {a, b});
}

Id Terms::both(Id a, Id b) {
  if (a < 2 || b < 2 || a == b)
    return a == 1 || b == 0 ? b : a;
  return intern(both(sums[a], sums[b]));
}

Id Terms::either(Id a, Id b) {
  if (a < 2 || b < 2 || a == b)
    return a == 0 || b == 1 ? b : a;
  return intern(either(sums[a], sums[b]));
}

/// If the condition tells which of the two is the greater.
std::optional<Sum> Terms::asExtreme(const Sum &condition, const Sum &a,
                                    const Sum &b) {
  const Atom *test = match(condition, Kind::AtLeastZero);
  Sum difference = (a - b).tidy();
  if (!test || difference.isConstant())
    return std::nullopt;
  Int content = contentOf(difference);
  Sum rest = (difference - sums[test->operands[0]] * content).tidy();
  if (!rest.isConstant() ||
      !Interval{}.hull({content, content}).contains(rest.range))
    return std::nullopt;
  return content > 0 ? max(a, b) : min(a, b);
}

Sum Terms::choose(const Sum &condition, const Sum &ifTrue, const Sum &ifFalse) {
  Sum test = settle(condition);
  if (test.isConstant())
    return test.is(0) ? ifFalse : ifTrue;
  if (test.terms().front().factor < 0)
    return choose(1 - test, ifFalse, ifTrue);
  Sum a = ifTrue.tidy(), b = ifFalse.tidy();
  for (Sum *arm : {&a, &b})
    if (const Atom *inner = match(*arm, Kind::Choice);
        inner && sums[inner->operands[0]] == test)
      *arm = sums[inner->operands[arm == &a ? 1 : 2]];
  Interval range = a.range.hull(b.range);
  if (a.terms() == b.terms())
    return (b + test * (a.constant - b.constant)).within(range);
  if (range == Interval{0, 1} && (a.isConstant() || b.isConstant()))
    return either(both(test, a), both(1 - test, b));
  if (std::optional<Sum> extreme = asExtreme(test, a, b))
    return *extreme;

  // What both have needs no choice, as in `if (c) sum += x`.
  std::vector<Term> common;
  std::ranges::set_intersection(a.terms(), b.terms(),
                                std::back_inserter(common),
                                [](const Term &x, const Term &y) {
                                  return x.monomial() != y.monomial()
                                             ? x.monomial() < y.monomial()
                                             : x.factor < y.factor;
                                });
  if (!common.empty()) {
    Interval commonRange = {};
    for (const Term &term : common)
      commonRange = commonRange + rangeOf(term) * term.factor;
    Sum shared = Sum(std::move(common), 0, commonRange) + b.constant;
    return (shared + choose(test, settle(a - shared), settle(b - shared)))
        .within(range);
  }
  if (b.is(0) && a.terms().size() == 1)
    return multiply(test, a);
  return make(Kind::Choice, {test, a, b}, range);
}

std::vector<Sum> Terms::flatten(Kind kind, llvm::ArrayRef<Sum> operands) {
  std::vector<Id> ids;
  for (const Sum &operand : operands) {
    Id id = intern(operand);
    if (const Atom *inner = match(sums[id], kind);
        inner && inner->operands.size() < mostOperands)
      llvm::append_range(ids, inner->operands);
    else
      ids.push_back(id);
  }
  llvm::sort(ids);
  std::vector<Sum> all;
  // An operand that comes twice counts once, or for Xor not at all.
  for (auto at = ids.begin(); at != ids.end();) {
    auto end = std::upper_bound(at, ids.end(), *at);
    if (kind != Kind::Xor || (end - at) % 2)
      all.push_back(sums[*at]);
    at = end;
  }
  return all;
}

Sum Terms::extreme(Kind kind, llvm::ArrayRef<Sum> operands) {
  bool isMax = kind == Kind::Max;
  if (operands.size() == 2) {
    const Sum &a = operands[0], &b = operands[1];
    Interval gap = a.range + b.range * -1;
    if (gap.low < 0 && gap.high > 0)
      gap = settle(a - b).range;
    if (gap.low >= 0 || gap.high <= 0)
      return (gap.low >= 0) == isMax ? a : b;
  }
  std::vector<Sum> all = flatten(kind, operands);
  auto better = [&](const Int &x, const Int &y) {
    return isMax ? std::max(x, y) : std::min(x, y);
  };
  Interval range = all.front().range;
  for (const Sum &each : all)
    range = {better(range.low, each.range.low),
             better(range.high, each.range.high)};
  std::erase_if(all, [&](const Sum &each) {
    return isMax ? each.range.high < range.low : each.range.low > range.high;
  });
  if (all.size() == 1)
    return all.front();

  // A clamp takes its lower bound first.
  if (all.size() == 2 && isMax && all[0].isConstant() != all[1].isConstant())
    if (const Atom *inner = match(all[all[0].isConstant()], Kind::Min);
        inner && inner->operands.size() == 2) {
      const Sum &bound = all[all[1].isConstant()];
      const Sum &x = sums[inner->operands[0]], &y = sums[inner->operands[1]];
      if (x.isConstant() || y.isConstant())
        return min(max(x, bound), max(y, bound)).within(range);
    }
  return make(kind, all, range);
}

Sum Terms::table(llvm::ArrayRef<Sum> entries) {
  Interval range = entries.front().range;
  for (const Sum &entry : entries)
    range = range.hull(entry.range);
  return make(Kind::Table, entries, range);
}

Sum Terms::pick(const Sum &index, const Sum &table) {
  if (table.isConstant())
    return table;
  const Atom &entries = atoms[table.atom()];
  Sum tidy = settle(index);
  auto entryAt = [&](const Int &at) -> const Sum & {
    return sums[entries.operands[std::clamp<Int>(at, 0,
                                                 entries.operands.size() - 1)
                                     .lowWord()]];
  };
  if (tidy.range.span() <= 1)
    return choose(tidy - tidy.range.low, entryAt(tidy.range.high),
                  entryAt(tidy.range.low));
  return make(Kind::Pick, {tidy, table}, entries.range);
}

} // namespace bittrue::prove
