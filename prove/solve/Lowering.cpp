#include "prove/solve/Lowering.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace bittrue::prove {
namespace {

using Op = Gate::Op;
using Kind = Atom::Kind;

/// A gate that holds a number exactly.
struct Word {
  uint32_t gate = 0;
  bool isSigned = false;
};

class Lowerer {
public:
  Lowerer(const Terms &terms, Abstraction abstraction, bool isNative)
      : terms(terms), abstraction(abstraction), isNative(isNative) {}

  Lowered run(const Sum &given) {
    Sum condition = given.tidy();
    survey(condition);
    if (abstraction.joinsTerms)
      joinTerms();
    // The inputs have no order of their own, so equal shapes give equal gates.
    llvm::sort(inner);
    for (AtomId id : inner)
      if (const Atom &atom = terms.atom(id); atom.kind != Kind::Table)
        words[id] = {lowerAtom(atom), atom.range.low < 0};
    uint32_t holds = bitOf(condition);
    lowered.gates.push_back({Op::And, 1, {holds, holds}});
    return std::move(lowered);
  }

private:
  /// Finds the atoms that get gates of their own, and the sums that they read.
  void survey(const Sum &condition) {
    llvm::DenseMap<AtomId, unsigned> depths;
    std::set<AtomId, std::greater<>> open;
    auto reach = [&](const Sum &sum, unsigned depth) {
      sums.push_back(&sum);
      stepsTaken += 1 + sum.terms().size();
      for (const Term &term : sum.terms())
        for (AtomId id : {term.first, term.second})
          if (auto [entry, isNew] = depths.try_emplace(id, depth); id) {
            entry->second = std::min(entry->second, depth);
            open.insert(id);
          }
    };
    reach(condition, 0);
    // An atom comes after all that it is made of.
    while (!open.empty()) {
      AtomId id = open.extract(open.begin()).value();
      const Atom &atom = terms.atom(id);
      bool isShared = (atom.sides & 1) && (atom.sides & ~1 & terms.side);
      if (atom.kind == Kind::Input ||
          (isShared && atom.kind != Kind::Table && abstraction.depth &&
           depths[id] >= *abstraction.depth)) {
        leaves.insert(id);
        continue;
      }
      inner.push_back(id);
      for (Id operand : atom.operands)
        reach(terms[operand], depths[id] + isShared);
    }
  }

  /// Terms of leaves whose factors have one proportion in all sums become one.
  void joinTerms() {
    using Pattern = std::vector<std::pair<size_t, Int>>;
    std::map<uint64_t, Pattern> patterns;
    for (auto [index, sum] : llvm::enumerate(sums))
      for (const Term &term : sum->terms())
        if (leaves.contains(term.first) &&
            (!term.second || leaves.contains(term.second)))
          patterns[term.monomial()].emplace_back(index, term.factor);
    std::map<Pattern, std::vector<Term>> groups;
    for (auto &[monomial, pattern] : patterns) {
      Int content = 0;
      for (const Int &factor : llvm::make_second_range(pattern))
        content = gcd(content, factor);
      if (pattern.front().second < 0)
        content = -content;
      for (Int &factor : llvm::make_second_range(pattern))
        factor = factor / content;
      groups[pattern].push_back(
          {AtomId(monomial >> 32), AtomId(monomial), content});
    }
    for (std::vector<Term> &members : llvm::make_second_range(groups)) {
      // A few inputs cost the solver little, and tell it what they can sum to.
      if (members.size() < 4 &&
          llvm::none_of(members, std::mem_fn(&Term::second)))
        continue;
      Interval range = {};
      for (const Term &term : members) {
        range = range + terms.rangeOf(term) * term.factor;
        joined[term.monomial()] = {joints.size(),
                                   &term == &members.front() ? term.factor : 0};
      }
      joints.push_back({Sum(members, 0, range), std::nullopt});
    }
  }

  unsigned held(unsigned width) const {
    return isNative ? std::max(std::bit_ceil(width), 32U) : width;
  }
  unsigned widthOf(uint32_t gate) const { return lowered.gates[gate].width; }

  uint32_t add(Gate gate) {
    auto [entry, isNew] = known.try_emplace(gate, lowered.gates.size());
    if (isNew)
      lowered.gates.push_back(std::move(gate));
    stepsTaken += 8;
    return entry->second;
  }
  uint32_t binary(Op op, uint32_t a, uint32_t b) {
    return add(
        {op, op == Op::Equal || op == Op::Less ? 1 : widthOf(a), {a, b}});
  }
  uint32_t select(uint32_t condition, uint32_t a, uint32_t b) {
    return add({Op::Select, widthOf(a), {condition, a, b}});
  }
  static std::vector<uint64_t> wordsOf(const Int &value, unsigned width) {
    std::vector<uint64_t> all;
    for (unsigned bit = 0; bit < width; bit += 64)
      all.push_back((value.low(width) >> bit).lowWord());
    return all;
  }
  uint32_t constant(const Int &value, unsigned width) {
    return add({Op::Constant, width, {}, wordsOf(value, width)});
  }
  uint32_t resized(Word word, unsigned width) {
    return widthOf(word.gate) == width
               ? word.gate
               : add({word.isSigned ? Op::ResizeSigned : Op::Resize,
                      width,
                      {word.gate}});
  }

