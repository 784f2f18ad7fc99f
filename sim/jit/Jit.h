// The engine that stands for the frontend's CPU run: MLIR's lowering and LLVM's
// code, in a worker process.
#pragma once

#include "sim/Engine.h"

namespace bittrue {

struct JitOptions {
  /// 0 to 3, as for `-O`.
  unsigned optLevel = 2;
  /// For the whole compile. If LLVM passes it, level 0 is tried instead.
  TimeLimit compileLimit = std::chrono::seconds(60);
  /// For each trial.
  TimeLimit trialLimit = std::chrono::seconds(10);
};

/// Returns while the worker compiles, so what is wrong with the kernel comes
/// from `run`: an Unsupported for an external call or an op without a lowering,
/// a CouldNotRun if a pass declines or is too slow, a Breakdown if one dies. A
/// trial on which the code dies or hangs is Failed, and the later ones of that
/// call are Skipped. Outputs are typed by `kernel.hinted`.
llvm::Expected<std::unique_ptr<Engine>> makeJit(const Kernel &kernel,
                                                const JitOptions &options = {});

/// The worker's CPU time in each phase of one compile.
struct CompileTimes {
  std::chrono::nanoseconds parse{}, lower{}, optimise{}, codegen{};
};

/// The same engine with its clocks, for benchmarks. It keeps to its level.
class TimedJit : public Engine {
public:
  virtual llvm::Expected<CompileTimes> compileTimes() = 0;
  /// The time of `calls` calls on one trial, taken inside the worker. Setting
  /// up the arguments anew for each call is not counted.
  virtual llvm::Expected<std::chrono::nanoseconds> time(const Trial &trial,
                                                        uint64_t calls) = 0;
};

llvm::Expected<std::unique_ptr<TimedJit>>
makeTimedJit(const Kernel &kernel, const JitOptions &options = {});

} // namespace bittrue
