#include "data/Print.h"

#include "data/Number.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

namespace bittrue {
namespace {

/// One checked conversion of a printf format.
struct Conversion {
  llvm::StringRef flags;
  unsigned width = 0;
  std::optional<unsigned> precision;
  char letter = 0;
};

/// Takes what follows a `%` off `format`, if it is a conversion of a number.
std::optional<Conversion> consumeConversion(llvm::StringRef &format) {
  constexpr unsigned widest = 4096;
  Conversion conversion;
  llvm::StringRef rest = format.ltrim("-+ #0");
  conversion.flags = format.drop_back(rest.size());
  rest.consumeInteger(10, conversion.width);
  if (rest.consume_front("."))
    rest.consumeInteger(10, conversion.precision.emplace(0));
  rest = rest.ltrim("hlLjzt");
  if (rest.empty() || !llvm::StringRef("diuxXofFeEgGaA").contains(rest[0]) ||
      std::max(conversion.width, conversion.precision.value_or(0)) > widest)
    return std::nullopt;
  conversion.letter = rest[0];
  format = rest.drop_front();
  return conversion;
}

std::string printDouble(const Conversion &conversion, double value) {
  std::string checked = ("%" + conversion.flags + "*.*").str();
  checked += conversion.letter;
  int precision = conversion.precision ? *conversion.precision : -1;
  std::string text;
  llvm::raw_string_ostream(text) << llvm::format(
      checked.c_str(), static_cast<int>(conversion.width), precision, value);
  return text;
}

std::string printInteger(const Conversion &conversion, const BigInt &value,
                         std::ios::fmtflags base) {
  auto has = [&](char flag) { return conversion.flags.contains(flag); };
  std::string sign = value < 0 ? "-" : has('+') ? "+" : has(' ') ? " " : "";
  if (has('#'))
    base |= std::ios::showbase;
  std::string digits = abs(value).str(0, base);
  if (conversion.letter == 'x')
    digits = llvm::StringRef(digits).lower();
  else if (conversion.letter == 'X')
    digits = llvm::StringRef(digits).upper();
  size_t least = conversion.precision.value_or(0);
  if (has('0') && !has('-') && conversion.width && !conversion.precision)
    least = conversion.width - sign.size();
  if (digits.size() < least)
    digits.insert(llvm::StringRef(digits).starts_with_insensitive("0x") ? 2 : 0,
                  least - digits.size(), '0');
  std::string text = sign + digits;
  if (text.size() < conversion.width)
    text.insert(has('-') ? text.size() : 0, conversion.width - text.size(),
                ' ');
  return text;
}

std::string printCell(Conversion conversion, const Tensor &tensor,
                      size_t cell) {
  if (!tensor.isWritten(cell))
    return "?";
  if (llvm::toLower(conversion.letter) == 'x')
    return printInteger(conversion, tensor.bits(cell), std::ios::hex);
  if (conversion.letter == 'o')
    return printInteger(conversion, tensor.bits(cell), std::ios::oct);
  if (llvm::StringRef("diu").contains(conversion.letter)) {
    if (tensor.type().kind == ElementType::Kind::Integer)
      return printInteger(conversion, tensor.integer(cell), std::ios::dec);
    // The frontends pass every operand as a double, and `%d` as `%.0f`.
    conversion.letter = 'f';
    conversion.precision = 0;
  }
  return printDouble(conversion, Number::of(tensor, cell).toDouble());
}

/// Each conversion takes `cell` of the next operand.
std::string printFormat(llvm::StringRef format, llvm::ArrayRef<Tensor> operands,
                        size_t cell) {
  std::string text;
  while (!format.empty() && format.front() != '\0') {
    char next = format.front();
    format = format.drop_front();
    std::optional<Conversion> conversion;
    if (next == '%' && !format.consume_front("%") && !operands.empty())
      conversion = consumeConversion(format);
    if (!conversion) {
      text += next;
      continue;
    }
    const Tensor &operand = operands.consume_front();
    if (cell < operand.size())
      text += printCell(*conversion, operand, cell);
  }
  return text;
}

/// The layout of MLIR's runner utilities.
void printNested(const Tensor &tensor, size_t depth, size_t &cell,
                 std::string &text) {
  const Shape &shape = tensor.shape();
  if (depth == shape.size()) {
    Conversion conversion;
    bool integer = tensor.type().kind == ElementType::Kind::Integer;
    conversion.letter = integer ? 'd' : 'g';
    text += printCell(conversion, tensor, cell++);
    return;
  }
  text += '[';
  for (int64_t i = 0; i < shape[depth]; ++i) {
    if (i)
      text.append(depth + 1 < shape.size() ? ", \n" : ", ")
          .append(depth + 1, ' ');
    printNested(tensor, depth + 1, cell, text);
  }
  text += ']';
}

std::string printMemref(const Tensor &tensor) {
  llvm::ArrayRef<int64_t> shape = tensor.shape();
  Shape strides;
  for (size_t i = 1; i <= shape.size(); ++i)
    strides.push_back(llvm::product_of(shape.drop_front(i), int64_t{1}));
  std::string text = llvm::formatv(
      "Unranked Memref base@ = 0x0 rank = {0} offset = 0 sizes = [{1}] "
      "strides = [{2}] data = \n",
      shape.size(), llvm::iterator_range(shape), llvm::iterator_range(strides));
  size_t cell = 0;
  printNested(tensor, 0, cell, text);
  return text + "\n";
}

} // namespace

std::string formatPrinted(const Printed &printed) {
  llvm::ArrayRef<Tensor> values = printed.values;
  if (values.empty() || values.front().shape().empty())
    return printFormat(printed.format.value_or("%.4f "), values, 0);
  const Tensor &memref = values.front();
  if (!printed.format)
    return printMemref(memref);
  // The `print` of 2022 took a memref, and ended each of its rows.
  std::string text;
  for (size_t cell = 0; cell < memref.size(); ++cell) {
    text += printFormat(*printed.format, values, cell);
    if ((cell + 1) % memref.shape().back() == 0)
      text += '\n';
  }
  return text;
}

} // namespace bittrue
