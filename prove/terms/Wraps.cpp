// The normal forms of truncations and of shifts by a constant. A wrap that fits
// costs nothing, and one under a narrower wrap goes away.
#include "prove/terms/Terms.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace bittrue::prove {

constexpr unsigned deepestRewrite = 24;
constexpr size_t longestExpansion = 1 << 14;

static unsigned commonZeros(const Sum &sum) {
  unsigned zeros = UINT_MAX;
  for (const Term &term : sum.terms())
    zeros = std::min(zeros, term.factor.trailingZeros());
  return zeros;
}

/// The number in (-2^(width-1), 2^(width-1)] with the same low bits.
static Int balanced(const Int &value, unsigned width) {
  return value.length() + 1 < width ? value : -(-value).signedLow(width);
}

/// Each square of a square doubles the digits of its range.
static bool isVastProduct(const Sum &a, const Sum &b, unsigned width) {
  return a.range.width() + b.range.width() > 16 * width + 2048;
}

std::optional<Sum> Terms::fitted(const Sum &sum, unsigned width,
                                 bool isSigned) {
  const auto &[low, high] = sum.range;
  if (high.length() + isSigned <= width &&
      (isSigned ? low.length() < width : low >= 0))
    return sum;
  Int offset = (isSigned ? low.signedLow(width) : low.low(width)) - low;
  if ((high + offset).length() + isSigned > width)
    return std::nullopt;
  return sum + offset;
}

std::optional<Sum> Terms::interpolate(const Sum &sum,
                                      llvm::function_ref<Int(const Int &)> of) {
  if (sum.terms().size() != 1)
    return std::nullopt;
  Term term = sum.terms().front();
  Interval range = rangeOf(term);
  if (range.span() != 1)
    return std::nullopt;
  Int factor = std::exchange(term.factor, 1);
  Int first = of(sum.constant + factor * range.low);
  Int second = of(sum.constant + factor * range.high);
  return (Sum(term, range) - range.low) * (second - first) + first;
}

Sum Terms::wrap(const Sum &sum, unsigned width, bool isSigned) {
  if (std::optional<Sum> same = fitted(sum, width, isSigned))
    return *same;
  if (isSigned && width == 1)
    return -wrap(sum, 1, false);
  if (std::optional<Sum> same = fitted(settle(sum), width, isSigned))
    return *same;
  Sum rest = sums[intern(modulo(sum, width))];
  if (std::optional<Sum> same = fitted(rest, width, isSigned))
    return *same;
  if (std::optional<Sum> line = interpolate(rest, [&](const Int &value) {
        return isSigned ? value.signedLow(width) : value.low(width);
      }))
    return *line;
  if (unsigned zeros = commonZeros(rest))
    return wrap(rest.over(Int::power(zeros)), width - zeros, isSigned) *
               Int::power(zeros) +
           rest.constant.low(zeros);
  return make(isSigned ? Kind::Signed : Kind::Unsigned, rest,
              Interval::ofType(width, isSigned), width);
}

Sum Terms::modulo(const Sum &sum, unsigned width) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  Sum tidy = sum.tidy(), replaced;
  std::vector<Term> kept;
  bool hasReplaced = false, isSame = true;
  Interval range = {};
  for (const Term &term : tidy.terms()) {
    Int factor = balanced(term.factor, width);
    isSame &= factor == term.factor;
    if (factor == 0)
      continue;
    unsigned needed = width - factor.trailingZeros();
    std::optional<Sum> first = narrowed(term.first, needed);
    std::optional<Sum> second = narrowed(term.second, needed);
    if (first || second) {
      Sum left = first.value_or(sumOf(term.first));
      Sum right = second ? *second : term.second ? sumOf(term.second) : 1;
      if (!isVastProduct(left, right, width)) {
        hasReplaced = true;
        replaced = replaced + multiply(left, right) * factor;
        continue;
      }
    }
    range = range + rangeOf(term) * factor;
    kept.push_back({term.first, term.second, std::move(factor)});
  }
  Sum result = Sum(std::move(kept), 0, range) + balanced(tidy.constant, width);
  if (hasReplaced)
    return modulo(result + replaced, width);
  return isSame
             ? result.within((tidy + (result.constant - tidy.constant)).range)
             : result;
}

std::optional<Sum> Terms::narrowed(AtomId id, unsigned width) {
  if (!id || atoms[id].kind == Kind::Input || depth > deepestRewrite)
    return std::nullopt;
  auto known = narrowings.find({id, width});
  if (known == narrowings.end()) {
    // It stands for itself meanwhile, so no rewrite comes round to it again.
    narrowings[{id, width}] = std::nullopt;
    if (std::optional<Sum> plainer = narrowAnew(atoms[id], width);
        plainer && plainer->tidy().atom() != id)
      narrowings[{id, width}] = intern(*plainer);
    known = narrowings.find({id, width});
  }
  return known->second ? std::optional(sums[*known->second]) : std::nullopt;
}

