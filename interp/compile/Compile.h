// The way into the compiler. This header includes none of MLIR's.
#pragma once

#include "interp/compile/Observer.h"
#include "interp/machine/Program.h"
#include "ir/analysis/Latitude.h"

namespace bittrue::interp {

/// The program that runs `kernel` on one lane and, if `withLanes` and the
/// kernel has no streams, the one that runs it on `laneCount`.
struct Programs {
  Program single;
  /// Whether the kernel is one that can have the other two.
  bool admitsLanes = false;
  std::optional<Program> many = {}, strips = {};
};
llvm::Expected<Programs> compile(const Kernel &kernel, bool withLanes,
                                 Observer *observer);

/// The one-lane program of a kernel that admits lanes, with loops in
/// strips. None if no loop can be run so.
std::optional<Program> compileWithStrips(const Kernel &kernel,
                                         const Program &single);

/// The one-lane program of a kernel that `compile` accepts, carrying the errors
/// that `leeway` allows. Its machine needs a ledger.
Program compileWithBounds(const Kernel &kernel, const Leeway &leeway);

/// The names of the ops that have a rule.
std::vector<llvm::StringRef> supportedOps();

} // namespace bittrue::interp
