// A kernel in which every integer and fixed-point type has room to spare, so
// that it computes the numbers that the original would if nothing wrapped. This
// header includes none of MLIR's.
#pragma once

#include "interp/observe/Dependents.h"

#include "llvm/ADT/DenseMap.h"

namespace bittrue {

struct WideKernel {
  /// Its integers are all signed. Fixed point keeps its fraction.
  Kernel kernel;
  struct Origin {
    ValueId value;
    /// An op on bits keeps its types, and its operand is cut to fit. The cut
    /// has the op's result as its origin.
    bool isCut = false;
  };
  llvm::DenseMap<ValueId, Origin> origins;
};

struct Widening {
  /// More than `widestType`.
  unsigned width;
  /// The values that may be beyond their types. The rest are read as before.
  const ValueIds &unbounded;
  /// Whether numbers still wrap where they become indices.
  bool wrapsIndices = false;
};

/// Of the integer and fixed-point types.
unsigned widestType(const Kernel &kernel);

/// None for a kernel whose types are not free to choose, as TOSA's are not.
std::optional<WideKernel> widen(const Kernel &kernel, const Widening &widening);

} // namespace bittrue
