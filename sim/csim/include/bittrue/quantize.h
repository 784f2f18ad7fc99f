// Fits an exact value into a fixed-point format: first the rounding mode, then
// the overflow mode.
#pragma once

#include "operand.h"

namespace bittrue_ap {

/// Whether rounding adds one to the floor. `guard` is the first bit dropped,
/// and `sticky` says that a later one is set.
constexpr bool roundsUp(ap_q_mode mode, bool negative, bool odd, bool guard,
                        bool sticky) {
  switch (mode) {
  case AP_RND:
    return guard;
  case AP_RND_ZERO:
    return guard && (sticky || negative);
  case AP_RND_MIN_INF:
    return guard && sticky;
  case AP_RND_INF:
    return guard && (sticky || !negative);
  case AP_RND_CONV:
    return guard && (sticky || odd);
  case AP_TRN_ZERO:
    return negative && (guard || sticky);
  case AP_TRN:
    break;
  }
  return false;
}

/// The destination of a conversion. Its functions work in a signed word with
/// room for the source, the result and two bits more.
struct Target {
  int width;
  bool isSigned;
  ap_q_mode rounding;
  ap_o_mode overflow;
  int saturated;

  /// Sets the `saturated` top bits to those of the nearest extreme.
  template <class Work>
  constexpr Work saturateTop(Work bits, Work extreme) const {
    Work kept = Work(lowOnes<Work>(larger(width - saturated, 0)));
    return Work((bits & kept) | (extreme & ~kept));
  }

  /// Sign-magnitude wrapping runs back and forth between the extremes, which
  /// inverts the bits on every other pass.
  template <class Work>
  constexpr bool reflects(Work value, Work unrounded) const {
    bool bit = (value >> larger(width - larger(saturated, 1), 0)) & 1;
    if (saturated == 0)
      return bit != bool((unrounded >> width) & 1);
    return (bit == (value < 0)) == (saturated > 1);
  }

  /// `value * 2^shift`, of which the low `width` bits are the result.
  template <class Work>
  constexpr Work fit(Work value, int shift) const {
    Work unrounded = shifted(value, shift);
    Work rounded = unrounded;
    if (shift < 0 && rounding != AP_TRN)
      rounded += roundsUp(rounding, value < 0, unrounded & 1,
                          (value >> (-shift - 1)) & 1,
                          (value & Work(lowOnes<Work>(-shift - 1))) != 0);

    Work most = Work(lowOnes<Work>(width - isSigned));
    Work least = isSigned ? Work(~most | (overflow == AP_SAT_SYM)) : Work(0);
    if (rounded >= least && rounded <= most)
      return rounded;
    Work extreme = rounded < 0 ? least : most;
    if (overflow == AP_WRAP)
      return saturateTop(rounded, isSigned ? extreme : most);
    if (overflow == AP_WRAP_SM)
      return saturateTop(
          reflects(rounded, unrounded) ? Work(~rounded) : rounded, extreme);
    return overflow == AP_SAT_ZERO ? Work(0) : extreme;
  }
};

/// Whether these are the default modes, for which `rescaled` will do.
constexpr bool floorsAndWraps(ap_q_mode rounding, ap_o_mode overflow,
                              int saturated) {
  return rounding == AP_TRN && overflow == AP_WRAP && !saturated;
}

/// The low `width` bits of `value * 2^shift`, rounded down.
template <class Result, class Type>
constexpr Result rescaled(Type value, int shift, int width) {
  return wrapped<Result>(shift < 0 ? Result(shifted(value, shift))
                                   : shifted(Result(value), shift),
                         width);
}

/// Shifting further than this changes neither the rounding nor the overflow.
constexpr int usefulShift(int shift, int sourceWidth, int targetWidth) {
  return larger(-sourceWidth - 1, smaller(shift, targetWidth + 1));
}

/// The integer part of a fixed-point word, rounded toward zero as C does, or
/// else down. With no integer bits, the vendor starts from a one-bit zero,
/// which rounding a negative number up turns into -1.
template <class Result, int Width, int Whole, class Type>
constexpr Result integerPart(Type bits, bool towardZero = true) {
  if constexpr (Whole < 0)
    noVendorResult("the vendor's ap_fixed.h reads uninitialised memory to make "
                   "an integer of an ap_fixed with under 0 integer bits");
  if constexpr (Whole <= 0) {
    return BITTRUE_FAULTY(FractionToInteger, Result(-(bits < 0 && towardZero)),
                          Result(-(bits < 0 && !towardZero)));
  } else if constexpr (Whole >= Width) {
    return shifted(Result(bits), Whole - Width);
  } else {
    if (!towardZero)
      return Result(shifted(bits, Whole - Width));
    auto whole = Unsigned<Result>(shifted(magnitudeOf(bits), Whole - Width));
    return Result(bits < 0 ? 0 - whole : whole);
  }
}

} // namespace bittrue_ap
