#include "support/process/Process.h"

#include "tests/sim/jit/Running.h"

#include <csignal>
#include <thread>

namespace bittrue::running {
namespace {

using namespace std::chrono_literals;

Command shell(const std::string &script) { return {{"sh", "-c", script}}; }

TEST(Process, PassesMoreThanAPipeHoldsBothWays) {
  std::string input(5 << 20, 'x');
  Ending ending = must(runProcess({{"cat"}}, input, 60s));
  EXPECT_TRUE(ending.succeeded());
  EXPECT_TRUE(ending.output == input);
}

TEST(Process, SurvivesAChildThatDoesNotRead) {
  Ending ending = must(runProcess(shell("exec <&-; echo no >&2; exit 3"),
                                  std::string(5 << 20, 'x'), 60s));
  EXPECT_EQ(toString(ending), "exited with status 3");
  EXPECT_EQ(ending.errors, "no\n");
}

TEST(Process, NamesTheSignal) {
  EXPECT_EQ(toString(must(runProcess(shell("kill -SEGV $$"), "", 60s))),
            "died of SIGSEGV");
}

TEST(Process, StopsAtTheDeadline) {
  EXPECT_EQ(must(runProcess(shell("sleep 1000"), "", 50ms)).how,
            Ending::How::TimedOut);
}

TEST(Process, CountsTheTimeOfDescendants) {
  EXPECT_EQ(
      must(runProcess(shell("(while :; do :; done) & wait"), "", 50ms)).how,
      Ending::How::TimedOut);
}

TEST(Process, WaitingForAProcessorIsFree) {
  // On one processor, the niced shell gets next to no turns beside the other.
  std::string cpu = std::to_string(sched_getcpu());
  auto spin = [&](const char *niceness) {
    return must(Process::start({{"taskset", "-c", cpu, "nice", "-n", niceness,
                                 "sh", "-c", "echo; while :; do :; done"}}));
  };
  auto starved = spin("19");
  ASSERT_TRUE(starved->receive(1, deadlineAfter(60s)));
  auto greedy = spin("0");
  ASSERT_TRUE(greedy->receive(1, deadlineAfter(60s)));
  Allowance allowance(200ms);
  std::atomic<bool> isOver = false;
  std::jthread clock([&] {
    std::this_thread::sleep_for(600ms);
    isOver = true;
  });
  starved->finish(allowance, isOver);
  EXPECT_FALSE(allowance.wasSpent());
}

TEST(Process, DoesNotWaitForWhatTheChildLeftBehind) {
  Ending ending = must(runProcess(shell("sleep 1000 & echo done"), "", 60s));
  EXPECT_TRUE(ending.succeeded());
  EXPECT_EQ(ending.output, "done\n");
}

TEST(Process, SetsEnvironmentAndMemoryLimit) {
  Command command = shell("read go; echo $HOME; ulimit -v");
  command.environment = {"HOME=/elsewhere"};
  command.memoryBytes = 1 << 30;
  EXPECT_EQ(must(runProcess(command, "\n", 60s)).output,
            "/elsewhere\n1048576\n");
}

TEST(Process, AMissingProgramCouldNotRun) {
  EXPECT_THAT(errorOf<CouldNotRun>(Process::start({{"no-such-program"}})),
              HasSubstr("cannot start 'no-such-program'"));
}

TEST(Process, ReceivesExactlyWhatIsAskedFor) {
  auto process = must(Process::start({{"cat"}}));
  process->send("abcde");
  EXPECT_EQ(process->receive(2, deadlineAfter(60s)), "ab");
  EXPECT_EQ(process->receive(4, deadlineAfter(10ms)), std::nullopt);
  EXPECT_EQ(process->finish(deadlineAfter(60s)).output, "cde");
}

TEST(ProcessDeathTest, DiesWithAParentThatIsKilled) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  // A death test ends when its pipe closes, and `sleep` inherits that pipe.
  EXPECT_EXIT(
      {
        auto process = must(Process::start(shell("sleep 1000 & sleep 1000")));
        std::raise(SIGKILL);
      },
      testing::KilledBySignal(SIGKILL), "");
}

} // namespace
} // namespace bittrue::running
