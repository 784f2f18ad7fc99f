#include "sim/csim/Cells.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <cstring>

namespace bittrue {

using csim::Element;

std::optional<ElementType> typeOf(const Element &element) {
  if (element.width <= 0 || element.width > 8 * element.bytes)
    return std::nullopt;
  switch (element.kind) {
  case Element::Integer:
    return ElementType::integer(element.width, element.isSigned);
  case Element::Fixed:
    return ElementType::fixed(element.width, element.fraction,
                              element.isSigned);
  case Element::Float:
    return ElementType::floating(element.width);
  case Element::BFloat:
    return ElementType::bfloat();
  default:
    return std::nullopt;
  }
}

Fitting fittingOf(const csim::Format &format) {
  return {static_cast<Fitting::Rounding>(format.rounding),
          format.overflow == csim::Format::Saturate};
}

std::string spellingOf(const csim::Format &format) {
  static constexpr const char *roundings[] = {
      "AP_RND",      "AP_RND_ZERO", "AP_RND_MIN_INF", "AP_RND_INF",
      "AP_RND_CONV", "AP_TRN",      "AP_TRN_ZERO"};
  static constexpr const char *overflows[] = {
      "AP_SAT", "AP_SAT_ZERO", "AP_SAT_SYM", "AP_WRAP", "AP_WRAP_SM"};
  const Element &element = format.element;
  bool isFixed = element.kind == Element::Fixed;
  std::vector<std::string> arguments = {
      std::to_string(element.width),
      std::to_string(element.width - element.fraction),
      roundings[format.rounding], overflows[format.overflow],
      std::to_string(format.saturated)};
  arguments.resize(!isFixed                                    ? 1
                   : format.saturated                          ? 5
                   : format.overflow != csim::Format::Wrap     ? 4
                   : format.rounding != csim::Format::Truncate ? 3
                                                               : 2);
  return llvm::formatv("ap_{0}{1}<{2}>", element.isSigned ? "" : "u",
                       isFixed ? "fixed" : "int", llvm::join(arguments, ", "));
}

/// Makes the bits from `width` up repeat the one below, or zero.
static void extend(uint8_t *bytes, size_t size, unsigned width, bool isSigned) {
  unsigned last = (width - 1) / 8, top = (width - 1) % 8;
  uint8_t fill = isSigned && (bytes[last] >> top & 1) ? 0xFF : 0;
  uint8_t above = 0xFE << top;
  bytes[last] = (bytes[last] & ~above) | (fill & above);
  std::fill(bytes + last + 1, bytes + size, fill);
}

void appendElements(std::string &to, const Tensor &value, bool isSigned,
                    const Element &element) {
  size_t start = to.size(), size = element.bytes, stride = value.stride();
  if (size == stride && value.type().width == 8 * size &&
      element.width == 8 * element.bytes) {
    to += llvm::toStringRef(value.bytes());
    return;
  }
  to.resize(start + value.size() * size);
  auto *cell = reinterpret_cast<uint8_t *>(to.data() + start);
  unsigned width = value.type().width;
  for (size_t index = 0; index < value.size(); ++index, cell += size) {
    std::memcpy(cell, &value.bytes()[index * stride], std::min(size, stride));
    if (width < static_cast<unsigned>(element.width))
      extend(cell, size, width, isSigned);
    else
      extend(cell, size, element.width, element.isSigned);
  }
}

Tensor readElements(llvm::StringRef from, const Element &element,
                    llvm::ArrayRef<int64_t> shape) {
  Tensor value(*typeOf(element), shape);
  size_t size = element.bytes, stride = value.stride();
  if (size == stride)
    std::copy_n(from.bytes_begin(), value.bytes().size(),
                value.bytes().begin());
  else
    for (size_t index = 0; index < value.size(); ++index)
      std::memcpy(&value.bytes()[index * stride], from.data() + index * size,
                  std::min(size, stride));
  value.clearPadding();
  return value;
}

int64_t cellsOf(const csim::Declared::Field &field) {
  return llvm::product_of(field.sizes, int64_t{1});
}

/// Of the field's number with that index, over all structs.
static size_t offsetOfCell(const csim::Declared::Field &field,
                           int64_t structBytes, int64_t index) {
  int64_t offset = field.offset;
  for (size_t axis = field.sizes.size(); axis-- > 0; index /= field.sizes[axis])
    offset += index % field.sizes[axis] * field.strides[axis];
  return offset + index * structBytes;
}

void scatter(llvm::StringRef elements, const csim::Declared::Field &field,
             int64_t structBytes, std::string &structs) {
  size_t size = field.format.element.bytes;
  for (size_t index = 0; index < elements.size() / size; ++index)
    std::memcpy(&structs[offsetOfCell(field, structBytes, index)],
                elements.data() + index * size, size);
}

std::string gatherField(llvm::StringRef structs,
                        const csim::Declared::Field &field,
                        int64_t structBytes) {
  std::string elements;
  size_t count = structs.size() / structBytes * cellsOf(field);
  for (size_t index = 0; index < count; ++index)
    elements += structs.substr(offsetOfCell(field, structBytes, index),
                               field.format.element.bytes);
  return elements;
}

csim::Format holding(csim::Format format, long double low, long double high) {
  csim::Element &element = format.element;
  if (low < 0 && !std::exchange(element.isSigned, true))
    ++element.width;
  auto end = [&] {
    return std::ldexp(1.0L,
                      element.width - element.isSigned - element.fraction);
  };
  while (std::isfinite(end()) && (high >= end() || low < -end()))
    ++element.width;
  return format;
}

} // namespace bittrue
