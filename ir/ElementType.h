// How a pattern of bits is read as a number.
#pragma once

#include <string>

namespace bittrue {

struct ElementType {
  /// `index` is a signed Integer of 64 bits. A struct is an unsigned Integer
  /// that packs its fields, the first in the lowest bits.
  /// The kinds after BFloat are the floats of 8 bits, named as in MLIR.
  enum class Kind {
    Integer,
    Fixed,
    Float,
    BFloat,
    F8E5M2,
    F8E4M3,
    F8E3M4,
    F8E4M3FN,
    F8E5M2FNUZ,
    F8E4M3FNUZ,
    F8E4M3B11FNUZ
  };

  Kind kind = Kind::Integer;
  unsigned width = 0;
  bool isSigned = true;
  /// Of a Fixed: the number is the integer times 2^-fraction. May be negative.
  int fraction = 0;

  static ElementType integer(unsigned width, bool isSigned) {
    return {Kind::Integer, width, isSigned};
  }
  static ElementType fixed(unsigned width, int fraction, bool isSigned) {
    return {Kind::Fixed, width, isSigned, fraction};
  }
  /// IEEE binary16, binary32 or binary64.
  static ElementType floating(unsigned width) { return {Kind::Float, width}; }
  static ElementType bfloat() { return {Kind::BFloat, 16}; }

  bool isFloat() const { return kind >= Kind::Float; }
  bool isFloat8() const { return kind > Kind::BFloat; }
  bool operator==(const ElementType &) const = default;
};

/// The frontends' name for the type: `UInt(2)`, `Fixed(8, 3)`, `f32`.
std::string toString(const ElementType &type);

/// Bytes that hold one element: 1, 2, 4, 8 or a multiple of 16.
constexpr unsigned storageBytes(unsigned width) {
  if (width > 64)
    return (width + 127) / 128 * 16;
  return width > 32 ? 8 : width > 16 ? 4 : width > 8 ? 2 : 1;
}

} // namespace bittrue
