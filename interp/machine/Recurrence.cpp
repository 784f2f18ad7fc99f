#include "interp/machine/Recurrence.h"

#include "interp/machine/Machine.h"

namespace bittrue::interp {

static std::string contentsOf(const Heap &heap) {
  std::string bytes;
  auto append = [&](const void *first, size_t count) {
    bytes.append(static_cast<const char *>(first), count);
  };
  for (const std::unique_ptr<Buffer> &buffer : heap.all()) {
    append(&buffer->readable, sizeof buffer->readable);
    append(buffer->data.get(),
           buffer->cells * buffer->copies * buffer->valueBytes);
    append(buffer->shadow.get(), buffer->shadowWords() * sizeof(Poison));
  }
  return bytes;
}

bool Recurrence::hasRecurred(const Instr &jump, const Task &task,
                             const Heap &heap, std::array<uint64_t, 2> more) {
  auto calls = llvm::ArrayRef(task.calls).take_front(task.depth);
  auto places = llvm::map_range(calls, std::mem_fn(&Task::Call::caller));
  auto registers = llvm::map_range(calls, [](const Task::Call &call) {
    return llvm::ArrayRef<uint64_t>(call.frame, call.function->frameWords);
  });
  // A copy must cost less than the jumps since the last one.
  auto cost = static_cast<int64_t>(
      (heap.bytes() + task.calls[task.depth - 1].stackBytes) / 64);
  untilDue = 0;
  if (!at && cost <= span) {
    at = &jump;
    left = span;
    rest = more;
    callers.assign(places.begin(), places.end());
    frames.assign(registers.begin(), registers.end());
    memory = contentsOf(heap);
    return false;
  }
  if (at == &jump && rest == more && llvm::equal(places, callers) &&
      llvm::equal(registers, frames,
                  std::equal_to<llvm::ArrayRef<uint64_t>>())) {
    if (contentsOf(heap) == memory)
      return true;
    left -= cost;
  }
  if (!at || --left < 0)
    pause();
  return false;
}

} // namespace bittrue::interp
