#include "sim/csim/HeaderCache.h"

#include "support/ReplaceFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/xxhash.h"

namespace fs = llvm::sys::fs;

namespace bittrue {
namespace {

constexpr uint64_t cacheBytes = uint64_t{512} << 20;

/// Changes when the compiler is replaced.
std::string describeCompiler(llvm::StringRef name) {
  fs::file_status status;
  llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(name);
  if (!path || fs::status(*path, status))
    return "";
  return *path + " " + llvm::utostr(status.getSize()) + " " +
         llvm::itostr(llvm::sys::toTimeT(status.getLastModificationTime()));
}

/// A hash of the headers in the folder and in those right under it, whatever
/// their order. The compiler itself notices a change in any deeper one.
uint64_t hashHeaders(llvm::StringRef folder) {
  uint64_t sum = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end;
       entry != end && !error; entry.increment(error)) {
    if (entry.level() > 0)
      entry.no_push();
    if (llvm::sys::path::extension(entry->path()) != ".h")
      continue;
    if (auto file = llvm::MemoryBuffer::getFile(entry->path()))
      sum += llvm::xxh3_64bits(entry->path()) ^
             llvm::xxh3_64bits((*file)->getBuffer());
  }
  return sum;
}

} // namespace

std::optional<std::string>
precompiledHeader(llvm::StringRef prologue, llvm::ArrayRef<std::string> command,
                  llvm::ArrayRef<std::string> includeFolders,
                  Precompiler precompile) {
  llvm::SmallString<128> folder;
  if (!llvm::sys::path::cache_directory(folder))
    return std::nullopt;
  llvm::sys::path::append(folder, "bittrue");

  std::string key = prologue.str() + llvm::join(command, "\n") +
                    describeCompiler(command.front());
  for (const std::string &include : includeFolders)
    key += " " + llvm::utohexstr(hashHeaders(include));
  // pruneCache looks only at files with this prefix.
  std::string stem =
      (folder + "/llvmcache-" + llvm::utohexstr(llvm::xxh3_64bits(key))).str();
  std::string header = stem + ".h", output = stem + ".pch";
  if (fs::exists(output) && fs::exists(header))
    return output;

  if (fs::create_directories(folder))
    return std::nullopt;
  llvm::CachePruningPolicy policy;
  policy.Expiration = std::chrono::days(90);
  policy.MaxSizeBytes = cacheBytes;
  llvm::pruneCache(folder, policy);
  if (llvm::errorToBool(replaceFile(header, prologue)) ||
      !precompile(header, output))
    return std::nullopt;
  return output;
}

} // namespace bittrue
