#include "data/Convert.h"

#include "data/Fit.h"
#include "data/Json.h"
#include "support/Limits.h"

#include <cmath>

namespace bittrue {
namespace {

bool isMultipleOfStep(const Number &number, const ElementType &type) {
  return number.isFinite() &&
         Number::scaled(number.floor(type.fraction), -type.fraction) == number;
}

llvm::Error refuseCell(const Cells &cells, size_t index, const Port &port,
                       const llvm::Twine &problem) {
  return refuse(cells.location(index), cells.nameOf(port, index) + " is " +
                                           quote(cells.spelling(index)) + ", " +
                                           problem);
}

/// Refuses what is wrong in an input and in an answer alike.
llvm::Error checkCell(const Cell &cell, const Cells &cells, size_t index,
                      const Port &port) {
  if (cell.form == Cell::Form::Invalid) {
    std::string spelling = cells.spelling(index);
    if (Number::isPastLimit(spelling))
      return refuseCell(cells, index, port,
                        "whose length or exponent is past the limit of " +
                            llvm::Twine(limits::literal));
    return refuseCell(cells, index, port, "which " + notANumber(spelling));
  }
  if (cell.form != Cell::Form::Bits)
    return llvm::Error::success();
  const ElementType &type = port.type;
  BigInt bits = cell.number.floor();
  if (bits >> type.width > 0 || bits >> (type.width - 1) < -1)
    return refuseCell(cells, index, port,
                      "but " + toString(type) + " has only " +
                          counted(type.width, "bit"));
  // Those of a narrower float, or of an integer, would be all but zero.
  if (type.isFloat() && (bits < 0 || (bits > 0 && 2 * cell.bits <= type.width)))
    return refuseCell(cells, index, port,
                      "but the bits of " + toString(type) + " are " +
                          llvm::Twine(type.width / 4) +
                          " hex digits with no sign");
  return llvm::Error::success();
}

std::string integerRange(unsigned width) {
  if (width > 64)
    return llvm::formatv("-2^{0} to 2^{1} - 1", width - 1, width);
  return (-(BigInt(1) << (width - 1))).str() + " to " +
         ((BigInt(1) << width) - 1).str();
}

std::string fixedRange(const ElementType &type) {
  BigInt end = BigInt(1) << (type.width - type.isSigned);
  auto show = [&](const BigInt &steps) {
    Number number = Number::scaled(steps, -type.fraction);
    std::string exact = toString(number);
    return exact.size() <= 24 ? exact : shortestDecimal(number.toDouble());
  };
  return show(type.isSigned ? -end : BigInt(0)) + " to " + show(end - 1);
}

/// Stores the cell, or says why it cannot be stored.
std::optional<std::string> store(const Cell &cell, Tensor &tensor, size_t index,
                                 bool wraps, Fitting fitting) {
  const ElementType &type = tensor.type();
  const Number &number = cell.number;
  if (cell.form == Cell::Form::Bits && !number.isNegative()) {
    tensor.setBits(index, number.floor());
  } else if (type.isFloat()) {
    FloatFormat format = FloatFormat::of(type);
    uint64_t bits = number.toFloat(type);
    if (number.isFinite() && !std::isfinite(floatValue(bits, type)))
      return "ends at " +
             shortestDecimal(floatValue(format.infinity() - 1, type));
    tensor.setWord(index, bits);
  } else if (type.kind == ElementType::Kind::Fixed) {
    if (!number.isFinite())
      return "takes only finite numbers";
    BigInt steps = stepsOf(meaning(cell, type), type, fitting);
    tensor.setBits(index, steps);
    if (wraps ? abs(steps) >> (limits::width - 1) != 0
              : tensor.integer(index) != steps)
      return "takes numbers from " + fixedRange(type) +
             (wraps ? ""
                    : "; `profile` wraps it, and gives the types that hold it");
  } else {
    BigInt integer = number.floor();
    BigInt half = BigInt(1) << (type.width - 1);
    if (!number.isInteger() || integer < -half || integer >= 2 * half)
      return "takes integers from " + integerRange(type.width);
    tensor.setBits(index, integer);
  }
  return std::nullopt;
}

llvm::Error checkSize(const Cells &cells, const Port &port, unsigned width) {
  if (cells.size() > limits::elements ||
      cells.size() * storageBytes(width) > limits::memoryBytes)
    return refuse({cells.location(0).file},
                  port.name + " would be larger than the limit for one buffer");
  return llvm::Error::success();
}

/// Calls `visit` with each cell once it is stored.
llvm::Expected<Tensor>
storeAll(const Cells &cells, const Port &port, bool wraps,
         llvm::function_ref<void(const Cell &, const Tensor &, size_t)> visit) {
  if (llvm::Error error = checkSize(cells, port, port.type.width))
    return error;
  Tensor tensor(port.type, cells.shape);
  for (size_t index = 0; index < cells.size(); ++index) {
    Cell cell = cells.at(index);
    if (cell.form == Cell::Form::Missing)
      return refuse(cells.location(index),
                    cells.nameOf(port, index) + " has no value");
    if (llvm::Error error = checkCell(cell, cells, index, port))
      return error;
    if (std::optional<std::string> limit =
            store(cell, tensor, index, wraps, port.fitting))
      return refuseCell(cells, index, port,
                        "but " + toString(port.type) + " " + *limit);
    visit(cell, tensor, index);
  }
  return tensor;
}

double roundedOrNan(double number, const ElementType &type) {
  double rounded = floatValue(roundToFloat(number, type), type);
  return std::isfinite(rounded) ? rounded : NAN;
}

/// What most data sets hold, without exact fractions. None if any cell takes
/// more thought, such as one that does not fit.
std::optional<FittedInput> storePlain(const Cells &cells, const Port &port) {
  const ElementType &type = port.type;
  std::optional<Tensor> given = cells.tensor();
  if (!given || port.fitting.rounding != Fitting::Rounding::Down ||
      type.width > 64 || std::abs(type.fraction) > 64)
    return std::nullopt;
  bool isInteger = type.kind == ElementType::Kind::Integer;
  if (isInteger && !given->type().isFloat() &&
      given->type().width == type.width) {
    given->reinterpret(type);
    return FittedInput{std::move(*given)};
  }
  FittedInput made{Tensor(type, cells.shape)};
  double scale = std::ldexp(1, type.fraction),
         half = std::ldexp(1, std::min<int>(type.width - 1, 62)),
         low = isInteger || type.isSigned ? -half : 0,
         end = isInteger || !type.isSigned ? 2 * half : half;
  for (size_t cell = 0; cell < given->size(); ++cell) {
    double number = plainValue(*given, cell), held = 0;
    if (type.isFloat()) {
      made.held.setWord(cell, roundToFloat(number, type));
      held = floatValue(made.held.word(cell), type);
    } else {
      double steps = std::floor(number * scale);
      if (!(steps >= low && steps < end) || (steps == 0 && number < 0))
        return std::nullopt;
      made.held.setWord(cell, static_cast<int64_t>(steps));
      held = steps / scale;
    }
    if (!std::isfinite(held) || (isInteger && held != number))
      return std::nullopt;
    made.note(cell, number - held);
  }
  return made;
}

} // namespace

double plainValue(const Tensor &tensor, size_t cell) {
  const ElementType &type = tensor.type();
  if (type.width > 64 || std::abs(type.fraction) > 64)
    return NAN;
  uint64_t word = tensor.word(cell);
  if (type.isFloat())
    return floatValue(word, type);
  double steps = type.isSigned
                     ? static_cast<double>(llvm::SignExtend64(word, type.width))
                     : static_cast<double>(word);
  if (std::abs(steps) >= 0x1p53)
    return NAN;
  return type.fraction ? std::ldexp(steps, -type.fraction) : steps;
}

bool holdsTheSame(const Tensor &left, const Tensor &right) {
  if (left.type() == right.type() && !left.type().isFloat())
    return left == right;
  if (left.shape() != right.shape() || !right.isFullyWritten())
    return false;
  for (size_t cell = 0; cell < left.size(); ++cell)
    if (double number = plainValue(left, cell);
        plainValue(right, cell) !=
        (right.type().isFloat() && std::isfinite(number)
             ? roundedOrNan(number, right.type())
             : number))
      return false;
  return true;
}

void FittedInput::note(size_t cell, double error) {
  if (error != 0 && rounded++ == 0)
    firstRounded = cell;
  largestError = std::max(largestError, std::abs(error));
  totalError += std::abs(error);
}

Number meaning(const Cell &cell, const ElementType &type) {
  const Number &number = cell.number;
  if (cell.form == Cell::Form::Bits && number.isNegative())
    return Number::scaled(number.floor(), -type.fraction);
  if (cell.form == Cell::Form::Bits) {
    Tensor scalar(type, {});
    scalar.setBits(0, number.floor());
    return Number::of(scalar, 0);
  }
  if (type.isFloat()) {
    Number rounded = Number::fromDouble(floatValue(number.toFloat(type), type));
    return rounded.isFinite() ? rounded : number;
  }
  if (type.kind != ElementType::Kind::Fixed || cell.form == Cell::Form::Exact ||
      (cell.form == Cell::Form::Short && isMultipleOfStep(number, type)))
    return number;
  // The digits that were cut off must not cost a step when the port floors.
  Number nearest = Number::fromDouble(number.toDouble());
  return isMultipleOfStep(nearest, type) ? nearest : number;
}

void Signs::add(const Cells &cells, unsigned width) {
  Number half(BigInt(1) << (width - 1)), zero;
  double plainHalf = half.toDouble();
  std::optional<Tensor> all = hasNegative ? std::nullopt : cells.tensor();
  if (all && !all->type().isSigned && !all->type().isFloat() && needsTopBit)
    return;
  for (size_t index = 0; index < cells.size() && !hasNegative; ++index) {
    if (double plain = all ? plainValue(*all, index) : NAN;
        !std::isnan(plain)) {
      hasNegative = plain < 0;
      needsTopBit |= plain >= plainHalf;
      continue;
    }
    Number number = cells.at(index).number;
    hasNegative = number < zero;
    needsTopBit |= number >= half;
  }
}

llvm::Expected<bool> checkAnswers(const Cells &cells, const Port &port) {
  if (cells.tensor())
    return true;
  bool hasAny = cells.size() == 0;
  for (size_t index = 0; index < cells.size(); ++index) {
    Cell cell = cells.at(index);
    if (llvm::Error error = checkCell(cell, cells, index, port))
      return error;
    hasAny |= cell.form != Cell::Form::Missing;
  }
  return hasAny;
}

llvm::Expected<FittedInput> toArgument(const Cells &cells, const Port &port) {
  if (std::optional<FittedInput> plain = storePlain(cells, port))
    return std::move(*plain);
  FittedInput made;
  auto count = [&](const Cell &cell, const Tensor &held, size_t index) {
    if (port.type.kind == ElementType::Kind::Fixed &&
        Number::of(held, index) != meaning(cell, port.type) &&
        made.rounded++ == 0)
      made.firstRounded = index;
  };
  if (llvm::Error error =
          storeAll(cells, port, /*wraps=*/false, count).moveInto(made.held))
    return error;
  return made;
}

llvm::Expected<FittedInput> toFitted(const Cells &cells, const Port &port,
                                     bool hasSign) {
  const ElementType &type = port.type;
  // An integer of the other sign has wrapped.
  if (auto plain = storePlain(cells, port);
      plain && !(hasSign && type.kind == ElementType::Kind::Integer &&
                 !holdsTheSame(*cells.tensor(), plain->held)))
    return std::move(*plain);
  FittedInput made;
  unsigned width = type.width + 1;
  bool hasWrapped = false;
  auto measure = [&](const Cell &cell, const Tensor &held, size_t index) {
    double error = 0;
    if (type.isFloat() && cell.form != Cell::Form::Bits) {
      if (cell.number.isFinite())
        error = cell.number.toDouble() - floatValue(held.word(index), type);
    } else if (!type.isFloat() && hasSign) {
      constexpr int finer = 64;
      BigInt fine = meaning(cell, type).floor(type.fraction + finer),
             steps = fine >> finer;
      error = std::ldexp(static_cast<double>(fine - (steps << finer)),
                         -type.fraction - finer);
      hasWrapped |= steps != held.integer(index);
      width = std::max<unsigned>(width, msb(abs(steps) | 1) + 2);
    }
    made.note(index, error);
  };
  if (llvm::Error error =
          storeAll(cells, port, /*wraps=*/true, measure).moveInto(made.held))
    return error;
  if (!hasWrapped)
    return made;
  if (llvm::Error error = checkSize(cells, port, width))
    return error;
  Tensor &unwrapped = made.unwrapped.emplace(
      ElementType{type.kind, width, true, type.fraction}, cells.shape);
  for (size_t index = 0; index < cells.size(); ++index)
    unwrapped.setBits(index,
                      meaning(cells.at(index), type).floor(type.fraction));
  return made;
}

} // namespace bittrue
