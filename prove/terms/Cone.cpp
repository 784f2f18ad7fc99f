#include "prove/terms/Cone.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace bittrue::prove {

Cone::Cone(const Terms &terms, llvm::ArrayRef<Sum> roots) : terms(terms) {
  auto reach = [&](const Sum &sum) {
    size += 1 + sum.terms().size();
    for (const Term &term : sum.terms())
      for (AtomId id : {term.first, term.second})
        if (id && values.try_emplace(id).second)
          atoms.push_back(id);
  };
  llvm::for_each(roots, reach);
  for (size_t next = 0; next < atoms.size(); ++next) {
    const Atom &atom = terms.atom(atoms[next]);
    for (Id operand : atom.operands)
      reach(terms[operand]);
    isComputable &=
        atom.kind != Atom::Kind::Call || terms.functions[atom.n].evaluate;
  }
  llvm::sort(atoms);
  llvm::copy_if(atoms, std::back_inserter(inputs), [&](AtomId id) {
    return terms.atom(id).kind == Atom::Kind::Input;
  });
  stepsTaken += size;
}

Int valueOfInput(const Sum &sum, const Assignment &assignment) {
  auto given = assignment.find(sum.atom());
  return given != assignment.end()
             ? given->second
             : std::clamp<Int>(0, sum.range.low, sum.range.high);
}

void Cone::evaluate(const Assignment &assignment) {
  for (AtomId id : atoms) {
    const Atom &atom = terms.atom(id);
    values[id] = atom.kind == Atom::Kind::Input
                     ? valueOfInput(terms.sumOf(id), assignment)
                     : compute(atom);
  }
}

Int Cone::valueOf(const Sum &sum) const {
  Int total = sum.constant;
  for (const Term &term : sum.terms()) {
    Int value = term.factor * values.at(term.first);
    total = total + (term.second ? value * values.at(term.second) : value);
  }
  stepsTaken += 1 + sum.terms().size() / 2;
  return total;
}

Int Cone::compute(const Atom &atom) const {
  using enum Atom::Kind;
  if (atom.kind == Table)
    return 0;
  llvm::SmallVector<Int, 3> all;
  for (Id operand : atom.operands)
    all.push_back(valueOf(terms[operand]));
  const Int &a = all.front(), &last = all.back();
  auto fold = [&](auto combine) {
    return std::accumulate(all.begin() + 1, all.end(), a, combine);
  };
  switch (atom.kind) {
  case Input:
  case Table:
  case Product:
  case Group:
    return a;
  case Unsigned:
    return a.low(atom.n);
  case Signed:
    return a.signedLow(atom.n);
  case Shifted:
    return a >> atom.n;
  case AtLeastZero:
    return a >= 0;
  case IsZero:
    return a == 0;
  case Choice:
    return a != 0 ? all[1] : last;
  case Min:
    return *llvm::min_element(all);
  case Max:
    return *llvm::max_element(all);
  case And:
    return fold(std::bit_and());
  case Or:
    return fold(std::bit_or());
  case Xor:
    return fold(std::bit_xor());
  case ShiftLeft:
    return a << last.lowWord();
  case ShiftRight:
    return a >> last.lowWord();
  case Quotient:
    return last == 0 ? 0 : a / last;
  case Remainder:
    return last == 0 ? 0 : a % last;
  case Pick: {
    const auto &entries = terms.atom(terms[atom.operands[1]].atom()).operands;
    return valueOf(
        terms[entries[std::clamp<Int>(a, 0, entries.size() - 1).lowWord()]]);
  }
  case Call:
    const Function &function = terms.functions[atom.n];
    return function.evaluate ? function.evaluate(all) : 0;
  }
  llvm_unreachable("every kind has a case");
}

} // namespace bittrue::prove
