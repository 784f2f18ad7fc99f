// MLIR's types as bittrue reads them.
#pragma once

#include "ir/ElementType.h"

#include "mlir/IR/BuiltinTypes.h"

#include <optional>

namespace bittrue {

/// The reading of a scalar type, or of the elements of a shaped type or a
/// stream; none if it is not a number that bittrue knows. A signless integer
/// comes back signed, but for `i1`.
std::optional<ElementType> elementTypeOf(mlir::Type type);

/// The sizes of a shaped type and then, if its elements are vectors, theirs.
llvm::SmallVector<int64_t, 4> cellShapeOf(mlir::ShapedType type);
/// The element type of a memref or a tensor of vectors, else null.
mlir::VectorType vectorElementOf(mlir::Type type);

/// Whether the layout is an array partition, which has no effect on values: a
/// buffer of this type is indexed like a row-major one.
bool hasPartitionLayout(mlir::MemRefType type);

/// What the memory space `"stream:N"` or `"stream:N;SST"` makes of a memref.
struct MemrefStream {
  int64_t depth;
  /// How many FIFOs it is: one for each index of the axes marked `S`.
  int64_t count;
};
std::optional<MemrefStream> streamOfMemref(mlir::Type type);

} // namespace bittrue
