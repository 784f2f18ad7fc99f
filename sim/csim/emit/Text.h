// Pieces of C++ text: patterns, names, types and literals.
#pragma once

#include "ir/ElementType.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/Twine.h"

#include <vector>

namespace bittrue::emit {

using Texts = llvm::SmallVector<std::string, 4>;

/// `pattern` with `$0` to `$9` replaced by `parts`.
std::string spellWith(llvm::StringRef pattern,
                      llvm::ArrayRef<std::string> parts);
template <typename... Part>
std::string spell(llvm::StringRef pattern, const Part &...parts) {
  return spellWith(pattern, {llvm::Twine(parts).str()...});
}

std::string commas(llvm::ArrayRef<std::string> parts);

/// `ap_uint<8>`, `ap_fixed<12, 4>`, `float`.
std::string typeName(const ElementType &type);
/// An expression that converts exactly to the value with these bits.
std::string literal(const ElementType &type, const llvm::APInt &bits);
std::string literal(int64_t value);
/// The bits as 64-bit literals, the lowest first.
Texts words(const llvm::APInt &bits);

/// The bits of `value` as an `ap_uint`, and the inverse.
std::string toBits(const ElementType &type, llvm::StringRef value);
std::string fromBits(const ElementType &type, llvm::StringRef bits);

/// Hands out identifiers, each once, that differ from those of `outer`.
class Names {
public:
  explicit Names(const Names *outer = nullptr) : outer(outer) {}

  /// As close to `wish`, which may be any text, as C++ allows.
  std::string claim(llvm::StringRef wish);

private:
  bool isTaken(llvm::StringRef name) const;

  const Names *outer;
  /// With the last suffix that was tried for each.
  llvm::StringMap<unsigned> taken;
};

} // namespace bittrue::emit
