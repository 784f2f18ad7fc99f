// Closes a module of LLVM IR, so that the worker can call it trial after trial.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace llvm {
class Function;
} // namespace llvm

namespace bittrue {

constexpr llvm::StringLiteral entryName = "bittrue.entry";
/// An array with the address of each PublicGlobal, if there is one.
constexpr llvm::StringLiteral globalsName = "bittrue.globals";

struct PublicGlobal {
  std::string name;
  size_t bytes;
};

/// Adds the EntryFunction of Call.h, which may reset the globals and calls
/// `top`. All else becomes private and nameless, so that no name of the user's
/// means anything to LLVM, and calls of libm become opaque to it. With
/// `merges`, for code that no optimiser will see, the entry may take the place
/// of `top`.
std::vector<PublicGlobal> addEntry(llvm::Function &top, bool merges);

} // namespace bittrue
