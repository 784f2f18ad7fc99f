// Numbers to and from text. The string type is a template parameter, so only
// code that prints needs <string>.
#pragma once

#include "quantize.h"
#include "wide.h"

#include <iosfwd>

namespace bittrue_ap {

constexpr int bitsPerDigit(int radix) {
  return radix == 16 ? 4 : radix == 8 ? 3 : 1;
}

/// A numeral such as "-12.5e3", "0x1.8p-2" or "0b101", as a row of digits in
/// base 10 or 2 with a point somewhere, perhaps far outside the row.
class Numeral {
public:
  bool negative = false;
  int base = 10;
  int count = 0;
  int point = 0;

  /// A prefix in `text` overrides `radix`, and 0 means decimal.
  Numeral(const char *text, int radix) {
    while (*text == ' ')
      ++text;
    negative = *text == '-';
    text += negative || *text == '+';
    if (int named = text[0] == '0' ? radixOfPrefix(text[1], radix) : 0) {
      radix = named;
      text += 2;
    }
    radix = radix ? radix : 10;
    if (radix != 2 && radix != 8 && radix != 10 && radix != 16)
      fail("the radix of a number must be 2, 8, 10 or 16");
    base = radix == 10 ? 10 : 2;
    step = bitsPerDigit(radix);

    for (first = text; valueOf(*text) < radix || (*text == '.' && !dot); ++text)
      if (*text == '.')
        dot = text;
    count = step * int(text - first - (dot != nullptr));
    point = dot ? step * int(dot - first) : count;

    int exponent = 0, length = 0;
    if ((*text | ' ') == (base == 10 ? 'e' : 'p') &&
        // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
        sscanf(text + 1, "%6d%n", &exponent, &length) == 1)
      text += 1 + length;
    point += exponent;
    while (*text == ' ')
      ++text;
    if (*text)
      fail("a string that initialises a number has a character that is no "
           "digit");
  }

  int digit(int index) const {
    if (index < 0 || index >= count)
      return 0;
    const char *place = first + index / step;
    int value = valueOf(place[dot && place >= dot]);
    return base == 10 ? value : value >> (step - 1 - index % step) & 1;
  }

private:
  static int valueOf(char c) {
    if (c >= '0' && c <= '9')
      return c - '0';
    return (c | ' ') >= 'a' && (c | ' ') <= 'f' ? (c | ' ') - 'a' + 10 : 16;
  }

  static int radixOfPrefix(char c, int radix) {
    if ((c | ' ') == 'b')
      return radix == 16 ? 0 : 2;
    return (c | ' ') == 'x' ? 16 : (c | ' ') == 'o' ? 8 : 0;
  }

  const char *first = nullptr;
  const char *dot = nullptr;
  int step = 1;
};

/// Reads a numeral exactly and fits it to `target`. Whatever lies far above or
/// below the format shrinks to one sticky bit.
template <int Width, int Whole>
auto parseNumber(const char *text, int radix, Target target) {
  constexpr int above = larger(Whole, 0) + 1;
  constexpr int below = larger(Width - Whole, 0) + 2;
  using Work = Word<above + below + 8, true>;
  Numeral numeral(text, radix);
  Work base = Work(numeral.base), whole = 0, fraction = 0;
  bool huge = false, inexact = false;
  for (int i = 0; i < numeral.point; ++i) {
    whole = Work(multiply(base, whole) + numeral.digit(i));
    huge |= whole >> above != 0;
    whole &= Work(lowOnes<Work>(above));
  }
  for (int i = numeral.count - 1; i >= numeral.point; --i) {
    fraction += Work(Work(numeral.digit(i)) << below);
    inexact |= divide<true>(fraction, base) != 0;
    fraction = divide<false>(fraction, base);
  }
  auto value =
      Work((Work(huge) << above | whole) << below | fraction | inexact);
  return target.fit(Work(numeral.negative ? -value : value),
                    Width - Whole - below);
}

/// Every digit of a fixed-point word. Radix 2 shows the bits and never a sign.
template <class String, int Width, int Whole, class Type>
String formatNumber(Type bits, int radix, bool withSign) {
  constexpr int below = larger(Width - Whole, 0);
  constexpr int size = larger(Whole, 0) + below;
  using Work = Word<size + 5, false>;
  const char *digits = "0123456789abcdef";
  bool negative = withSign && radix != 2 && bits < 0;
  auto value = Work(negative ? magnitudeOf(bits) : bits & lowOnes<Type>(Width));
  value = shifted(value, larger(Whole - Width, 0));

  String text;
  Work whole = Work(value >> below);
  do {
    text.insert(0, 1, digits[int(divide<true>(whole, Work(radix)))]);
    whole = divide<false>(whole, Work(radix));
  } while (whole != 0);
  // A leading zero keeps a short number from reading as a negative one.
  int step = bitsPerDigit(radix);
  int lead = text[0] <= '9' ? text[0] - '0' : 10;
  if (radix != 10 && !negative && lead >> (step - 1) &&
      step * int(text.size()) < Whole)
    text.insert(0, 1, '0');
  text.insert(0, radix == 2    ? "0b"
                 : radix == 8  ? "0o"
                 : radix == 16 ? "0x"
                               : "");
  text.insert(0, negative, '-');

  value &= lowOnes<Work>(below);
  if (value == 0)
    return text;
  text += '.';
  for (int done = 0; radix == 10 ? value != 0 : done < below; done += step) {
    value = multiply(Work(radix), value);
    text += digits[int(value >> below)];
    value &= lowOnes<Work>(below);
  }
  return radix == 16 ? text + "p0" : text;
}

/// Rounds an exact decimal to `precision` digits, halves away from zero, and
/// lays it out much as "%g" does.
template <class String>
String withPrecision(String digits, int precision) {
  String sign(digits[0] == '-', '-');
  digits.erase(0, sign.size());
  int point = int(digits.find('.'));
  if (point < 0)
    point = int(digits.size());
  digits.erase(point, 1);
  int zeros = int(digits.find_first_not_of('0'));
  if (zeros < 0)
    return "0";
  digits.erase(0, zeros).erase(digits.find_last_not_of('0') + 1);
  point -= zeros;

  bool rounded = int(digits.size()) > precision;
  if (rounded) {
    bool up = digits[precision] >= '5';
    digits.erase(precision).erase(digits.find_last_not_of(up ? '9' : '0') + 1);
    if (digits.empty()) {
      digits = "0";
      ++point;
    }
    digits.back() += up;
  }

  char exponent[16] = "";
  if (point < -3 || (rounded && point > precision)) {
    snprintf(exponent, sizeof exponent, "e%+03d", point - 1);
    point = 1;
  }
  digits.insert(0, larger(1 - point, 0), '0');
  point = larger(point, 1);
  if (point < int(digits.size()))
    digits.insert(point, 1, '.');
  else
    digits.resize(point, '0');
  return sign + digits + exponent;
}

} // namespace bittrue_ap
