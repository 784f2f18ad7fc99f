// The integers that a symbolic run computes, in normal form: each is a Sum of
// products of atoms, and an atom is what no polynomial can say. Every function
// here folds as it builds, and is total, so a range holds on every path.
#pragma once

#include "prove/terms/Sum.h"

#include "llvm/ADT/DenseMap.h"

#include <deque>
#include <functional>
#include <unordered_map>

namespace bittrue::prove {

/// A sum that Terms holds. Equal normal forms have equal ids, and the ids of 0
/// and 1 are 0 and 1. A *condition* is a sum that is always one of those two.
using Id = uint32_t;

struct Atom {
  /// The comments call the operands a, b and c.
  enum class Kind : uint8_t {
    Input,
    /// a, which is a product of atoms.
    Product,
    /// a, which is too long to multiply out.
    Group,
    /// The low n bits of a.
    Unsigned,
    Signed,
    /// floor(a / 2^n)
    Shifted,
    AtLeastZero,
    IsZero,
    /// a ? b : c
    Choice,
    /// These five take any number of operands; the last three no negative one.
    Min,
    Max,
    And,
    Or,
    Xor,
    /// a * 2^b, and floor(a / 2^b)
    ShiftLeft,
    ShiftRight,
    /// Toward zero. Both are 0 where b is.
    Quotient,
    Remainder,
    /// Its operands are its entries, and it has no value of its own.
    Table,
    /// Entry a of the table b, or the nearest one.
    Pick,
    /// Terms::functions[n] of the operands.
    Call
  };

  Kind kind;
  /// A bit for each program that has computed it.
  uint8_t sides = 0;
  uint32_t n = 0;
  llvm::SmallVector<Id, 3> operands = {};
  Interval range = {};
};

/// What only equals itself on the same operands, such as an op on floats.
struct Function {
  /// Its meaning, if the solvers know it. A float is the number of its bits.
  enum class Known : uint8_t {
    No,
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Whether they have one of the `semantics::Relation`s in `parameter`.
    Compare,
    /// To the nearest float.
    Convert,
    /// The same from any integer.
    FromInteger,
    /// Toward zero and to 64 bits; anything if the number does not fit.
    ToInteger
  };
  Known known = Known::No;
  unsigned parameter = 0;
  /// The result is an unsigned number of its type's width.
  ElementType operand = {}, result = {};
  /// May be null.
  std::function<Int(llvm::ArrayRef<Int>)> evaluate = {};
};

class Terms {
public:
  using Kind = Atom::Kind;
  Terms();

  // Terms.cpp: the store, and products.

  Sum input(Interval range);
  Id intern(const Sum &sum);
  const Sum &operator[](Id id) const { return sums[id]; }
  const Atom &atom(AtomId id) const { return atoms[id]; }
  Sum sumOf(AtomId id) const { return {{id, 0, 1}, atoms[id].range}; }
  /// Of the term's atoms, without its factor.
  Interval rangeOf(const Term &term) const;
  /// Tidy, and with what its terms say of its range.
  Sum settle(const Sum &sum) const;
  /// The atom of that kind that is the whole sum, or null.
  const Atom *match(const Sum &sum, Kind kind) const;

  Sum multiply(const Sum &a, const Sum &b);
  /// The same number for the same `key`. It makes the function at first.
  uint32_t function(std::vector<uint64_t> key,
                    llvm::function_ref<Function()> make);
  Sum call(uint32_t function, llvm::ArrayRef<Sum> operands);
  /// The atom's op on other operands.
  Sum rebuild(const Atom &atom, llvm::ArrayRef<Sum> operands);

  // Wraps.cpp: widths.

  /// The number of that type with the same low bits.
  Sum wrap(const Sum &sum, unsigned width, bool isSigned);
  /// The same, if that is the sum plus a constant.
  static std::optional<Sum> fitted(const Sum &sum, unsigned width,
                                   bool isSigned);
  /// The plainest sum with the same low bits.
  Sum modulo(const Sum &sum, unsigned width);
  /// floor(sum / 2^bits)
  Sum shift(const Sum &sum, unsigned bits);
  Sum slice(const Sum &sum, unsigned low, unsigned count) {
    return wrap(shift(sum, low), count, false);
  }
  /// The same number with its wraps written as shifts and its groups multiplied
  /// out, in which the parts of a split number add up again. None if too long.
  std::optional<Sum> expand(const Sum &sum);

