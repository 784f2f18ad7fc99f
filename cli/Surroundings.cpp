#include "cli/Surroundings.h"

#include "cli/Flags.h"

#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/ErrorHandling.h"

#include <csignal>
#include <fcntl.h>
#include <unistd.h>

namespace bittrue::cli {

[[noreturn]] static void outOfMemory() {
  // A parser of MLIR's that misreads a file may ask for any amount.
  if (llvm::CrashRecoveryContext::GetCurrent())
    std::abort();
  constexpr llvm::StringLiteral text = "bittrue: error: out of memory; fewer "
                                       "--engines or --jobs may need less\n";
  std::ignore = write(STDERR_FILENO, text.data(), text.size());
  _exit(3);
}

void prepareForFailures() {
  std::set_new_handler(outOfMemory);
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { outOfMemory(); });
  // Past `ulimit -f`, a write then fails as it does on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  // The next file to be opened would take the place of a closed stream.
  for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", O_RDONLY);
}

int closeStreams(int status) {
  if (!std::cout.flush())
    status = fail(couldNotRun({}, "cannot write to standard output"));
  // Progress that could not be shown changes no verdict.
  llvm::errs().clear_error();
  return status;
}

} // namespace bittrue::cli
