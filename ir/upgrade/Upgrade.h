// Brings the text of older MLIR, and of the `hcl` dialect, to today's spelling.
// docs/ir.md lists what is read.
#pragma once

#include "ir/upgrade/Editor.h"

namespace bittrue::upgrade {

struct Upgraded {
  EditedText edited;
  /// Whether the text says `hcl` for the dialect.
  bool saysHcl = false;
  /// Whether it has `loc(...)` annotations.
  bool hasLocations = false;
};

/// Text in today's spelling keeps its meaning. A Refusal gives `name` as its
/// file.
llvm::Expected<Upgraded> upgradeText(llvm::StringRef text,
                                     llvm::StringRef name);

/// Today's name for an op, which may be the same.
std::string modernOpName(llvm::StringRef name);

} // namespace bittrue::upgrade