  Word freeWord(const Sum &meaning, const Interval &range) {
    Int count = range.span() + 1;
    unsigned bits = std::max(range.span().length(), 1U);
    lowered.gates.push_back({Op::Input,
                             bits,
                             {},
                             count == Int::power(bits) ? std::vector<uint64_t>()
                                                       : wordsOf(count, bits)});
    Word input{uint32_t(lowered.gates.size() - 1), false};
    lowered.meanings.push_back(meaning.within(range));
    AtomId id = meaning.atom();
    lowered.isExact &= id && terms.atom(id).kind == Kind::Input;
    unsigned width = held(range.width());
    // Where the range is all of a signed type, this only flips a bit.
    uint32_t gate = resized(input, width);
    if (range.low != 0)
      gate = binary(Op::Add, gate, constant(range.low, width));
    return {gate, range.low < 0};
  }

  Word wordOf(AtomId id) {
    if (!words.contains(id)) {
      Word made = freeWord(terms.sumOf(id), terms.atom(id).range);
      words[id] = made;
    }
    return words[id];
  }

  /// The low bits of the sum.
  uint32_t lowBits(const Sum &sum, unsigned width) {
    // What is added, and what is subtracted: as a rule, the two sides.
    std::optional<uint32_t> totals[2];
    for (const Term &term : sum.terms()) {
      Int factor = term.factor;
      uint32_t gate = 0;
      if (auto member = joined.find(term.monomial()); member != joined.end()) {
        auto &[index, share] = member->second;
        if (share == 0)
          continue;
        auto &[meaning, word] = joints[index];
        if (!word)
          word = freeWord(meaning, meaning.range);
        gate = resized(*word, width);
        factor = factor / share;
      } else {
        gate = resized(wordOf(term.first), width);
        if (term.second)
          gate =
              binary(Op::Multiply, gate, resized(wordOf(term.second), width));
      }
      if (Int size = factor.magnitude(); size != 1)
        gate = binary(Op::Multiply, gate, constant(size, width));
      std::optional<uint32_t> &total = totals[factor < 0];
      total = total ? binary(Op::Add, *total, gate) : gate;
    }
    uint32_t rest = constant(sum.constant, width);
    if (totals[0])
      rest = sum.constant == 0 ? *totals[0] : binary(Op::Add, *totals[0], rest);
    return totals[1] ? binary(Op::Subtract, rest, *totals[1]) : rest;
  }
  uint32_t bitOf(const Sum &condition) {
    if (!isNative)
      return lowBits(condition, 1);
    return binary(Op::Equal, lowBits(condition, 32), constant(1, 32));
  }

  /// A width at which all the operands are signed numbers.
  unsigned signedWidth(llvm::ArrayRef<Id> operands, unsigned spare = 0) const {
    unsigned width = 0;
    for (Id operand : operands)
      width = std::max(width, terms[operand].range.hull({-1, 0}).width());
    return held(width + spare);
  }

