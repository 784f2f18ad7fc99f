// Showing users' text on a terminal, whatever bytes it holds.
#pragma once

#include "support/Text.h"

#include <map>

namespace bittrue {

/// The text with control characters and invalid UTF-8 written as `\x1B`. Line
/// breaks and tabs stay.
std::string printable(llvm::StringRef text);

/// A source line as it is shown.
struct Excerpt {
  std::string line;
  /// Terminal columns before the caret, and under the word that it points at.
  size_t indent = 0;
  size_t length = 0;
};

/// Expands tabs, and keeps a window of a long line around `column`, which
/// counts bytes from 1. With column 0 there is no caret, and `length` is 0.
Excerpt excerpt(llvm::StringRef line, unsigned column);

/// A line without the names of its values and maps, its `loc`, its comment and
/// its spacing: what stays when a compiler prints it again.
std::string withoutNames(llvm::StringRef line);

/// The lines of the files that locations name. Each file is read once.
class Sources {
public:
  /// `given` holds the files that are not on disk.
  explicit Sources(const std::map<std::string, std::string> &given = {});

  std::optional<llvm::StringRef> line(const Location &location);

private:
  struct File {
    std::optional<Text> text;
    llvm::SmallVector<llvm::StringRef, 0> lines;
  };

  void add(const std::string &name, llvm::StringRef bytes);

  std::map<std::string, File> files;
};

/// For JSON: with each invalid byte replaced.
std::string utf8(llvm::StringRef text);

} // namespace bittrue
