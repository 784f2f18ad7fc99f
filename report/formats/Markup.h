// HTML and XML in which users' text cannot be anything but text.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <concepts>
#include <string>

namespace bittrue {

/// Whatever converts to this is escaped, for content and quoted attributes
/// alike. Tags can only come from the literal that `markup` takes.
class Markup {
public:
  Markup() = default;
  Markup(llvm::StringRef text);
  Markup(const std::string &text) : Markup(llvm::StringRef(text)) {}
  Markup(const char *text) : Markup(llvm::StringRef(text)) {}
  Markup(std::integral auto number) : code(std::to_string(number)) {}

  /// `pattern`, with each `{}` replaced by the next part.
  static Markup fill(llvm::StringLiteral pattern, llvm::ArrayRef<Markup> parts);

  Markup &operator+=(const Markup &more) {
    code += more.code;
    return *this;
  }
  bool empty() const { return code.empty(); }
  const std::string &str() const { return code; }

private:
  std::string code;
};

template <class... Parts>
Markup markup(llvm::StringLiteral pattern, const Parts &...parts) {
  return Markup::fill(pattern, {Markup(parts)...});
}

/// Nothing if the part is empty.
inline Markup markupIfAny(llvm::StringLiteral pattern, const Markup &part) {
  return part.empty() ? Markup() : markup(pattern, part);
}

} // namespace bittrue
