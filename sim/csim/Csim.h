// C-sim: the engine that runs a kernel as HLS C++, bittrue's own or the user's.
#pragma once

#include "sim/Engine.h"
#include "support/Installation.h"

namespace bittrue {

struct CsimOptions {
  /// A folder of HLS headers that take the place of the bundled ones. Those
  /// that it lacks still come from the bundle.
  std::string hlsInclude = {};
  /// A C++ file to run in place of the one that bittrue would emit.
  std::string hlsSource = {};
  /// If not empty, what is compiled as if it stood in that file.
  std::string hlsText = {};
  std::string compiler = toolPath("clang++-22");
  /// Trades a slower compile for faster trials, unless it is too slow.
  bool optimize = false;
  TimeLimit compileLimit = std::chrono::minutes(5);
  TimeLimit trialLimit = std::chrono::seconds(10);
  /// If set, the time of each call is added to it, as taken inside the host.
  /// The user's C++ then runs as it is, without checks.
  std::shared_ptr<std::chrono::nanoseconds> elapsed = {};
};

/// Emits the kernel, starts the compiler and returns at once. C++ that does not
/// compile is reported by the engine's `run`, as a Breakdown. Undefined
/// behaviour in the user's C++ makes its trial Undefined, but for a signed
/// overflow that wraps: that trial is Finished, and has a warning as finding.
llvm::Expected<std::unique_ptr<Engine>> makeCsim(const Kernel &kernel,
                                                 const CsimOptions &options);

/// An engine for each kernel, from one compile. A kernel that cannot be emitted
/// or compiled fails alone: its engine's `run` gives the error. An engine that
/// goes hands its process on to the next, so all belong to one thread.
std::vector<std::unique_ptr<Engine>> makeCsims(llvm::ArrayRef<Kernel> kernels,
                                               const CsimOptions &options);

/// The kernel, and the functions that it calls, as HLS C++.
llvm::Expected<std::string> emitHls(const Kernel &kernel);

/// The names of the ops that `emitHls` takes, sorted.
std::vector<std::string> csimOps();

} // namespace bittrue
