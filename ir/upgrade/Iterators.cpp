#include "ir/upgrade/Iterators.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

namespace bittrue::upgrade {
namespace {

using llvm::StringRef;

class IteratorSearch {
public:
  explicit IteratorSearch(const Editor &tokens) : tokens(tokens) {}

  std::optional<size_t> visit(size_t index) {
    StringRef word = tokens[index];
    if (word.starts_with("#") && tokens[index + 1] == "=")
      aliases.try_emplace(word, resolve(index + 2));
    if (word != "linalg.generic")
      return inEntry(index, /*takesEnums=*/true);
    size_t first = resolve(index + 1) + 1;
    for (StringRef key : {"iterator_types", "\"iterator_types\""})
      if (std::optional<size_t> entry = tokens.find(first, key))
        return inEntry(*entry, /*takesEnums=*/false);
    return std::nullopt;
  }

private:
  /// Where the attribute here is written out.
  size_t resolve(size_t index) const {
    auto alias = aliases.find(tokens[index]);
    return alias == aliases.end() ? index : alias->second;
  }

  /// Generic syntax has `#linalg.iterator_type<parallel>` for a string.
  std::optional<size_t> inEntry(size_t key, bool takesEnums) {
    if (tokens[key].trim('"') != "iterator_types" || tokens[key + 1] != "=")
      return std::nullopt;
    size_t list = resolve(key + 2);
    if (tokens[list] != "[" || !visited.insert({list, takesEnums}).second)
      return std::nullopt;
    for (size_t item = list + 1; item < tokens.closer(list); ++item) {
      StringRef word = tokens[resolve(item)];
      if (word == "," || word.starts_with("\""))
        continue;
      if (!takesEnums || !word.starts_with("#"))
        return item;
      if (tokens[item + 1] == "<")
        item = tokens.closer(item + 1);
    }
    return std::nullopt;
  }

  const Editor &tokens;
  llvm::StringMap<size_t> aliases;
  /// Many ops can share one list through an alias.
  llvm::DenseSet<std::pair<size_t, unsigned>> visited;
};

} // namespace

std::optional<size_t> findWrongIterator(const Editor &tokens) {
  IteratorSearch search(tokens);
  for (size_t index = 0; index < tokens.size(); ++index)
    if (std::optional<size_t> item = search.visit(index))
      return item;
  return std::nullopt;
}

} // namespace bittrue::upgrade
