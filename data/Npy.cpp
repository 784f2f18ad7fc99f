#include "data/Npy.h"

#include "support/Limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Regex.h"

#include <cfloat>
#include <cmath>

namespace bittrue {
namespace {

constexpr llvm::StringLiteral magic = "\x93NUMPY";
constexpr size_t longestHeader = 1 << 16;

struct Dtype {
  /// NumPy's letter: b, i, u, f, c, or V for raw bytes. B is bfloat16.
  char kind = 0;
  unsigned bytes = 0;
  bool bigEndian = false;
};

std::optional<Dtype> parseDtype(llvm::StringRef descr) {
  static constexpr llvm::StringLiteral numeric[] = {
      "b1", "i1", "i2", "i4",  "i8", "u1",  "u2",  "u4", "u8",
      "f2", "f4", "f8", "f16", "c8", "c16", "c32", "V1", "V2"};
  llvm::StringRef name = descr.ltrim("<>|=");
  if (!llvm::is_contained(numeric, name))
    return std::nullopt;
  Dtype dtype = {name.front(), 0, descr.starts_with(">")};
  name.drop_front().getAsInteger(10, dtype.bytes);
  return dtype;
}

/// NumPy's `longdouble` is the C type, so the file does not say which it is.
Number readLongDouble(const uint8_t *bytes) {
  long double value = 0;
  std::memcpy(&value, bytes, sizeof value);
  if (!std::isfinite(value) || value == 0)
    return Number::fromDouble(static_cast<double>(value));
  int exponent = 0;
  value = std::ldexp(std::frexp(value, &exponent), LDBL_MANT_DIG);
  return Number::scaled(static_cast<__int128>(value), exponent - LDBL_MANT_DIG);
}

Number readScalar(const char *at, Dtype dtype) {
  std::array<uint8_t, 16> bytes{};
  std::memcpy(bytes.data(), at, dtype.bytes);
  if (dtype.bigEndian)
    std::reverse(bytes.begin(), bytes.begin() + dtype.bytes);
  if (dtype.bytes == bytes.size())
    return readLongDouble(bytes.data());
  uint64_t word = llvm::support::endian::read64le(bytes.data());
  unsigned width = 8 * dtype.bytes;
  if (dtype.kind == 'f')
    return Number::fromDouble(floatValue(word, ElementType::floating(width)));
  if (dtype.kind == 'B')
    return Number::fromDouble(floatValue(word, ElementType::bfloat()));
  if (dtype.kind == 'i')
    return Number(llvm::SignExtend64(word, width));
  return Number(dtype.kind == 'b' ? word != 0 : word);
}

struct NpyCells final : Cells {
  size_t size() const override { return data.size() / dtype.bytes; }
  Location location(size_t) const override { return where; }

  Cell at(size_t index) const override {
    if (dtype.kind == 'c')
      return {part(index, 1) == Number() ? Cell::Form::Exact
                                         : Cell::Form::Invalid,
              part(index, 0)};
    return {dtype.kind == 'V' ? Cell::Form::Bits : Cell::Form::Exact,
            readScalar(address(index), dtype), 8 * dtype.bytes};
  }

  std::string spelling(size_t index) const override {
    Cell cell = at(index);
    if (!llvm::StringRef("fcB").contains(dtype.kind))
      return toString(cell.number);
    std::string text = shortestDecimal(cell.number.toDouble());
    if (cell.form == Cell::Form::Invalid)
      text += " + " + shortestDecimal(part(index, 1).toDouble()) + "j";
    return text;
  }

  std::optional<Tensor> tensor() const override {
    if (columnMajor || dtype.bigEndian || dtype.bytes > 8 ||
        !llvm::StringRef("iuf").contains(dtype.kind))
      return std::nullopt;
    unsigned width = 8 * dtype.bytes;
    Tensor all(dtype.kind == 'f'
                   ? ElementType::floating(width)
                   : ElementType::integer(width, dtype.kind == 'i'),
               shape);
    llvm::copy(data.bytes(), all.bytes().begin());
    return all;
  }

