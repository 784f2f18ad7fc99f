// Numbers to and from text. The string type is a template parameter, so that
// bittrue's own kernels need no <string>.
#pragma once

#include "quantize.h"
#include "wide.h"

#include <iosfwd>

namespace bittrue_ap {

constexpr int bitsPerDigit(int radix) {
  return radix == 16 ? 4 : radix == 8 ? 3 : 1;
}

/// The value of a digit, or 16 for any other character.
constexpr int digitValue(char c) {
  if (c >= '0' && c <= '9')
    return c - '0';
  return (c | ' ') >= 'a' && (c | ' ') <= 'f' ? (c | ' ') - 'a' + 10 : 16;
}

/// The radix that a prefix such as "0x" names, or 0.
constexpr int radixOfPrefix(const char *text) {
  char c = text[0] == '0' ? char(text[1] | ' ') : ' ';
  return c == 'b' ? 2 : c == 'o' ? 8 : c == 'd' ? 10 : c == 'x' ? 16 : 0;
}

inline int checkedRadix(int radix) {
  if (radix != 2 && radix != 8 && radix != 10 && radix != 16)
    fail("the radix of a number must be 2, 8, 10 or 16");
  return radix;
}

[[noreturn]] inline void failOnCharacter() {
  fail("a string that initialises a number has a character that is no digit");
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
    if (int named = radixOfPrefix(text); named && named != 10) {
      radix = named;
      text += 2;
    }
    radix = checkedRadix(radix ? radix : 10);
    base = radix == 10 ? 10 : 2;
    step = bitsPerDigit(radix);

    for (first = text; digitValue(*text) < radix || (*text == '.' && !dot);
         ++text)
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
      failOnCharacter();
  }

  int digit(int index) const {
    if (index < 0 || index >= count)
      return 0;
    const char *place = first + index / step;
    int value = digitValue(place[dot && place >= dot]);
    return base == 10 ? value : value >> (step - 1 - index % step) & 1;
  }

private:
  const char *first = nullptr;
  const char *dot = nullptr;
  int step = 1;
};

/// Reads a numeral and fits it to `target`. Whatever lies far above or below
/// the format shrinks to one sticky bit. Unless `isExact`, the lower one is the
/// vendor's: it tells that a partial sum reached into the four spare bits, not
/// that a division left a remainder.
template <int Width, int Whole>
auto parseFixed(const char *text, int radix, Target target, bool isExact) {
  constexpr int above = larger(Whole, 0) + 1;
  constexpr int below = larger(Width - Whole, 0) + 4;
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
    inexact |= (isExact ? divide<true>(fraction, base) : fraction & 15) != 0;
    fraction = divide<false>(fraction, base);
  }
  auto value =
      Work((Work(huge) << above | whole) << below | fraction | inexact);
  return target.fit(Work(numeral.negative ? -value : value),
                    Width - Whole - below);
}

/// The digits of an integer of `Width` bits, modulo the size of its word.
template <int Width>
auto readDigits(const char *digits, int radix) {
  using Work = Word<larger(Width, 64), false>;
  Work value = 0;
  for (; digitValue(*digits) < (radix == 2 ? 2 : larger(radix, 10)); ++digits)
    value = multiply(Work(radix), value) + digitValue(*digits);
  if (*digits)
    failOnCharacter();
  return value;
}

/// Reads an integer. A prefix is skipped, but counts only if `radix` is 0. Up
/// to 64 bits the vendor leaves the rest to `scanf`, which stops at the first
/// stranger and saturates at 64 bits.
template <int Width>
auto parseInteger(const char *text, int radix) {
  bool negative = *text == '-';
  if (radix == 0)
    radix = radixOfPrefix(text + (negative || *text == '+'));
  radix = checkedRadix(radix ? radix : 10);
  const char *digits = text + negative;
  digits += radixOfPrefix(digits) ? 2 : 0;

  Word<larger(Width, 64), false> value = 0;
  if (Width > 64 || radix == 2) {
    value = readDigits<Width>(digits, radix);
  } else {
    ap_ulong scanned = 0;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
    sscanf(digits,
           radix == 8    ? "%llo"
           : radix == 10 ? "%llu"
                         : "%llx",
           &scanned);
    value = BITTRUE_FAULTY(
        Text, scanned,
        ap_ulong(parseFixed<64, 64>(
            digits, radix, {64, false, AP_TRN_ZERO, AP_WRAP, 0}, true)));
  }
#ifndef NDEBUG
  while (*digits == '0')
    ++digits;
  int more = int(__builtin_strlen(digits)) - (radix != 2);
  if (Width > 64 &&
      (radix == 10 ? more * 64 / 22 : more * bitsPerDigit(radix)) > Width)
    noVendorResult("the vendor's ap_int.h asserts when a string has too many "
                   "digits for over 64 bits, unless NDEBUG is defined");
#endif
  return negative ? 0 - value : value;
}

