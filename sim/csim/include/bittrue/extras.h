// What the vendor's headers bring along beside the types, and HLS code has come
// to rely on: standard headers, macros and a few free functions.
#pragma once

#include "fixed.h"

// With <math.h> and <stdlib.h>, `exp` and `abs` of a float are floats even
// without `std::`, so these decide results as well as what compiles.
// NOLINTBEGIN(modernize-deprecated-headers)
#include <math.h>
#include <stdlib.h>
#include <string.h>
// NOLINTEND(modernize-deprecated-headers)

#include <cassert>
#include <cfenv>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iomanip>
#include <iostream>
#include <limits>
#include <sstream>
#include <string>

#ifndef AP_INT_MAX_W
#define AP_INT_MAX_W 1024
#endif
#ifndef AP_ASSERT
#define AP_ASSERT(condition, message) assert((condition) && (message))
#endif
#define AP_MAX(a, b) ((a) > (b) ? (a) : (b))
#define AP_MIN(a, b) ((a) < (b) ? (a) : (b))
#define AP_ABS(a) ((a) >= 0 ? (a) : -(a))
#define ap_bigint ap_int
#define ap_biguint ap_uint

#ifndef SYSTEMC_INCLUDED
#define SC_RND AP_RND
#define SC_RND_ZERO AP_RND_ZERO
#define SC_RND_MIN_INF AP_RND_MIN_INF
#define SC_RND_INF AP_RND_INF
#define SC_RND_CONV AP_RND_CONV
#define SC_TRN AP_TRN
#define SC_TRN_ZERO AP_TRN_ZERO
#define SC_SAT AP_SAT
#define SC_SAT_ZERO AP_SAT_ZERO
#define SC_SAT_SYM AP_SAT_SYM
#define SC_WRAP AP_WRAP
#define SC_WRAP_SM AP_WRAP_SM
#define SC_BIN 2
#define SC_OCT 8
#define SC_DEC 10
#define SC_HEX 16
#endif

template <int Width, int, bool Signed, ap_q_mode, ap_o_mode, int>
using af_range_ref = ap_range_ref<Width, Signed, true>;
template <int Width, int, bool Signed, ap_q_mode, ap_o_mode, int>
using af_bit_ref = ap_bit_ref<Width, Signed, true>;

namespace bittrue_ap {

template <class Type>
using IfFixed = If<Operand<Type>::isFixed>;

// These set their first argument, and are found through it.
template <class Type, IfFixed<Type> = 0>
void b_not(Type &result, const Type &number) {
  result.V = (~number).V;
}
template <class Type, IfFixed<Type> = 0>
void b_and(Type &result, const Type &a, const Type &b) {
  result.V = a.V & b.V;
}
template <class Type, IfFixed<Type> = 0>
void b_or(Type &result, const Type &a, const Type &b) {
  result.V = a.V | b.V;
}
template <class Type, IfFixed<Type> = 0>
void b_xor(Type &result, const Type &a, const Type &b) {
  result.V = a.V ^ b.V;
}

/// The lowest signed number stays as it is.
template <class Type, class From, IfFixed<Type> = 0, IfFixed<From> = 0>
void neg(Type &result, const From &number) {
  constexpr int spare = !Operand<From>::format.isSigned;
  result = ap_fixed<From::width + spare, From::iwidth + spare>(-number);
}

/// These two shift in a format with the room of both arguments.
template <class Type, class From, IfFixed<Type> = 0, IfFixed<From> = 0>
void lshift(Type &result, const From &number, int places) {
  constexpr Format from = Operand<From>::format;
  constexpr int whole = larger(Type::iwidth, from.whole);
  result = Number<true, whole + from.fraction(), whole, from.isSigned>(number)
           << places;
}
template <class Type, class From, IfFixed<Type> = 0, IfFixed<From> = 0>
void rshift(Type &result, const From &number, int places) {
  constexpr Format from = Operand<From>::format;
  constexpr int width =
      from.whole + larger(Operand<Type>::fraction, from.fraction());
  result = Number<true, width, from.whole, from.isSigned>(number) >> places;
}

} // namespace bittrue_ap
