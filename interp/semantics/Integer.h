// The meaning of each integer op, once for every word.
//
// `apply` gives the result. Beside it, `poisons` says when the result is poison
// and `traps` when the op is undefined at once; `apply` is not asked then.
// Poison may be any number, so there `worst` gives the operands that it stands
// for, and `uses` what it is then said to reach.
#pragma once

#include "interp/semantics/Word.h"

namespace bittrue::semantics {

/// Why an op is undefined, with the name of the rule.
struct Trap {
  const char *rule = nullptr;
  const char *message = nullptr;

  explicit operator bool() const { return rule != nullptr; }
};

/// Declares a function of two operands `a` and `b` at the width `w`.
#define OF_TWO(name)                                                           \
  template <class W>                                                           \
  static auto name([[maybe_unused]] const W &a, [[maybe_unused]] const W &b,   \
                   [[maybe_unused]] const Width<W> &w)

/// Divides, or goes bit by bit, and so gains nothing from Words.
struct Slow {};

struct Add {
  OF_TWO(apply) { return w.wrap(a + b); }
};
struct Sub {
  OF_TWO(apply) { return w.wrap(a - b); }
};
struct Mul {
  OF_TWO(apply) { return w.wrap(a * b); }
};
struct And {
  OF_TWO(apply) { return a & b; }
};
struct Or {
  OF_TWO(apply) { return a | b; }
};
struct Xor {
  OF_TWO(apply) { return a ^ b; }
};
struct MinU {
  OF_TWO(apply) { return a < b ? a : b; }
};
struct MaxU {
  OF_TWO(apply) { return a < b ? b : a; }
};
struct MinS {
  OF_TWO(apply) { return w.signedLess(a, b) ? a : b; }
};
struct MaxS {
  OF_TWO(apply) { return w.signedLess(a, b) ? b : a; }
};

/// The result is one bit wide.
struct Comparison {};
struct Equal : Comparison {
  OF_TWO(apply) { return a == b; }
};
struct NotEqual : Comparison {
  OF_TWO(apply) { return a != b; }
};
struct LessU : Comparison {
  OF_TWO(apply) { return a < b; }
};
struct LessS : Comparison {
  OF_TWO(apply) { return w.signedLess(a, b); }
};
struct AtMostU : Comparison {
  OF_TWO(apply) { return a <= b; }
};
struct AtMostS : Comparison {
  OF_TWO(apply) { return !w.signedLess(b, a); }
};

struct Shift {
  static constexpr const char *rule = "oversized-shift";
  static constexpr const char *cause = "shifts by its width or more";
  OF_TWO(poisons) { return b >= w.bits; }
};
struct Shl : Shift {
  OF_TWO(apply) { return w.wrap(a << static_cast<uint64_t>(b)); }
};
struct ShrU : Shift {
  OF_TWO(apply) { return a >> static_cast<uint64_t>(b); }
};
struct ShrS : Shift {
  OF_TWO(apply) {
    W flip = w.isNegative(a) ? w.ones : W(0);
    return ((a ^ flip) >> static_cast<uint64_t>(b)) ^ flip;
  }
};

struct Division : Slow {
  static constexpr std::pair uses = {"a division by -1", "a divisor"};
  template <class W>
  static std::pair<W, W> worst(const Width<W> &w) {
    return {w.sign, 0};
  }
  OF_TWO(traps) {
    return b == 0 ? Trap{"division-by-zero", "divides by zero"} : Trap{};
  }
};
struct DivU : Division {
  OF_TWO(apply) { return a / b; }
};
struct RemU : Division {
  OF_TWO(apply) { return a % b; }
};
struct CeilDivU : Division {
  OF_TWO(apply) { return a == 0 ? a : (a - 1) / b + 1; }
};

struct SignedDivision : Division {
  OF_TWO(traps) {
    if (a == w.sign && b == w.ones)
      return Trap{"division-overflow", "divides the least integer by -1"};
    return Division::traps(a, b, w);
  }
  OF_TWO(signsDiffer) { return w.isNegative(a) != w.isNegative(b); }
  /// The quotient of the magnitudes by `Unsigned`, under the quotient's sign.
  template <class Unsigned, class W>
  static W quotient(const W &a, const W &b, const Width<W> &w) {
    return w.negateIf(signsDiffer(a, b, w),
                      Unsigned::apply(w.magnitude(a), w.magnitude(b), w));
  }
};
struct DivS : SignedDivision {
  OF_TWO(apply) { return quotient<DivU>(a, b, w); }
};
struct CeilDivS : SignedDivision {
  OF_TWO(apply) {
    return signsDiffer(a, b, w) ? quotient<DivU>(a, b, w)
                                : quotient<CeilDivU>(a, b, w);
  }
};
struct FloorDivS : SignedDivision {
  OF_TWO(apply) {
    return signsDiffer(a, b, w) ? quotient<CeilDivU>(a, b, w)
                                : quotient<DivU>(a, b, w);
  }
};
struct RemS : SignedDivision {
  OF_TWO(apply) {
    return w.negateIf(w.isNegative(a), w.magnitude(a) % w.magnitude(b));
  }
};

/// A negative power is a reciprocal, truncated toward zero.
struct Power : Slow {
  static constexpr std::pair uses = {"a negative power", "a power of zero"};
  template <class W>
  static std::pair<W, W> worst(const Width<W> &w) {
    return {0, w.ones};
  }
  OF_TWO(traps) {
    return a == 0 && w.isNegative(b)
               ? Trap{"division-by-zero", "raises zero to a negative power"}
               : Trap{};
  }
  OF_TWO(apply) {
    if (w.isNegative(b) && a != 1 && a != w.ones)
      return W(0);
    W result = 1, square = a;
    for (W rest = b; rest != 0; rest >>= 1) {
      if ((rest & 1) != 0)
        result = w.wrap(result * square);
      square = w.wrap(square * square);
    }
    return result;
  }
};

// Ops of one operand take it twice.
struct Abs {
  OF_TWO(apply) { return w.magnitude(a); }
};
struct LeadingZeros : Slow {
  OF_TWO(apply) { return W(w.bits - activeBits(a)); }
};
struct TrailingZeros : Slow {
  OF_TWO(apply) { return W(a == 0 ? w.bits : activeBits(a & w.negate(a)) - 1); }
};
struct CountOnes : Slow {
  OF_TWO(apply) {
    unsigned count = 0;
    for (W rest = a; rest != 0; rest &= rest - 1)
      ++count;
    return W(count);
  }
};
struct ReverseBits : Slow {
  OF_TWO(apply) {
    W result = 0;
    for (unsigned bit = 0; bit < w.bits; ++bit)
      result = (result << 1) | ((a >> bit) & 1);
    return result;
  }
};

#undef OF_TWO

} // namespace bittrue::semantics
