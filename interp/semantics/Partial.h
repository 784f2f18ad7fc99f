// Which bits of an integer op's result depend on bits that were never written.
//
// Each use of such a bit may see another value, as with LLVM's `undef`, so
// `x ^ x` is as unknown as `x`. A bit that is called known is the same whatever
// the unknown ones are.
#pragma once

#include "interp/semantics/Integer.h"

namespace bittrue::semantics {

/// An integer in which the bits of `unknown` may be anything.
template <class W>
struct Partial {
  W bits, unknown;

  W greatest() const { return bits | unknown; }
  W least() const { return greatest() ^ unknown; }
};

template <class Op, class... Ops>
constexpr bool isAnyOf = (std::is_same_v<Op, Ops> || ...);

/// The bits of `a * b` that change with the unknown bits of `a`.
template <class W>
W unknownInProduct(const Partial<W> &a, const Partial<W> &b,
                   const Width<W> &w) {
  W factor = b.greatest();
  if (a.unknown == 0 || factor == 0)
    return 0;
  W lowestOfFactor = factor & w.negate(factor);
  if (factor == lowestOfFactor && b.unknown == 0)
    return Mul::apply(a.unknown, factor, w);
  W lowest = Mul::apply(W(a.unknown & w.negate(a.unknown)), lowestOfFactor, w);
  unsigned used = activeBits(a.greatest()) + activeBits(factor);
  return w.negate(lowest) & (w.ones >> (w.bits - std::min(used, w.bits)));
}

/// Whether an order between `a` and `b` can come out both ways.
template <class Op, class W>
bool isOrderUnknown(const Partial<W> &a, const Partial<W> &b,
                    const Width<W> &w) {
  W sign = isAnyOf<Op, LessS, AtMostS> ? w.sign : W(0);
  W signOfA = a.unknown & sign, signOfB = b.unknown & sign;
  return Op::apply(W(a.least() ^ signOfA), W(b.greatest() ^ signOfB), w) !=
         Op::apply(W(a.greatest() ^ signOfA), W(b.least() ^ signOfB), w);
}

/// The unknown bits of `Op(a, b)`, where some bit of an operand is unknown and
/// no value of it makes the op give poison.
template <class Op, class W>
W unknownIn(const Partial<W> &a, const Partial<W> &b, const Width<W> &w) {
  W either = a.unknown | b.unknown;
  if constexpr (isAnyOf<Op, And, Or>)
    return Op::apply(a.least(), b.least(), w) ^
           Op::apply(a.greatest(), b.greatest(), w);
  else if constexpr (isAnyOf<Op, Xor>)
    return either;
  // A carry is known if it is the same with the fewest and the most ones.
  else if constexpr (isAnyOf<Op, Add>)
    return either | (Op::apply(a.least(), b.least(), w) ^
                     Op::apply(a.greatest(), b.greatest(), w));
  else if constexpr (isAnyOf<Op, Sub>)
    return either | (Op::apply(a.least(), b.greatest(), w) ^
                     Op::apply(a.greatest(), b.least(), w));
  else if constexpr (isAnyOf<Op, Mul>)
    return unknownInProduct(a, b, w) | unknownInProduct(b, a, w);
  else if constexpr (std::is_base_of_v<Shift, Op>)
    return b.unknown == 0 ? Op::apply(a.unknown, b.bits, w) : w.ones;
  else if constexpr (isAnyOf<Op, ReverseBits>)
    return Op::apply(a.unknown, a.unknown, w);
  else if constexpr (isAnyOf<Op, Equal, NotEqual>)
    return W((a.bits | either) == (b.bits | either));
  else if constexpr (std::is_base_of_v<Comparison, Op>)
    return W(isOrderUnknown<Op>(a, b, w));
  else
    return w.ones;
}

} // namespace bittrue::semantics