  /// The real or the imaginary part of a complex number.
  Number part(size_t index, unsigned which) const {
    Dtype half = {'f', dtype.bytes / 2, dtype.bigEndian};
    return readScalar(address(index) + which * half.bytes, half);
  }

  const char *address(size_t index) const {
    size_t stored = columnMajor ? 0 : index;
    if (columnMajor)
      for (int64_t size : llvm::reverse(sizes)) {
        stored = stored * size + index % size;
        index /= size;
      }
    return data.data() + stored * dtype.bytes;
  }

  Location where;
  std::shared_ptr<const std::string> owner;
  llvm::StringRef data;
  Dtype dtype;
  bool columnMajor = false;
  /// As the file gives them, but for those of 1, which may be thousands.
  Shape sizes;
};

/// Splits the bytes into the header, a Python dict, and the data.
std::optional<std::pair<llvm::StringRef, llvm::StringRef>>
splitHeader(llvm::StringRef bytes) {
  bytes = bytes.drop_front(magic.size());
  if (bytes.size() < 6 || bytes[0] < 1 || bytes[0] > 3)
    return std::nullopt;
  bool isShort = bytes[0] == 1;
  size_t length = isShort ? llvm::support::endian::read16le(bytes.data() + 2)
                          : llvm::support::endian::read32le(bytes.data() + 2);
  bytes = bytes.drop_front(isShort ? 4 : 6);
  if (length > std::min(bytes.size(), longestHeader))
    return std::nullopt;
  return std::pair(bytes.take_front(length), bytes.drop_front(length));
}

/// What the one group of `pattern` matches in the value of `key`.
std::optional<llvm::StringRef>
entry(llvm::StringRef header, llvm::StringRef key, llvm::StringRef pattern) {
  llvm::SmallVector<llvm::StringRef, 2> groups;
  if (!llvm::Regex(("['\"]" + key + "['\"] *: *" + pattern).str())
           .match(header, &groups))
    return std::nullopt;
  return groups[1];
}

std::optional<Shape> parseSizes(llvm::StringRef tuple) {
  Shape sizes;
  for (llvm::StringRef size : llvm::split(tuple, ',')) {
    // Python 2 ended a long integer with an L.
    size = size.trim(" L");
    if (!size.empty() && size.getAsInteger(10, sizes.emplace_back()))
      return std::nullopt;
  }
  return sizes;
}

/// The tensor's values in `type`, if they all are values of it.
std::optional<Tensor> convertExactly(const Tensor &tensor, ElementType type) {
  if (tensor.type() == type)
    return tensor;
  Tensor converted(type, tensor.shape());
  for (size_t cell = 0; cell < tensor.size(); ++cell) {
    Number number = Number::of(tensor, cell);
    converted.setBits(cell, type.isFloat() ? BigInt(number.toFloat(type))
                                           : number.floor());
    if (Number::of(converted, cell) != number)
      return std::nullopt;
  }
  return converted;
}

} // namespace

std::optional<Tensor> toNumpyType(const Tensor &tensor) {
  const ElementType &type = tensor.type();
  if (type.kind == ElementType::Kind::Float)
    return tensor;
  if (type.kind != ElementType::Kind::Integer)
    return convertExactly(tensor,
                          ElementType::floating(type.isFloat() ? 32 : 64));
  return convertExactly(
      tensor,
      ElementType::integer(std::min(8 * tensor.stride(), 64U), type.isSigned));
}

bool isNpy(llvm::StringRef bytes) { return bytes.starts_with(magic); }

llvm::Expected<Samples> readNpy(std::shared_ptr<Bytes> file, const Port &port) {
  Location where = {file->name};
  llvm::Expected<Bytes::Piece> head = file->read(0, 2 * longestHeader);
  if (!head)
    return head.takeError();
  auto [header, rest] = splitHeader(head->bytes).value_or(std::pair("", ""));
  auto descr = entry(header, "descr", "['\"]?([^'\"]*)");
  auto order = entry(header, "fortran_order", "(True|False)");
  auto tuple = entry(header, "shape", "\\(([0-9L, ]*)\\)");
  std::optional<Shape> sizes = tuple ? parseSizes(*tuple) : std::nullopt;
  if (!descr || !order || !sizes)
    return refuse(where, "the header of this .npy file is damaged");
  std::optional<Dtype> dtype = parseDtype(*descr);
  if (!dtype)
    return refuse(where, (descr->starts_with("[") ? "a structured dtype"
                                                  : "dtype " + quote(*descr)) +
                             " does not hold plain numbers; save the array "
                             "with a numeric dtype, or as JSON or CSV");
  // NumPy saves each dtype that is not its own as raw bytes. The only one of
  // two bytes is bfloat16.
  if (dtype->kind == 'V' &&
      (dtype->bytes != 2 || port.type != ElementType::bfloat())) {
    if (dtype->bytes == 2 && port.type.isFloat())
      dtype->kind = 'B';
    else if (port.type.kind != ElementType::Kind::Integer ||
             storageBytes(port.type.width) != dtype->bytes)
      return refuse(where, "dtype " + quote(*descr) +
                               " is raw bytes, and does not say what numbers "
                               "they are to " +
                               toString(port.type) +
                               "; save the array with astype(np.float64)");
  }
  uint64_t count = 1, bound = 1;
  for (uint64_t size : *sizes) {
    count *= size;
    bound = llvm::SaturatingMultiply(bound, std::max<uint64_t>(size, 1));
  }
  auto tooMany = [&] {
    return refuse(where, "the array has more than the limit of " +
                             llvm::Twine(limits::elements) + " elements");
  };
  uint64_t start = head->bytes.size() - rest.size(), held = file->size - start;
  if (bound > std::max<uint64_t>(limits::elements, held))
    return tooMany();
  if (held != count * dtype->bytes)
    return refuse(where, "the header promises " +
                             counted(count * dtype->bytes, "byte") +
                             " of data, but the file has " + llvm::Twine(held));
  std::optional<Fit> fit = fitSamples(port, *sizes);
  if (!fit)
    return wrongShape(where, port, "the file has " + describeShape(*sizes));
  if (count / fit->samples > limits::elements)
    return tooMany();

  NpyCells like;
  like.shape = fit->shape;
  like.where = where;
  like.dtype = *dtype;
  like.sizes = *sizes;
  llvm::erase(like.sizes, 1);
  like.columnMajor = *order == "True" && like.sizes.size() > 1;
  if (like.columnMajor && held > limits::fileBytes)
    return refuse(where, "an array in Fortran order is read whole, and this is "
                         "past the limit; save np.ascontiguousarray of it");
  size_t parts = like.columnMajor ? 1 : fit->samples;
  auto part = [=](size_t index) -> llvm::Expected<SharedCells> {
    auto piece = file->read(start + index * (held / parts), held / parts);
    if (!piece)
      return piece.takeError();
    auto cells = std::make_shared<NpyCells>(like);
    cells->owner = piece->owner;
    cells->data = piece->bytes;
    if (parts > 1)
      cells->sample = index;
    return cells;
  };
  if (parts > 1)
    return Samples{parts, part};
  llvm::Expected<SharedCells> all = part(0);
  if (!all)
    return all.takeError();
  return cutIntoSamples(*all, fit->samples);
}

std::string npyHeader(const ElementType &type, const Shape &shape) {
  unsigned stride = storageBytes(type.width);
  std::string header = llvm::formatv(
      "{{'descr': '{0}{1}{2}', 'fortran_order': False, 'shape': ({3}{4}), }",
      stride == 1 ? '|' : '<',
      type.isFloat() ? 'f' : (type.isSigned ? 'i' : 'u'), stride,
      llvm::iterator_range(shape), shape.size() == 1 ? "," : "");
  // After the magic come the version and the header's length. The data starts
  // at a multiple of 64.
  std::string start = magic.str() + std::string{1, 0, 0, 0};
  header.append(63 - (start.size() + header.size()) % 64, ' ').append("\n");
  llvm::support::endian::write16le(&start[magic.size() + 2], header.size());
  return start + header;
}

} // namespace bittrue
