// Calls the installed bittrue from C++. It runs as a process of its own, so the
// caller may link any LLVM or none, and outlives whatever a kernel does.

#ifndef BITTRUE_CALL_H
#define BITTRUE_CALL_H

#include <cerrno>
#include <cstdlib>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

// find_package(bittrue) defines it as the program that it found.
#ifndef BITTRUE_PROGRAM
#define BITTRUE_PROGRAM "bittrue"
#endif

namespace bittrue {

struct CallResult {
  /// The exit status. As in a shell, it is 127 if the program could not be run,
  /// and 128 + N if signal N ended it.
  int status = 0;
  /// Standard output, which has the report.
  std::string output;
  /// Standard error, which has progress and refusals.
  std::string errors;
};

namespace detail {

/// A file in memory. Unlike a pipe it never fills, so no one waits for a
/// reader.
class Stream {
public:
  Stream() {
    // Above the standard streams, even if the caller has closed one of those.
    int first = memfd_create("bittrue", MFD_CLOEXEC);
    if (first < 0)
      return;
    descriptor = fcntl(first, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(first);
  }
  Stream(const Stream &) = delete;
  Stream &operator=(const Stream &) = delete;
  ~Stream() {
    if (descriptor >= 0)
      close(descriptor);
  }

  bool fill(std::string_view text) const {
    for (size_t done = 0; done < text.size();) {
      ssize_t count =
          pwrite(descriptor, text.data() + done, text.size() - done, done);
      if (count < 0)
        return false;
      done += count;
    }
    return true;
  }

  std::string contents() const {
    std::string text;
    char block[4096];
    ssize_t count;
    while ((count = pread(descriptor, block, sizeof block, text.size())) > 0)
      text.append(block, count);
    return text;
  }

  int descriptor = -1;
};

/// Returns 0, or the number of the error.
inline int spawn(pid_t &child, std::vector<std::string> command,
                 const Stream (&streams)[3]) {
  std::vector<char *> words;
  for (std::string &word : command) {
    if (word.find('\0') != std::string::npos)
      return EINVAL;
    words.push_back(word.data());
  }
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  int error = posix_spawn_file_actions_init(&actions);
  if (error)
    return error;
  for (int i = 0; i < 3 && !error; ++i)
    error =
        posix_spawn_file_actions_adddup2(&actions, streams[i].descriptor, i);
  if (!error)
    error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(),
                         environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

} // namespace detail

/// Runs `bittrue ARGUMENTS...`, with no shell between, and waits for it. The
/// file /dev/stdin holds `input`. The environment variable BITTRUE names
/// another program than the installed one. Any thread may call this.
inline CallResult call(std::vector<std::string> arguments,
                       std::string_view input = {}) {
  const char *named = std::getenv("BITTRUE");
  std::string program = named && *named ? named : BITTRUE_PROGRAM;
  auto failure = [&](int error) {
    return CallResult{127, "",
                      "cannot run " + program + ": " +
                          std::generic_category().message(error) + "\n"};
  };

  detail::Stream streams[3];
  for (const detail::Stream &stream : streams)
    if (stream.descriptor < 0)
      return failure(errno);
  if (!streams[STDIN_FILENO].fill(input))
    return failure(errno);

  pid_t child;
  arguments.insert(arguments.begin(), program);
  if (int error = detail::spawn(child, std::move(arguments), streams))
    return failure(error);
  int ending;
  while (waitpid(child, &ending, 0) < 0)
    if (errno != EINTR)
      return failure(errno);
  return {WIFEXITED(ending) ? WEXITSTATUS(ending) : 128 + WTERMSIG(ending),
          streams[STDOUT_FILENO].contents(), streams[STDERR_FILENO].contents()};
}

} // namespace bittrue

#endif
