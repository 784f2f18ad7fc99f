// The static checks, and the hypotheses by which `check` confirms what they
// only suspect. This header includes none of MLIR's.
#pragma once

#include "ir/Kernel.h"

namespace bittrue {

/// A finding, with what it takes to tie it to a difference between engines.
struct Suspicion {
  Finding finding;
  /// Of a hint letter that contradicts a buffer: whose it is, such as `ret0`.
  std::string function = {}, port = {};
  /// Of an op that HLS C++ would read otherwise than its opcode says.
  mlir::Operation *op = nullptr;
};

/// Looks at every function. The result is in the order of the file.
std::vector<Suspicion> lint(const Module &module);

/// A copy of the kernel in which each of `ops`, taken from its Suspicions, does
/// what HLS C++ would: it follows the types of its operands.
Kernel readByTypes(const Kernel &kernel, llvm::ArrayRef<mlir::Operation *> ops);

} // namespace bittrue
