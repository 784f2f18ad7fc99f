#include "check/retype/Spellings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace bittrue {

static std::string writtenOut(const TypeSpellings::Use &use,
                              const ElementType &type) {
  std::string own =
      type.kind == ElementType::Kind::Fixed
          ? llvm::formatv("{0}.{1}Fixed<{2}, {3}>", use.dialect,
                          type.isSigned ? "" : "U", type.width, type.fraction)
          : std::to_string(type.width);
  return use.before + own + use.after;
}

TypeSpellings::TypeSpellings(llvm::StringRef text,
                             std::vector<upgrade::Token> tokens,
                             const Owners &owners)
    : editor(text, std::move(tokens)) {
  std::optional<size_t> op, argument;
  // The closing braces that are to come, and the ops that go on behind them.
  std::vector<std::pair<size_t, std::optional<size_t>>> open;
  for (size_t token = 0; token < editor.size(); ++token) {
    llvm::StringRef word = editor[token];
    size_t offset = word.data() - text.data();
    if (owners.ops.contains(offset))
      op = offset;
    if (word == "," || word == ")")
      argument.reset();
    if (owners.arguments.contains(offset) && editor[token + 1] == ":") {
      argument = offset;
    } else if (open.empty() && word.starts_with("!") &&
               editor[token + 1] == "=") {
      token = readAlias(token);
    } else if (word == "{") {
      open.emplace_back(editor.closer(token), op);
    } else if (!open.empty() && token == open.back().first) {
      op = open.back().second;
      open.pop_back();
    } else if (word == "dense" && op) {
      denses[*op] = token;
    } else if (std::optional<Use> use = typeAt(token);
               use && op && !isInAttribute(token)) {
      use->owner = std::exchange(argument, std::nullopt).value_or(*op);
      token = uses.emplace_back(*use).last;
    }
  }
}

std::optional<TypeSpellings::Use> TypeSpellings::typeAt(size_t token) const {
  llvm::StringRef word = editor[token];
  if (auto alias = aliases.find(word); alias != aliases.end()) {
    Use use = alias->second;
    use.first = use.last = token;
    return use;
  }
  Use use{token, token, {}};
  auto [dialect, name] = word.split('.');
  if ((dialect == "!allo" || dialect == "!hcl") &&
      (name == "Fixed" || name == "UFixed")) {
    use.last = editor.closer(token + 1);
    use.dialect = dialect;
    use.type = ElementType::fixed(0, 0, name == "Fixed");
    if (editor[token + 2].getAsInteger(10, use.type.width) ||
        editor[use.last - 1].getAsInteger(10, use.type.fraction))
      return std::nullopt;
    use.type.fraction *= editor[use.last - 2] == "-" ? -1 : 1;
    return use;
  }
  llvm::StringRef start = word.rtrim("0123456789"),
                  letters = start.substr(start.rfind('x') + 1);
  if (word.empty() || !llvm::isAlnum(word.front()) ||
      !llvm::is_contained({"i", "si", "ui"}, letters) ||
      word.drop_front(start.size()).getAsInteger(10, use.type.width))
    return std::nullopt;
  use.type.isSigned = letters != "ui";
  use.before = start;
  return use;
}

size_t TypeSpellings::readAlias(size_t name) {
  size_t first = name + 2, last = editor.typeEnd(first);
  std::vector<Use> inner;
  for (size_t token = first; token <= last; ++token)
    if (std::optional<Use> use = typeAt(token))
      token = inner.emplace_back(*use).last;
  if (inner.size() != 1)
    return last;
  Use &use = inner.front();
  if (use.alias.empty()) {
    use.alias = editor[name];
    definitions.try_emplace(use.alias, use);
  }
  use.before.insert(use.before.begin(), editor[first].begin(),
                    editor[use.first].begin());
  use.after.append(editor[use.last].end(), editor[last].end());
  aliases.try_emplace(editor[name], use);
  return last;
}

/// As in `{factor = 4 : i32}` and `array<i32: 1, 2>`.
bool TypeSpellings::isInAttribute(size_t token) const {
  size_t equals = token - 3 - (editor[token - 3] == "-");
  return editor[token - 2] == "array" ||
         (editor[token - 1] == ":" && editor[equals] == "=" &&
          llvm::isDigit(editor[token - 2].front()) &&
          editor[equals - 1] != "value");
}

bool TypeSpellings::hasHexTable(size_t op) const {
  auto dense = denses.find(op);
  return dense != denses.end() &&
         llvm::StringRef(
             editor.text(dense->second, editor.closer(dense->second + 1)))
             .contains("\"0x");
}

std::string
TypeSpellings::respell(llvm::ArrayRef<ElementType> types,
                       const std::map<size_t, std::string> &tables) const {
  upgrade::Editor edited = editor;
  llvm::StringMap<ElementType> meant;
  for (auto [use, type] : llvm::zip_equal(uses, types)) {
    ElementType standing = use.type;
    if (!use.alias.empty())
      standing = meant.try_emplace(use.alias, type).first->second;
    if (type != standing)
      edited.replace(use.first, use.last, writtenOut(use, type));
  }
  for (const auto &[alias, type] : meant)
    if (const Use &use = definitions.at(alias); type != use.type)
      edited.replace(use.first, use.last, writtenOut(use, type));
  for (const auto &[op, numbers] : tables)
    if (auto dense = denses.find(op); dense != denses.end())
      edited.replace(dense->second, editor.closer(dense->second + 1), numbers);
  return edited.finish().text;
}

} // namespace bittrue
