// An integer of any size in one word. A proof holds tens of millions of them,
// and nearly all are small.
#pragma once

#include "data/Tensor.h"

#include "llvm/ADT/Hashing.h"

#include <bit>
#include <compare>

namespace bittrue::prove {

class Int {
public:
  Int() = default;
  template <std::integral T>
  Int(T value) {
    if (std::cmp_less(+value, smallLimit) &&
        std::cmp_greater_equal(+value, -smallLimit))
      word = static_cast<int64_t>(value) * 2;
    else
      *this = Int(BigInt(value));
  }
  explicit Int(const BigInt &value);
  Int(const Int &other) : word(other.word) {
    if (!isSmall())
      ++large().users;
  }
  Int(Int &&other) noexcept : word(std::exchange(other.word, 0)) {}
  Int &operator=(Int other) noexcept {
    std::swap(word, other.word);
    return *this;
  }
  ~Int() {
    if (!isSmall())
      release();
  }

  static Int power(unsigned exponent) { return Int(1) << exponent; }
  static Int ones(unsigned bits) { return power(bits) - 1; }

  /// Whether it has at most 63 bits, with its sign.
  bool isSmall() const { return !(word & 1); }
  BigInt big() const { return isSmall() ? BigInt(small()) : large().value; }
  /// The lowest 64 bits of the two's complement.
  uint64_t lowWord() const {
    return isSmall() ? small() : static_cast<uint64_t>(low(64).big());
  }

  friend Int operator+(const Int &a, const Int &b) {
    Int sum;
    if (areSmall(a, b) && !__builtin_add_overflow(a.word, b.word, &sum.word))
      return sum;
    sum.word = 0;
    return slowly('+', a, b);
  }
  friend Int operator-(const Int &a, const Int &b) {
    Int rest;
    if (areSmall(a, b) && !__builtin_sub_overflow(a.word, b.word, &rest.word))
      return rest;
    rest.word = 0;
    return slowly('-', a, b);
  }
  friend Int operator*(const Int &a, const Int &b) {
    Int product;
    if (areSmall(a, b) &&
        !__builtin_mul_overflow(a.word, b.small(), &product.word))
      return product;
    product.word = 0;
    return slowly('*', a, b);
  }
  Int operator-() const { return 0 - *this; }
  /// These two round toward zero. `b` is not 0.
  friend Int operator/(const Int &a, const Int &b) {
    return areSmall(a, b) ? a.small() / b.small() : slowly('/', a, b);
  }
  friend Int operator%(const Int &a, const Int &b) { return a - a / b * b; }
  Int operator<<(unsigned bits) const {
    return bits < 62 ? *this * (int64_t{1} << bits) : slowly('<', *this, bits);
  }
  /// Rounds down.
  Int operator>>(unsigned bits) const {
    return isSmall() ? small() >> std::min(bits, 63U)
                     : slowly('>', *this, bits);
  }
  /// On the two's complement.
  friend Int operator&(const Int &a, const Int &b) {
    return areSmall(a, b) ? a.small() & b.small() : slowly('&', a, b);
  }
  friend Int operator|(const Int &a, const Int &b) { return a + b - (a & b); }
  friend Int operator^(const Int &a, const Int &b) {
    return a + b - 2 * (a & b);
  }
  Int operator~() const { return -1 - *this; }

  friend bool operator==(const Int &a, const Int &b) {
    return a.word == b.word ||
           (a.word & b.word & 1 && a.large().value == b.large().value);
  }
  friend std::strong_ordering operator<=>(const Int &a, const Int &b) {
    return areSmall(a, b) ? a.word <=> b.word : slowly('?', a, b).word <=> 0;
  }

  /// The number in [0, 2^bits) with the same low bits.
  Int low(unsigned bits) const {
    return isSmall() && bits < 62 ? Int(small() & ((int64_t{1} << bits) - 1))
                                  : *this - (*this >> bits << bits);
  }
  /// The same in [-2^(bits-1), 2^(bits-1)).
  Int signedLow(unsigned bits) const;
  /// Without a sign bit; for a negative number, that of its complement.
  unsigned length() const {
    return isSmall() ? std::bit_width<uint64_t>(small() ^ word >> 63)
                     : slowly('#', *this, 0).small();
  }
  /// More than any width for 0.
  unsigned trailingZeros() const;
  Int magnitude() const { return *this < 0 ? -*this : *this; }
  /// `divisor` is positive.
  Int floorOver(const Int &divisor) const;

  friend llvm::hash_code hash_value(const Int &value) { // NOLINT: LLVM's name
    return llvm::hash_value(value.lowWord());
  }

private:
  static constexpr int64_t smallLimit = int64_t{1} << 62;
  struct Large {
    BigInt value;
    uint64_t users = 1;
  };

  static bool areSmall(const Int &a, const Int &b) {
    return !((a.word | b.word) & 1);
  }
  int64_t small() const { return word >> 1; }
  Large &large() const { return *std::bit_cast<Large *>(word - 1); }
  [[gnu::cold]] void release();
  /// Beside C's operators, `?` gives the sign of a - b and `#` the length of a.
  [[gnu::cold]] static Int slowly(char op, const Int &a, const Int &b);

  /// Twice a number that is within `smallLimit`, or else one more than the
  /// address of a Large.
  int64_t word = 0;
};

Int gcd(Int a, Int b);

/// Both ends are included.
struct Interval {
  Int low, high;

  /// The numbers of an integer type.
  static Interval ofType(unsigned width, bool isSigned) {
    Int half = Int::power(width - 1);
    return isSigned ? Interval{-half, half - 1} : Interval{0, half * 2 - 1};
  }
  bool contains(const Interval &other) const {
    return low <= other.low && other.high <= high;
  }
  Int span() const { return high - low; }
  /// The bits that hold it, of which one is a sign if `low` is negative.
  unsigned width() const {
    return std::max(std::max(low.length(), high.length()) + (low < 0), 1U);
  }

  Interval operator+(const Interval &other) const {
    return {low + other.low, high + other.high};
  }
  Interval operator*(const Int &factor) const {
    return factor < 0 ? Interval{high * factor, low * factor}
                      : Interval{low * factor, high * factor};
  }
  Interval operator*(const Interval &other) const {
    return (*this * other.low).hull(*this * other.high);
  }
  Interval hull(const Interval &other) const {
    return {std::min(low, other.low), std::max(high, other.high)};
  }
  Interval meet(const Interval &other) const {
    return {std::max(low, other.low), std::min(high, other.high)};
  }
  bool operator==(const Interval &) const = default;
};

} // namespace bittrue::prove
