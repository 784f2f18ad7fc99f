// Builds programs on a folder of HLS headers, as a user would.
#pragma once

#include "llvm/Support/Program.h"

#include <vector>

namespace bittrue {

/// Whether clang succeeds with `arguments` and the headers in `include`.
inline bool buildOn(llvm::StringRef include,
                    llvm::ArrayRef<llvm::StringRef> arguments) {
  auto clang = llvm::sys::findProgramByName("clang++-22");
  if (!clang)
    return false;
  std::vector<llvm::StringRef> command = {
      *clang, "-Xclang", "-fexperimental-max-bitint-width=131072", "-I",
      include};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return llvm::sys::ExecuteAndWait(*clang, command) == 0;
}

} // namespace bittrue
