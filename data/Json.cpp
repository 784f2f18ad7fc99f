#include "data/Json.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

namespace bittrue {
namespace {

/// Up to here a double holds every integer.
constexpr double largestPlainInteger = 0x1p53;

llvm::json::Value nest(const Tensor &tensor, llvm::ArrayRef<int64_t> shape,
                       size_t &cell) {
  if (shape.empty())
    return toJson(tensor, cell++);
  llvm::json::Array list;
  list.reserve(shape.front());
  for (int64_t i = 0; i < shape.front(); ++i)
    list.push_back(nest(tensor, shape.drop_front(), cell));
  return list;
}

} // namespace

llvm::json::Value toJson(const Number &number) {
  double nearest = number.toDouble();
  if (!(std::abs(nearest) <= largestPlainInteger) ||
      Number::fromDouble(nearest) != number)
    return toString(number);
  if (number.isInteger() && !(nearest == 0 && number.isNegative()))
    return static_cast<int64_t>(nearest);
  return nearest;
}

llvm::json::Value toJson(const Tensor &tensor, size_t cell) {
  if (!tensor.isWritten(cell))
    return nullptr;
  const ElementType &type = tensor.type();
  if (type.isFloat()) {
    double value = floatValue(tensor.word(cell), type);
    if (std::isfinite(value))
      return value;
  } else if (type.fraction == 0 && type.width <= 53) {
    return static_cast<int64_t>(tensor.integer(cell));
  }
  return toJson(Number::of(tensor, cell));
}

llvm::json::Value toJson(const Tensor &tensor) {
  size_t cell = 0;
  return nest(tensor, tensor.shape(), cell);
}

std::string cellName(llvm::StringRef port, const Shape &shape, size_t index) {
  std::string subscripts;
  for (int64_t size : llvm::reverse(shape)) {
    size_t step = std::max<int64_t>(size, 1);
    subscripts.insert(0, "[" + std::to_string(index % step) + "]");
    index /= step;
  }
  return port.str() + subscripts;
}

std::string shapeName(llvm::ArrayRef<int64_t> shape) {
  if (shape.empty())
    return "scalar";
  auto name = [](int64_t size) {
    return size == dynamicSize ? "?" : std::to_string(size);
  };
  return llvm::join(llvm::map_range(shape, name), "x");
}

} // namespace bittrue
