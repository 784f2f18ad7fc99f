// Decides how often each piece of work runs, and has Google Benchmark time it.
#pragma once

#include "bench/timing/harness/Harness.h"
#include "support/Error.h"

namespace bittrue::timing {

struct Work {
  /// `compile/jit-O2`, `call/interp`, ...
  std::string name;
  /// Does the work that many times, and says what of it counts.
  std::function<llvm::Expected<Sample>(uint64_t iterations)> run;
};

/// Work that this process does, or children that it waits for. It is timed by
/// their CPU time, to which waiting for a processor adds nothing.
Work byCpuTime(std::string name, std::function<llvm::Error()> once);

/// Google Benchmark's JSON, or the first error of the work. Unless
/// `repetitions` is given, slow work gets fewer.
llvm::Expected<std::string> measure(llvm::ArrayRef<Work> work,
                                    std::optional<unsigned> repetitions,
                                    llvm::raw_ostream &progress);

} // namespace bittrue::timing
