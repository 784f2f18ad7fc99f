#include "support/process/Confine.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <functional>
#include <thread>

namespace bittrue {
namespace {

/// Whether the attempt succeeds in a child process.
bool succeedsInChild(bool isConfined, const std::function<bool()> &attempt) {
  pid_t child = fork();
  if (child == 0) {
    if (isConfined)
      confine();
    _exit(attempt() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

TEST(Confine, ForbidsWhatReachesOutside) {
  std::string path = testing::TempDir() + "confine-" + std::to_string(getpid());
  const std::pair<const char *, std::function<bool()>> attempts[] = {
      {"create", [&] { return open(path.c_str(), O_CREAT, 0600) >= 0; }},
      {"write", [&] { return open(path.c_str(), O_WRONLY) >= 0; }},
      {"truncate", [&] { return open(path.c_str(), O_TRUNC) >= 0; }},
      {"remove", [&] { return unlink(path.c_str()) == 0; }},
      {"execute", [] { return execl("/bin/true", "true", nullptr) == 0; }},
      {"fork", [] { return fork() >= 0; }},
      {"socket", [] { return socket(AF_UNIX, SOCK_STREAM, 0) >= 0; }},
      {"signal", [] { return kill(getppid(), 0) == 0; }}};
  for (const auto &[name, attempt] : attempts) {
    EXPECT_FALSE(succeedsInChild(true, attempt)) << name;
    EXPECT_TRUE(succeedsInChild(false, attempt)) << name;
  }
}

TEST(Confine, LetsThreadsStartAndRead) {
  EXPECT_TRUE(succeedsInChild(true, [] {
    int descriptor = -1;
    std::thread([&] { descriptor = open("README.md", O_RDONLY); }).join();
    char first = 0;
    return read(descriptor, &first, 1) == 1;
  }));
}

} // namespace
} // namespace bittrue
