#include "interp/machine/Objects.h"

#include "llvm/ADT/STLExtras.h"

namespace bittrue::interp {

void Objects::reset(size_t globals, bool keepsState) {
  stack.clear();
  if (!keepsState || nextNumber == firstObject) {
    live.clear();
    pinned.clear();
    nextNumber = firstObject + globals;
    return;
  }
  for (auto &[number, object] : llvm::make_early_inc_range(live))
    if (object.place == Buffer::Place::Argument ||
        object.place == Buffer::Place::Stack)
      end(number);
}

Object &Objects::enter(uint64_t number, const Object &object) {
  Object &entered = live[number] = object;
  if (object.isPinned)
    pin(number);
  return entered;
}

uint64_t Objects::add(const Object &object, const Task *task) {
  enter(nextNumber, object);
  if (task)
    stack.emplace_back(nextNumber, task);
  return nextNumber++;
}

void Objects::pin(uint64_t number) {
  Object &object = live[number];
  object.isPinned = true;
  object.buffer->place = object.place;
  pinned[object.buffer] = number;
}

void Objects::end(uint64_t number) {
  auto found = live.find(number);
  if (Buffer *buffer = found->second.buffer) {
    buffer->release();
    pinned.erase(buffer);
  }
  live.erase(found);
}

void Objects::unwind(uint64_t mark, const Task *task) {
  auto first = llvm::partition_point(
      stack, [=](const auto &entry) { return entry.first < mark; });
  auto ends = [&](const auto &entry) {
    if (entry.second == task)
      end(entry.first);
    return entry.second == task;
  };
  stack.erase(std::remove_if(first, stack.end(), ends), stack.end());
}

void Objects::reach() {
  for (const Object &object : llvm::make_second_range(live))
    if (object.buffer)
      object.buffer->isReached = true;
}

} // namespace bittrue::interp