  /// At the width that holds its range.
  uint32_t lowerAtom(const Atom &atom) {
    unsigned width = held(atom.range.width());
    auto operand = [&](size_t at, unsigned bits) {
      return lowBits(terms[atom.operands[at]], bits);
    };
    auto cut = [&](uint32_t gate) { return resized({gate, true}, width); };
    unsigned wide = atom.kind == Kind::Pick ? 0 : signedWidth(atom.operands);
    switch (atom.kind) {
    case Kind::Input:
    case Kind::Table:
    case Kind::Product:
    case Kind::Group:
      return operand(0, width);
    case Kind::Unsigned:
    case Kind::Signed: {
      uint32_t bits = operand(0, width),
               spare = constant(width - atom.n, width);
      return width == atom.n
                 ? bits
                 : binary(atom.kind == Kind::Signed ? Op::ShiftRightSigned
                                                    : Op::ShiftRight,
                          binary(Op::ShiftLeft, bits, spare), spare);
    }
    case Kind::Shifted:
      // A product of two words without a sign needs no third.
      if (const Interval &range = terms[atom.operands[0]].range;
          isNative && range.low >= 0 && atom.n < range.width()) {
        wide = held(range.width());
        return resized(
            {binary(Op::ShiftRight, operand(0, wide), constant(atom.n, wide))},
            width);
      }
      wide = held(std::min(wide, width + atom.n));
      return cut(binary(Op::ShiftRightSigned, operand(0, wide),
                        constant(std::min(atom.n, wide - 1), wide)));
    case Kind::AtLeastZero:
      return resized({binary(Op::Less, constant(-1, wide), operand(0, wide))},
                     width);
    case Kind::IsZero:
      return resized({binary(Op::Equal, constant(0, wide), operand(0, wide))},
                     width);
    case Kind::Choice: {
      uint32_t test = bitOf(terms[atom.operands[0]]), first = operand(1, width);
      return select(test, first, operand(2, width));
    }
    case Kind::Min:
    case Kind::Max: {
      uint32_t best = operand(0, wide);
      for (size_t at = 1; at < atom.operands.size(); ++at) {
        uint32_t next = operand(at, wide),
                 isBelow = binary(Op::Less, best, next);
        best = atom.kind == Kind::Min ? select(isBelow, best, next)
                                      : select(isBelow, next, best);
      }
      return cut(best);
    }
    case Kind::And:
    case Kind::Or:
    case Kind::Xor: {
      uint32_t all = operand(0, width);
      for (size_t at = 1; at < atom.operands.size(); ++at)
        all = binary(atom.kind == Kind::And  ? Op::And
                     : atom.kind == Kind::Or ? Op::Or
                                             : Op::Xor,
                     all, operand(at, width));
      return all;
    }
    case Kind::ShiftLeft:
    case Kind::ShiftRight: {
      wide = held(std::max<unsigned>(
          {wide, width,
           unsigned(terms[atom.operands[1]].range.high.lowWord()) + 1}));
      uint32_t value = operand(0, wide);
      return cut(binary(atom.kind == Kind::ShiftLeft ? Op::ShiftLeft
                                                     : Op::ShiftRightSigned,
                        value, operand(1, wide)));
    }
    case Kind::Quotient:
    case Kind::Remainder:
      return cut(lowerDivision(atom));
    case Kind::Pick:
      return lowerPick(atom, width);
    case Kind::Call:
      return resized({lowerCall(atom)}, width);
    }
    llvm_unreachable("every kind has a case");
  }

  uint32_t lowerDivision(const Atom &atom) {
    const Sum &dividend = terms[atom.operands[0]],
              &divisor = terms[atom.operands[1]];
    unsigned wide =
        signedWidth(atom.operands, divisor.range.contains({-1, -1}));
    Op op = atom.kind == Kind::Quotient ? Op::Divide : Op::Remainder;
    uint32_t a = lowBits(dividend, wide), b = lowBits(divisor, wide);
    if (!divisor.range.contains({0, 0}))
      return binary(op, a, b);
    uint32_t zero = constant(0, wide), isZero = binary(Op::Equal, b, zero);
    return select(isZero, zero,
                  binary(op, a, select(isZero, constant(1, wide), b)));
  }

  uint32_t lowerPick(const Atom &atom, unsigned width) {
    const auto &entries = terms.atom(terms[atom.operands[1]].atom()).operands;
    Int last = entries.size() - 1;
    unsigned wide =
        std::max(signedWidth(atom.operands[0]), held(last.length() + 1));
    uint32_t index = lowBits(terms[atom.operands[0]], wide);
    // Free parts may take it out of the range that it is known to have.
    uint32_t first = constant(0, wide), end = constant(last, wide);
    index = select(binary(Op::Less, index, first), first, index);
    Gate pick{
        Op::Pick, width, {select(binary(Op::Less, end, index), end, index)}};
    for (Id entry : entries)
      pick.operands.push_back(lowBits(terms[entry], width));
    return add(std::move(pick));
  }

  uint32_t lowerCall(const Atom &atom) {
    using Known = Function::Known;
    const Function &function = terms.functions[atom.n];
    Gate gate{Op::Opaque, function.result.width, {}, {atom.n}};
    auto isShort = [](ElementType type) {
      return type.isFloat() && type.width < 32;
    };
    if (function.known != Known::No && !isShort(function.operand) &&
        !isShort(function.result)) {
      gate.op = Op(int(Op::FloatAdd) + int(function.known) - int(Known::Add));
      gate.words = {function.parameter};
    }
    lowered.isExact &= gate.op != Op::Opaque;
    for (Id operand : atom.operands)
      gate.operands.push_back(lowBits(
          terms[operand], function.operand.isFloat() ? function.operand.width
                                                     : signedWidth(operand)));
    return add(std::move(gate));
  }

  const Terms &terms;
  Abstraction abstraction;
  bool isNative;
  Lowered lowered;
  std::vector<AtomId> inner;
  llvm::DenseSet<AtomId> leaves;
  std::vector<const Sum *> sums;
  llvm::DenseMap<AtomId, Word> words;
  std::map<Gate, uint32_t> known;
  /// By monomial: its joint, and for the first of one its factor there.
  std::map<uint64_t, std::pair<size_t, Int>> joined;
  std::vector<std::pair<Sum, std::optional<Word>>> joints;
};

} // namespace

Lowered lower(const Terms &terms, const Sum &condition, Abstraction abstraction,
              bool isNative) {
  return Lowerer(terms, abstraction, isNative).run(condition);
}

} // namespace bittrue::prove
