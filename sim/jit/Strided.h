// Buffers as the descriptor of a memref gives them to native code.
#pragma once

#include "llvm/ADT/ArrayRef.h"

namespace bittrue {

struct StridedBuffer {
  /// The element whose indices are all 0.
  uint8_t *first;
  llvm::ArrayRef<int64_t> sizes;
  /// In elements.
  llvm::ArrayRef<int64_t> strides;

  /// A descriptor is the allocated and the aligned pointer, the offset, the
  /// sizes and the strides.
  static size_t descriptorWords(size_t rank) { return 3 + 2 * rank; }
  static StridedBuffer fromDescriptor(const int64_t *words, size_t rank,
                                      int64_t elementBytes);
};

/// Both have the same sizes.
void copyElements(const StridedBuffer &from, const StridedBuffer &to,
                  int64_t elementBytes);

} // namespace bittrue
