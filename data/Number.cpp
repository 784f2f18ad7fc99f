#include "data/Number.h"

#include "support/Limits.h"

#include "llvm/ADT/StringExtras.h"

#include <charconv>
#include <cmath>

namespace bittrue {
namespace {

/// Moves the leading digits of `text` onto the end of `value`, and counts them.
int consumeDigits(llvm::StringRef &text, unsigned radix, BigInt &value) {
  llvm::StringRef digits =
      text.take_while([&](char c) { return llvm::hexDigitValue(c) < radix; });
  text = text.drop_front(digits.size());
  constexpr size_t perWord = 15;
  for (size_t at = 0; at < digits.size(); at += perWord) {
    uint64_t word = 0, scale = 1;
    for (char digit : digits.substr(at, perWord)) {
      word = word * radix + llvm::hexDigitValue(digit);
      scale *= radix;
    }
    value *= scale;
    value += word;
  }
  return digits.size();
}

bool consumeMinus(llvm::StringRef &text) {
  return !text.consume_front("+") && text.consume_front("-");
}

std::optional<Number> parseMagnitude(llvm::StringRef text) {
  unsigned radix = text.consume_front_insensitive("0x")   ? 16
                   : text.consume_front_insensitive("0b") ? 2
                                                          : 10;
  BigInt digits;
  int whole = consumeDigits(text, radix, digits);
  int places = text.consume_front(".") ? consumeDigits(text, radix, digits) : 0;
  int exponent = 0;
  if (text.consume_front_insensitive(radix == 10 ? "e" : "p")) {
    bool minus = consumeMinus(text);
    unsigned size = 0;
    if (text.consumeInteger(10, size) || size > limits::literal)
      return std::nullopt;
    exponent = minus ? -static_cast<int>(size) : static_cast<int>(size);
  }
  if (whole + places == 0 || !text.empty())
    return std::nullopt;
  if (radix != 10)
    return Number::scaled(digits, exponent - places * (radix == 16 ? 4 : 1));
  exponent -= places;
  if (exponent == 0)
    return Number(digits);
  BigInt power = pow(BigInt(10), std::abs(exponent));
  return exponent > 0 ? Number(digits * power) : Number(digits, power);
}

} // namespace

Number::Number(const BigInt &numerator, const BigInt &denominator)
    : negative(numerator < 0), numerator(abs(numerator)),
      denominator(denominator) {
  if (denominator == 1)
    return;
  BigInt common = gcd(this->numerator, denominator);
  this->numerator /= common;
  this->denominator /= common;
}

Number Number::scaled(const BigInt &mantissa, int exponent) {
  Number number(mantissa);
  if (exponent >= 0) {
    number.numerator <<= exponent;
  } else if (mantissa != 0) {
    int common = std::min<int>(lsb(number.numerator), -exponent);
    number.numerator >>= common;
    number.denominator <<= -exponent - common;
  }
  return number;
}

Number Number::fromDouble(double value) {
  Number number;
  if (std::isfinite(value)) {
    int exponent = 0;
    auto mantissa = static_cast<int64_t>(std::frexp(value, &exponent) * 0x1p53);
    number = scaled(mantissa, exponent - 53);
  } else {
    number.kind = std::isnan(value) ? Kind::Nan : Kind::Infinite;
  }
  number.negative = !number.isNan() && std::signbit(value);
  return number;
}

Number Number::of(const Tensor &tensor, size_t cell) {
  const ElementType &type = tensor.type();
  if (type.isFloat())
    return fromDouble(floatValue(tensor.word(cell), type));
  return scaled(tensor.integer(cell), -type.fraction);
}

std::optional<Number> Number::parse(llvm::StringRef text) {
  if (text.size() > limits::literal)
    return std::nullopt;
  bool minus = consumeMinus(text);
  if (text.equals_insensitive("nan"))
    return fromDouble(NAN);
  if (text.equals_insensitive("inf") || text.equals_insensitive("infinity"))
    return fromDouble(minus ? -INFINITY : INFINITY);
  std::optional<Number> number = parseMagnitude(text);
  if (number)
    number->negative = minus;
  return number;
}

bool Number::isPastLimit(llvm::StringRef text) {
  if (text.size() > limits::literal)
    return true;
  // Only the size of the exponent is wrong if 0 will do in its place.
  llvm::StringRef head = text.rtrim("0123456789");
  return head.size() < text.size() && !parse(text) && parse(head.str() + "0") &&
         head.find_first_of("eEpP") != llvm::StringRef::npos;
}

BigInt Number::floor(int fraction) const {
  if (fraction == 0 && denominator == 1)
    return negative ? -numerator : numerator;
  BigInt quotient, rest;
  divide_qr(numerator << std::max(fraction, 0),
            denominator << std::max(-fraction, 0), quotient, rest);
  return negative ? -quotient - (rest != 0 ? 1 : 0) : quotient;
}

uint64_t Number::toFloat(ElementType type, Rounding rounding) const {
  FloatFormat format = FloatFormat::of(type);
  uint64_t sign = negative ? format.signBit() : 0;
  if (!isFinite())
    return sign | (isNan() ? format.quietNan() : format.infinity());
  if (numerator == 0)
    return roundToFloat(negative ? -0.0 : 0.0, type);
  // A quotient longer than any significand, whose last bit is set where the
  // division left a rest, rounds as the exact one does.
  int shift = std::max(0, 60 + static_cast<int>(msb(denominator)) -
                              static_cast<int>(msb(numerator)));
  BigInt quotient, rest;
  divide_qr(numerator << shift, denominator, quotient, rest);
  if (rest != 0)
    bit_set(quotient, 0);
  return roundToFloat(negative ? -quotient : quotient, -shift, type, rounding);
}

double Number::toDouble() const {
  ElementType f64 = ElementType::floating(64);
  return floatValue(toFloat(f64), f64);
}

std::partial_ordering Number::operator<=>(const Number &other) const {
  if (isNan() || other.isNan())
    return kind == other.kind ? std::partial_ordering::equivalent
                              : std::partial_ordering::unordered;
  auto side = [](const Number &number) {
    int size = number.isFinite() ? number.numerator != 0 : 2;
    return number.negative ? -size : size;
  };
  if (side(*this) != side(other) || !isFinite())
    return side(*this) <=> side(other);
  int order = denominator == other.denominator
                  ? numerator.compare(other.numerator)
                  : (numerator * other.denominator)
                        .compare(other.numerator * denominator);
  return negative ? 0 <=> order : order <=> 0;
}

std::string toString(const Number &number) {
  std::string sign = number.negative ? "-" : "";
  if (!number.isFinite())
    return sign + (number.isNan() ? "nan" : "inf");
  if (number.isInteger())
    return sign + number.numerator.str();
  // If any power of ten is a multiple of the denominator, this one is.
  unsigned places = msb(number.denominator);
  BigInt whole, rest;
  divide_qr(number.numerator * pow(BigInt(10), places), number.denominator,
            whole, rest);
  if (rest != 0)
    return sign + number.numerator.str() + "/" + number.denominator.str();
  std::string digits = whole.str();
  if (digits.size() <= places)
    digits.insert(0, places + 1 - digits.size(), '0');
  digits.insert(digits.size() - places, ".");
  return sign + llvm::StringRef(digits).rtrim('0').str();
}

long double realOf(const BigInt &steps, int fraction) {
  auto number = steps.convert_to<long double>();
  return std::ldexp(BigInt(number) > steps ? std::nextafter(number, -INFINITY)
                                           : number,
                    -fraction);
}

double distance(const Number &actual, const Number &answer, ElementType type) {
  if (actual == answer)
    return 0;
  if (type.isFloat() || !actual.isFinite() || !answer.isFinite())
    return std::abs(actual.toDouble() - answer.toDouble());
  int fraction = type.fraction + 64;
  return Number::scaled(abs(actual.floor(fraction) - answer.floor(fraction)),
                        -fraction)
      .toDouble();
}

} // namespace bittrue
