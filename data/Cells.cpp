#include "data/Cells.h"

#include "data/Json.h"
#include "data/PortFlag.h"

namespace bittrue {
namespace {

Shape squeeze(const Shape &shape) {
  return Shape(
      llvm::make_filter_range(shape, [](int64_t size) { return size != 1; }));
}

} // namespace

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

std::string notANumber(llvm::StringRef spelling) {
  std::string text = "is not a number";
  if (isWordOf(spelling, 16))
    text += "; hexadecimal needs 0x, or hex: before the file's name";
  else if (spelling.contains(','))
    text += "; write a decimal point, and nothing between thousands";
  else if (spelling.starts_with(":") && isWordOf(spelling.drop_front(), 16))
    text += " but a record of Intel HEX; give the words alone";
  return text;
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
