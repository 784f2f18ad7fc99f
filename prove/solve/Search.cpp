#include "prove/solve/Search.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

#include <random>

namespace bittrue::prove {
namespace {

using Kind = Atom::Kind;

/// Sets inputs so that a sum gets about as high, or as low, as it can.
class Pusher {
public:
  explicit Pusher(const Terms &terms) : terms(terms) {}

  Assignment push(const Sum &sum, bool upward) {
    add(sum, upward);
    while (!open.empty()) {
      auto [id, up] = open.pop_back_val();
      if (seen.insert(id).second)
        follow(id, up);
    }
    return std::move(assignment);
  }

private:
  void add(const Sum &sum, bool upward) {
    stepsTaken += 1 + sum.terms().size();
    for (const Term &term : sum.terms()) {
      bool up = upward == (term.factor > 0);
      if (!term.second) {
        open.emplace_back(term.first, up);
        continue;
      }
      const Interval &x = terms.atom(term.first).range;
      const Interval &y = terms.atom(term.second).range;
      Int goal = up ? (x * y).high : (x * y).low;
      bool isFirstUp = x.low * y.low != goal && x.low * y.high != goal;
      open.emplace_back(term.first, isFirstUp);
      open.emplace_back(term.second,
                        (isFirstUp ? x.high : x.low) * y.low != goal);
    }
  }

  void follow(AtomId id, bool up) {
    const Atom &atom = terms.atom(id);
    llvm::ArrayRef<Id> operands = atom.operands;
    if (atom.kind == Kind::Input)
      assignment[id] = up ? atom.range.high : atom.range.low;
    else if (atom.kind == Kind::Choice)
      operands = operands.drop_front();
    else if (atom.kind >= Kind::ShiftLeft)
      operands = operands.take_front(atom.kind != Kind::Table);
    for (Id operand : operands)
      add(terms[operand], up);
  }

  const Terms &terms;
  llvm::SmallVector<std::pair<AtomId, bool>> open;
  llvm::DenseSet<AtomId> seen;
  Assignment assignment;
};

Int drawWithin(std::mt19937_64 &random, const Interval &range, bool isSpecial) {
  unsigned width = range.width();
  Int value;
  if (isSpecial && random() % 4 == 0) {
    value = (random() % 2 ? range.low : range.high) + int(random() % 3) - 1;
  } else if (isSpecial) {
    Int power = random() % 4 ? Int::power(random() % width) : 0;
    value = (random() % 2 ? power : -power) +
            (random() % 2 ? 0 : int(random() % 3) - 1);
  } else {
    for (unsigned bits = 0; bits < width + 8; bits += 48)
      value = (value << 48) + (random() >> 16);
    value = range.low + value % (range.span() + 1);
  }
  return std::clamp(value, range.low, range.high);
}

} // namespace

std::optional<Assignment> search(const Terms &terms, const Sum &condition,
                                 Cone &cone, uint64_t steps) {
  if (!cone.isComputable)
    return std::nullopt;
  uint64_t start = stepsTaken;
  auto holds = [&](const Assignment &assignment) {
    cone.evaluate(assignment);
    stepsTaken += cone.atoms.size();
    return cone.valueOf(condition) != 0;
  };
  for (AtomId id : llvm::reverse(cone.atoms)) {
    const Atom &atom = terms.atom(id);
    if (atom.kind == Kind::Table)
      continue;
    for (Id operand : atom.operands)
      for (bool upward : {true, false})
        if (stepsTaken - start < steps / 2 && !terms[operand].isConstant())
          if (Assignment each = Pusher(terms).push(terms[operand], upward);
              holds(each))
            return each;
  }
  std::mt19937_64 random(cone.size);
  for (unsigned round = 0; stepsTaken - start < steps; ++round) {
    Assignment each;
    for (AtomId id : cone.inputs)
      each[id] = drawWithin(random, terms.atom(id).range,
                            round % 4 > 1 || (round % 4 && random() % 2));
    stepsTaken += 4 + 2 * cone.inputs.size();
    if (holds(each))
      return each;
  }
  return std::nullopt;
}

std::optional<std::optional<Assignment>> tryEveryInput(const Terms &terms,
                                                       const Sum &condition,
                                                       Cone &cone,
                                                       uint64_t steps) {
  Int cost = cone.size + cone.atoms.size();
  Assignment each;
  for (AtomId id : cone.inputs) {
    cost = cost * (terms.atom(id).range.span() + 1);
    each[id] = terms.atom(id).range.low;
    if (cost > steps)
      return std::nullopt;
  }
  if (!cone.isComputable)
    return std::nullopt;
  auto advances = [&](AtomId id) {
    const Interval &range = terms.atom(id).range;
    bool isAtEnd = each[id] == range.high;
    each[id] = isAtEnd ? range.low : each[id] + 1;
    return !isAtEnd;
  };
  do {
    cone.evaluate(each);
    stepsTaken += cone.atoms.size();
    if (cone.valueOf(condition) != 0)
      return each;
  } while (llvm::any_of(cone.inputs, advances));
  return std::optional<Assignment>();
}

void steerToward(const Terms &terms, const Sum &sum, const Int &target,
                 Assignment &assignment) {
  auto isOpen = [&](AtomId id) {
    return terms.atom(id).kind == Kind::Input && !assignment.contains(id);
  };
  auto valueOf = [&](AtomId id) {
    return id ? valueOfInput(terms.sumOf(id), assignment) : 1;
  };
  auto valueOfTerm = [&](const Term &term) {
    return term.factor * valueOf(term.first) * valueOf(term.second);
  };
  std::vector<Term> sorted = sum.terms();
  llvm::sort(sorted, [](const Term &a, const Term &b) {
    return a.factor.magnitude() > b.factor.magnitude();
  });
  Int missing = target - sum.constant;
  for (const Term &term : sorted)
    missing = missing - valueOfTerm(term);
  for (Term term : sorted) {
    if (!isOpen(term.first))
      std::swap(term.first, term.second);
    if (!term.first || !isOpen(term.first))
      continue;
    missing = missing + valueOfTerm(term);
    std::vector<Int> partners{valueOf(term.second)};
    if (term.second && isOpen(term.second)) {
      const Interval &range = terms.atom(term.second).range;
      partners = {range.low, range.high};
      for (unsigned bit = 0; bit < range.width(); ++bit)
        partners.push_back(std::clamp(Int::power(bit), range.low, range.high));
    }
    const Interval &own = terms.atom(term.first).range;
    std::optional<std::tuple<Int, Int, Int>> best;
    for (const Int &partner : partners) {
      Int unit = term.factor * partner;
      Int value = std::clamp(unit == 0 ? 0 : missing / unit, own.low, own.high);
      std::tuple each((missing - unit * value).magnitude(), value, partner);
      best = best ? std::min(*best, each) : each;
    }
    assignment[term.first] = std::get<1>(*best);
    if (term.second && isOpen(term.second))
      assignment[term.second] = std::get<2>(*best);
    missing = missing - valueOfTerm(term);
  }
}

} // namespace bittrue::prove
