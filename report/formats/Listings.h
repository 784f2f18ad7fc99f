// Source text in the HTML report: excerpts, and the listings that close the
// page.
#pragma once

#include "report/Excerpt.h"
#include "report/Report.h"
#include "report/formats/Markup.h"

namespace bittrue::html {

/// A line of IR in colour, with `length` bytes from `column` underlined, or
/// else the word there. Of a long line it keeps the part around that column.
Markup highlight(llvm::StringRef line, unsigned column = 0,
                 std::optional<size_t> length = {});

/// Gathers the lines that the page speaks of, and then lists their files: whole
/// while there is room, and else around those lines.
class Listings {
public:
  explicit Listings(const Report &report);

  /// `file:line:column`, or `text`. It is a link if the file is listed.
  Markup link(const Location &location, llvm::StringRef text = "");
  /// The line, with `margin` more on each side. Empty if it cannot be read.
  Markup quote(const Location &location, llvm::StringRef tone,
               unsigned margin = 0);
  /// The line as it is, and as `text` would have it.
  Markup replacement(const Location &location, llvm::StringRef text);
  /// Has the listing show a message under the line.
  void annotate(const Location &location, llvm::StringRef tone,
                const Markup &message);

  /// Call it last.
  Markup render();

private:
  struct Mark {
    llvm::StringRef tone;
    unsigned column = 0;
    Markup messages;
  };
  struct File {
    size_t number = 0;
    std::map<unsigned, Mark> marks = {};
  };

  Mark *mark(const Location &location);
  Markup listLine(const Location &location, const File &file);
  Markup listFile(const std::string &name, const File &file, size_t &room);

  const Report &report;
  Sources sources;
  /// Those that were checked or have a finding. A `loc` may name any file, and
  /// a page that is passed around must not take that along.
  std::map<std::string, File> files;
};

} // namespace bittrue::html
