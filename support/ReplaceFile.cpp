#include "support/ReplaceFile.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <unistd.h>

namespace bittrue {

namespace fs = llvm::sys::fs;

/// Closes the descriptor.
static std::error_code writeAll(int descriptor, Filler fill) {
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
  std::error_code failure = fill(out);
  out.close();
  failure = failure ? failure : out.error();
  out.clear_error();
  return failure;
}

static std::error_code writeBytes(llvm::StringRef path, Filler fill,
                                  fs::CreationDisposition how) {
  int descriptor = -1;
  std::error_code failure = fs::openFileForWrite(path, descriptor, how);
  return failure ? failure : writeAll(descriptor, fill);
}

/// llvm::writeToOutput would abort on a full disk, and take over the signals
/// that stop a campaign.
static std::error_code writeAndRename(llvm::StringRef path, Filler fill) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  llvm::scope_exit unblock(
      [&] { pthread_sigmask(SIG_SETMASK, &before, nullptr); });

  llvm::SmallString<128> draft = llvm::sys::path::parent_path(path);
  llvm::sys::path::append(
      draft,
      "bittrue.part" + llvm::Twine(llvm::sys::Process::GetRandomNumber()));
  std::error_code failure = writeBytes(draft, fill, fs::CD_CreateNew);
  if (llvm::ErrorOr<fs::perms> mode = fs::getPermissions(path);
      mode && !failure)
    std::ignore = fs::setPermissions(draft, *mode);
  if (!failure)
    failure = fs::rename(draft, path);
  if (failure && failure != std::errc::file_exists)
    std::ignore = fs::remove(draft);
  return failure;
}

static std::error_code writeTo(llvm::StringRef path, Filler fill) {
  llvm::SmallString<128> target;
  if (fs::real_path(path, target))
    target = path;
  fs::file_status status;
  if (fs::status(target, status, /*follow=*/false))
    return writeAndRename(target, fill);
  if (!fs::is_regular_file(status))
    return writeBytes(target, fill, fs::CD_CreateAlways);
  // `/dev/stdout` may lead to a log that has more to come.
  for (int stream : {STDOUT_FILENO, STDERR_FILENO})
    if (fs::file_status open;
        !fs::status(stream, open) && fs::equivalent(status, open))
      return writeAll(dup(stream), fill);
  std::error_code failure = fs::access(target, fs::AccessMode::Write);
  return failure ? failure : writeAndRename(target, fill);
}

llvm::Error replaceFileWith(llvm::StringRef path, Filler fill) {
  if (std::error_code failure = writeTo(path, fill))
    return refuse({path.str()}, "cannot write the file: " + failure.message());
  return llvm::Error::success();
}

llvm::Error replaceFile(llvm::StringRef path, llvm::StringRef bytes) {
  return replaceFileWith(path, [&](llvm::raw_ostream &out) {
    out << bytes;
    return std::error_code();
  });
}

} // namespace bittrue
