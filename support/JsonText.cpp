#include "support/JsonText.h"

#include "support/Limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <charconv>
#include <cmath>

namespace bittrue {

std::string shortestDecimal(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), value).ptr};
}

static std::string formatDouble(double value) {
  if (!std::isfinite(value))
    return std::isnan(value) ? "\"nan\"" : value < 0 ? "\"-inf\"" : "\"inf\"";
  if (value == 0 && std::signbit(value))
    return "-0.0";
  if (value == std::trunc(value) && std::abs(value) <= 0x1p53)
    return std::to_string(static_cast<int64_t>(value));
  return shortestDecimal(value);
}

std::optional<llvm::json::Value> parseJson(llvm::StringRef text) {
  int64_t depth = 0;
  bool isInString = false;
  for (size_t at = 0; at < text.size(); ++at) {
    char next = text[at];
    if (next == '\\')
      ++at;
    else if (next == '"')
      isInString = !isInString;
    else if (!isInString)
      depth += (next == '[' || next == '{') - (next == ']' || next == '}');
    if (depth > limits::nesting)
      return std::nullopt;
  }
  return llvm::expectedToOptional(llvm::json::parse(text));
}

std::string formatJson(const llvm::json::Value &value) {
  if (const llvm::json::Array *list = value.getAsArray()) {
    std::string text = "[";
    llvm::ListSeparator comma;
    for (const llvm::json::Value &item : *list)
      text.append(llvm::StringRef(comma)).append(formatJson(item));
    return text + "]";
  }
  if (const llvm::json::Object *object = value.getAsObject()) {
    std::string text = "{";
    llvm::ListSeparator comma(",");
    for (const auto *member : llvm::json::sortedElements(*object))
      text += llvm::formatv("{0}{1}:{2}", llvm::StringRef(comma),
                            llvm::json::Value(llvm::StringRef(member->first)),
                            formatJson(member->second));
    return text + "}";
  }
  if (std::optional<uint64_t> count = value.getAsUINT64())
    return std::to_string(*count);
  if (std::optional<double> number = value.getAsNumber())
    return formatDouble(*number);
  return llvm::formatv("{0}", value);
}

} // namespace bittrue
