// Finds the files that are installed beside the running program.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace bittrue {

/// `relative` under the prefix whose `bin` or `libexec/bittrue` holds the
/// running program. The build folder is laid out like an installation.
std::string installedPath(llvm::StringRef relative);

/// How to start the tool `name`: by the installation's link to it if there is
/// one, else by the bare name, which is looked up on PATH.
std::string toolPath(llvm::StringRef name);

/// The folder of the bundled HLS headers.
inline std::string bundledHlsInclude() {
  return installedPath("share/bittrue/include");
}

} // namespace bittrue
