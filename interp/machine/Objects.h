// The objects that pointers lead to.
//
// An object is a run of bytes with a number, which no other object of the run
// ever has. Its bytes lie in a Buffer: byte `n` is byte `n % valueBytes` of
// cell `n / valueBytes`, which is how x86-64 and AArch64 lay out an array. So a
// memref and a pointer can share one. Bits above a cell's width have no value.
#pragma once

#include "interp/machine/Heap.h"

#include "llvm/ADT/DenseMap.h"

namespace bittrue::interp {

/// The numbers below this are of no object: 0 is that of the null pointer.
/// Program::globals have those from here on, in their order.
constexpr uint64_t firstObject = 2;
constexpr uint64_t objectLimit = uint64_t{1} << 31;
/// An object's address is its number times this. So it is aligned to a page,
/// and even the low 32 bits tell objects apart.
constexpr uint64_t objectSpacing = (uint64_t{1} << 32) + 4096;

struct Object {
  /// Null until the first access, whose width its cells then have.
  Buffer *buffer = nullptr;
  uint64_t size = 0;
  /// Of the op that made it, whose text is its name. A global has none.
  uint32_t site = 0;
  Buffer::Place place = Buffer::Place::Heap;
  /// Whether a memref or the program holds the buffer too. If not, it may be
  /// exchanged for one with other cells.
  bool isPinned = false;
  /// Whether its lifetime has ended, and not begun again.
  bool isDormant = false;
};

struct Task;

class Objects {
public:
  /// Begins a run of a program with that many globals. With `keepsState`, what
  /// is on the heap lives on.
  void reset(size_t globals, bool keepsState);

  /// Null if it has ended, or is a global that has not been `enter`ed. The
  /// pointer holds until an object is added.
  Object *find(uint64_t number) {
    auto found = number < objectLimit ? live.find(number) : live.end();
    return found == live.end() ? nullptr : &found->second;
  }
  Object &enter(uint64_t number, const Object &object);
  /// Gives it the next number. One on the stack is of the `task`.
  uint64_t add(const Object &object, const Task *task = nullptr);
  /// The number of the object that `buffer` is pinned to, or 0.
  uint64_t numberOf(const Buffer *buffer) const {
    return pinned.lookup(buffer);
  }
  void pin(uint64_t number);
  void end(uint64_t number);
  /// Ends the task's objects on the stack that have this number or a later one.
  void unwind(uint64_t mark, const Task *task);

  /// Marks the buffers of the objects as reached.
  void reach();

  uint64_t next() const { return nextNumber; }
  size_t size() const { return live.size(); }

private:
  uint64_t nextNumber = firstObject;
  llvm::DenseMap<uint32_t, Object> live;
  llvm::DenseMap<const Buffer *, uint32_t> pinned;
  std::vector<std::pair<uint32_t, const Task *>> stack;
};

} // namespace bittrue::interp
