// Consecutive calls as one trial of one kernel, so that error bounds and traces
// reach from one call into the next.
#pragma once

#include "check/compare/Compare.h"

namespace bittrue {

/// The outputs of one call are its results, the `globals`, and its memref
/// arguments.
class JoinedCalls {
public:
  JoinedCalls(const Kernel &single, llvm::ArrayRef<Trial> calls,
              llvm::ArrayRef<Port> globals = {});

  Outcome join(llvm::ArrayRef<Outcome> outcomes) const;
  /// Where a joined outcome has that output of that call.
  size_t outputOf(size_t call, size_t output) const;
  /// The call of a difference between joined outcomes, which it makes one of
  /// that call.
  size_t split(Difference &difference, llvm::ArrayRef<Outcome> expected) const;

  Kernel kernel;
  Trial arguments;

private:
  size_t calls, results, buffers;
};

} // namespace bittrue
