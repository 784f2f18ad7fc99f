#include "report/formats/Markup.h"

#include "report/Excerpt.h"

#include "llvm/ADT/StringExtras.h"

namespace bittrue {

Markup::Markup(llvm::StringRef text) {
  // XML forbids most control characters, even as references, and reads a line
  // break or a tab in an attribute as a blank.
  std::string shown = printable(text);
  llvm::raw_string_ostream out(code);
  for (char c : shown)
    if (c == '\n' || c == '\t' || c == '\'')
      out << "&#" << int{c} << ';';
    else
      llvm::printHTMLEscaped({&c, 1}, out);
}

Markup Markup::fill(llvm::StringLiteral pattern, llvm::ArrayRef<Markup> parts) {
  assert(pattern.count("{}") == parts.size());
  Markup filled;
  llvm::StringRef rest = pattern;
  for (const Markup &part : parts) {
    auto [before, after] = rest.split("{}");
    filled.code.append(before).append(part.code);
    rest = after;
  }
  filled.code += rest;
  return filled;
}

} // namespace bittrue
