// A memref or a tensor while it is compiled, and the instructions that use one.
#pragma once

#include "interp/compile/Builder.h"
#include "interp/machine/Races.h"

namespace bittrue::interp {

/// A strided window on a buffer. All its registers are uniform.
struct Array {
  Reg buffer;
  Reg offset;
  Regs sizes, strides;
  unsigned width = 0;
  /// How messages call it: `'B'`, or `the buffer`.
  std::string name = "the buffer";
  /// Whether its accesses are checked for races.
  bool isWatched = false;
  /// Whether it becomes a FIFO, so that their order is checked.
  bool isStream = false;
  /// Set if the buffer holds bytes, several to a cell of this array, the lowest
  /// first. The offset and the strides then count cells from this byte on.
  std::optional<Reg> firstByte = {};
};

/// An array with a `firstByte` as one of bytes, which have the last axis.
Array asBytes(Builder &builder, const Array &array);

/// The row-major strides for `sizes`.
Regs denseStrides(Builder &builder, llvm::ArrayRef<Reg> sizes);
/// Poison if it overflows.
Reg elementCount(Builder &builder, llvm::ArrayRef<Reg> sizes);
/// A uniform size, which is undefined if negative.
Reg checkedSize(Builder &builder, Reg size);

/// Unwritten, row-major cells. With `isPrivate`, no other register will ever
/// hold the buffer, so each execution may use the same memory.
Array allocate(Builder &builder, llvm::ArrayRef<Reg> sizes, unsigned width,
               bool isPrivate = false);
/// A buffer that holds Program::globals[index].
Array globalArray(Builder &builder, size_t index);
/// Gives its index among the globals.
size_t addConstant(Builder &builder, Tensor contents);
/// A read-only array with the tensor's contents.
Array constantArray(Builder &builder, Tensor contents);

Reg load(Builder &builder, const Array &array, llvm::ArrayRef<Sum> indices);
void store(Builder &builder, const Array &array, llvm::ArrayRef<Sum> indices,
           Reg value);
void fill(Builder &builder, const Array &array, Reg value);
void copy(Builder &builder, const Array &from, const Array &to);
/// Makes the cells unwritten.
void forget(Builder &builder, const Array &array);
/// A row-major copy in a new buffer.
Array clone(Builder &builder, const Array &array);
/// A new array of one cell that holds `value`.
Array box(Builder &builder, Reg value);

/// A window in which every cell is `value`. It must not be written.
Array splat(Builder &builder, Reg value, llvm::ArrayRef<Reg> sizes);
/// A row-major copy that lasts until this instruction runs again.
Array privateClone(Builder &builder, const Array &array);
/// The cells of a vector in row-major order, on one axis.
Array inOneRow(Builder &builder, const Array &vector);
/// The axes of `array` after the first, which `indices` fix. It is undefined if
/// one is out of bounds.
Array inner(Builder &builder, const Array &array, llvm::ArrayRef<Sum> indices);

/// Notes a use of one cell, or of all, if the array is watched. The accesses
/// above do that for themselves.
void touch(Builder &builder, const Array &array, llvm::ArrayRef<Sum> indices,
           Use use);
void touchAll(Builder &builder, const Array &array, Use use);

/// Brackets the code of a parallel loop, if that is watched.
class ParallelScope {
public:
  /// `part` is the word for an iteration.
  ParallelScope(Builder &builder, bool isWatched,
                llvm::StringRef part = "iteration");
  ~ParallelScope();
  void beginIteration(llvm::ArrayRef<Reg> counters);

private:
  Builder &builder;
  bool isWatched;
};

/// The window that starts at `offsets` and takes every `steps`-th cell. It is
/// undefined if that reaches outside `array`.
Array slice(Builder &builder, const Array &array, llvm::ArrayRef<Reg> offsets,
            llvm::ArrayRef<Reg> sizes, llvm::ArrayRef<Reg> steps);
/// The cells of a row-major array under other sizes.
Array reshape(Builder &builder, const Array &array, llvm::ArrayRef<Reg> sizes);

/// Undefined unless the indices are equal. `text` follows the op's name.
void requireEqual(Builder &builder, Reg a, Reg b, const llvm::Twine &text);

void requireSameSizes(Builder &builder, const Array &a, const Array &b);

/// Adds the array to Program::layouts, and gives its index.
int64_t addLayout(Builder &builder, const Array &array, ElementType type = {});

inline llvm::SmallVector<Sum, 4> asSums(llvm::ArrayRef<Reg> indices) {
  return {indices.begin(), indices.end()};
}

} // namespace bittrue::interp
