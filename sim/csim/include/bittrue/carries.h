// Wide products and quotients as the vendor's headers compute them, which is
// wrong for some operands with long runs of ones. wide.h has the exact ones.
#pragma once

#include "wide.h"

namespace bittrue_ap {

using DoubleLimb = unsigned _BitInt(128);

/// Adds `a * b` to a zeroed `product`, a row for each 64-bit limb of `b`. The
/// vendor builds each step from 32-bit halves, and notices an overflow of their
/// middle column only if it leaves that column zero.
inline void multiplyLosingCarries(uint64_t *product, const uint64_t *a,
                                  const uint64_t *b, int count) {
  for (int row = 0; row < count; ++row) {
    uint64_t carry = 0, low = uint32_t(b[row]), high = b[row] >> 32;
    for (int i = 0; b[row] && row + i < count; ++i) {
      DoubleLimb middle = ((DoubleLimb(carry) + uint32_t(a[i]) * low) >> 32) +
                          (a[i] >> 32) * low + uint32_t(a[i] * high);
      DoubleLimb step = DoubleLimb(a[i]) * b[row] + carry + product[row + i];
      if (middle > DoubleLimb(1) << 64)
        step -= DoubleLimb(1) << 96;
      product[row + i] = uint64_t(step);
      carry = uint64_t(step >> 64);
    }
  }
}

/// No carry is lost below this bit.
constexpr int exactProductBits = 160;

template <class Type>
Type vendorProduct(Type a, Type b) {
  struct Limbs {
    uint64_t at[sizeof(Type) / 8];
  } product = {};
  multiplyLosingCarries(product.at, __builtin_bit_cast(Limbs, a).at,
                        __builtin_bit_cast(Limbs, b).at, sizeof(Type) / 8);
  return __builtin_bit_cast(Type, product);
}

/// The next digit of Knuth's long division, from three digits of the remainder
/// and two of the divisor. Each points at its highest.
inline uint64_t guessDigit(const uint32_t *rest, const uint32_t *divisor) {
  constexpr uint64_t base = uint64_t(1) << 32;
  uint64_t top = rest[0] * base + rest[-1];
  uint64_t guess = top / divisor[0], spare = top % divisor[0];
  for (int tries = 0;
       tries < 2 && spare < base &&
       (guess == base || guess * divisor[-1] > spare * base + rest[-2]);
       ++tries, spare += divisor[0])
    --guess;
  return guess;
}

/// Knuth's long division of the `count` digits of `rest`, which has one more,
/// by the `used` digits of a divisor whose top bit is set. Where a guess proves
/// too high, the vendor adds the divisor back not to the negative remainder but
/// to its magnitude, and goes on with that.
inline void divideAddingToMagnitude(uint32_t *quotient, uint32_t *rest,
                                    int count, const uint32_t *divisor,
                                    int used) {
  for (int place = count - used; place >= 0; --place) {
    uint64_t guess = guessDigit(rest + place + used, divisor + used - 1);
    DoubleLimb owed = 0;
    for (int i = 0; place + i <= count && (i < used || owed); ++i) {
      owed += i < used ? guess * divisor[i] : 0;
      auto digit = uint32_t(owed);
      owed = (owed >> 32) + (rest[place + i] < digit);
      rest[place + i] -= digit;
    }
    quotient[place] = uint32_t(guess) - (owed != 0);
    if (owed == 0)
      continue;
    uint64_t sum = 1;
    for (int i = 0; i <= count; ++i, sum >>= 32)
      rest[i] = uint32_t(sum += uint32_t(~rest[i]));
    sum = 0;
    for (int i = 0; i <= used; ++i, sum >>= 32)
      rest[place + i] = uint32_t(sum += uint64_t(rest[place + i]) +
                                        (i < used ? divisor[i] : 0));
  }
}

/// `divide`, for a word of over 64 bits.
template <bool Remainder, class Type>
constexpr Type vendorDivide(Type a, Type b) {
  using Wider = Word<8 * sizeof(Type) + 64, false>;
  Wider dividend = magnitudeOf(a), divisor = magnitudeOf(b);
  if (dividend >> 64 == 0 || divisor >> 32 == 0 || dividend <= divisor)
    return divide<Remainder>(a, b);
  int used = (activeBits(divisor) + 31) / 32;
  int scale = 32 * used - activeBits(divisor);
  Digits<Wider> quotient = {};
  auto rest = __builtin_bit_cast(Digits<Wider>, dividend << scale);
  divideAddingToMagnitude(
      quotient.at, rest.at, (activeBits(dividend) + 31) / 32,
      __builtin_bit_cast(Digits<Wider>, divisor << scale).at, used);
  Wider result = __builtin_bit_cast(Wider, Remainder ? rest : quotient);
  if (Remainder)
    result = (result & lowOnes<Wider>(32 * used)) >> scale;
  return Type((a < 0) != (!Remainder && b < 0) ? -result : result);
}

} // namespace bittrue_ap
