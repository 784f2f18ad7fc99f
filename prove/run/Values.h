// The arithmetic of values: their numbers, widths, bits, flaws and choices.
#pragma once

#include "prove/run/Value.h"

namespace bittrue::prove {

class Values {
public:
  using Kind = Symbol::Kind;
  explicit Values(Terms &terms);

  /// The low `width` bits of the sum.
  Value make(Sum sum, unsigned width, Flaws flaws = {});
  static Value handle(StoreRef store, unsigned width);

  /// A sum with the value's low `width` bits.
  Sum low(const Value &value, unsigned width);
  /// The value of a register of `width`, read with that sign.
  Sum number(const Value &value, unsigned width, bool isSigned);

  static const Flaws &flawsOf(const Value &value);
  /// Whether it has any.
  Id isFlawed(const Value &value);
  /// Of what is computed from both, and of which any of `bits` may be vague.
  Flaws mixed(const Value &a, const Value &b, const Int &bits);
  Value withFlaws(const Value &value, Flaws flaws);
  /// A cell as a register holds it: what was never written is vague.
  Value reveal(const Value &cell, unsigned width);

  /// An Addition, a Subtraction or a Multiplication.
  Value ring(Kind kind, const Value &a, const Value &b, unsigned width);
  Value resize(const Value &value, unsigned from, unsigned to, bool isSigned);
  Value truncate(const Value &value, unsigned width);
  /// `count` bits from bit `first` on.
  Value extract(const Value &value, unsigned first, unsigned count);
  /// The `width` bits of `value`, with those from `part`.
  Value insert(const Value &value, unsigned width, unsigned first,
               unsigned count, const Value &part);
  /// Each with its width, the lowest first.
  using Part = std::pair<Value, unsigned>;
  Value concatenate(llvm::ArrayRef<Part> parts);

  Value choose(const Sum &condition, const Value &ifTrue, const Value &ifFalse);

  Terms &terms;
  const Value blank, lost;
  /// Set once something that is no number was read as one.
  bool isConfused = false;

private:
  /// The sum has the value's low `bits`.
  struct Low {
    Sum sum;
    unsigned bits;
  };
  Low lazily(const Value &value, unsigned width);
  Value defer(Kind kind, Low low, unsigned width, Flaws flaws, const Value &a,
              const Value &b);
  Symbol &force(Symbol &symbol);
  Sum apply(Kind kind, const Sum &a, const Sum &b);
  Flaws chooseFlaws(const Sum &condition, const Flaws &a, const Flaws &b);
  Sum chooseLow(const Sum &condition, const Value &a, const Value &b,
                unsigned width);
};

/// Whether it stands for a buffer.
inline bool isHandle(const Value &value) {
  return value.symbol && (value.symbol->kind == Symbol::Kind::Buffer ||
                          value.symbol->kind == Symbol::Kind::Either);
}

} // namespace bittrue::prove
