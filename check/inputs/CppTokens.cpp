#include "check/inputs/CppTokens.h"

#include "support/TextFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

namespace bittrue {
namespace {

using llvm::StringRef;
using Tokens = std::vector<std::string>;

bool isWordLetter(char letter) {
  return llvm::isAlnum(letter) || letter == '_';
}

/// The length of the token at the start of `text`, which is no comment.
size_t tokenLength(StringRef text) {
  size_t end = 1;
  if (llvm::isDigit(text[0]) ||
      (text[0] == '.' && text.size() > 1 && llvm::isDigit(text[1]))) {
    for (; end < text.size(); ++end)
      if (!isWordLetter(text[end]) && !StringRef(".'").contains(text[end]) &&
          !(StringRef("+-").contains(text[end]) &&
            StringRef("eEpP").contains(text[end - 1])))
        break;
    return end;
  }
  if (isWordLetter(text[0]))
    return text.take_while(isWordLetter).size();
  if (text[0] == '"' || text[0] == '\'') {
    while (end < text.size() && text[end] != text[0] && text[end] != '\n')
      end += text[end] == '\\' ? 2 : 1;
    return end + (end < text.size() && text[end] == text[0]);
  }
  return llvm::is_contained(
             {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "::"},
             text.take_front(2))
             ? 2
             : 1;
}

/// Takes the tokens of one line off `text`.
Tokens takeLine(StringRef &text) {
  Tokens line;
  while (!text.empty() && !text.consume_front("\n")) {
    if (text.consume_front("\\\n") || text.consume_front("\\\r\n"))
      continue;
    if (text.starts_with("//")) {
      text = text.substr(text.find('\n'));
    } else if (text.consume_front("/*")) {
      text = text.split("*/").second;
    } else if (llvm::isSpace(text[0])) {
      text = text.drop_front();
    } else {
      size_t length = tokenLength(text);
      line.push_back(text.substr(0, length).str());
      text = text.substr(length);
      // Only a bracket right after its name gives a macro parameters.
      if (line.size() == 3 && line[0] == "#" && line[1] == "define")
        line.emplace_back(text.consume_front("(") ? "(" : "");
    }
  }
  return line;
}

class Preprocessor {
public:
  Tokens output;

  void read(StringRef text, StringRef path) {
    text.consume_front("\xEF\xBB\xBF");
    Tokens code;
    while (!text.empty()) {
      Tokens line = takeLine(text);
      if (line.empty() || line[0] != "#") {
        llvm::append_range(code, line);
        continue;
      }
      expand(std::exchange(code, {}));
      if (line.size() >= 4 && line[1] == "define")
        define(line[2], line[3] == "(", llvm::ArrayRef(line).drop_front(4));
      else if (line.size() >= 3 && line[1] == "include" && line[2][0] == '"')
        include(StringRef(line[2]).trim('"'), path);
    }
    expand(code);
  }

private:
  struct Macro {
    std::optional<Tokens> parameters;
    Tokens body;
  };

  void include(StringRef name, StringRef from) {
    llvm::SmallString<128> path(name);
    if (llvm::sys::path::is_relative(name))
      llvm::sys::path::append(path = llvm::sys::path::parent_path(from), name);
    llvm::sys::fs::UniqueID file;
    if (!llvm::sys::fs::is_regular_file(path) ||
        llvm::sys::fs::getUniqueID(path, file) || !files.insert(file).second)
      return;
    if (auto text = llvm::expectedToOptional(readFile(path)))
      read(*text, path);
  }

  void define(StringRef name, bool hasParameters,
              llvm::ArrayRef<std::string> rest) {
    Macro macro;
    if (hasParameters) {
      macro.parameters.emplace();
      for (; !rest.empty() && rest[0] != ")"; rest = rest.drop_front())
        if (rest[0] != ",")
          macro.parameters->push_back(rest[0]);
      rest = rest.drop_front(!rest.empty());
    }
    macro.body = rest;
    output.emplace_back(";");
    expand(rest);
    output.emplace_back(";");
    macros[name] = std::move(macro);
  }

  /// Takes the bracketed arguments off `tokens`, and puts them into the body.
  static Tokens substitute(const Macro &macro,
                           llvm::ArrayRef<std::string> &tokens) {
    std::vector<Tokens> arguments(1);
    tokens = tokens.drop_front();
    for (int depth = 0; !tokens.empty();) {
      const std::string &token = tokens.consume_front();
      depth += (token == "(") - (token == ")");
      if (depth < 0)
        break;
      if (depth == 0 && token == ",")
        arguments.emplace_back();
      else
        arguments.back().push_back(token);
    }
    Tokens body;
    for (const std::string &token : macro.body) {
      size_t index =
          llvm::find(*macro.parameters, token) - macro.parameters->begin();
      if (index < std::min(macro.parameters->size(), arguments.size()) &&
          body.size() < mostExpanded)
        llvm::append_range(body, arguments[index]);
      else
        body.push_back(token);
    }
    return body;
  }

  void expand(llvm::ArrayRef<std::string> tokens, unsigned depth = 0) {
    while (!tokens.empty()) {
      const std::string &token = tokens.consume_front();
      auto found = macros.find(token);
      if (found == macros.end() || depth == mostNested ||
          expanded > mostExpanded ||
          (found->second.parameters && (tokens.empty() || tokens[0] != "("))) {
        output.push_back(token);
        continue;
      }
      const Macro &macro = found->second;
      Tokens body = macro.parameters ? substitute(macro, tokens) : macro.body;
      expanded += body.size();
      expand(body, depth + 1);
    }
  }

  /// Macros may refer to themselves, and may double at each level.
  static constexpr size_t mostNested = 16, mostExpanded = 1 << 20;
  size_t expanded = 0;
  llvm::StringMap<Macro> macros;
  std::set<llvm::sys::fs::UniqueID> files;
};

} // namespace

Tokens cppTokens(StringRef text, StringRef path) {
  Preprocessor preprocessor;
  preprocessor.read(text, path);
  return std::move(preprocessor.output);
}

} // namespace bittrue
