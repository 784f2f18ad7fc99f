// MLIR text as tokens with matched brackets: as much syntax as it takes to tell
// an op's name from a string, a comment or an attribute.
#pragma once

#include "support/Error.h"

#include <vector>

namespace bittrue::upgrade {

struct Token {
  uint32_t offset;
  uint32_t size;
  /// Of an opening bracket, the token that closes it; else this token itself.
  uint32_t last;
  /// Whether an op could stand here: no bracket is open, or the last is `{`.
  bool isAmongOps;
};

/// The elements of a `dense<...>` are left out, as they are most of a large
/// file. Refuses nesting and literals that MLIR's recursive parser would not
/// survive; all other errors are left to it.
llvm::Expected<std::vector<Token>> tokenize(llvm::StringRef text,
                                            llvm::StringRef name);

} // namespace bittrue::upgrade
