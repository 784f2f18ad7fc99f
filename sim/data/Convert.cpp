#include "sim/data/Convert.h"

#include "ir/Limits.h"
#include "sim/data/Json.h"

#include "llvm/ADT/StringExtras.h"

namespace bittrue {
namespace {

bool isMultipleOfStep(const Number &number, const ElementType &type) {
  return number.isFinite() &&
         Number::scaled(number.floor(type.fraction), -type.fraction) == number;
}

llvm::Error refuseCell(const Cells &cells, size_t index, const Port &port,
                       const llvm::Twine &problem) {
  return refuse(cells.location(index),
                cellName(port.name, cells.shape, index) + " is " +
                    quote(cells.spelling(index)) + ", " + problem);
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
    llvm::StringRef advice;
    if (llvm::all_of(spelling, llvm::isHexDigit))
      advice = "; hexadecimal needs 0x, or hex: before the file's name";
    else if (llvm::StringRef(spelling).contains(','))
      advice = "; write a decimal point, and nothing between thousands";
    return refuseCell(cells, index, port, "which is not a number" + advice);
  }
  if (cell.form == Cell::Form::Bits &&
      cell.number.floor() >> port.type.width != 0)
    return refuseCell(cells, index, port,
                      "but " + toString(port.type) + " has only " +
                          counted(port.type.width, "bit"));
  return llvm::Error::success();
}

std::string integerRange(unsigned width) {
  if (width > 64)
    return llvm::formatv("-2^{0} to 2^{1} - 1", width - 1, width);
  return (-(BigInt(1) << (width - 1))).str() + " to " +
         ((BigInt(1) << width) - 1).str();
}

/// Stores the cell, or says why it cannot be stored.
std::optional<std::string> store(const Cell &cell, Tensor &tensor,
                                 size_t index) {
  const ElementType &type = tensor.type();
  const Number &number = cell.number;
  if (cell.form == Cell::Form::Bits) {
    tensor.setBits(index, number.floor());
  } else if (type.isFloat()) {
    FloatFormat format = FloatFormat::of(type);
    uint64_t bits = number.toFloat(type);
    if (number.isFinite() && (bits & ~format.signBit()) == format.infinity())
      return "ends at " +
             shortestDecimal(floatValue(format.infinity() - 1, type));
    tensor.setWord(index, bits);
  } else if (type.kind == ElementType::Kind::Fixed) {
    if (!number.isFinite())
      return "takes only finite numbers";
    tensor.setBits(index, meaning(cell, type).floor(type.fraction));
  } else {
    BigInt integer = number.floor();
    BigInt half = BigInt(1) << (type.width - 1);
    if (!number.isInteger() || integer < -half || integer >= 2 * half)
      return "takes integers from " + integerRange(type.width);
    tensor.setBits(index, integer);
  }
  return std::nullopt;
}

} // namespace

Number meaning(const Cell &cell, const ElementType &type) {
  const Number &number = cell.number;
  if (cell.form == Cell::Form::Bits) {
    Tensor scalar(type, {});
    scalar.setBits(0, number.floor());
    return Number::of(scalar, 0);
  }
  if (type.isFloat())
    return Number::fromDouble(floatValue(number.toFloat(type), type));
  if (type.kind != ElementType::Kind::Fixed || cell.form == Cell::Form::Exact ||
      (cell.form == Cell::Form::Short && isMultipleOfStep(number, type)))
    return number;
  // The digits that were cut off must not cost a step when the port floors.
  Number nearest = Number::fromDouble(number.toDouble());
  return isMultipleOfStep(nearest, type) ? nearest : number;
}

llvm::Error checkAnswers(const Cells &cells, const Port &port) {
  for (size_t index = 0; index < cells.size(); ++index)
    if (llvm::Error error = checkCell(cells.at(index), cells, index, port))
      return error;
  return llvm::Error::success();
}

llvm::Expected<Tensor> toArgument(const Cells &cells, const Port &port,
                                  std::vector<Note> &warnings) {
  if (cells.size() > limits::elements ||
      cells.size() * storageBytes(port.type.width) > limits::memoryBytes)
    return refuse({cells.location(0).file},
                  port.name + " would be larger than the limit for one buffer");
  Tensor tensor(port.type, cells.shape);
  size_t changed = 0, first = 0;
  for (size_t index = 0; index < cells.size(); ++index) {
    Cell cell = cells.at(index);
    if (cell.form == Cell::Form::Missing)
      return refuse(cells.location(index),
                    cellName(port.name, cells.shape, index) + " has no value");
    if (llvm::Error error = checkCell(cell, cells, index, port))
      return error;
    if (std::optional<std::string> limit = store(cell, tensor, index))
      return refuseCell(cells, index, port,
                        "but " + toString(port.type) + " " + *limit);
    if (port.type.kind == ElementType::Kind::Fixed &&
        Number::of(tensor, index) != meaning(cell, port.type) && changed++ == 0)
      first = index;
  }
  if (changed)
    warnings.push_back(
        {llvm::formatv("{0} is {1}, which {2} turns into {3}{4}",
                       cellName(port.name, cells.shape, first),
                       quote(cells.spelling(first)), toString(port.type),
                       toString(Number::of(tensor, first)),
                       changed == 1
                           ? ""
                           : "; " + counted(changed - 1, "more value") +
                                 " changed too"),
         cells.location(first)});
  return tensor;
}

} // namespace bittrue
