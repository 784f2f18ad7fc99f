// Makes an engine print the values of ops, so that they can be held against the
// interpreter's trace. This header includes none of MLIR's.
#pragma once

#include "data/Outcome.h"

namespace bittrue {

/// Executions `from` up to `to` of the op at `location` are each printed with
/// `tag` as their format.
struct Probe {
  std::string tag;
  Location location;
  uint64_t from, to;
};

/// An op is found by its line, so this may be another version of the kernel.
Kernel withProbes(const Kernel &kernel, llvm::ArrayRef<Probe> probes);

/// The same for a frontend's C++, by the `// L12` that ends each statement. It
/// is a CouldNotRun unless those name `valueLines`, which have ops with
/// results.
llvm::Expected<std::string> withProbes(llvm::StringRef cpp,
                                       llvm::ArrayRef<Probe> probes,
                                       const std::set<unsigned> &valueLines);

} // namespace bittrue
