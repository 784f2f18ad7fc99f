// The parts of a file between lines of `// -----`, as MLIR's tests have them.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace bittrue {

struct Section {
  llvm::StringRef text;
  size_t linesBefore;

  /// Its text on the lines that it has in the file.
  std::string inPlace() const {
    return std::string(linesBefore, '\n') + text.str();
  }
};

inline std::vector<Section> sectionsOf(llvm::StringRef text) {
  std::vector<Section> sections;
  size_t start = 0, lines = 0, linesBefore = 0;
  for (llvm::StringRef rest = text; !rest.empty();) {
    llvm::StringRef line = rest.take_until([](char c) { return c == '\n'; });
    size_t end = text.size() - rest.size();
    rest = rest.substr(line.size() + 1);
    ++lines;
    if (line.trim() != "// -----")
      continue;
    sections.push_back({text.slice(start, end), linesBefore});
    start = text.size() - rest.size();
    linesBefore = lines;
  }
  sections.push_back({text.substr(start), linesBefore});
  return sections;
}

} // namespace bittrue
