// A word of a few hundred bits: an unsigned integer modulo 2^(64 N). Its size
// is fixed, so it needs none of the bookkeeping of a BigInt. It does not
// divide.
#pragma once

#include "interp/semantics/Word.h"

#include <array>

namespace bittrue {

template <unsigned N>
struct Words {
  Words(uint64_t low = 0) : parts{low} {}
  explicit operator uint64_t() const { return parts[0]; }

  /// Part `at` of the result is `part(at)`, asked from the lowest up.
  [[gnu::always_inline]] static Words of(auto part) {
    Words result;
#pragma clang loop unroll(full)
    for (unsigned at = 0; at < N; ++at)
      result.parts[at] = part(at);
    return result;
  }

  friend Words operator&(const Words &a, const Words &b) {
    return of([&](unsigned at) { return a.parts[at] & b.parts[at]; });
  }
  friend Words operator|(const Words &a, const Words &b) {
    return of([&](unsigned at) { return a.parts[at] | b.parts[at]; });
  }
  friend Words operator^(const Words &a, const Words &b) {
    return of([&](unsigned at) { return a.parts[at] ^ b.parts[at]; });
  }

  friend Words operator+(const Words &a, const Words &b) {
    unsigned long carry = 0;
    return of([&](unsigned at) {
      return __builtin_addcl(a.parts[at], b.parts[at], carry, &carry);
    });
  }
  friend Words operator-(const Words &a, const Words &b) {
    unsigned long borrow = 0;
    return of([&](unsigned at) {
      return __builtin_subcl(a.parts[at], b.parts[at], borrow, &borrow);
    });
  }
  friend Words operator*(const Words &a, const Words &b) {
    Words product;
#pragma clang loop unroll(full)
    for (unsigned row = 0; row < N; ++row) {
      UInt128 sum = 0;
      for (unsigned at = row; at < N; ++at) {
        sum = (sum >> 64) + product.parts[at] +
              UInt128{a.parts[row]} * b.parts[at - row];
        product.parts[at] = static_cast<uint64_t>(sum);
      }
    }
    return product;
  }

  friend Words operator<<(const Words &a, uint64_t amount) {
    return of([&](unsigned at) {
      return static_cast<uint64_t>(
          a.pairAt(at - amount / 64 - 1) << amount % 64 >> 64);
    });
  }
  friend Words operator>>(const Words &a, uint64_t amount) {
    return of([&](unsigned at) {
      return static_cast<uint64_t>(a.pairAt(at + amount / 64) >> amount % 64);
    });
  }

  friend bool operator==(const Words &a, const Words &b) {
    uint64_t differing = 0;
    for (unsigned at = 0; at < N; ++at)
      differing |= a.parts[at] ^ b.parts[at];
    return differing == 0;
  }
  friend bool operator<(const Words &a, const Words &b) {
    unsigned long borrow = 0;
    for (unsigned at = 0; at < N; ++at)
      __builtin_subcl(a.parts[at], b.parts[at], borrow, &borrow);
    return borrow;
  }
  friend bool operator<=(const Words &a, const Words &b) { return !(b < a); }
  friend bool operator>=(const Words &a, const Words &b) { return !(a < b); }

  /// The lowest first.
  std::array<uint64_t, N> parts;

private:
  /// Parts `at` and `at + 1`, with zeros beyond both ends.
  UInt128 pairAt(uint64_t at) const {
    auto part = [&](uint64_t which) { return which < N ? parts[which] : 0; };
    return UInt128{part(at + 1)} << 64 | part(at);
  }
};

} // namespace bittrue
