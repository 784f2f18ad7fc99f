// The word that holds a number of a given width, and what is done to its bits.
//
// A word is a machine integer up to 64 bits and a `_BitInt` of whole 64-bit
// limbs above. The bits past the number's width always repeat its sign, or are
// zero if it has none, so a plain cast between words keeps the value.
#pragma once

#include "faults.h"

#include <stdint.h>

// Constant tables then cost no code. C++17 would want every member initialised.
#if __cplusplus >= 202002L
#define BITTRUE_CONSTEXPR constexpr
#else
#define BITTRUE_CONSTEXPR inline
#endif

typedef long long ap_slong;
typedef unsigned long long ap_ulong;

namespace bittrue_ap {

template <bool Condition>
struct Enable {};
template <>
struct Enable<true> {
  using type = int;
};
/// `If<condition> = 0` as a template parameter constrains an overload.
template <bool Condition>
using If = typename Enable<Condition>::type;

/// The same for an operator, as its last template parameter: two members of
/// `Pair<Left, Right>` must hold. bittrue's own kernels apply none to other
/// types, and are spared the test at every use.
#ifdef BITTRUE_AP_LEAN
#define BITTRUE_ONLY_IF(...) int = 0
#define BITTRUE_UNLESS_LEAN(...)
#else
#define BITTRUE_ONLY_IF(first, second)                                         \
  If<(Pair<Left, Right>::first) && (Pair<Left, Right>::second)> = 0
#define BITTRUE_UNLESS_LEAN(...) __VA_ARGS__
#endif

template <bool First, class Then, class Else>
using Choose = __type_pack_element<First, Else, Then>;

constexpr int larger(int a, int b) { return a > b ? a : b; }
constexpr int smaller(int a, int b) { return a < b ? a : b; }

constexpr int wordBits(int width) {
  return width <= 8    ? 8
         : width <= 16 ? 16
         : width <= 32 ? 32
                       : (width + 63) / 64 * 64;
}

template <int Size, bool Signed>
struct SizedWord {
  using type = Choose<Signed, _BitInt(Size), unsigned _BitInt(Size)>;
};
#define BITTRUE_MACHINE_WORD(size, name)                                       \
  template <bool Signed>                                                       \
  struct SizedWord<size, Signed> {                                             \
    using type = Choose<Signed, signed name, unsigned name>;                   \
  };
BITTRUE_MACHINE_WORD(8, char)
BITTRUE_MACHINE_WORD(16, short)
BITTRUE_MACHINE_WORD(32, int)
BITTRUE_MACHINE_WORD(64, long long)
#undef BITTRUE_MACHINE_WORD

template <int Width, bool Signed>
using Word = typename SizedWord<wordBits(Width), Signed>::type;

template <class Type>
using Unsigned = typename SizedWord<8 * sizeof(Type), false>::type;

/// The low `width` bits of `value` as a `word`. A macro, so that the commonest
/// step of all costs no instantiation and, at -O0, no call.
#define BITTRUE_WRAP(word, width, value)                                       \
  word(word(::bittrue_ap::Unsigned<word>(value)                                \
            << (8 * sizeof(word) - (width))) >>                                \
       (8 * sizeof(word) - (width)))

/// The same for a width that is no template argument, after a shift left.
template <class Type>
constexpr Type wrapped(Unsigned<Type> bits, int width, int scale = 0) {
  return BITTRUE_WRAP(Type, width, bits << scale);
}

/// The base of every number, which owns its word.
template <class Type>
struct Bits {
  Type V;
};

/// `count` ones, from none to a word full.
template <class Type>
constexpr Unsigned<Type> lowOnes(int count) {
  using Mask = Unsigned<Type>;
  return count ? Mask(Mask(-1) >> (8 * sizeof(Type) - count)) : Mask(0);
}

/// Shifts left, or right if `amount` is negative, by any distance.
template <class Type>
constexpr Type shifted(Type value, long long amount) {
  constexpr int size = 8 * sizeof(Type);
  if (amount >= 0)
    return amount < size ? Type(Unsigned<Type>(value) << amount) : Type(0);
  return amount > -size ? Type(value >> -amount) : Type(value < 0 ? -1 : 0);
}

template <class Type>
constexpr Unsigned<Type> magnitudeOf(Type value) {
  return value < 0 ? Unsigned<Type>(0 - Unsigned<Type>(value))
                   : Unsigned<Type>(value);
}

/// The position above the highest one of an unsigned word.
template <class Type>
constexpr int activeBits(Type value) {
  constexpr int size = 8 * sizeof(Type);
  return size - __builtin_clzg(value, size);
}

/// The low `count` bits of an unsigned word in the opposite order.
template <class Type>
constexpr Type reversed(Type value, int count) {
  Type result = 0;
  for (; count > 0; --count, value >>= 1)
    result = Type(result << 1 | (value & 1));
  return result;
}

} // namespace bittrue_ap
