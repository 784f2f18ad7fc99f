// Schoolbook arithmetic on lists of bits. It uses no machine word, no Boost, no
// APInt and no _BitInt, so it shares nothing with any engine.
#pragma once

#include <algorithm>
#include <vector>

namespace bittrue::oracle {

/// Two's complement, the lowest bit first. Operands have one width.
using Bits = std::vector<char>;

inline Bits resize(Bits a, size_t width, bool isSigned) {
  a.resize(width, isSigned && a.back());
  return a;
}

inline Bits number(size_t value, size_t width) {
  Bits bits(width);
  for (size_t at = 0; at < width && value; ++at, value /= 2)
    bits[at] = value % 2;
  return bits;
}

inline bool isZero(const Bits &a) { return std::ranges::count(a, 1) == 0; }
inline bool isNegative(const Bits &a) { return a.back(); }

inline Bits bitwise(Bits a, const Bits &b, bool (*gate)(bool, bool)) {
  std::ranges::transform(a, b, a.begin(), gate);
  return a;
}

inline Bits invert(const Bits &a) {
  return bitwise(a, a, [](bool bit, bool) { return !bit; });
}

inline Bits add(Bits a, const Bits &b, int carry = 0) {
  for (size_t at = 0; at < a.size(); ++at) {
    int sum = a[at] + b[at] + carry;
    a[at] = sum % 2;
    carry = sum / 2;
  }
  return a;
}

inline Bits subtract(const Bits &a, const Bits &b) {
  return add(a, invert(b), 1);
}
inline Bits negate(const Bits &a) { return subtract(Bits(a.size()), a); }
inline Bits magnitude(const Bits &a) { return isNegative(a) ? negate(a) : a; }

inline bool less(const Bits &a, const Bits &b, bool isSigned) {
  size_t width = a.size() + 1;
  return isNegative(
      subtract(resize(a, width, isSigned), resize(b, width, isSigned)));
}

inline Bits shiftLeft(Bits a, size_t amount) {
  a.insert(a.begin(), amount, 0);
  a.resize(a.size() - amount);
  return a;
}

inline Bits shiftRight(const Bits &a, size_t amount, bool isSigned) {
  Bits longer = resize(a, a.size() + amount, isSigned);
  return {longer.begin() + amount, longer.end()};
}

inline Bits multiply(const Bits &a, const Bits &b) {
  Bits product(a.size());
  for (size_t at = 0; at < b.size(); ++at)
    if (b[at])
      product = add(product, shiftLeft(a, at));
  return product;
}

struct Division {
  Bits quotient, remainder;
};

/// Toward zero; `b` is not zero.
inline Division divide(const Bits &a, const Bits &b, bool isSigned) {
  if (isSigned) {
    auto [quotient, remainder] = divide(magnitude(a), magnitude(b), false);
    return {isNegative(a) != isNegative(b) ? negate(quotient) : quotient,
            isNegative(a) ? negate(remainder) : remainder};
  }
  size_t width = a.size();
  Bits quotient(width), rest(width + 2), divisor = resize(b, width + 2, false);
  for (size_t at = width; at-- > 0;) {
    rest = shiftLeft(rest, 1);
    rest[0] = a[at];
    Bits smaller = subtract(rest, divisor);
    quotient[at] = !isNegative(smaller);
    if (quotient[at])
      rest = smaller;
  }
  return {quotient, resize(rest, width, false)};
}

} // namespace bittrue::oracle
