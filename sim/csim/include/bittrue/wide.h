// Products and quotients of words. Clang expands those of a wide `_BitInt` in
// line, which takes minutes to compile at thousands of bits, so wide words go
// through loops over their digits instead.
#pragma once

#include "word.h"

namespace bittrue_ap {

/// A word as digits, the least significant first.
template <class Type>
struct Digits {
  static constexpr int count = sizeof(Type) / sizeof(uint32_t);
  uint32_t at[count];
};

inline int significantDigits(const uint32_t *digits, int count) {
  while (count > 0 && digits[count - 1] == 0)
    --count;
  return count;
}

/// Adds the low `count` digits of `a * b` to a zeroed `product`.
inline void multiplyDigits(uint32_t *product, const uint32_t *a,
                           const uint32_t *b, int count) {
  for (int i = 0, used = significantDigits(a, count); i < used; ++i) {
    uint64_t carry = 0;
    for (int j = 0; i + j < count; ++j, carry >>= 32) {
      carry += uint64_t(a[i]) * b[j] + product[i + j];
      product[i + j] = uint32_t(carry);
    }
  }
}

/// The 64 bits of `digits` from bit `position` up.
inline uint64_t windowAt(const uint32_t *digits, int count, int position) {
  unsigned _BitInt(128) window = 0;
  for (int i = position / 32 + 2; i >= position / 32; --i)
    window = window << 32 | (i < count ? digits[i] : 0);
  return uint64_t(window >> position % 32);
}

/// Subtracts `factor * divisor` from `rest`, unless that would be negative.
/// `divisor` has `used` digits, and `rest` has `count`, which is no fewer.
inline bool trySubtract(uint32_t *rest, int count, const uint32_t *divisor,
                        int used, uint32_t factor) {
  count = smaller(count, used + 1);
  uint64_t borrow = 0;
  for (int i = 0; i < count; ++i) {
    borrow += i < used ? uint64_t(divisor[i]) * factor : 0;
    uint32_t low = uint32_t(borrow);
    borrow = (borrow >> 32) + (rest[i] < low);
    rest[i] -= low;
  }
  if (borrow == 0)
    return true;
  uint64_t carry = 0;
  for (int i = 0; i < count; ++i, carry >>= 32) {
    carry += (i < used ? uint64_t(divisor[i]) * factor : 0) + rest[i];
    rest[i] = uint32_t(carry);
  }
  return false;
}

/// Long division into a zeroed `quotient`; `rest` turns from the dividend into
/// the remainder. Each digit is guessed from the divisor's top 32 bits, which
/// is never too low and at most two too high.
inline void divideDigits(uint32_t *quotient, uint32_t *rest,
                         const uint32_t *divisor, int count) {
  int used = significantDigits(divisor, count);
  int dropped = larger(32 * (used - 2) + activeBits(divisor[used - 1]), 0);
  uint64_t top = windowAt(divisor, count, dropped);
  for (int i = significantDigits(rest, count) - used; i >= 0; --i) {
    uint64_t guess = windowAt(rest + i, count - i, dropped) / top;
    quotient[i] = guess > UINT32_MAX ? UINT32_MAX : uint32_t(guess);
    while (!trySubtract(rest + i, count - i, divisor, used, quotient[i]))
      --quotient[i];
  }
}

/// The low bits of `a * b`.
template <class Type>
constexpr Type multiply(Type a, Type b) {
  if constexpr (sizeof(Type) <= 32) {
    using Promoted = decltype(Unsigned<Type>() + 0U);
    return Type(Promoted(a) * Promoted(b));
  } else {
    Digits<Type> product = {};
    multiplyDigits(product.at, __builtin_bit_cast(Digits<Type>, a).at,
                   __builtin_bit_cast(Digits<Type>, b).at, product.count);
    return __builtin_bit_cast(Type, product);
  }
}

/// `a % b` if `Remainder`, else `a / b`, as C rounds them.
template <bool Remainder, class Type>
constexpr Type divide(Type a, Type b) {
  if (b == 0)
    fail("division by zero");
  if constexpr (sizeof(Type) <= 16) {
    return Type(Remainder ? a % b : a / b);
  } else {
    Digits<Type> quotient = {};
    auto rest = __builtin_bit_cast(Digits<Type>, magnitudeOf(a));
    auto divisor = __builtin_bit_cast(Digits<Type>, magnitudeOf(b));
    divideDigits(quotient.at, rest.at, divisor.at, rest.count);
    Type result = __builtin_bit_cast(Type, Remainder ? rest : quotient);
    return (a < 0) != (!Remainder && b < 0) ? -result : result;
  }
}

} // namespace bittrue_ap
