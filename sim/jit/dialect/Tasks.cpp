#include "sim/jit/dialect/Tasks.h"

#include "llvm/Support/Process.h"

#include <sys/mman.h>

using llvm::sys::Memory;

namespace bittrue::runtime {
namespace {

/// Address space only: pages are committed when they are touched.
constexpr size_t stackBytes = size_t{1} << 20;

/// `makecontext` cannot pass a pointer to the function that it starts.
thread_local Tasks *starting = nullptr;

llvm::sys::OwningMemoryBlock allocateStack() {
  std::error_code error;
  llvm::sys::OwningMemoryBlock stack(Memory::allocateMappedMemory(
      stackBytes, nullptr, Memory::MF_READ | Memory::MF_WRITE, error));
  // The lowest page makes an overflow fault.
  if (error || mprotect(stack.base(), llvm::sys::Process::getPageSizeEstimate(),
                        PROT_NONE) != 0)
    return {};
  return stack;
}

} // namespace

void Tasks::reset() {
  for (Task &task : tasks)
    if (task.stack.base())
      spareStacks.push_back(std::move(task.stack));
  tasks.resize(1);
  tasks.front().children = 0;
  tasks.front().isJoining = false;
  ready.clear();
  stopped = false;
}

bool Tasks::spawn(std::function<void()> body) {
  if (spareStacks.empty())
    spareStacks.push_back(allocateStack());
  llvm::sys::OwningMemoryBlock stack = std::move(spareStacks.back());
  spareStacks.pop_back();
  if (!stack.base())
    return false;

  ++tasks[running].children;
  Task &task = tasks.emplace_back();
  task.stack = std::move(stack);
  task.body = std::move(body);
  task.parent = running;
  getcontext(&task.context);
  task.context.uc_stack.ss_sp = task.stack.base();
  task.context.uc_stack.ss_size = task.stack.allocatedSize();
  makecontext(&task.context, enter, 0);
  starting = this;
  wake(running);
  switchTo(tasks.size() - 1);
  return true;
}

void Tasks::enter() {
  Tasks &self = *starting;
  Task &task = self.tasks[self.running];
  task.body();
  Task &parent = self.tasks[task.parent];
  if (--parent.children == 0 && parent.isJoining)
    self.wake(task.parent);
  // No other task can take the stack before this one has left it for good.
  self.spareStacks.push_back(std::move(task.stack));
  self.wait();
}

void Tasks::yield() {
  if (tasks[running].children == 0)
    return;
  wake(running);
  wait();
}

void Tasks::wait() {
  if (ready.empty())
    return stop();
  Id next = *ready.rbegin();
  ready.erase(next);
  switchTo(next);
}

void Tasks::join() {
  Task &task = tasks[running];
  task.isJoining = task.children > 0;
  if (task.isJoining)
    wait();
  task.isJoining = false;
}

void Tasks::stop() {
  stopped = true;
  switchTo(0);
}

void Tasks::switchTo(Id task) {
  Id from = std::exchange(running, task);
  if (from != task)
    swapcontext(&tasks[from].context, &tasks[task].context);
}

} // namespace bittrue::runtime
