// Edits to a text by its tokens, with a way back from the result to the text.
#pragma once

#include "ir/upgrade/Tokens.h"

#include <map>

namespace bittrue::upgrade {

/// An edited text that knows where each of its bytes came from.
struct EditedText {
  /// From `edited` on, the bytes are a copy of those from `original` on, or a
  /// replacement for what began there.
  struct Piece {
    size_t edited;
    size_t original;
    bool isCopy;
  };

  std::string text = {};
  std::vector<Piece> pieces = {};

  size_t originalOffset(size_t offset) const;
};

/// Tokens are given by index. Past either end they read as empty, so a rule can
/// look around freely; ranges include both ends.
class Editor {
public:
  Editor(llvm::StringRef source, std::vector<Token> tokens)
      : source(source), tokens(std::move(tokens)) {}

  size_t size() const { return tokens.size(); }
  /// The token as it was written.
  llvm::StringRef operator[](size_t index) const;
  bool isAmongOps(size_t index) const { return tokens[index].isAmongOps; }

  /// The bracket that closes this one; for any other token, itself.
  size_t closer(size_t index) const;
  /// The last token of the type that starts here.
  size_t typeEnd(size_t index) const;
  /// The token after the attribute dictionary here, if there is one.
  size_t skipAttributes(size_t index) const;
  /// The next `word` outside brackets and within a few tokens, so that broken
  /// text costs no more than sound text.
  std::optional<size_t> find(size_t from, llvm::StringRef word) const;

  /// The range with the edits made so far.
  std::string text(size_t first, size_t last) const;
  /// Overrides any edits within the range.
  void replace(size_t first, size_t last, const llvm::Twine &text);
  void replace(size_t index, const llvm::Twine &text) {
    replace(index, index, text);
  }
  /// Keeps the range, with its edits, and adds `suffix`.
  void append(size_t first, size_t last, const llvm::Twine &suffix) {
    replace(first, last, text(first, last) + suffix);
  }

  /// Of all replacements so far, those that were overridden too.
  size_t bytesWritten() const { return written; }
  EditedText finish() const;

private:
  struct Edit {
    size_t last;
    std::string text;
  };

  size_t endOf(size_t index) const {
    return tokens[index].offset + tokens[index].size;
  }
  EditedText render(size_t first, size_t last, size_t begin, size_t end) const;

  llvm::StringRef source;
  std::vector<Token> tokens;
  std::map<size_t, Edit> replacements;
  size_t written = 0;
};

} // namespace bittrue::upgrade
