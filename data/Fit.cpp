#include "data/Fit.h"

#include "data/Convert.h"

namespace bittrue {

BigInt stepsOf(const Number &number, const ElementType &type, Fitting fitting) {
  using enum Fitting::Rounding;
  BigInt halves = number.floor(type.fraction + 1), steps = halves >> 1;
  if (Fitting::Rounding mode = fitting.rounding; mode != Down) {
    bool isHalf = halves != 2 * steps, isNegative = halves < 0,
         hasMore = Number::scaled(halves, -type.fraction - 1) != number;
    bool breaksTieUp = mode == HalfUp || (mode == HalfToZero && isNegative) ||
                       (mode == HalfAway && !isNegative) ||
                       (mode == HalfEven && steps % 2 != 0);
    steps += mode == ToZero ? isNegative && (isHalf || hasMore)
                            : isHalf && (hasMore || breaksTieUp);
  }
  if (!fitting.saturates)
    return steps;
  BigInt end = BigInt(1) << (type.width - type.isSigned);
  return std::clamp<BigInt>(steps, type.isSigned ? -end : BigInt(0), end - 1);
}

/// What `stepsOf` gives, where doubles compute that exactly.
static std::optional<int64_t> plainSteps(double number, const ElementType &type,
                                         Fitting fitting) {
  double steps = std::ldexp(number, type.fraction), below = std::floor(steps);
  if (!(std::abs(steps) < 0x1p53) || type.width > 64 ||
      (number != 0 && std::abs(steps) < 0x1p-900))
    return std::nullopt;
  if (fitting.rounding == Fitting::Rounding::HalfUp)
    below += steps != below && steps >= below + 0.5;
  else if (fitting.rounding != Fitting::Rounding::Down && steps != below)
    return std::nullopt;
  double end = std::ldexp(1, static_cast<int>(type.width) - type.isSigned);
  if (fitting.saturates)
    below = std::clamp(below, type.isSigned ? -end : 0, end - 1);
  return static_cast<int64_t>(below);
}

Tensor withNumbersIn(const Tensor &tensor, const ElementType &type,
                     Fitting fitting) {
  if (tensor.type() == type)
    return tensor;
  Tensor made(type, tensor.shape());
  for (size_t cell = 0; cell < tensor.size(); ++cell) {
    double plain = plainValue(tensor, cell);
    if (type.isFloat())
      made.setWord(cell, std::isnan(plain)
                             ? Number::of(tensor, cell).toFloat(type)
                             : roundToFloat(plain, type));
    else if (std::optional<int64_t> steps = plainSteps(plain, type, fitting))
      made.setWord(cell, *steps);
    else if (Number number = Number::of(tensor, cell); number.isFinite())
      made.setBits(cell, stepsOf(number, type, fitting));
  }
  return made;
}

ElementType commonType(const ElementType &one, const ElementType &other) {
  if (one.isFloat() && other.isFloat())
    return one.width <= other.width ? one : other;
  if (one.isFloat())
    return commonType(other, one);
  auto wholeBits = [](const ElementType &type) {
    return static_cast<int>(type.width) - type.isSigned - type.fraction;
  };
  ElementType common = one;
  int whole = wholeBits(one);
  if (other.isFloat()) {
    FloatFormat format = FloatFormat::of(other);
    int digits = format.fractionBits + 1;
    whole = std::min(whole, one.kind == ElementType::Kind::Integer
                                ? digits
                                : format.bias() + 1);
    common.fraction = std::min({one.fraction, digits - whole,
                                format.bias() + format.fractionBits - 1});
  } else {
    whole = std::min(whole, wholeBits(other));
    common.fraction = std::min(one.fraction, other.fraction);
    common.isSigned &= other.isSigned;
    if (common.fraction != 0)
      common.kind = ElementType::Kind::Fixed;
  }
  common.width = std::max(whole + common.fraction + common.isSigned, 1);
  return common;
}

} // namespace bittrue
