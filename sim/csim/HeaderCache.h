// Keeps precompiled headers in the user's cache folder.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <string>

namespace bittrue {

/// Compiles the file `header` into `output`, and says whether that worked.
using Precompiler = llvm::function_ref<bool(const std::string &header,
                                            const std::string &output)>;

/// The path of `prologue` as `command` precompiles it from the headers that are
/// now in `includeFolders`, made first if need be. None if it cannot be kept.
/// Any number of processes may ask at once.
std::optional<std::string>
precompiledHeader(llvm::StringRef prologue, llvm::ArrayRef<std::string> command,
                  llvm::ArrayRef<std::string> includeFolders,
                  Precompiler precompile);

} // namespace bittrue
