// The store of sums and atoms, and products.
#include "prove/terms/Terms.h"

#include "llvm/ADT/STLExtras.h"

namespace bittrue::prove {

/// A product is multiplied out up to so many terms, of up to so many atoms.
constexpr size_t mostProducts = 64, mostWhenExpanding = 1 << 14, mostAtoms = 6;

Terms::Terms() : atoms(1) {
  intern(0);
  intern(1);
}

Int contentOf(const Sum &sum) {
  Int content = 0;
  for (const Term &term : sum.terms())
    if (content != 1)
      content = gcd(content, term.factor);
  return sum.terms().front().factor < 0 ? -content : content;
}

Sum Terms::input(Interval range) {
  if (range.low == range.high)
    return range.low;
  atoms.push_back({Kind::Input, UINT8_MAX, 0, {}, std::move(range)});
  return sumOf(atoms.size() - 1);
}

Interval Terms::rangeOf(const Term &term) const {
  const Interval &first = atoms[term.first].range;
  if (!term.second)
    return first;
  Interval range = first * atoms[term.second].range;
  if (term.first == term.second)
    range.low = std::max<Int>(range.low, 0);
  return range;
}

Sum Terms::settle(const Sum &sum) const {
  Sum tidy = sum.tidy();
  Interval range{tidy.constant, tidy.constant};
  for (const Term &term : tidy.terms())
    range = range + rangeOf(term) * term.factor;
  stepsTaken += 1 + tidy.terms().size() / 4;
  return tidy.within(range);
}

Id Terms::intern(const Sum &sum) {
  Sum tidy = settle(sum);
  llvm::hash_code hash = hash_value(tidy.constant);
  for (const Term &term : tidy.terms())
    hash = llvm::hash_combine(hash, term.monomial(), term.factor.lowWord());
  stepsTaken += 2 + tidy.terms().size() / 4;
  for (auto [key, id] : llvm::make_range(sumsByHash.equal_range(hash)))
    if (sums[id] == tidy) {
      sums[id].range = sums[id].range.meet(tidy.range);
      return id;
    }
  sumsByHash.emplace(hash, sums.size());
  sums.push_back(std::move(tidy));
  return sums.size() - 1;
}

Sum Terms::make(Kind kind, llvm::ArrayRef<Sum> operands, Interval range,
                uint32_t n) {
  if (range.low == range.high)
    return range.low;
  Atom made{kind, side, n, {}, std::move(range)};
  for (const Sum &operand : operands)
    made.operands.push_back(intern(operand));
  if (kind >= Kind::Min && kind <= Kind::Xor)
    llvm::sort(made.operands);
  size_t hash =
      llvm::hash_combine(kind, n, llvm::hash_combine_range(made.operands));
  stepsTaken += 4;
  for (auto [key, id] : llvm::make_range(atomsByHash.equal_range(hash)))
    if (Atom &known = atoms[id];
        known.kind == kind && known.n == n && known.operands == made.operands) {
      known.sides |= side;
      return sumOf(id).within(made.range);
    }
  atomsByHash.emplace(hash, atoms.size());
  atoms.push_back(std::move(made));
  return sumOf(atoms.size() - 1);
}

void Terms::share(const Sum &sum, uint8_t sides) {
  for (const Term &term : sum.terms())
    for (AtomId id : {term.first, term.second})
      atoms[id].sides |= sides;
}

const Atom *Terms::match(const Sum &sum, Kind kind) const {
  AtomId id = sum.atom();
  return id && atoms[id].kind == kind ? &atoms[id] : nullptr;
}

Sum Terms::group(const Sum &sum) {
  Int content = contentOf(sum);
  Sum core = (sum - sum.constant).over(content.magnitude());
  if (content < 0)
    core = -core;
  if (!core.atom())
    core = make(Kind::Group, core, core.range);
  return core * content + sum.constant;
}

/// More than two atoms are the first, times a Product of the others.
std::optional<Term> Terms::product(const Term &a, const Term &b) {
  llvm::SmallVector<AtomId, 8> factors;
  for (Term rest : {a, b}) {
    while (rest.second && atoms[rest.second].kind == Kind::Product) {
      factors.push_back(rest.first);
      rest = sums[atoms[rest.second].operands[0]].terms().front();
    }
    llvm::append_values(factors, rest.first, rest.second);
  }
  llvm::erase(factors, 0);
  llvm::sort(factors);
  // A condition is its own square.
  factors.erase(llvm::unique(factors,
                             [&](AtomId x, AtomId y) {
                               return x == y &&
                                      atoms[x].range == Interval{0, 1};
                             }),
                factors.end());
  if (factors.size() > mostAtoms)
    return std::nullopt;
  Term term{factors.pop_back_val(), 0, 1};
  while (!factors.empty()) {
    AtomId rest = term.first;
    if (term.second) {
      Interval range = rangeOf(term);
      rest = make(Kind::Product, Sum(term, range), range).atom();
    }
    term = {factors.pop_back_val(), rest, 1};
  }
  term.factor = a.factor * b.factor;
  return term;
}

Sum Terms::multiply(const Sum &a, const Sum &b) {
  if (a.isConstant() || b.isConstant())
    return a.isConstant() ? b * a.constant : a * b.constant;
  if (AtomId x = a.atom(), y = b.atom(); x && y && x != y &&
                                         atoms[x].kind != Kind::Product &&
                                         atoms[y].kind != Kind::Product)
    return {{std::min(x, y), std::max(x, y), 1}, a.range * b.range};

  Sum left = a.tidy(), right = b.tidy();
  if (left.isConstant() || right.isConstant())
    return multiply(left, right);
  Interval range = a.range * b.range;
  if (left == right)
    range.low = std::max<Int>(range.low, 0);
  size_t most = isExpanding ? mostWhenExpanding : mostProducts;
  if (size_t m = left.terms().size(), n = right.terms().size(); m * n > most)
    return multiply(m >= n ? group(left) : left, n >= m ? group(right) : right)
        .within(range);

  std::vector<Term> terms;
  for (const Term &x : left.terms())
    for (const Term &y : right.terms()) {
      std::optional<Term> term = product(x, y);
      if (!term)
        return multiply(group(left), group(right)).within(range);
      terms.push_back(std::move(*term));
    }
  for (const Term &x : left.terms())
    terms.push_back({x.first, x.second, x.factor * right.constant});
  for (const Term &y : right.terms())
    terms.push_back({y.first, y.second, y.factor * left.constant});
  return {std::move(terms), left.constant * right.constant, range};
}

uint32_t Terms::function(std::vector<uint64_t> key,
                         llvm::function_ref<Function()> make) {
  auto [entry, isNew] =
      functionsByKey.try_emplace(std::move(key), functions.size());
  if (isNew)
    functions.push_back(make());
  return entry->second;
}

Sum Terms::call(uint32_t function, llvm::ArrayRef<Sum> operands) {
  const Function &called = functions[function];
  if (called.evaluate &&
      llvm::all_of(operands, std::mem_fn(&Sum::isConstant))) {
    llvm::SmallVector<Int, 3> values;
    for (const Sum &operand : operands)
      values.push_back(operand.constant);
    return called.evaluate(values);
  }
  Interval range = Interval::ofType(called.result.width, false);
  if ((called.known == Function::Known::Add ||
       called.known == Function::Known::Multiply) &&
      intern(operands[0]) > intern(operands[1]))
    return make(Kind::Call, {operands[1], operands[0]}, range, function);
  return make(Kind::Call, operands, range, function);
}

Sum Terms::rebuild(const Atom &atom, llvm::ArrayRef<Sum> operands) {
  const Sum &a = operands.front(), &last = operands.back();
  switch (atom.kind) {
  case Kind::Input:
  case Kind::Product:
  case Kind::Group:
    return a;
  case Kind::Unsigned:
  case Kind::Signed:
    return wrap(a, atom.n, atom.kind == Kind::Signed);
  case Kind::Shifted:
    return shift(a, atom.n);
  case Kind::AtLeastZero:
    return atLeastZero(a);
  case Kind::IsZero:
    return isZero(a);
  case Kind::Choice:
    return choose(a, operands[1], last);
  case Kind::Min:
  case Kind::Max:
    return extreme(atom.kind, operands);
  case Kind::And:
  case Kind::Or:
  case Kind::Xor:
    return bitwise(atom.kind, operands);
  case Kind::ShiftLeft:
    return shiftLeft(a, last);
  case Kind::ShiftRight:
    return shiftRight(a, last);
  case Kind::Quotient:
    return quotient(a, last);
  case Kind::Remainder:
    return remainder(a, last);
  case Kind::Table:
    return table(operands);
  case Kind::Pick:
    return pick(a, last);
  case Kind::Call:
    return call(atom.n, operands);
  }
  llvm_unreachable("every kind has a case");
}

} // namespace bittrue::prove
