// What two correct implementations of an op may do differently. docs/floats.md
// describes it. This header includes none of MLIR's.
#pragma once

#include "ir/ElementType.h"
#include "ir/Module.h"

#include <set>

namespace bittrue {

/// How one side of a comparison stands to the interpreter. The default is that
/// of bittrue's own engines.
struct Leeway {
  /// Whether it calls the interpreter's libm throughout, and keeps the order of
  /// linalg's loops.
  bool isOwn = true;
  /// Otherwise the functions of libm that both call, such as `tanhf`.
  std::set<std::string> sharedFunctions = {};
  /// Whether it may keep floats at a higher precision, as C++ and NumPy do.
  bool computesWider = false;
  /// Unset where a tolerance takes the place of all that rounding allows.
  bool rounds = true;
  /// Whether it has come by fused multiply-adds, as `vector.contract` does.
  bool fuses = false;

  auto operator<=>(const Leeway &) const = default;

  /// Of the user's answers, or of C++ whose calls are not known.
  static Leeway unknown() { return {.isOwn = false, .computesWider = true}; }
};

/// Of a program that passes have made of `original`.
Leeway leewayOf(const Module &transformed, const Module &original);
/// Of C++ that calls the external `functions`.
Leeway leewayOf(const std::set<std::string> &functions, const Module &original);

/// What is open about one op.
struct Latitude {
  /// Of its result, if that is a float.
  std::optional<ElementType> type = {};
  /// The function of libm that it stands for, at no particular precision. Empty
  /// if the op is correctly rounded.
  std::string function = {};
  /// Whether the other side may compute that function, or a TOSA operator with
  /// an error bound, in its own way.
  bool approximates = false;
  /// Whether it is part of a sum or a product that may be taken in any order.
  bool reorders = false;
  /// Whether it may be fused with the next, and so not round.
  bool contracts = false;
  bool ignoresZeroSign = false;
  /// As in Leeway.
  bool computesWider = false;
};

Latitude latitudeOf(mlir::Operation *op, const Leeway &leeway);

/// False if the other side must give the interpreter's numbers on any input.
bool hasLatitude(const Module &module, const Leeway &leeway);

} // namespace bittrue
