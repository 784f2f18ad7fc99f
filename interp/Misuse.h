// Which of the interpreter's findings say that a kernel misuses its memory.
#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace bittrue {

/// Whether the rule is of memory that has no value, is freed or may not be
/// written. No choice of sizes is to blame for that, as it may be for an index.
inline bool misusesMemory(llvm::StringRef rule) {
  return llvm::is_contained({"unwritten-read", "use-after-free", "bad-free",
                             "constant-written", "clone-written"},
                            rule);
}

} // namespace bittrue
