#include "support/process/Spawn.h"

#include <csignal>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bittrue {
namespace {

std::vector<char *> pointersTo(const std::vector<std::string> &texts) {
  std::vector<char *> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string &text : texts)
    pointers.push_back(const_cast<char *>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environmentWith(std::vector<std::string> entries) {
  size_t given = entries.size();
  for (char **entry = environ; *entry; ++entry) {
    std::string name = llvm::StringRef(*entry).split('=').first.str() + '=';
    if (std::none_of(entries.begin(), entries.begin() + given,
                     [&](auto &own) { return own.starts_with(name); }))
      entries.emplace_back(*entry);
  }
  return entries;
}

/// All that the child needs, made beforehand, since it may not allocate.
struct Launch {
  std::vector<char *> arguments, environment;
  std::array<int, 4> inherited;
  uint64_t memoryBytes;
  volatile int failure = 0;
};

[[noreturn]] void becomeProgram(Launch &launch) {
  setpgid(0, 0);
  int lifeline = launch.inherited.back();
  fcntl(lifeline, F_SETOWN, -getpid());
  fcntl(lifeline, F_SETSIG, SIGKILL);
  fcntl(lifeline, F_SETFL, O_ASYNC);
  for (int target = 0; target < 4; ++target) {
    dup2(launch.inherited[target], target);
    fcntl(target, F_SETFD, 0);
  }

  rlimit noCore{0, 0}, memory{launch.memoryBytes, launch.memoryBytes}, given{};
  setrlimit(RLIMIT_CORE, &noCore);
  getrlimit(RLIMIT_AS, &given);
  if (launch.memoryBytes && launch.memoryBytes < given.rlim_cur)
    setrlimit(RLIMIT_AS, &memory);

  for (int number = 1; number < NSIG; ++number)
    std::signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  execvpe(launch.arguments.front(), launch.arguments.data(),
          launch.environment.data());
  launch.failure = errno;
  _exit(127);
}

/// `posix_spawn` would leave the lifeline to be armed by the parent, which may
/// be killed before it runs again.
[[gnu::noinline]] pid_t startChild(Launch &launch) {
  // NOLINTBEGIN(clang-analyzer-*fork,bugprone-unsafe-functions)
  pid_t id = vfork();
  if (id == 0)
    becomeProgram(launch);
  // NOLINTEND(clang-analyzer-*fork,bugprone-unsafe-functions)
  return id;
}

} // namespace

int spawn(pid_t &id, const Command &command, std::array<int, 4> inherited) {
  std::vector<std::string> environment = environmentWith(command.environment);
  Launch launch{pointersTo(command.arguments), pointersTo(environment),
                inherited, command.memoryBytes};
  // No handler may run in the child while it shares this memory.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  pid_t child = startChild(launch);
  int failure = child < 0 ? errno : launch.failure;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (!failure)
    id = child;
  else if (child > 0)
    waitpid(child, nullptr, 0);
  return failure;
}

} // namespace bittrue
