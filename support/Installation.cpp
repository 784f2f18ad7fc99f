#include "support/Installation.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace bittrue {

std::string installedPath(llvm::StringRef relative) {
  namespace path = llvm::sys::path;
  std::string program = llvm::sys::fs::getMainExecutable("bittrue", nullptr);
  llvm::StringRef folder = path::parent_path(program);
  if (folder.ends_with("/libexec/bittrue"))
    folder = path::parent_path(folder);
  llvm::SmallString<128> full(path::parent_path(folder));
  path::append(full, relative);
  return full.str().str();
}

std::string toolPath(llvm::StringRef name) {
  std::string link = installedPath("libexec/bittrue/" + name.str());
  return llvm::sys::fs::is_symlink_file(link) ? link : name.str();
}

} // namespace bittrue
