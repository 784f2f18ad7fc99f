// The arithmetic that emitted kernels need beyond the operators of C++ and of
// the HLS types. Nothing here traps on a value that MLIR calls poison.
#pragma once

#include <ap_int.h>
#include <bittrue/wide.h>
#include <stdint.h>

namespace csim {

//===--- Indices ----------------------------------------------------------===//

inline int64_t floorDiv(int64_t a, int64_t b) {
  return a / b - (a % b != 0 && (a < 0) != (b < 0));
}
inline int64_t ceilDiv(int64_t a, int64_t b) {
  return a / b + (a % b != 0 && (a < 0) == (b < 0));
}
inline int64_t floorMod(int64_t a, int64_t b) { return a - floorDiv(a, b) * b; }
inline int64_t min(int64_t a, int64_t b) { return a < b ? a : b; }
inline int64_t max(int64_t a, int64_t b) { return a < b ? b : a; }

/// A loop's next index, which stops at `end` where the sum might overflow.
inline int64_t next(int64_t index, int64_t step, int64_t end) {
  return uint64_t(end) - uint64_t(index) > uint64_t(step) ? index + step : end;
}

//===--- Bits -------------------------------------------------------------===//

/// A shift amount. One that gives poison becomes 0.
inline unsigned amount(uint64_t bits, unsigned width) {
  return bits < width ? bits : 0;
}

/// From 64-bit words, the lowest first.
template <int Width>
ap_uint<Width> fromWords(const uint64_t *words) {
  ap_uint<Width> value = 0;
  for (int low = 0; low < Width; low += 64)
    value.range(min(low + 64, Width) - 1, low) = words[low / 64];
  return value;
}
template <int Width>
ap_uint<Width> wide(const uint64_t (&words)[(Width + 63) / 64]) {
  return fromWords<Width>(words);
}

inline bool isSlice(int64_t high, int64_t low, int width) {
  return 0 <= low && low <= high && high < width;
}

template <int Width>
ap_uint<Width> slice(ap_uint<Width> number, int64_t high, int64_t low) {
  if (!isSlice(high, low, Width))
    return 0;
  return number.range(int(high), int(low));
}

template <int Width>
ap_uint<Width> withSlice(ap_uint<Width> number, int64_t high, int64_t low,
                         ap_uint<Width> value) {
  if (isSlice(high, low, Width))
    number.range(int(high), int(low)) = value;
  return number;
}

template <int Width>
ap_uint<Width> reversed(ap_uint<Width> number) {
  return number.reverse();
}

template <int Width>
int countOnes(ap_uint<Width> number) {
  int count = 0;
  for (int bit = 0; bit < Width; ++bit)
    count += number.test(bit);
  return count;
}

template <int Width>
int leadingZeros(ap_uint<Width> number) {
  int count = 0;
  while (count < Width && !number.test(Width - 1 - count))
    ++count;
  return count;
}

template <int Width>
int trailingZeros(ap_uint<Width> number) {
  return leadingZeros(reversed(number));
}

template <class Fixed>
Fixed fixedFromBits(ap_uint<Fixed::width> bits) {
  Fixed value = 0;
  value.range(Fixed::width - 1, 0) = bits;
  return value;
}

//===--- Wide products and quotients --------------------------------------===//
//
// The operators of the HLS types lose carries in products of over 160 bits and
// in quotients of over 64. These go around them, through the limbs in which
// every set of headers keeps a number.

template <int Width>
auto limbsOf(ap_int<Width> number) {
  bittrue_ap::Word<Width, true> limbs;
  __builtin_memcpy(&limbs, &number, sizeof limbs);
  return limbs;
}
template <int Width>
ap_int<Width> fromLimbs(bittrue_ap::Word<Width, true> limbs) {
  limbs = bittrue_ap::wrapped<decltype(limbs)>(limbs, Width);
  ap_int<Width> number;
  __builtin_memcpy(static_cast<void *>(&number), &limbs, sizeof limbs);
  return number;
}

/// The low `Width` bits of `a * b`.
template <int Width>
ap_int<Width> product(ap_int<Width> a, ap_int<Width> b) {
  return fromLimbs<Width>(bittrue_ap::multiply(limbsOf(a), limbsOf(b)));
}

template <class Left, class Right, int Width = Left::width + 1>
ap_int<Width> quotient(const Left &a, const Right &b) {
  return fromLimbs<Width>(
      bittrue_ap::divide<false>(limbsOf<Width>(a), limbsOf<Width>(b)));
}

/// As with `%`, an unsigned dividend reads the divisor as unsigned too.
template <class Left, class Right, int Width = Left::width + 1>
ap_int<Width> remainder(const Left &a, const Right &b) {
  if (b.sign() && !Left(-1).sign())
    return a;
  return fromLimbs<Width>(
      bittrue_ap::divide<true>(limbsOf<Width>(a), limbsOf<Width>(b)));
}

/// A negative power is 1 divided by the positive one, toward zero.
template <int Width>
ap_int<Width> power(ap_int<Width> base, ap_int<Width> exponent) {
  if (exponent < 0 && base != 1 && base != -1)
    return 0;
  ap_int<Width> result = 1;
  for (int bit = 0; bit < Width; ++bit, base = product(base, base))
    if (exponent.test(bit))
      result = product(result, base);
  return result;
}

//===--- Floats -----------------------------------------------------------===//

/// A 16-bit float that computes as a `float`, which has over twice its digits.
template <int ExponentBits>
struct Float16 {
  static constexpr int fractionBits = 15 - ExponentBits;
  static constexpr int bias = (1 << (ExponentBits - 1)) - 1;
  static constexpr int hidden = 1 << fractionBits;
  static constexpr int infinity = 0x8000 - hidden;

