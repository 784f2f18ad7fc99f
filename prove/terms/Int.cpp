#include "prove/terms/Int.h"

#include "prove/terms/Budget.h"

namespace bittrue::prove {

Int::Int(const BigInt &value) {
  if (value < smallLimit && value >= -smallLimit)
    word = static_cast<int64_t>(value) * 2;
  else
    word = std::bit_cast<int64_t>(new Large{value}) + 1;
}

void Int::release() {
  if (--large().users == 0)
    delete &large();
}

/// Boost keeps a sign and a magnitude, so it gets no negative number to shift
/// or to mask.
Int Int::slowly(char op, const Int &a, const Int &b) {
  auto wordsOf = [](const Int &number) -> uint64_t {
    return number.isSmall() ? 1 : number.large().value.backend().size();
  };
  stepsTaken += 3 + (op == '*' || op == '/' ? wordsOf(a) * wordsOf(b)
                                            : wordsOf(a) + wordsOf(b)) /
                        16;
  switch (op) {
  case '+':
    return Int(a.big() + b.big());
  case '-':
    return Int(a.big() - b.big());
  case '*':
    return Int(a.big() * b.big());
  case '/':
    return Int(a.big() / b.big());
  case '?':
    return a.big().compare(b.big());
  case '#':
    return msb((a < 0 ? ~a : a).big()) + 1;
  case '<':
    return Int(a.big() * (BigInt(1) << b.small()));
  case '>':
    return a < 0 ? ~(~a >> b.small()) : Int(a.big() >> b.small());
  default:
    return a < 0   ? b < 0 ? ~(~a | ~b) : b - (b & ~a)
           : b < 0 ? b & a
                   : Int(a.big() & b.big());
  }
}

Int Int::signedLow(unsigned bits) const {
  if (length() < bits)
    return *this;
  Int half = power(bits - 1);
  return (*this + half).low(bits) - half;
}

unsigned Int::trailingZeros() const {
  if (!isSmall())
    return lsb(abs(big()));
  return word ? std::countr_zero<uint64_t>(small()) : 1U << 30;
}

Int Int::floorOver(const Int &divisor) const {
  return *this < 0 ? ~(~*this / divisor) : *this / divisor;
}

Int gcd(Int a, Int b) {
  while (b != 0)
    a = std::exchange(b, a % b);
  return a.magnitude();
}

} // namespace bittrue::prove
