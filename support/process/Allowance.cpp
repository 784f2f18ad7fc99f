#include "support/process/Allowance.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <algorithm>
#include <unistd.h>

namespace bittrue {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

/// The words of a file under /proc, after the program's name if it has one.
/// None if the process has gone.
std::vector<std::string> procFields(const llvm::Twine &path) {
  auto file = llvm::MemoryBuffer::getFileAsStream(path);
  if (!file)
    return {};
  llvm::StringRef text = (*file)->getBuffer();
  llvm::SmallVector<llvm::StringRef, 64> words;
  llvm::SplitString(text.substr(text.rfind(')') + 1), words);
  return {words.begin(), words.end()};
}

/// What a process and its descendants have used, and are doing now.
struct Activity {
  nanoseconds cpuTime{};
  bool wantsProcessor = false;

  void add(const std::string &process) {
    // utime, stime, and the same of the children that it has waited for.
    constexpr size_t firstTime = 11, lastTime = 14;
    std::string folder = "/proc/" + process;
    std::vector<std::string> fields = procFields(folder + "/stat");
    for (size_t at = firstTime; at <= lastTime && at < fields.size(); ++at)
      if (int64_t ticks = 0; llvm::to_integer(fields[at], ticks))
        cpuTime += ticks * (nanoseconds(1s) / sysconf(_SC_CLK_TCK));

    std::error_code error;
    for (llvm::sys::fs::directory_iterator thread(folder + "/task", error), end;
         thread != end && !error; thread.increment(error)) {
      fields = procFields(thread->path() + "/stat");
      wantsProcessor |= !fields.empty() && fields.front() == "R";
      for (const std::string &child : procFields(thread->path() + "/children"))
        add(child);
    }
  }
};

} // namespace

Allowance::Allowance(std::chrono::milliseconds limit)
    : left(limit), interval(std::clamp(limit / 8, 10ms, 100ms)) {}

bool Allowance::isSpentBy(pid_t process) {
  Deadline now = deadlineAfter({});
  if (wasSpent() || now < nextLook())
    return wasSpent();
  Activity activity;
  activity.add(std::to_string(process));
  // A long gap means that this process was held up, so the other may have been.
  nanoseconds passed = std::min(now - lastLook, 2 * interval);
  nanoseconds computed =
      activity.cpuTime - lastCpuTime.value_or(activity.cpuTime);
  left -= activity.wantsProcessor ? std::clamp(computed, 0ns, passed) : passed;
  lastLook = now;
  lastCpuTime = activity.cpuTime;
  return wasSpent();
}

} // namespace bittrue
