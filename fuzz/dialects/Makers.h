// For each family of upstream ops, the functions that add one to a program.
// What they add verifies, and is defined on every input. They add no sum of
// floats whose order a pass may change.
#pragma once

#include "fuzz/dialects/Writer.h"

namespace bittrue::dialects {

struct Maker {
  void (*make)(Writer &);
  unsigned weight;
};

/// `arith` and `math` on scalars, and the same on vectors.
llvm::ArrayRef<Maker> scalarMakers();
llvm::ArrayRef<Maker> laneMakers();
/// The `index` dialect, and `affine`'s arithmetic.
llvm::ArrayRef<Maker> indexMakers();
/// Loops and branches, which carry values of any type.
llvm::ArrayRef<Maker> controlMakers();
/// The ops of `vector` that touch no memory, and those that do.
llvm::ArrayRef<Maker> vectorMakers();
llvm::ArrayRef<Maker> accessMakers();
llvm::ArrayRef<Maker> memRefMakers();
llvm::ArrayRef<Maker> tensorMakers();
/// `linalg` on tensors.
llvm::ArrayRef<Maker> linalgMakers();

/// An elementwise op on two scalars or vectors of one type.
Value combine(Writer &writer, const Value &left, const Value &right);
/// A vector of `i1`.
Value drawMask(Writer &writer, const Shape &shape);
/// The `#vector.kind` of a reduction whose order does not matter.
llvm::StringRef drawCombiningKind(Writer &writer, const Type &type);
/// A tensor of the same type, for which bufferisation may reuse the buffer.
Value overwrite(Writer &writer, const Value &tensor);
/// The same by a `linalg.generic` that has the tensor as its `outs`.
Value mapInto(Writer &writer, const Value &tensor);

/// A part of a shape, as `[offsets] [sizes] [strides]`.
struct Slice {
  Slice(Writer &writer, const Shape &whole);

  /// An offset that is a value is `dynamicSize`.
  Shape offsets, sizes, steps;
  std::string text;
};

/// A sum of products, whose operands have their axes in any order.
struct Contraction {
  explicit Contraction(Writer &writer);

  Shape left, right, result;
  /// The attributes `indexing_maps` and `iterator_types`.
  std::string maps, iterators;
};

/// Joins two axes of a tensor or of a plain memref, or splits one.
void addReshape(Writer &writer, Kind kind);

} // namespace bittrue::dialects