  // Choices.cpp: conditions, and what they choose.

  Sum atLeastZero(const Sum &sum);
  Sum less(const Sum &a, const Sum &b) { return atLeastZero(b - a - 1); }
  Sum isZero(const Sum &sum);
  /// Whether their low bits are the same.
  Sum isCongruent(const Sum &a, const Sum &b, unsigned width);
  Sum outside(const Sum &sum, const Interval &range) {
    return either(less(sum, range.low), less(range.high, sum));
  }
  Sum both(const Sum &a, const Sum &b);
  Sum either(const Sum &a, const Sum &b) { return 1 - both(1 - a, 1 - b); }
  Id both(Id a, Id b);
  Id either(Id a, Id b);
  Id negation(Id a) { return a < 2 ? 1 - a : intern(1 - sums[a]); }
  Sum choose(const Sum &condition, const Sum &ifTrue, const Sum &ifFalse);
  Sum min(const Sum &a, const Sum &b) { return extreme(Kind::Min, {a, b}); }
  Sum max(const Sum &a, const Sum &b) { return extreme(Kind::Max, {a, b}); }
  Sum magnitude(const Sum &a) { return max(a, -a); }
  Sum table(llvm::ArrayRef<Sum> entries);
  Sum pick(const Sum &index, const Sum &table);

  // Bits.cpp: bitwise ops and division.

  /// And, Or or Xor, of operands that are not negative.
  Sum bitwise(Kind kind, llvm::ArrayRef<Sum> operands);
  /// `amount` is not negative, and its range is no larger than a width.
  Sum shiftLeft(const Sum &sum, const Sum &amount);
  Sum shiftRight(const Sum &sum, const Sum &amount);
  Sum quotient(const Sum &a, const Sum &b);
  Sum remainder(const Sum &a, const Sum &b);

  /// The bit of Atom::sides for the program that runs now.
  uint8_t side = 1;
  /// Says that the atoms of the sum are also of that program.
  void share(const Sum &sum, uint8_t sides);
  std::deque<Function> functions;
  size_t atomCount() const { return atoms.size(); }

private:
  /// An associative op takes in its operands' own, up to this many.
  static constexpr size_t mostOperands = 256;

  Sum make(Kind kind, llvm::ArrayRef<Sum> operands, Interval range,
           uint32_t n = 0);
  Sum group(const Sum &sum);
  std::optional<Term> product(const Term &a, const Term &b);
  /// Of a sum with one term of two values: `of` at those, and linear between.
  std::optional<Sum> interpolate(const Sum &sum,
                                 llvm::function_ref<Int(const Int &)> of);
  /// Something plainer with the same low bits as the atom, if there is.
  std::optional<Sum> narrowed(AtomId id, unsigned width);
  std::optional<Sum> narrowAnew(const Atom &atom, unsigned width);
  std::optional<Sum> expandAtom(AtomId id);
  Sum extreme(Kind kind, llvm::ArrayRef<Sum> operands);
  std::optional<Sum> asExtreme(const Sum &condition, const Sum &a,
                               const Sum &b);
  std::vector<Sum> flatten(Kind kind, llvm::ArrayRef<Sum> operands);
  Sum logical(Kind kind, llvm::ArrayRef<Sum> operands);
  Int possibleOnes(const Sum &sum) const;
  std::optional<Sum> masked(const Sum &sum, const Int &mask);

  std::deque<Sum> sums;
  std::deque<Atom> atoms;
  std::unordered_multimap<size_t, uint32_t> sumsByHash, atomsByHash;
  std::map<std::vector<uint64_t>, uint32_t> functionsByKey;
  llvm::DenseMap<std::pair<AtomId, unsigned>, std::optional<Id>> narrowings;
  llvm::DenseMap<AtomId, std::optional<Id>> expansions;
  /// How far rewrites have gone into the operands of operands.
  unsigned depth = 0;
  bool isExpanding = false;
};

/// The greatest common divisor of a tidy sum's factors, with the first's sign.
Int contentOf(const Sum &sum);

} // namespace bittrue::prove