  Float16() = default;
  /// Rounds once, to the nearest with ties to even.
  Float16(long double value) : bits(__builtin_signbit(value) ? 0x8000 : 0) {
    if (!__builtin_isfinite(value)) {
      bits |= infinity | (__builtin_isnan(value) ? hidden / 2 : 0);
      return;
    }
    int exponent = max(__builtin_ilogbl(value), 1 - bias);
    int64_t digits = __builtin_rintl(
        __builtin_ldexpl(__builtin_fabsl(value), fractionBits - exponent));
    bits |= min((exponent + bias - 1) * hidden + digits, infinity);
  }

  operator float() const {
    int exponent = (bits & infinity) >> fractionBits, digits = bits % hidden;
    float size = digits ? __builtin_nanf("") : __builtin_inff();
    if ((bits & infinity) != infinity)
      size = __builtin_ldexpf(digits + (exponent ? hidden : 0),
                              max(exponent, 1) - bias - fractionBits);
    return bits & 0x8000 ? -size : size;
  }

  uint16_t bits;
};
using float16 = Float16<5>;
using bfloat16 = Float16<8>;

template <class Real>
uint64_t bitsOf(Real value) {
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}

template <class Real>
Real floatFromBits(uint64_t bits) {
  Real value;
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

/// The float nearest to integer * 2^-fraction. A long double holds 64 bits
/// exactly, and the last of them stands for all that follow.
template <class Real, class Integer>
Real toFloat(const Integer &integer, int fraction = 0) {
  bool isNegative = integer.sign();
  if constexpr (Integer::width <= 64) {
    long double exact = integer.to_uint64();
    if (isNegative)
      exact = integer.to_int64();
    return fraction ? __builtin_ldexpl(exact, -fraction) : exact;
  } else {
    ap_uint<Integer::width> rest = integer;
    if (isNegative)
      rest = -integer;
    uint64_t high = 0, low = 0;
    bool sticky = false;
    int exponent = -64 - fraction;
    for (; !rest.iszero(); rest >>= 64, exponent += 64) {
      sticky |= low != 0;
      low = high;
      high = rest.to_uint64();
    }
    for (; high && !(high >> 63); low <<= 1, --exponent)
      high = high << 1 | low >> 63;
    long double size = __builtin_ldexpl(high | (sticky || low), exponent);
    return isNegative ? -size : size;
  }
}

/// `a * b + c` of 16-bit floats, to be rounded to one. The product is exact,
/// and an inexact sum is moved to its odd neighbour, so that it is never a tie.
inline double fusedMultiplyAdd(double a, double b, double c) {
  double product = a * b, sum = product + c, ofC = sum - product;
  double lost = (product - (sum - ofC)) + (c - ofC);
  uint64_t bits = bitsOf(sum);
  if (!__builtin_islessgreater(lost, 0.0) || bits % 2 == 1)
    return sum;
  return floatFromBits<double>((lost < 0) == (sum < 0) ? bits + 1 : bits - 1);
}

/// The sign goes by the integer itself, since a large one is even as a double.
template <class Integer>
double integerPower(double base, const Integer &exponent) {
  double size = __builtin_pow(__builtin_fabs(base), toFloat<double>(exponent));
  return exponent.test(0) ? __builtin_copysign(size, base) : size;
}

/// A float that an integer or fixed-point type can take.
inline double finite(double value) {
  return __builtin_isfinite(value) ? value : 0;
}

template <class Real>
bool isNormal(Real value) {
  if constexpr (sizeof value == 2)
    return (value.bits & Real::infinity) && __builtin_isfinite(float(value));
  else
    return __builtin_isnormal(value);
}

/// Named as in `arith.truncf`.
enum class Rounding {
  ToNearestEven,
  Downward,
  Upward,
  TowardZero,
  ToNearestAway
};

template <class Real>
Real narrowed(double value, Rounding rounding) {
  Real nearest = value;
  double size = __builtin_fabs(value), got = __builtin_fabs(nearest);
  if (!__builtin_islessgreater(size, got) ||
      rounding == Rounding::ToNearestEven)
    return nearest;
  uint64_t below = bitsOf(nearest) - (got > size);
  Real inner = floatFromBits<Real>(below);
  Real outer = floatFromBits<Real>(below + 1);
  if (rounding == Rounding::ToNearestAway)
    return value - inner == outer - value ? outer : nearest;
  return rounding == (value < 0 ? Rounding::Downward : Rounding::Upward)
             ? outer
             : inner;
}

/// These two give NaN if either operand is one, and put -0 below +0.
inline double minimum(double a, double b) {
  return __builtin_isnan(a) || a < b || (a == b && __builtin_signbit(a)) ? a
                                                                         : b;
}
inline double maximum(double a, double b) { return -minimum(-a, -b); }

/// These two prefer a number to a NaN.
inline double minNumber(double a, double b) {
  return __builtin_isnan(a) ? b : __builtin_isnan(b) ? a : minimum(a, b);
}
inline double maxNumber(double a, double b) { return -minNumber(-a, -b); }

} // namespace csim
