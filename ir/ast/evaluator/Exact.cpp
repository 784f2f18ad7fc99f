#include "ir/ast/evaluator/Exact.h"

#include "llvm/Support/MathExtras.h"

#include <bit>
#include <cmath>

namespace bittrue::ast {
namespace {

double realOf(const Integer &bits, const Type &type) {
  auto word = bits.convert_to<uint64_t>();
  return type.width == 32 ? std::bit_cast<float>(static_cast<uint32_t>(word))
                          : std::bit_cast<double>(word);
}

Integer bitsOf(double real, const Type &type) {
  return type.width == 32 ? std::bit_cast<uint32_t>(static_cast<float>(real))
                          : std::bit_cast<uint64_t>(real);
}

template <class Real>
Real callLibm(Op op, Real real) {
  switch (op) {
  case Op::Exp:
    return std::exp(real);
  case Op::Log:
    return std::log(real);
  case Op::Sin:
    return std::sin(real);
  case Op::Sqrt:
    return std::sqrt(real);
  case Op::Tanh:
    return std::tanh(real);
  default:
    llvm_unreachable("not an op of `isMath`");
  }
}

/// `value` times 2^`exponent`, cut toward zero.
Integer scaledTowardZero(const Integer &value, int exponent) {
  return value < 0 ? -scaled(-value, exponent) : scaled(value, exponent);
}

double nearestFloat(const Integer &value, int fraction, const Type &type) {
  if (value == 0)
    return 0;
  int precision = type.width == 32 ? 24 : 53;
  int smallestExponent = type.width == 32 ? -149 : -1074;
  Integer magnitude = abs(value);
  int dropped = std::max({static_cast<int>(msb(magnitude)) + 1 - precision,
                          fraction + smallestExponent, 0});
  Integer kept = magnitude >> dropped;
  Integer twiceRest = (magnitude - (kept << dropped)) * 2;
  Integer unit = Integer(1) << dropped;
  if (twiceRest > unit || (twiceRest == unit && bit_test(kept, 0)))
    ++kept;
  return value.sign() *
         std::ldexp(kept.convert_to<uint64_t>(), dropped - fraction);
}

Trouble convertFloat(Integer &value, double real, const Domain &to) {
  if (to.type.isFloat()) {
    value = bitsOf(real, to.type);
    return nullptr;
  }
  if (!std::isfinite(real))
    return "an infinity or a NaN is converted to an exact type";
  int exponent = 0;
  Integer mantissa =
      static_cast<int64_t>(std::ldexp(std::frexp(real, &exponent), 53));
  if (to.type.isFixed()) {
    value = scaled(mantissa, exponent - 53 + to.type.fraction);
    to.wrap(value);
    return nullptr;
  }
  value = scaledTowardZero(mantissa, exponent - 53);
  if (value < to.lowest || value > to.highest)
    return "a float does not fit the integer that it is converted to";
  return nullptr;
}

/// A float32 result is rounded twice, which for these ops changes nothing.
double calculateFloat(Op op, double left, double right) {
  switch (op) {
  case Op::Add:
    return left + right;
  case Op::Sub:
    return left - right;
  case Op::Mul:
    return left * right;
  case Op::Div:
    return left / right;
  default:
    if (std::isunordered(left, right))
      return left + right;
    bool isBelow = left < right || (left == right && std::signbit(left));
    return isBelow == (op == Op::Min) ? left : right;
  }
}

Trouble divide(Op op, const Integer &left, const Integer &right,
               const Domain &domain, Integer &result) {
  if (right.is_zero())
    return "a division by zero";
  if (right == -1 && left == domain.lowest)
    return "the lowest number is divided by -1";
  Integer rest;
  if (domain.type.fraction < 0)
    divide_qr(left, scaled(right, -domain.type.fraction), result, rest);
  else
    divide_qr(scaled(left, domain.type.fraction), right, result, rest);
  int excess = rest.sign() * right.sign();
  if (op == Op::FloorDiv && excess < 0)
    --result;
  if (op == Op::CeilDiv && excess > 0)
    ++result;
  if (op == Op::Rem || op == Op::Mod)
    result = op == Op::Mod && excess < 0 ? rest + right : rest;
  return nullptr;
}

template <class Number>
bool holds(Op op, const Number &left, const Number &right) {
  switch (op) {
  case Op::Eq:
    return left == right;
  case Op::Ne:
    return left != right;
  case Op::Lt:
    return left < right;
  case Op::Le:
    return left <= right;
  case Op::Gt:
    return left > right;
  default:
    return left >= right;
  }
}

} // namespace

Domain::Domain(Type type)
    : type(type), lowest(type.lowest()), highest(type.highest()),
      mask(highest - lowest) {}

void Domain::wrap(Integer &value) const {
  bool isSigned = type.isSigned() && !type.isFloat();
  if (type.width <= 64) {
    // Only the lowest word of the magnitude matters.
    uint64_t word = value.backend().limbs()[0];
    word = value.backend().sign() ? -word : word;
    if (isSigned)
      value = llvm::SignExtend64(word, type.width);
    else
      value = word & llvm::maskTrailingOnes<uint64_t>(type.width);
  } else if (value < lowest || value > highest) {
    value -= lowest;
    value &= mask;
    value += lowest;
  }
}

Integer scaled(const Integer &value, int exponent) {
  if (exponent >= 0)
    return value << exponent;
  return value.sign() < 0 ? -((-value - 1) >> -exponent) - 1
                          : value >> -exponent;
}

Trouble convert(Integer &value, const Type &from, const Domain &to) {
  if (from.isFloat())
    return convertFloat(value, realOf(value, from), to);
  if (to.type.isFloat()) {
    value = bitsOf(nearestFloat(value, from.fraction, to.type), to.type);
    return nullptr;
  }
  if (int exponent = to.type.fraction - from.fraction)
    value = to.type.isFixed() ? scaled(value, exponent)
                              : scaledTowardZero(value, exponent);
  to.wrap(value);
  return nullptr;
}

Trouble calculate(Op op, const Integer &left, const Integer &right,
                  const Domain &domain, Integer &result) {
  const Type &type = domain.type;
  if (type.isFloat()) {
    result = bitsOf(calculateFloat(op, realOf(left, type), realOf(right, type)),
                    type);
    return nullptr;
  }
  switch (op) {
  case Op::Add:
    add(result, left, right);
    break;
  case Op::Sub:
    subtract(result, left, right);
    break;
  case Op::Mul:
    multiply(result, left, right);
    if (type.fraction != 0)
      result = scaled(result, -type.fraction);
    break;
  case Op::Min:
    result = std::min(left, right);
    break;
  case Op::Max:
    result = std::max(left, right);
    break;
  case Op::Shl:
    result = scaled(left, right.convert_to<int>());
    break;
  case Op::Shr:
    result = scaled(left, -right.convert_to<int>());
    break;
  case Op::And:
    result = left & right;
    break;
  case Op::Or:
    result = left | right;
    break;
  case Op::Xor:
    result = left ^ right;
    break;
  default:
    if (Trouble trouble = divide(op, left, right, domain, result))
      return trouble;
  }
  domain.wrap(result);
  return nullptr;
}

bool compare(Op op, const Integer &left, const Integer &right,
             const Type &type) {
  if (type.isFloat())
    return holds(op, realOf(left, type), realOf(right, type));
  return holds(op, left.compare(right), 0);
}

void applyUnary(Op op, Integer &value, const Domain &domain) {
  unsigned width = domain.type.width;
  if (isMath(op)) {
    double real = realOf(value, domain.type);
    value = bitsOf(width == 32 ? callLibm<float>(op, static_cast<float>(real))
                               : callLibm(op, real),
                   domain.type);
    return;
  }
  if (domain.type.isFloat()) {
    bit_flip(value, width - 1);
    return;
  }
  if (op == Op::Reverse) {
    Integer bits = value < 0 ? value + (Integer(1) << width) : value;
    value = 0;
    for (unsigned bit = 0; bit < width; ++bit)
      if (bit_test(bits, bit))
        bit_set(value, width - 1 - bit);
  } else {
    value = op == Op::Neg ? -value : -value - 1;
  }
  domain.wrap(value);
}

} // namespace bittrue::ast
