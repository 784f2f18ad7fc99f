// Where a text of IR spells its integer and fixed-point types, and the same
// text with others in their place.
#pragma once

#include "ir/ElementType.h"
#include "ir/upgrade/Editor.h"

#include "llvm/ADT/StringMap.h"

#include <set>

namespace bittrue {

class TypeSpellings {
public:
  /// Offsets in the text: of the names of ops, and of those of block arguments.
  struct Owners {
    std::set<size_t> ops, arguments;
  };
  /// The text must outlive this.
  TypeSpellings(llvm::StringRef text, std::vector<upgrade::Token> tokens,
                const Owners &owners);

  /// A type that an op or an argument writes out, or names by an alias.
  struct Use {
    size_t first, last;
    /// A signless integer is signed here.
    ElementType type;
    size_t owner = 0;
    /// The alias in whose definition it is written out; else empty.
    llvm::StringRef alias = {};
    /// What stands around the numbers when it is written out.
    std::string before = {}, dialect = {}, after = {};
  };
  std::vector<Use> uses;

  /// Of the op at that offset.
  bool hasHexTable(size_t op) const;

  /// `types` has one for each use. An alias follows its first use. `tables`
  /// replaces the `dense<...>` of the ops at these offsets.
  std::string respell(llvm::ArrayRef<ElementType> types,
                      const std::map<size_t, std::string> &tables) const;

private:
  std::optional<Use> typeAt(size_t token) const;
  /// Gives its last token.
  size_t readAlias(size_t name);
  bool isInAttribute(size_t token) const;

  upgrade::Editor editor;
  /// As each is used, and where its innermost definition stands.
  llvm::StringMap<Use> aliases, definitions;
  /// The token `dense`, by its op.
  std::map<size_t, size_t> denses;
};

} // namespace bittrue
