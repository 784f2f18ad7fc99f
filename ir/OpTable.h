// What is known of each op apart from how an engine runs it. Every op that the
// interpreter runs has a row. This header includes none of MLIR's.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace mlir {
class Operation;
} // namespace mlir

namespace bittrue {

/// What an op does, in whichever dialect. The order is relied on.
enum class OpRole {
  Other,
  /// Also a clamp, a switch or a test of a float's class.
  Compare,
  Minimum,
  Maximum,
  /// Its result is one of its operands, or is made of their cells.
  Choice,
  Cast,
  /// A cast or an op that drops a fraction.
  Floor,
  Bitcast,
  Negate,
  Absolute,
  Add,
  Subtract,
  Multiply,
  Divide,
  ShiftLeft,
  ShiftRight,
  Xor,
  And,
  Or,
  Remainder,
  Slice,
  Quantize,
  Dequantize,
  Sqrt,
  Exp,
  Log
};

enum OpFact : unsigned {
  /// Its second operand must not be zero.
  HasDivisor = 1 << 0,
  /// Its second operand is a shift amount or the position of a bit.
  HasPosition = 1 << 1,
  /// So is its third.
  HasSecondPosition = 1 << 2,
  /// The operands after its buffer or tensor are indices into that.
  HasIndices = 1 << 3,
  /// Its operands of type `index` say how large something is.
  HasSizes = 1 << 4,
  /// Its exact result may not fit its type, and then loses its high bits.
  Wraps = 1 << 5,
  RoundsUp = 1 << 6,
  /// Its meaning depends on the widths of its types.
  WorksOnBits = 1 << 7,
  /// On floats it is inexact: a function that libraries round in their own
  /// ways, or an operator of which TOSA gives only an error bound.
  CallsLibrary = 1 << 8,
  HasErrorBound = 1 << 9,
  /// Given both zeros, it may give either.
  PicksEitherZero = 1 << 10,
};

struct OpRow {
  OpRole role = OpRole::Other;
  unsigned facts = 0;
};

/// None for an op that the table does not know.
std::optional<OpRow> rowOf(llvm::StringRef name);

OpRole roleOf(mlir::Operation *op);
/// Whether it has any of the facts.
bool hasFact(mlir::Operation *op, unsigned facts);

/// Two ops that differ only in the sign by which they read their operands.
struct SignTwins {
  /// What they do, in a word: `compare`, `divide`, `extension`, ...
  llvm::StringRef family, whenSigned, whenUnsigned;
  /// How many operands, from the first, decide the sign in C++.
  unsigned operands;
};
/// Null if the op has no twin.
const SignTwins *twinsOf(mlir::Operation *op);

} // namespace bittrue
