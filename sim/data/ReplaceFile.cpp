#include "sim/data/ReplaceFile.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>

namespace bittrue {

static std::error_code writeBytes(llvm::StringRef path, llvm::StringRef bytes,
                                  llvm::sys::fs::CreationDisposition how) {
  int descriptor = -1;
  std::error_code failure =
      llvm::sys::fs::openFileForWrite(path, descriptor, how);
  if (failure)
    return failure;
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
  out << bytes;
  out.close();
  failure = out.error();
  out.clear_error();
  return failure;
}

/// llvm::writeToOutput would abort on a full disk, and take over the signals
/// that stop a campaign.
static std::error_code writeAndRename(llvm::StringRef path,
                                      llvm::StringRef bytes) {
  namespace fs = llvm::sys::fs;
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  llvm::scope_exit unblock(
      [&] { pthread_sigmask(SIG_SETMASK, &before, nullptr); });

  std::string draft =
      (path + ".part" + llvm::Twine(llvm::sys::Process::GetRandomNumber()))
          .str();
  std::error_code failure = writeBytes(draft, bytes, fs::CD_CreateNew);
  if (!failure)
    failure = fs::rename(draft, path);
  if (failure && failure != std::errc::file_exists)
    std::ignore = fs::remove(draft);
  return failure;
}

llvm::Error replaceFile(llvm::StringRef path, llvm::StringRef bytes) {
  namespace fs = llvm::sys::fs;
  llvm::SmallString<128> target;
  if (fs::real_path(path, target))
    target = path;
  fs::file_status status;
  bool isSpecial = !fs::status(target, status, /*follow=*/false) &&
                   !fs::is_regular_file(status);
  if (std::error_code failure =
          isSpecial ? writeBytes(target, bytes, fs::CD_CreateAlways)
                    : writeAndRename(target, bytes))
    return refuse({path.str()}, "cannot write the file: " + failure.message());
  return llvm::Error::success();
}

} // namespace bittrue
