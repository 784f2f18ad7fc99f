// A number apart from any type, so that the answers of engines and users can be
// compared exactly.
#pragma once

#include "data/Float.h"
#include "support/JsonText.h"

#include <compare>

namespace bittrue {

/// A rational number, an infinity or NaN. Zero keeps its sign.
class Number {
public:
  Number() = default;
  explicit Number(const BigInt &integer) : Number(integer, 1) {}
  /// The denominator must be positive.
  Number(const BigInt &numerator, const BigInt &denominator);

  /// mantissa * 2^exponent.
  static Number scaled(const BigInt &mantissa, int exponent);
  static Number fromDouble(double value);
  /// The cell as the tensor's type reads it.
  static Number of(const Tensor &tensor, size_t cell);
  /// `-12`, `0.5e-3`, `0x1F`, `0b101`, `0x1.8p3`, `nan` or `inf`, of any size
  /// that a value may have.
  static std::optional<Number> parse(llvm::StringRef text);
  /// Whether `parse` refuses the text for its length or its exponent's size.
  static bool isPastLimit(llvm::StringRef text);

  bool isNan() const { return kind == Kind::Nan; }
  bool isFinite() const { return kind == Kind::Finite; }
  bool isInteger() const { return isFinite() && denominator == 1; }
  /// Also true of -0.
  bool isNegative() const { return negative; }

  /// The floor of this finite number times 2^fraction.
  BigInt floor(int fraction = 0) const;
  /// The bits of a float of that type, after one rounding.
  uint64_t toFloat(ElementType type,
                   Rounding rounding = Rounding::NearestEven) const;
  /// The nearest double.
  double toDouble() const;

  /// By value, so -0 equals 0; all NaNs are equal, and unordered with the rest.
  std::partial_ordering operator<=>(const Number &other) const;
  bool operator==(const Number &other) const { return (*this <=> other) == 0; }

  /// The exact decimal (`p/q` if there is none), `nan`, `inf` or `-inf`.
  friend std::string toString(const Number &number);

private:
  enum class Kind { Finite, Infinite, Nan };

  Kind kind = Kind::Finite;
  bool negative = false;
  /// The magnitude, in lowest terms.
  BigInt numerator = 0;
  BigInt denominator = 1;
};

/// `steps` times 2^-fraction, rounded down if it has over 64 bits.
long double realOf(const BigInt &steps, int fraction);

/// It loses no low bits of an integer or fixed-point `type` that no double
/// holds.
double distance(const Number &actual, const Number &answer, ElementType type);

} // namespace bittrue
