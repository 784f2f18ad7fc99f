#include "ir/upgrade/Tokens.h"

#include "ir/Limits.h"
#include "ir/TextFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using llvm::StringRef;

namespace bittrue::upgrade {
namespace {

/// MLIR parses, simplifies and prints an affine expression by recursion.
constexpr unsigned maxOperators = 4 * limits::nesting;
/// It converts a literal in quadratic time. The widest integer has fewer
/// digits.
constexpr unsigned maxDigits = limits::width / 2;

bool isNamePart(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '$' || c == '.';
}

size_t stringSize(StringRef rest) {
  size_t size = 1;
  while (size < rest.size() && rest[size] != '"' && rest[size] != '\n')
    size += rest[size] == '\\' ? 2 : 1;
  return std::min(size + 1, rest.size());
}

size_t tokenSize(StringRef rest) {
  char first = rest.front();
  if (first == '"')
    return stringSize(rest);
  if (llvm::isDigit(first) && !rest.starts_with("0x"))
    return rest.take_while(llvm::isDigit).size();
  if (isNamePart(first) || StringRef("%@^#!").contains(first))
    return 1 + rest.drop_front().take_while(isNamePart).size();
  return rest.starts_with("->") || rest.starts_with("<=") ? 2 : 1;
}

size_t skipBlanks(StringRef text, size_t offset) {
  while (offset < text.size()) {
    if (text.substr(offset).starts_with("//"))
      offset = text.find_first_of("\r\n", offset);
    else if (llvm::isSpace(text[offset]))
      ++offset;
    else
      break;
  }
  return offset;
}

class Tokenizer {
public:
  Tokenizer(StringRef text, StringRef name) : text(text), name(name) {}

  llvm::Expected<std::vector<Token>> run() {
    for (size_t offset = skipBlanks(text, 0); offset < text.size();) {
      StringRef word = text.substr(offset, tokenSize(text.substr(offset)));
      size_t depth = depthThroughAliases(word);
      add(word);
      if (llvm::Error error = checkLimits(word, std::max(depth, open.size())))
        return error;
      offset = skipBlanks(text, offset + word.size());
    }
    return std::move(tokens);
  }

private:
  struct Bracket {
    char closer;
    /// None for a bracket among the elements of a `dense`.
    std::optional<uint32_t> token;
    bool holdsElements;
  };

  void add(StringRef word) {
    uint32_t index = tokens.size();
    // The `>` of `>=` in an integer set finds a parenthesis open, not a `<`.
    if (!open.empty() && word.front() == open.back().closer) {
      if (open.back().token)
        tokens[*open.back().token].last = index;
      open.pop_back();
    }
    bool isElement = !open.empty() && open.back().holdsElements;
    if (!isElement)
      tokens.push_back({static_cast<uint32_t>(word.data() - text.data()),
                        static_cast<uint32_t>(word.size()), index,
                        open.empty() || open.back().closer == '}'});
    size_t kind = StringRef("([{<").find(word.front());
    if (word.size() == 1 && kind != StringRef::npos)
      open.push_back({")]}>"[kind],
                      isElement ? std::nullopt : std::optional(index),
                      isElement || previous == "dense"});
    previous = word;
  }

  /// How deep the word nests once every alias is replaced by what it names.
  size_t depthThroughAliases(StringRef word) {
    auto isAlias = [](StringRef name) {
      return name.starts_with("#") || name.starts_with("!");
    };
    if (open.empty() && word == "=")
      defining = isAlias(previous) ? &aliasDepths[previous] : nullptr;
    else if (open.empty() && word == "{" && previous != "=")
      defining = nullptr;
    size_t depth = open.size() + (isAlias(word) ? aliasDepths.lookup(word) : 0);
    if (defining)
      *defining = std::max(*defining, depth);
    return depth;
  }

  llvm::Error checkLimits(StringRef word, size_t depth) {
    if (llvm::is_contained<StringRef>({",", ":", "=", "{", "}"}, word))
      operators = 0;
    else if (llvm::is_contained<StringRef>(
                 {"+", "-", "*", "mod", "floordiv", "ceildiv"}, word))
      ++operators;

    if (depth > limits::nesting)
      return exceeds(word, "brackets are nested deeper", limits::nesting);
    if (operators > maxOperators)
      return exceeds(word, "an expression has more operators", maxOperators);
    if (word.size() > maxDigits && llvm::isDigit(word.front()))
      return exceeds(word, "a number has more digits", maxDigits);
    return llvm::Error::success();
  }

  llvm::Error exceeds(StringRef word, StringRef what, unsigned limit) const {
    return refuse(locationAt(text, word.data() - text.data(), name),
                  what + " than the limit of " + llvm::Twine(limit));
  }

  StringRef text;
  StringRef name;
  std::vector<Token> tokens;
  std::vector<Bracket> open;
  StringRef previous;
  unsigned operators = 0;
  llvm::StringMap<size_t> aliasDepths;
  /// The depth of the alias whose definition is being read.
  size_t *defining = nullptr;
};

} // namespace

llvm::Expected<std::vector<Token>> tokenize(StringRef text, StringRef name) {
  return Tokenizer(text, name).run();
}

} // namespace bittrue::upgrade
