#include "sim/data/Cells.h"

#include "sim/data/Json.h"
#include "sim/data/PortFlag.h"

#include "llvm/ADT/StringExtras.h"

namespace bittrue {
namespace {

Cell::Form formOf(llvm::StringRef field) {
  if (field.starts_with_insensitive("0x") ||
      field.starts_with_insensitive("0b"))
    return field.find_first_of(".pP") == llvm::StringRef::npos
               ? Cell::Form::Bits
               : Cell::Form::Exact;
  // NumPy's `%.18e` is the longest usual print of a double.
  constexpr int doubleDigits = 19;
  llvm::StringRef digits = field.take_front(field.find_first_of("eE"));
  if (llvm::count_if(digits.ltrim("+-0.,"), llvm::isDigit) > doubleDigits)
    return Cell::Form::Exact;
  return digits.size() < field.size() ? Cell::Form::Scientific
                                      : Cell::Form::Short;
}

Shape squeeze(const Shape &shape) {
  return Shape(
      llvm::make_filter_range(shape, [](int64_t size) { return size != 1; }));
}

} // namespace

Cell TextCells::parse(llvm::StringRef field, Notation notation) {
  std::string respelled;
  if (notation == Notation::Hex && !field.empty() &&
      llvm::all_of(field, llvm::isHexDigit)) {
    field = respelled = "0x" + field.str();
  } else if (notation == Notation::DecimalComma && field.contains(',')) {
    respelled = field.str();
    llvm::replace(respelled, ',', '.');
    field = respelled;
  }
  if (std::optional<Number> number = Number::parse(field))
    return {formOf(field), *number};
  if (field.empty() || field.equals_insensitive("null"))
    return {Cell::Form::Missing};
  if (field.equals_insensitive("true") || field.equals_insensitive("false"))
    return {Cell::Form::Exact,
            Number(field.equals_insensitive("true") ? 1 : 0)};
  return {Cell::Form::Invalid};
}

std::optional<size_t> cellCount(const Port &port) {
  if (llvm::is_contained(port.shape, dynamicSize))
    return std::nullopt;
  return llvm::product_of(port.shape, int64_t{1});
}

std::optional<Shape> fitCount(const Port &port, size_t count) {
  Shape shape = port.shape;
  auto *dynamic = llvm::find(shape, dynamicSize);
  if (dynamic != shape.end()) {
    *dynamic = 1;
    if (llvm::is_contained(shape, dynamicSize))
      return std::nullopt;
    *dynamic = count / std::max<int64_t>(llvm::product_of(shape), 1);
  }
  if (llvm::product_of(shape, size_t{1}) != count)
    return std::nullopt;
  return shape;
}

std::optional<Shape> fitShape(const Port &port, const Shape &found) {
  if (llvm::equal(port.shape, found, [](int64_t wanted, int64_t size) {
        return wanted == dynamicSize || wanted == size;
      }))
    return found;
  size_t count = llvm::product_of(found, size_t{1});
  std::optional<Shape> shape = fitCount(port, count);
  if (shape && (count == 0 || squeeze(*shape) == squeeze(found)))
    return shape;
  return std::nullopt;
}

std::string describeShape(llvm::ArrayRef<int64_t> shape) {
  if (shape.empty())
    return "one number";
  if (shape.size() == 1 && shape[0] == dynamicSize)
    return "a list of values";
  if (shape.size() == 1)
    return counted(shape[0], "value");
  return shapeName(shape) + " values";
}

llvm::Error wrongShape(Location where, const Port &port,
                       const llvm::Twine &found) {
  return refuse(std::move(where), portName(port) + " needs " +
                                      describeShape(port.shape) + ", but " +
                                      found);
}

} // namespace bittrue
