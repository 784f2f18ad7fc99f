#include "sim/csim/host/Tasks.h"

#include "sim/csim/Protocol.h"
#include "sim/csim/host/Memory.h"
#include "support/Limits.h"

#include <algorithm>
#include <cstdio>
#include <deque>
#include <list>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

namespace csim::host {

struct Fifo {
  size_t itemBytes;
  size_t capacity;
  std::deque<char> bytes = {};
};

namespace {

/// Room for all of a trial's buffers. Under `ulimit -v` the tasks must share
/// the address space, and the first, which is the top function, gets most.
size_t nextStackBytes() {
  static size_t stacks = 0;
  rlimit limit;
  getrlimit(RLIMIT_AS, &limit);
  return std::min<size_t>(bittrue::limits::memoryBytes / 4 * 5,
                          limit.rlim_max / (stacks++ ? 256 : 2));
}

struct Task {
  Fenced stack{nextStackBytes()};
  ucontext_t context;
  void (*body)(void *);
  void *argument;
  int *running;
};

/// The first of `live` is running. Ended tasks keep their stacks for later.
std::list<Task> live, spare;
ucontext_t outside;
/// Turns in a row in which nothing happened.
size_t stalls = 0;
std::list<Fifo> fifos;

void runFirstTask() {
  Task &task = live.front();
  task.body(task.argument);
  --*task.running;
  stalls = 0;
  spare.splice(spare.begin(), live, live.begin());
  setcontext(live.empty() ? &outside : &live.front().context);
}

template <typename Condition>
void waitUntil(Condition holds) {
  while (!holds()) {
    if (++stalls > live.size()) {
      std::fputs("every task waits on a stream\n", stderr);
      _exit(deadlocked);
    }
    Task &task = live.front();
    live.splice(live.end(), live, live.begin());
    swapcontext(&task.context, &live.front().context);
  }
  stalls = 0;
}

} // namespace

void spawn(void (*body)(void *), void *argument, int *running) {
  ucontext_t &caller = live.empty() ? outside : live.front().context;
  if (spare.empty())
    spare.emplace_back();
  live.splice(live.begin(), spare, spare.begin());
  Task &task = live.front();
  task.body = body;
  task.argument = argument;
  task.running = running;
  ++*running;
  stalls = 0;
  getcontext(&task.context);
  task.context.uc_stack.ss_sp = task.stack.begin();
  task.context.uc_stack.ss_size = task.stack.size();
  makecontext(&task.context, runFirstTask, 0);
  swapcontext(&caller, &task.context);
}

void join(const int *running) {
  waitUntil([&] { return *running == 0; });
}

void runTasks(void (*body)(void *), void *argument) {
  static int running = 0;
  spawn(body, argument, &running);
}

void releaseFifos() { fifos.clear(); }

void abandonTasks() {
  spare.splice(spare.begin(), live);
  setcontext(&outside);
  fail("cannot leave the trial");
}

Fifo *openFifo(int64_t itemBytes, int64_t depth) {
  size_t capacity = itemBytes * std::max<int64_t>(depth, 1);
  fifos.push_back({static_cast<size_t>(itemBytes), capacity});
  return &fifos.back();
}

void put(Fifo *fifo, const void *item) {
  waitUntil([&] { return fifo->bytes.size() < fifo->capacity; });
  const char *first = static_cast<const char *>(item);
  fifo->bytes.insert(fifo->bytes.end(), first, first + fifo->itemBytes);
}

void get(Fifo *fifo, void *item) {
  waitUntil([&] { return !fifo->bytes.empty(); });
  auto end = fifo->bytes.begin() + fifo->itemBytes;
  std::copy(fifo->bytes.begin(), end, static_cast<char *>(item));
  fifo->bytes.erase(fifo->bytes.begin(), end);
}

} // namespace csim::host
