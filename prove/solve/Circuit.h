// A condition as gates on words, which is what the solver's worker takes.
#pragma once

#include "sim/worker/Wire.h"

namespace bittrue::prove {

struct Gate {
  enum class Op : uint8_t {
    /// Free. Its `words`, if it has any, are how many values from 0 on it can
    /// have.
    Input,
    Constant,
    Add,
    Subtract,
    Multiply,
    And,
    Or,
    Xor,
    /// The amount is less than the width.
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    /// Signed. The divisor is not 0, and the quotient fits.
    Divide,
    Remainder,
    /// These two give one bit. The order is signed.
    Equal,
    Less,
    Select,
    /// Each cuts or extends.
    Resize,
    ResizeSigned,
    /// The first operand, which is in range, says which of the others.
    Pick,
    /// Any function of its operands; `words` says which.
    Opaque,
    // On the bits of floats of 32 or 64 bits.
    FloatAdd,
    FloatSubtract,
    FloatMultiply,
    FloatDivide,
    /// `words` has the `semantics::Relation`s.
    FloatCompare,
    FloatConvert,
    /// From and to a signed integer.
    FloatFromInteger,
    FloatToInteger
  };

  Op op = Op::Input;
  uint32_t width = 0;
  /// Earlier gates.
  std::vector<uint32_t> operands = {};
  /// Of a constant, the lowest first.
  std::vector<uint64_t> words = {};

  auto operator<=>(const Gate &) const = default;
};

/// Asks for values of the inputs under which the last gate, a bit, is set.
struct Query {
  std::vector<Gate> gates = {};
  /// Tries every input in native code, on this many threads; 0 asks Z3.
  uint32_t threads = 0;
  /// In Z3's units of resources.
  uint64_t limit = 0;
};

struct Answer {
  enum class Kind : uint8_t { Never, Found, Unknown };
  Kind kind = Kind::Unknown;
  /// The words of each input, in the order of the gates.
  std::vector<std::vector<uint64_t>> inputs = {};
  /// The units that Z3 has used.
  uint64_t used = 0;
};

inline auto members(Gate &v) {
  return std::tie(v.op, v.width, v.operands, v.words);
}
inline auto members(Query &v) { return std::tie(v.gates, v.threads, v.limit); }
inline auto members(Answer &v) { return std::tie(v.kind, v.inputs, v.used); }

} // namespace bittrue::prove
