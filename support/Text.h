// The text of a user's file, whatever encoding and line ends it was saved with.
#pragma once

#include "support/TextFile.h"

#include "llvm/Support/MemoryBufferRef.h"

namespace bittrue {

/// UTF-8 with no byte-order mark, in which only `\n` ends a line.
class Text {
public:
  explicit Text(llvm::MemoryBufferRef bytes);

  llvm::StringRef content() const { return text; }
  /// Where `piece`, a part of the content, starts.
  Location locate(llvm::StringRef piece) const;
  Location whole() const { return {name}; }
  /// Turns a part of the content into blanks, but for its line ends.
  void blank(llvm::StringRef piece);

private:
  std::string name;
  std::string text;
};

/// A piece of a user's file in quotes, cut short if it is long.
std::string quote(llvm::StringRef piece);
/// `1 value`, `2 values`.
std::string counted(uint64_t count, llvm::StringRef noun);

} // namespace bittrue