std::optional<Sum> Terms::narrowAnew(const Atom &atom, unsigned width) {
  llvm::SmallVector<Sum, 3> operands;
  bool isSame = true;
  auto add = [&](Id old, const Sum &plainer) {
    operands.push_back(plainer.tidy());
    isSame &= operands.back() == sums[old];
  };
  Id a = atom.operands.front();
  switch (atom.kind) {
  case Kind::Unsigned:
  case Kind::Signed:
    return atom.n >= width ? std::optional(sums[a]) : std::nullopt;
  case Kind::Product:
  case Kind::Group:
    add(a, modulo(sums[a], width));
    break;
  case Kind::Shifted:
    add(a, modulo(sums[a], width + atom.n));
    break;
  case Kind::Choice:
    add(a, sums[a]);
    for (Id arm : llvm::drop_begin(atom.operands))
      add(arm,
          atom.range.width() <= width ? sums[arm] : modulo(sums[arm], width));
    break;
  case Kind::And:
  case Kind::Or:
  case Kind::Xor:
    for (Id operand : atom.operands)
      add(operand, wrap(sums[operand], width, false));
    break;
  default:
    break;
  }
  return isSame ? std::nullopt : std::optional(rebuild(atom, operands));
}

Sum Terms::shift(const Sum &sum, unsigned bits) {
  if (bits == 0)
    return sum;
  Sum tidy = settle(sum);
  Interval range{tidy.range.low >> bits, tidy.range.high >> bits};
  Int unit = Int::power(bits);
  if (range.low == range.high)
    return range.low;
  // Inverting all bits commutes with the shift.
  if (tidy.terms().front().factor < 0)
    return -1 - shift(-1 - tidy, bits);
  if (unsigned zeros = std::min(commonZeros(tidy), bits))
    return shift(tidy.over(Int::power(zeros)), bits - zeros);

  // Multiples of the unit come out, unless that would tear a long sum apart.
  std::vector<Term> rest;
  Interval restRange = {};
  for (const Term &term : tidy.terms())
    if (term.factor.trailingZeros() < bits) {
      rest.push_back(term);
      restRange = restRange + rangeOf(term) * term.factor;
    }
  Sum part = Sum(std::move(rest), 0, restRange) + tidy.constant.low(bits);
  if (part.terms().size() == tidy.terms().size() ||
      (!isExpanding && part.terms().size() > 2 &&
       part.range.low >> bits != part.range.high >> bits))
    part = tidy - tidy.constant + part.constant;
  if (part != tidy)
    return (settle(tidy - part).over(unit) + shift(part, bits)).within(range);

  if (range.span() == 1)
    return atLeastZero(tidy - range.high * unit) + range.low;
  if (AtomId id = tidy.atom(); id && bits < atoms[id].n && !isExpanding)
    if (const Atom &inner = atoms[id];
        inner.kind == Kind::Unsigned || inner.kind == Kind::Signed)
      return wrap(shift(sums[inner.operands[0]], bits), inner.n - bits,
                  inner.kind == Kind::Signed)
          .within(range);
  // Two shifts are one.
  if (const Atom *inner = match(tidy - tidy.constant, Kind::Shifted))
    return shift(sums[inner->operands[0]] + (tidy.constant << inner->n),
                 inner->n + bits)
        .within(range);
  return make(Kind::Shifted, tidy, range, bits);
}

std::optional<Sum> Terms::expandAtom(AtomId id) {
  const Atom &atom = atoms[id];
  bool isWrap = atom.kind == Kind::Unsigned || atom.kind == Kind::Signed;
  if (!isWrap && atom.kind != Kind::Shifted && atom.kind != Kind::Group &&
      atom.kind != Kind::Product)
    return sumOf(id);
  if (!expansions.contains(id)) {
    std::optional<Sum> inner = expand(sums[atom.operands[0]]);
    if (inner && isWrap) {
      Int half = atom.kind == Kind::Signed ? Int::power(atom.n - 1) : 0;
      inner = *inner - shift(*inner + half, atom.n) * Int::power(atom.n);
    } else if (inner) {
      inner = rebuild(atom, *inner);
    }
    std::optional<Id> made;
    if (inner)
      made = intern(inner->within(atom.range));
    expansions[id] = made;
  }
  std::optional<Id> known = expansions[id];
  return known ? std::optional(sums[*known]) : std::nullopt;
}

std::optional<Sum> Terms::expand(const Sum &sum) {
  if (depth > deepestRewrite)
    return sum;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  llvm::SaveAndRestore expanding(isExpanding, true);
  Sum tidy = sum.tidy(), total = tidy.constant;
  for (const Term &term : tidy.terms()) {
    std::optional<Sum> first = expandAtom(term.first);
    std::optional<Sum> second = term.second ? expandAtom(term.second) : 1;
    if (!first || !second || total.terms().size() > longestExpansion ||
        isVastProduct(*first, *second, sum.range.width()))
      return std::nullopt;
    total = total + multiply(*first, *second) * term.factor;
  }
  return total.tidy().within(sum.range);
}

} // namespace bittrue::prove
