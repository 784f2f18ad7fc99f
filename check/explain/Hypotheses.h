// Other meanings that a compiler or a user may have given to a kernel's ops.
// This header includes none of MLIR's.
#pragma once

#include "ir/Kernel.h"
#include "support/Explanation.h"

namespace bittrue {

struct Hypothesis {
  /// The op as the file spells it, and what it would do: `rounded down`.
  std::string op, change;
  Location location;
  /// Where that is only another opcode.
  std::optional<Mend> mend;
  mlir::Operation *target;
  std::function<void(mlir::Operation *)> rewrite;
};

/// In the order of the file.
std::vector<Hypothesis> hypothesesFor(const Kernel &kernel);

/// A copy of the kernel in which all of them hold.
Kernel assuming(const Kernel &kernel,
                llvm::ArrayRef<const Hypothesis *> hypotheses);

} // namespace bittrue