constexpr const char *prefixOf(int radix) {
  return radix == 2 ? "0b" : radix == 8 ? "0o" : radix == 16 ? "0x" : "";
}

/// The vendor has one writer up to 64 bits and another above, which has capital
/// letters, no prefix for zero, and more leading zeros.
template <class String, int Width, class Type>
String formatInteger(Type bits, int radix, bool withSign) {
  using Work = Word<Width + 5, false>;
  const char *digits = Width > 64 ? "0123456789ABCDEF" : "0123456789abcdef";
  bool negative = withSign && bits < 0;
  auto value = Work(negative ? magnitudeOf(bits) : bits & lowOnes<Type>(Width));
  if (Width > 64 && value == 0)
    return "0";

  String text;
  do {
    text.insert(0, 1,
                digits[int(divide<true>(value, Work(checkedRadix(radix))))]);
    value = divide<false>(value, Work(radix));
  } while (value != 0);
  // A leading zero keeps a short number from reading as a negative one.
  if (radix != 10 && !negative &&
      (Width > 64 || 2 * digitValue(text[0]) >= radix) &&
      bitsPerDigit(radix) * int(text.size()) < Width)
    text.insert(0, 1, '0');
  return text.insert(0, prefixOf(radix)).insert(0, negative, '-');
}

/// Every digit of a fixed-point word, with one more bit for the sign. Radix 2
/// shows the bits and never a sign. A number with more integer bits than bits
/// loses those above its width, as it does in the vendor's.
template <class String, int Width, int Whole, class Type>
String formatFixed(Type bits, int radix, bool withSign) {
  constexpr int below = larger(Width - Whole, 0);
  using Work = Word<larger(Width, below) + 5, false>;
  bool negative = withSign && radix != 2 && bits < 0;
  Work value = negative ? Work(magnitudeOf(bits)) : Work(bits);

  String text(negative, '-');
  if constexpr (Whole > 0)
    text += formatInteger<String, Whole + 1>(
        Word<Whole + 1, false>(shifted(value, Whole - Width) &
                               lowOnes<Work>(smaller(Width, Whole) + 1)),
        radix, false);
  else
    text += String(prefixOf(radix)) + '0';

  value &= lowOnes<Work>(below);
  if (value == 0)
    return text;
  text += '.';
  for (int done = 0; radix == 10 ? value != 0 : done < below;
       done += bitsPerDigit(radix)) {
    value = multiply(Work(radix), value);
    text += "0123456789abcdef"[int(value >> below)];
    value &= lowOnes<Work>(below);
  }
  return radix == 16 ? text + "p0" : text;
}

/// Rounds an exact decimal to `precision` digits, halves away from zero, and
/// lays it out much as "%g" does. Where a number has a fraction and too many
/// digits before it, the vendor looks one place too far for the rounding.
template <class String>
String withPrecision(String digits, int precision) {
  String sign(digits[0] == '-', '-');
  digits.erase(0, sign.size());
  int point = int(digits.find('.'));
  bool hasFraction = point >= 0;
  if (!hasFraction)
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
    if (hasFraction && point > precision)
      up = point > precision + 1 && digits[precision] == '9' &&
           digits[precision + 1] >= '5';
    digits.erase(precision).erase(digits.find_last_not_of(up ? '9' : '0') + 1);
    if (digits.empty()) {
      digits = "0";
      ++point;
    }
    digits.back() += up;
  }

  // Four zeros after the point call for an exponent, wherever the point is.
  bool startsSmall = point > 0 && point < int(digits.size()) &&
                     digits.compare(point, 4, "0000") == 0;
  char exponent[16] = "";
  if (point < -3 || (rounded && (point > precision || startsSmall))) {
    if (point != 1)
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
