// A pointer while it is compiled, and the instructions that use one. All access
// to bytes goes through these. interp/machine/Bytes.h has their contracts.
#pragma once

#include "interp/compile/Array.h"

namespace bittrue::interp {

/// Two ordinary integers of 64 bits.
struct Pointer {
  /// The number of an Object, and the bytes from its start.
  Reg object, offset;

  static Pointer of(llvm::ArrayRef<Reg> parts) { return {parts[0], parts[1]}; }
  Regs parts() const { return {object, offset}; }
};

/// To the start of Program::globals[index].
Pointer globalPointer(Builder &builder, size_t index);
Pointer advanced(Builder &builder, Pointer pointer, const Sum &bytes);
/// By `index` times `stride` bytes, but poison if that leaves the object or,
/// with `isForward`, goes back.
Pointer advancedWithin(Builder &builder, Pointer pointer, Reg index,
                       int64_t stride, bool isForward);

/// The pointer as an integer of 64 bits, which is also what memory holds of it.
Reg addressOf(Builder &builder, Pointer pointer);
/// Its object is the one that starts within 2 GiB of the address.
Pointer pointerAt(Builder &builder, Reg address);

/// Unwritten bytes, which messages call `name`.
Pointer allocateBytes(Builder &builder, Reg count, bool isOnStack,
                      llvm::StringRef name);
void releaseBytes(Builder &builder, Pointer pointer);
/// `unwindStack` ends what was put on the stack since `markStack`.
Reg markStack(Builder &builder);
void unwindStack(Builder &builder, Reg mark);

Reg loadBits(Builder &builder, Pointer from, unsigned width,
             uint64_t alignment = 1);
void storeBits(Builder &builder, Pointer to, Reg value, uint64_t alignment = 1);
void copyBytes(Builder &builder, Pointer from, Pointer to, Reg count,
               bool mayOverlap);
void fillBytes(Builder &builder, Pointer to, Reg byte, Reg count);
/// Makes them unwritten, as the lifetime of their object begins or ends.
void forgetBytes(Builder &builder, Pointer to, Reg count, bool ends);

/// To the first cell of the array's buffer.
Pointer pointerTo(Builder &builder, const Array &array);
/// One cell of `width` at the pointer. With `isAtStart`, its offset is 0.
Array cellAt(Builder &builder, Pointer pointer, unsigned width, bool isAtStart);

/// A value whose bits are all unknown. Messages call what it is read from
/// `name`.
Reg unknownValue(Builder &builder, unsigned width, llvm::StringRef name);
/// The value, or some number where it has none.
Reg freeze(Builder &builder, Reg value);

} // namespace bittrue::interp
