// A polynomial over the atoms of Terms.h, with bounds that hold for all inputs.
// It stands for an integer of no particular width.
#pragma once

#include "prove/terms/Int.h"

#include "llvm/ADT/IntrusiveRefCntPtr.h"

namespace bittrue::prove {

/// From 1 on, in the order in which atoms are made.
using AtomId = uint32_t;

/// The steps that this thread's proofs have taken. Limits count these and not
/// seconds, so that a run repeats.
inline thread_local uint64_t stepsTaken = 0;

/// `factor` times one atom or two.
struct Term {
  /// `second` is 0, or else no less than `first`.
  AtomId first = 0, second = 0;
  Int factor = {};

  uint64_t monomial() const { return uint64_t{first} << 32 | second; }
  bool operator==(const Term &) const = default;
};

/// Adding to a long sum takes constant time: terms are appended to a list that
/// its earlier selves share, and are put in order only when someone looks.
class Sum {
public:
  Sum(const Int &constant = {})
      : constant(constant), range{constant, constant} {}
  Sum(std::integral auto constant) : Sum(Int(constant)) {}
  Sum(Term term, Interval range)
      : range(std::move(range)), single(std::move(term)), length(1) {}
  Sum(std::vector<Term> terms, Int constant, Interval range);

  /// Unless the sum is tidy, an addition may move them.
  llvm::ArrayRef<Term> terms() const {
    return {list ? list->terms.data() : &single, length};
  }
  bool isConstant() const { return length == 0; }
  bool is(const Int &value) const { return isConstant() && constant == value; }
  /// The atom that is the whole sum, or 0.
  AtomId atom() const;

  /// With its terms in order, and each monomial once.
  Sum tidy() const;
  /// With more knowledge of its range.
  Sum within(const Interval &known) const;

  friend Sum operator+(const Sum &a, const Sum &b);
  friend Sum operator-(const Sum &a, const Sum &b);
  Sum operator-() const { return *this * -1; }
  Sum operator*(const Int &factor) const;
  /// Rounds down. `divisor` is positive, and divides each term's factor.
  Sum over(const Int &divisor) const;

  /// Of tidy sums.
  bool operator==(const Sum &other) const {
    return constant == other.constant && terms() == other.terms();
  }

  Int constant;
  Interval range;

private:
  struct List : llvm::RefCountedBase<List> {
    std::vector<Term> terms;
    /// How long it was when it was last tidy. One that still is never grows.
    size_t tidyLength = 0;
    bool isTidy = false;
  };
  void append(llvm::ArrayRef<Term> more);

  llvm::IntrusiveRefCntPtr<List> list;
  Term single;
  uint32_t length = 0;
};

} // namespace bittrue::prove
