// The faults of the vendor's headers, which these repeat bit for bit, and the
// means by which a check finds out that one of them caused a mismatch.
#pragma once

#include <stdio.h>

namespace bittrue_ap {

/// docs/hls-types.md states the rule of each.
enum class Fault {
  SmallNegativeReal,
  FractionToInteger,
  WideToNative,
  RealExponent,
  LowestQuotient,
  WideQuotient,
  WideProduct,
  MixedQuotient,
  MixedComparison,
  SymmetricComparison,
  ResultType,
  OddParity,
  WideNand,
  WideRotation,
  RangeReduction,
  RangeUpdate,
  WideReference,
  Text,
  Last = Text
};

/// `BITTRUE_FAULTY(fault, vendors, exact)` is `vendors`. Only under the headers
/// in mended/ is `exact` compiled at all; the program then defines
/// `mendedFaults`, with a bit set for each fault that it is to do without.
#ifdef BITTRUE_AP_MENDED
extern const unsigned mendedFaults;

template <class Type>
constexpr Type unlessMended(Fault fault, Type vendors, Type exact) {
  return vendors == exact || !(mendedFaults >> int(fault) & 1) ? vendors
                                                               : exact;
}
#define BITTRUE_FAULTY(fault, vendors, ...)                                    \
  ::bittrue_ap::unlessMended<__remove_cvref(decltype(vendors))>(               \
      ::bittrue_ap::Fault::fault, vendors, __VA_ARGS__)
#else
#define BITTRUE_FAULTY(fault, vendors, ...) (vendors)
#endif

/// Ends the run where the vendor's headers assert or trap.
[[noreturn]] inline void fail(const char *what) {
  fprintf(stderr, "ERROR: %s\n", what);
  __builtin_abort();
}

/// `csim::host::confine`, which is there only in the process of a check.
[[gnu::weak]] void checkingHost() __asm__("_ZN4csim4host7confineEv");

/// For an expression that has a plain meaning, but no result on the vendor's
/// headers. A check drops what a program prints, so there this ends the trial;
/// a testbench is warned, and goes on with the plain meaning.
inline void noVendorResult(const char *why) {
  if (checkingHost)
    fail(why);
  static const char *last = nullptr;
  if (why != last)
    fprintf(stderr, "WARNING: %s\n", why);
  last = why;
}

} // namespace bittrue_ap
