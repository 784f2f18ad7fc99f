// The types of the `llvm` dialect that hold several numbers, and how all of its
// types lie in memory: as on x86-64 and AArch64.
//
// A pointer, a struct, an array or a vector of pointers is a list of registers:
// those of its leaves in order. A number has one, a pointer the two of
// Pointer.h, and a vector of numbers the one of a row-major buffer.
#pragma once

#include "interp/compile/Builder.h"

#include "mlir/IR/Types.h"

namespace bittrue::interp {

/// Pointers count as such.
bool isAggregate(mlir::Type type);
/// Why values of an aggregate cannot be held, or nothing. `ofLeaf` says that of
/// a number or a vector.
std::string
objectionToAggregate(mlir::Type type,
                     llvm::function_ref<std::string(mlir::Type)> ofLeaf);

/// Visits each number, pointer and vector of numbers, with its offset in bytes.
void eachLeaf(mlir::Type type,
              llvm::function_ref<void(mlir::Type, uint64_t)> visit,
              uint64_t offset = 0);
/// Whether it is a shaped type, or has a vector among its leaves.
bool holdsBuffer(mlir::Type type);
uint64_t countParts(mlir::Type type);

/// A member of a struct, or an element of an array.
struct Member {
  mlir::Type type;
  /// The bytes and the registers ahead of it.
  uint64_t offset = 0, firstPart = 0;
};
Member memberAt(mlir::Type type, llvm::ArrayRef<int64_t> position);

/// The distance between two in an array, which saturates. None for a type that
/// memory does not hold.
std::optional<uint64_t> bytesInMemory(mlir::Type type);
/// What an access may count on if it states no alignment.
uint64_t naturalAlignment(mlir::Type type);

} // namespace bittrue::interp
