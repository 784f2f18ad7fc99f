// Reading JSON data. LLVM's parser rounds long numbers and keeps no locations,
// so this one only finds where each value is and leaves it as text.
#pragma once

#include "data/Cells.h"

namespace bittrue {

/// Besides JSON it takes comments, trailing commas, and Python's `NaN` and
/// `Infinity`. A value is the part of the text that spells it.
class JsonFile {
public:
  struct Member {
    /// Empty in a list.
    std::string key;
    llvm::StringRef value;
  };

  /// Checks the syntax of the whole file.
  static llvm::Expected<JsonFile> parse(llvm::MemoryBufferRef bytes);

  llvm::StringRef root() const { return rootValue; }
  Location locate(llvm::StringRef value) const { return text->locate(value); }
  /// Of an object or a list; a scalar has none.
  std::vector<Member> members(llvm::StringRef value) const;
  /// A scalar or nested lists as the data of `port`.
  llvm::Expected<Samples> samples(llvm::StringRef value,
                                  const Port &port) const;

private:
  std::shared_ptr<const Text> text;
  llvm::StringRef rootValue;
};

} // namespace bittrue
