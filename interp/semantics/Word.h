// The words that integers are computed in: 64 bits, 128 bits, or BigInt. A word
// always holds its integer's bits as a number in [0, 2^width).
#pragma once

#include "data/Tensor.h"

#include <bit>

namespace bittrue {

using UInt128 = unsigned __int128;

/// The number of bits up to and including the highest one that is set.
inline unsigned activeBits(uint64_t value) { return std::bit_width(value); }
inline unsigned activeBits(UInt128 value) {
  auto high = static_cast<uint64_t>(value >> 64);
  return high ? 64 + activeBits(high)
              : activeBits(static_cast<uint64_t>(value));
}
inline unsigned activeBits(const BigInt &value) {
  return value == 0 ? 0 : msb(value) + 1;
}

/// Two's complement at one width, in the word W.
template <class W>
struct Width {
  explicit Width(unsigned bits)
      : bits(bits), sign(W(1) << (bits - 1)), ones(sign | (sign - 1)) {}

  W wrap(const W &value) const { return value & ones; }
  bool isNegative(const W &value) const { return value >= sign; }
  W negate(const W &value) const { return wrap((value ^ ones) + 1); }
  W negateIf(bool condition, const W &value) const {
    return condition ? negate(value) : value;
  }
  W magnitude(const W &value) const {
    return negateIf(isNegative(value), value);
  }
  bool signedLess(const W &a, const W &b) const {
    return (a ^ sign) < (b ^ sign);
  }

  unsigned bits;
  W sign;
  W ones;
};

} // namespace bittrue
