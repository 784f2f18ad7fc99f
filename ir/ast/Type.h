// The types of source programs, and the exact numbers that they hold.
#pragma once

#include "ir/ElementType.h"

#include <boost/multiprecision/cpp_int.hpp>

namespace bittrue::ast {

/// An exact integer. A fixed-point number is held as itself times 2^fraction,
/// and a float as its IEEE bits.
using Integer =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<512>,
                                  boost::multiprecision::et_off>;

struct Type {
  enum class Kind { Int, UInt, Fixed, UFixed, Float, Index };

  Kind kind = Kind::Int;
  unsigned width = 32;
  int fraction = 0;

  static Type sint(unsigned width) { return {Kind::Int, width}; }
  static Type uint(unsigned width) { return {Kind::UInt, width}; }
  static Type integer(unsigned width, bool isSigned) {
    return isSigned ? sint(width) : uint(width);
  }
  static Type fixed(unsigned width, int fraction, bool isSigned = true) {
    return {isSigned ? Kind::Fixed : Kind::UFixed, width, fraction};
  }
  static Type ufixed(unsigned width, int fraction) {
    return fixed(width, fraction, false);
  }
  /// Of 32 or 64 bits.
  static Type floating(unsigned width) { return {Kind::Float, width}; }
  /// Signed and 64 bits wide, like MLIR's.
  static Type index() { return {Kind::Index, 64}; }
  static Type boolean() { return uint(1); }

  bool isSigned() const { return kind != Kind::UInt && kind != Kind::UFixed; }
  /// Int or UInt.
  bool isInteger() const { return kind == Kind::Int || kind == Kind::UInt; }
  bool isIndex() const { return kind == Kind::Index; }
  bool isIntegerOrIndex() const { return isInteger() || isIndex(); }
  bool isFixed() const { return kind == Kind::Fixed || kind == Kind::UFixed; }
  bool isFloat() const { return kind == Kind::Float; }

  /// The extremes of any type but Float.
  Integer lowest() const;
  Integer highest() const;
  /// Whether every number of `other` is one of this type too.
  bool holds(const Type &other) const;

  bool operator==(const Type &) const = default;
};

ElementType toElementType(const Type &type);

/// `UInt(2)`, `Fixed(8, 3)`, `Float(32)`, `Index`.
std::string toString(const Type &type);

} // namespace bittrue::ast
