// The specification's arithmetic helpers: apply_add_s and its kin, for integers
// and for floats, and the scaling functions.
#pragma once

#include "interp/tosa/Call.h"

#include <cmath>

namespace bittrue::spec {

enum class NanMode { Propagate, Ignore };

/// Arithmetic in one integer type.
class Integers {
public:
  using Value = int64_t;

  Integers(Call &call, ElementType type)
      : lowest(type.isSigned ? llvm::minIntN(type.width) : 0),
        highest(llvm::maxUIntN(type.width - type.isSigned)), call(call),
        width(type.width) {}
  Integers(Call &call, unsigned width)
      : Integers(call, ElementType::integer(width, /*isSigned=*/true)) {}

  bool fits(__int128 value) const {
    return lowest <= value && value <= highest;
  }
  /// The value converted to this type, which keeps its low bits.
  Value convert(uint64_t value) const {
    return llvm::SignExtend64(value, width);
  }
  Value wrap(Value value) const {
    return call.fitted(value, lowest ? convert(value) : value & highest);
  }
  Value saturate(Value value) const {
    return call.fitted(value, std::clamp(value, lowest, highest));
  }

  Value add(Value a, Value b) const {
    return call.require(fits(__int128{a} + b),
                        "the sum {0} + {1} must fit i{2}", a, b, width)
               ? a + b
               : 0;
  }
  Value sub(Value a, Value b) const {
    return call.require(fits(__int128{a} - b),
                        "the difference {0} - {1} must fit i{2}", a, b, width)
               ? a - b
               : 0;
  }
  Value mul(Value a, Value b) const { return convert(uint64_t(a) * b); }
  static Value max(Value a, Value b, NanMode) { return std::max(a, b); }
  static Value min(Value a, Value b, NanMode) { return std::min(a, b); }
  /// What a search for the maximum, or the minimum, starts from.
  Value belowAll(NanMode) const { return lowest; }
  Value aboveAll(NanMode) const { return highest; }

  const Value lowest, highest;

private:
  Call &call;
  unsigned width;
};

/// Arithmetic in one float type. A double has more than twice the digits of the
/// narrower types, so rounding its result again changes nothing.
class Reals {
public:
  using Value = double;

  explicit Reals(ElementType type) : type(type) {}

  Value convert(Value value) const {
    return type.width == 32 ? static_cast<float>(value)
                            : floatValue(roundToFloat(value, type), type);
  }
  Value add(Value a, Value b) const { return convert(a + b); }
  Value sub(Value a, Value b) const { return convert(a - b); }
  Value mul(Value a, Value b) const { return convert(a * b); }
  Value div(Value a, Value b) const { return convert(a / b); }
  static Value max(Value a, Value b, NanMode mode) {
    return std::isunordered(a, b) ? compareNan(a, b, mode) : a >= b ? a : b;
  }
  static Value min(Value a, Value b, NanMode mode) {
    return std::isunordered(a, b) ? compareNan(a, b, mode) : a < b ? a : b;
  }
  static Value belowAll(NanMode mode) {
    return mode == NanMode::Ignore ? NAN : -INFINITY;
  }
  static Value aboveAll(NanMode mode) {
    return mode == NanMode::Ignore ? NAN : INFINITY;
  }

private:
  static Value compareNan(Value a, Value b, NanMode mode) {
    return mode == NanMode::Propagate ? NAN : std::isnan(a) ? b : a;
  }

  ElementType type;
};

/// Calls `body` with the Integers or the Reals of `type`.
void withArithmetic(Call &call, ElementType type, auto body) {
  if (type.isFloat())
    body(Reals(type));
  else
    body(Integers(call, type));
}

/// An element of `operand`, as `math` computes with it.
template <class Math>
Math::Value read(const Math &, const Operand &operand, int64_t cell) {
  return operand.at<typename Math::Value>(cell);
}

/// Whether the zero point is illegal: only i8 may have one other than 0.
inline bool errorIfZeroPoint(Call &call, const Operand &zp) {
  bool isZero = zp.type.isFloat() ? zp.at<double>(0) == 0 : zp.bits(0) == 0;
  return call.errorIf(!zp.isInteger(8) && !isZero,
                      "a zero point must be 0 unless its type is i8");
}

inline bool requireScale(Call &call, int64_t multiplier, int64_t shift) {
  return call.require(multiplier >= 0,
                      "the multiplier {0} must not be negative", multiplier) &&
         call.require(2 <= shift && shift <= 62,
                      "the shift {0} must be in 2..62", shift);
}

/// For a value and a multiplier of up to 32 bits.
inline int64_t applyScale32(Call &call, int64_t value, int64_t multiplier,
                            int64_t shift, bool doubleRound) {
  if (!requireScale(call, multiplier, shift))
    return 0;
  int64_t round = int64_t{1} << (shift - 1);
  call.require(-round <= value && value < round,
               "the value {0} must fit as many signed bits as the shift, {1}",
               value, shift);
  if (doubleRound && shift > 31)
    round += value >= 0 ? 1 << 30 : -(1 << 30);
  return call.rounded([&] { return std::ldexp(value * multiplier, -shift); },
                      (value * multiplier + round) >> shift);
}

inline int64_t applyScale16(Call &call, int64_t value, int64_t multiplier,
                            int64_t shift) {
  if (!requireScale(call, multiplier, shift))
    return 0;
  __int128 result =
      (__int128{value} * multiplier + (int64_t{1} << (shift - 1))) >> shift;
  call.require(INT32_MIN <= result && result <= INT32_MAX,
               "{0} * {1} >> {2} must fit i32", value, multiplier, shift);
  return call.rounded(
      [&] { return std::ldexp(double(value) * multiplier, -shift); },
      static_cast<int32_t>(result));
}

} // namespace bittrue::spec
