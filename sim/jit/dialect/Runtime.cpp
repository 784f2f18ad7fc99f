// Transfers.cpp and Dataflow.cpp build the calls of these functions.
#include "sim/jit/dialect/Runtime.h"

#include "sim/jit/Host.h"
#include "sim/tasks/Tasks.h"

#include "llvm/Support/Memory.h"
#include "llvm/Support/Process.h"

#include <csetjmp>
#include <map>
#include <sys/mman.h>

namespace bittrue::runtime {
namespace {

using Words = llvm::SmallVector<uint64_t, 2>;

struct Stream {
  size_t depth;
  std::deque<Words> items = {};
  std::vector<Tasks::Id> waiting = {};
};

/// Where a task waits for a stream.
struct Wait {
  const char *file;
  int64_t line;
  int64_t column;
  bool isPut;

  Location location() const {
    return {file, static_cast<unsigned>(line), static_cast<unsigned>(column)};
  }
  std::string reason() const {
    return isPut ? "waits for room in a full stream"
                 : "waits for an item from an empty stream";
  }
};

/// Address space only: pages are committed when they are touched.
std::span<char> allocateStack() {
  using llvm::sys::Memory;
  std::error_code error;
  llvm::sys::MemoryBlock stack = Memory::allocateMappedMemory(
      1 << 20, nullptr, Memory::MF_READ | Memory::MF_WRITE, error);
  // The lowest page makes an overflow fault.
  if (error || mprotect(stack.base(), llvm::sys::Process::getPageSizeEstimate(),
                        PROT_NONE) != 0)
    return {};
  return {static_cast<char *>(stack.base()), stack.allocatedSize()};
}

struct State {
  Tasks tasks{allocateStack};
  std::deque<Stream> streams;
  std::map<std::pair<const char *, int64_t>, int64_t> globalStreams;
  std::map<Tasks::Id, Wait> waits;
  /// The item of each task that is within a put or a get.
  std::map<Tasks::Id, Words> held;
  /// The values on their way from and to the lowered code.
  Words words;
  Words received;
  size_t wordsRead = 0;
  TrialRecord record;
  std::jmp_buf abandon;
};

State &state() {
  thread_local State current;
  return current;
}

/// Follows whatever may have switched tasks. The frames that it leaves own
/// nothing.
void abandonIfStopped() {
  if (state().tasks.isStopped())
    std::longjmp(state().abandon, 1); // NOLINT(modernize-avoid-setjmp-longjmp)
}

Finding deadlock(const std::map<Tasks::Id, Wait> &waits) {
  const Wait &first = waits.begin()->second;
  Finding finding{.kind = Finding::Kind::Undefined,
                  .rule = "deadlock",
                  .message = "deadlock: this " + first.reason(),
                  .location = first.location()};
  constexpr size_t mostNotes = 8;
  for (const auto &[task, wait] : llvm::drop_begin(waits))
    if (finding.notes.size() < mostNotes)
      finding.notes.push_back({"and this " + wait.reason(), wait.location()});
  return finding;
}

/// Waits until the put or get can go ahead, and wakes those that it will help.
Stream &await(int64_t id, Wait wait) {
  State &all = state();
  Stream &stream = all.streams[id];
  Tasks::Id self = all.tasks.current();
  while (stream.items.size() == (wait.isPut ? stream.depth : 0)) {
    all.waits.insert_or_assign(self, wait);
    all.tasks.waitAmong(stream.waiting);
    abandonIfStopped();
    all.waits.erase(self);
  }
  all.tasks.wakeAll(stream.waiting);
  return stream;
}

void send(uint64_t word) { state().words.push_back(word); }
uint64_t receive() { return state().received[state().wordsRead++]; }

int64_t newStream(int64_t depth) {
  state().streams.push_back({static_cast<size_t>(depth)});
  return state().streams.size() - 1;
}

int64_t globalStream(const char *name, int64_t position, int64_t depth) {
  auto [entry, isNew] = state().globalStreams.try_emplace({name, position});
  if (isNew)
    entry->second = newStream(depth);
  return entry->second;
}

void put(int64_t id, const char *file, int64_t line, int64_t column) {
  State &all = state();
  Words &item = all.held[all.tasks.current()];
  item = std::exchange(all.words, {});
  await(id, {file, line, column, true}).items.push_back(std::move(item));
  all.tasks.yield();
  abandonIfStopped();
}

void get(int64_t id, const char *file, int64_t line, int64_t column) {
  State &all = state();
  Stream &stream = await(id, {file, line, column, false});
  Words &item = all.held[all.tasks.current()];
  item = std::move(stream.items.front());
  stream.items.pop_front();
  all.tasks.yield();
  abandonIfStopped();
  all.received = std::move(item);
  all.wordsRead = 0;
}

/// All but `entry` are a `memref<?xi8>`, as LLVM functions pass one.
using Entry = void (*)(void *, void *, int64_t, int64_t, int64_t);
void spawn(Entry entry, void *base, void *data, int64_t offset, int64_t size,
           int64_t stride) {
  State &all = state();
  if (!all.tasks.spawn([=] {
        host::callCompiled(entry, base, data, offset, size, stride);
      })) {
    all.record.finding = {.kind = Finding::Kind::Crash,
                          .rule = "out-of-memory",
                          .message =
                              "no memory is left for another dataflow call"};
    all.tasks.stop();
  }
  abandonIfStopped();
}

void join() {
  state().tasks.join();
  abandonIfStopped();
}

/// A negative size means that there is no format.
void print(const char *format, int64_t size) {
  Printed &printed = state().record.printed.emplace_back();
  if (size >= 0)
    printed.format.emplace(format, size);
}

/// The words sent are the sizes, and then the elements.
void printValue(int64_t kind, int64_t width, int64_t isSigned, int64_t fraction,
                int64_t rank) {
  Words sent = std::exchange(state().words, {});
  ElementType type{static_cast<ElementType::Kind>(kind),
                   static_cast<unsigned>(width), isSigned != 0,
                   static_cast<int>(fraction)};
  Tensor value(type, Shape(sent.begin(), sent.begin() + rank));
  size_t wordsEach = llvm::divideCeil(width, 64);
  for (size_t index = 0; index < value.size(); ++index)
    std::memcpy(&value.bytes()[index * value.stride()],
                &sent[rank + index * wordsEach],
                std::min<size_t>(value.stride(), wordsEach * 8));
  state().record.printed.back().values.push_back(std::move(value));
}

template <typename Function>
Symbol symbol(llvm::StringRef name, Function *at) {
  return {name, reinterpret_cast<void *>(at)};
}

} // namespace

llvm::ArrayRef<Symbol> symbols() {
  static const Symbol table[] = {
      symbol("__bittrue_send", send),
      symbol("__bittrue_receive", receive),
      symbol("__bittrue_new_stream", newStream),
      symbol("__bittrue_global_stream", globalStream),
      symbol("__bittrue_put", put),
      symbol("__bittrue_get", get),
      symbol("__bittrue_spawn", spawn),
      symbol("__bittrue_join", join),
      symbol("__bittrue_print", print),
      symbol("__bittrue_print_value", printValue)};
  return table;
}

TrialRecord runTrial(bool keepsStreams, llvm::function_ref<void()> entry) {
  if (!keepsStreams) {
    state().streams.clear();
    state().globalStreams.clear();
  }
  if (setjmp(state().abandon) == 0) // NOLINT(modernize-avoid-setjmp-longjmp)
    entry();
  State &all = state();
  if (all.tasks.isStopped() && !all.record.finding)
    all.record.finding = deadlock(all.waits);
  all.tasks.reset();
  all.waits.clear();
  all.held.clear();
  return std::exchange(all.record, {});
}

} // namespace bittrue::runtime
