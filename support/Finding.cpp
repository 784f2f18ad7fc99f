#include "support/Finding.h"

#include "llvm/ADT/StringExtras.h"

namespace bittrue {

std::string toString(const Location &location) {
  std::string text = location.file;
  if (location.line)
    text += ":" + std::to_string(location.line);
  if (location.line && location.column)
    text += ":" + std::to_string(location.column);
  return text;
}

llvm::StringRef toString(Finding::Kind kind) {
  switch (kind) {
  case Finding::Kind::Hint:
    return "hint";
  case Finding::Kind::Signedness:
    return "signedness";
  case Finding::Kind::Type:
    return "type";
  case Finding::Kind::Mismatch:
    return "mismatch";
  case Finding::Kind::Undefined:
    return "undefined";
  case Finding::Kind::Crash:
    return "crash";
  case Finding::Kind::Timeout:
    return "timeout";
  }
  llvm_unreachable("every kind has a name");
}

llvm::StringRef toString(Finding::Severity severity) {
  return severity == Finding::Severity::Error ? "error" : "warning";
}

/// The words that are the same whichever op, type or place is meant.
static std::string gistOf(llvm::StringRef message) {
  std::vector<llvm::StringRef> words;
  for (llvm::StringRef word : llvm::split(message.split('\n').first, ' '))
    if (word = word.rtrim(",:;");
        !word.empty() && llvm::all_of(word, llvm::isAlpha))
      words.push_back(word);
  return llvm::join(words, " ");
}

std::string complaintOf(const Finding &finding) {
  bool quotes = finding.rule == "invalid-ir" || finding.rule == "csim-compile";
  return quotes ? gistOf(finding.message) : "";
}

} // namespace bittrue
