#include "check/inputs/CppParameters.h"

#include "llvm/ADT/StringExtras.h"

namespace bittrue {
namespace {

using llvm::StringRef;
using TokenList = llvm::ArrayRef<std::string>;

/// The places of the bracket at `open`, of its own commas, and of the bracket
/// that closes it. None if it is a comparison, or too long to be a list.
std::vector<size_t> listMarks(TokenList tokens, size_t open) {
  constexpr size_t longest = 1024;
  std::vector<size_t> marks = {open};
  bool isAngled = tokens[open] == "<";
  int round = 0, angled = 0;
  for (size_t at = open + 1; at < std::min(tokens.size(), open + longest);
       ++at) {
    StringRef token = tokens[at];
    round += (token == "(" || token == "[") - (token == ")" || token == "]");
    if (round == 0)
      angled += (token == "<") - (token == ">") - 2 * (token == ">>" && angled);
    if (token == ";" || (isAngled && round < 0))
      break;
    bool isEnd = isAngled ? angled < 0 : round < 0;
    if (isEnd || (token == "," && round == 0 && angled <= 0))
      marks.push_back(at);
    if (isEnd)
      return marks;
  }
  return {};
}

/// The place of the last token of a parameter, ahead of its default.
size_t declaredName(TokenList tokens, size_t before, size_t after) {
  return std::find(&tokens[before], &tokens[after], "=") - tokens.begin() - 1;
}

/// The name of what `template <...>` declares from `at` on.
StringRef templateName(TokenList tokens, size_t at) {
  for (StringRef name; at < tokens.size() && tokens[at] != "template";
       name = tokens[at++])
    if (llvm::is_contained({"(", "{", ";", "="}, tokens[at]))
      return name;
    else if (llvm::is_contained({"struct", "class"}, name))
      return tokens[at];
  return "";
}

} // namespace

bool isCppName(StringRef token) {
  return !token.empty() && (llvm::isAlpha(token[0]) || token[0] == '_');
}

std::multimap<size_t, size_t> parametersByArgument(TokenList tokens) {
  // By the callee, its bracket and the number in the list.
  using Key = std::tuple<StringRef, StringRef, size_t>;
  std::map<Key, std::vector<size_t>> parameters;
  std::vector<std::pair<Key, size_t>> arguments;
  constexpr size_t mostOverloads = 8;
  // Where each list of a template's arguments ends, and the template.
  std::map<size_t, StringRef> instances;
  for (size_t open = 1; open < tokens.size(); ++open) {
    StringRef bracket = tokens[open], callee = tokens[open - 1];
    if (bracket != "(" && bracket != "<")
      continue;
    if (auto found = instances.find(open - 1); found != instances.end())
      callee = found->second;
    if (!isCppName(callee) ||
        llvm::is_contained({"if", "while", "switch"}, callee))
      continue;
    std::vector<size_t> marks = listMarks(tokens, open);
    if (marks.empty() || marks.back() + 1 == tokens.size())
      continue;
    size_t next = marks.back() + 1;
    bool defines =
        bracket == "<"
            ? callee == "template"
            : llvm::is_contained({"{", "const", "noexcept"}, tokens[next]);
    if (callee == "template")
      callee = templateName(tokens, next);
    else if (bracket == "<")
      instances[marks.back()] = callee;
    for (size_t number = 0; number + 1 < marks.size(); ++number) {
      Key key{callee, bracket, number};
      size_t first = marks[number] + 1;
      if (defines && parameters[key].size() < mostOverloads) {
        size_t name = declaredName(tokens, first - 1, marks[number + 1]);
        parameters[key].push_back(name);
        // A default is an argument too.
        first = name + 2;
      }
      if (first < marks[number + 1])
        arguments.emplace_back(key, first);
    }
  }
  std::multimap<size_t, size_t> places;
  for (const auto &[key, first] : arguments)
    for (size_t name : parameters[key])
      if (isCppName(tokens[name]))
        places.emplace(first, name);
  return places;
}

} // namespace bittrue
