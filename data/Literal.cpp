#include "data/Literal.h"

#include "support/Limits.h"

#include "llvm/ADT/StringExtras.h"

namespace bittrue {
namespace {

Cell invalidCell() { return {Cell::Form::Invalid}; }

/// Digits after an optional sign.
Cell parseBits(llvm::StringRef digits, unsigned radix, bool isNegative) {
  if (!isWordOf(digits, radix))
    return invalidCell();
  std::string plain = radix == 16 ? "0x" : radix == 10 ? "" : "0b";
  for (char digit : digits)
    if (digit != '_' && radix == 8)
      for (int bit : {4, 2, 1})
        plain += digit & bit ? '1' : '0';
    else if (digit != '_')
      plain += digit;
  std::optional<Number> number = Number::parse(plain);
  if (!number)
    return invalidCell();
  BigInt value = number->floor();
  unsigned bits = radix == 10 ? msb(value | 1) + 1
                              : (plain.size() - 2) * (radix == 16 ? 4 : 1);
  return {Cell::Form::Bits, Number(isNegative ? -value : value), bits};
}

/// `8'hFF`, `'b1010`, `8'sd5`. A signed one is extended by its sign.
Cell parseVerilog(llvm::StringRef literal, bool isNegative) {
  auto [size, rest] = literal.split('\'');
  bool isSigned = rest.consume_front_insensitive("s");
  size_t base = llvm::StringRef("hdob").find_insensitive(rest.take_front());
  unsigned width = 0;
  if (rest.empty() || base == llvm::StringRef::npos ||
      (!size.empty() &&
       (size.getAsInteger(10, width) || width == 0 || width > limits::width)))
    return invalidCell();
  Cell cell =
      parseBits(rest.drop_front(), std::array{16, 10, 8, 2}[base], false);
  BigInt value = cell.number.floor();
  if (width && value >> width != 0)
    return invalidCell();
  if (width && isSigned && bit_test(value, width - 1))
    value -= BigInt(1) << width;
  return {cell.form, Number(isNegative ? -value : value),
          width ? width : cell.bits};
}

Cell parseReal(llvm::StringRef field) {
  std::optional<Number> number = Number::parse(field);
  if (!number)
    return invalidCell();
  // NumPy's `%.18e` is the longest usual print of a double.
  constexpr int doubleDigits = 19;
  llvm::StringRef digits = field.take_front(field.find_first_of("eE"));
  if (field.contains_insensitive('x') || field.contains_insensitive('b') ||
      llvm::count_if(digits.ltrim("+-0."), llvm::isDigit) > doubleDigits)
    return {Cell::Form::Exact, *number};
  return {digits.size() < field.size() ? Cell::Form::Scientific
                                       : Cell::Form::Short,
          *number};
}

/// `0.1f` is the float nearest to 0.1. `10f` is no literal of C.
Cell parseSingle(llvm::StringRef digits) {
  std::optional<Number> number = Number::parse(digits);
  if (!number || digits.find_first_of(".eEpP") == llvm::StringRef::npos)
    return invalidCell();
  ElementType single = ElementType::floating(32);
  Number rounded =
      Number::fromDouble(floatValue(number->toFloat(single), single));
  return rounded.isFinite() ? Cell{Cell::Form::Exact, rounded} : invalidCell();
}

} // namespace

unsigned radixOf(Notation notation) {
  return notation == Notation::Hex      ? 16
         : notation == Notation::Octal  ? 8
         : notation == Notation::Binary ? 2
                                        : 10;
}

bool isWordOf(llvm::StringRef field, unsigned radix) {
  return !field.empty() && !field.starts_with("_") &&
         llvm::all_of(field, [&](char digit) {
           return digit == '_' || llvm::hexDigitValue(digit) < radix;
         });
}

Cell parseCell(llvm::StringRef field, Notation notation) {
  if (field.empty() || field.equals_insensitive("null"))
    return {Cell::Form::Missing};
  llvm::StringRef digits = field;
  bool isNegative = !digits.consume_front("+") && digits.consume_front("-");
  bool isMemory = notation >= Notation::DecimalBits;
  if (isMemory && isWordOf(digits, radixOf(notation)))
    return parseBits(digits, radixOf(notation), isNegative);
  if (digits.contains('\''))
    return parseVerilog(digits, isNegative);

  llvm::StringRef suffix = digits.drop_front(digits.rtrim("uUlL").size());
  // What C makes of `-1u` depends on the width of its `int`.
  if (suffix.size() > 3 || (isNegative && suffix.contains_insensitive('u')))
    return invalidCell();
  digits = digits.drop_back(suffix.size());
  field = field.drop_back(suffix.size());
  if (bool isHex = digits.starts_with_insensitive("0x");
      (isHex || digits.starts_with_insensitive("0b")) &&
      digits.find_first_of(".pP") == llvm::StringRef::npos)
    return parseBits(digits.drop_front(2), isHex ? 16 : 2, isNegative);
  if (isMemory)
    return invalidCell();

  if (field.equals_insensitive("true") || field.equals_insensitive("false"))
    return {Cell::Form::Exact, Number(field.size() == 4 ? 1 : 0)};
  std::string respelled;
  if (notation == Notation::DecimalComma && field.contains(',')) {
    respelled = field.str();
    llvm::replace(respelled, ',', '.');
    field = respelled;
  }
  Cell cell = parseReal(field);
  return cell.form == Cell::Form::Invalid && field.ends_with_insensitive("f")
             ? parseSingle(field.drop_back())
             : cell;
}

} // namespace bittrue
