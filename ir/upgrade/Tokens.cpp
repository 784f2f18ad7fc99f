#include "ir/upgrade/Tokens.h"

#include "support/Limits.h"
#include "support/TextFile.h"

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
/// A message prints a type with its aliases written out, and each alias can
/// double the one before.
constexpr unsigned maxAliasedBytes = 1 << 20;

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

/// The bits of the integer type that ends the word, as in `x4xui8`; else 0.
uint64_t integerWidth(StringRef word) {
  StringRef type = word.substr(word.rfind('x') + 1);
  uint64_t width = 0;
  if (llvm::isAlnum(word.front()) &&
      (type.consume_front("i") || type.consume_front("si") ||
       type.consume_front("ui")))
    type.getAsInteger(10, width);
  return width;
}

/// What the aliases of a text come to once they are written out.
class Aliases {
public:
  /// Takes the next word, and gives how deep that nests by what it names.
  size_t add(StringRef previous, StringRef word, size_t openBrackets) {
    if (openBrackets == 0 && word == "=")
      defining = isAlias(previous) ? &extents[previous] : nullptr;
    else if (openBrackets == 0 && startsOp(previous, word))
      defining = nullptr;
    Extent named = isAlias(word) ? extents.lookup(word) : Extent();
    if (defining) {
      defining->depth = std::max(defining->depth, openBrackets + named.depth);
      defining->bytes += word.size() + named.bytes;
      defining->aliasedBytes += named.bytes;
    }
    return named.depth;
  }

  /// What other aliases have added to the one that is being defined.
  size_t aliasedBytes() const { return defining ? defining->aliasedBytes : 0; }

private:
  struct Extent {
    size_t depth = 0, bytes = 0, aliasedBytes = 0;
  };

  static bool isAlias(StringRef word) {
    return word.starts_with("#") || word.starts_with("!");
  }
  static bool startsOp(StringRef previous, StringRef word) {
    return (previous != "=" && (word == "{" || word.starts_with("@"))) ||
           (previous.starts_with("\"") && word == "(");
  }

  llvm::StringMap<Extent> extents;
  Extent *defining = nullptr;
};

class Tokenizer {
public:
  Tokenizer(StringRef text, StringRef name) : text(text), name(name) {}

  llvm::Expected<std::vector<Token>> run() {
    for (size_t offset = skipBlanks(text, 0); offset < text.size();) {
      StringRef word = text.substr(offset, tokenSize(text.substr(offset)));
      size_t depth = open.size() + aliases.add(previous, word, open.size());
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

  llvm::Error checkLimits(StringRef word, size_t depth) {
    if (llvm::is_contained<StringRef>({",", ":", "=", "{", "}"}, word))
      operators = 0;
    else if (llvm::is_contained<StringRef>(
                 {"+", "-", "*", "mod", "floordiv", "ceildiv"}, word))
      ++operators;
    if (word.starts_with("x") || word.starts_with("0x"))
      axes += word.take_front(word.find_first_not_of("x0123456789")).count('x');
    else if (word != "?" && !llvm::isDigit(word.front()))
      axes = 0;

    if (depth > limits::nesting)
      return exceeds(word, "brackets are nested deeper", limits::nesting);
    if (operators > maxOperators)
      return exceeds(word, "an expression has more operators", maxOperators);
    if (axes > limits::nesting)
      return exceeds(word, "a shape has more axes", limits::nesting);
    // The fraction of a float is a word of its own.
    if (word.size() > maxDigits &&
        (llvm::isDigit(word.front()) || word.front() == '.'))
      return exceeds(word, "a number has more digits", maxDigits);
    // MLIR gives each constant of such a type its whole width.
    if (uint64_t width = integerWidth(word); width > limits::width)
      return exceeds(word,
                     "an integer of " + llvm::Twine(width) + " bits is wider",
                     limits::width);
    if (aliases.aliasedBytes() > maxAliasedBytes)
      return exceeds(word, "an alias takes more bytes from other aliases",
                     maxAliasedBytes);
    return llvm::Error::success();
  }

  llvm::Error exceeds(StringRef word, const llvm::Twine &what,
                      unsigned limit) const {
    return refuse(locationAt(text, word.data() - text.data(), name),
                  what + " than the limit of " + llvm::Twine(limit));
  }

  StringRef text;
  StringRef name;
  std::vector<Token> tokens;
  std::vector<Bracket> open;
  StringRef previous;
  size_t operators = 0, axes = 0;
  Aliases aliases;
};

} // namespace

llvm::Expected<std::vector<Token>> tokenize(StringRef text, StringRef name) {
  return Tokenizer(text, name).run();
}

} // namespace bittrue::upgrade
