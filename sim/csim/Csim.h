// C-sim: the engine that runs a kernel as HLS C++, bittrue's own or the user's.
#pragma once

#include "sim/Engine.h"
#include "sim/csim/Program.h"
#include "support/Installation.h"

namespace bittrue {

struct CsimOptions {
  /// A folder of HLS headers that take the place of the bundled ones. Those
  /// that it lacks still come from the bundle.
  std::string hlsInclude = {};
  /// What to run in place of the C++ that bittrue would emit.
  CppProgram cpp = {};
  std::string compiler = toolPath("clang++-22");
  /// Trades a slower compile for faster trials, unless it is too slow.
  bool optimize = false;
  TimeLimit compileLimit = std::chrono::minutes(5);
  TimeLimit trialLimit = std::chrono::seconds(10);
  /// If set, the time of each call is added to it, as taken inside the host.
  /// The user's C++ then runs as it is, without checks.
  std::shared_ptr<std::chrono::nanoseconds> elapsed = {};
  /// Whether the user's C++ tells of its conversions. That takes the bundled
  /// headers.
  bool observes = false;
};

/// How many steps of the interpreter a trip of a loop in C++ counts as.
constexpr uint64_t stepsPerTrip = 16;
/// Beyond this many steps in all, C-sim gains more from -O2 than it costs.
constexpr uint64_t stepsWorthOptimizing = uint64_t{1} << 24;

/// The ports that a kernel of C++ has, and which the other side must match.
struct CppPorts : Foreign {
  /// For each field of each parameter in turn, the number of its port. Results
  /// count on from the arguments. A side channel may have none.
  std::vector<std::optional<size_t>> order;
  /// About those of one call.
  uint64_t steps = 1;
  /// For the ports of an array of streams that are polled: the argument that
  /// says which of them get no item.
  std::map<size_t, size_t> masks;
  /// Whether a trial calls the top until its input streams are used up.
  bool drainsStreams = false;
};

class CsimEngine : public Engine {
public:
  /// Waits for the compile of the user's C++.
  virtual llvm::Expected<const csim::Declared *> declarations() = 0;
  /// After that: for each of its sources, the LLVM IR without any check.
  virtual llvm::ArrayRef<std::string> bitcodes() = 0;
  /// The same compile, with the ports of another kernel.
  virtual std::unique_ptr<CsimEngine> with(const Kernel &kernel) = 0;
  /// A call of the user's C++ that takes more is OverBudget.
  virtual void limitSteps(uint64_t steps) = 0;

  /// Of observed code: those since the last time.
  virtual std::vector<csim::Conversion> takeConversions() = 0;
  /// The locals of observed code start as zero, but for one that is declared
  /// there.
  virtual void startAsZero(csim::Site spared) = 0;

  /// Of code on carriers: starts the program anew with these formats.
  virtual void carry(llvm::ArrayRef<csim::Carrier> carriers) = 0;
  /// Since then. Empty if the program has died.
  virtual std::vector<csim::CarrierUse> carrierUses() = 0;
};

/// Emits the kernel, starts the compiler and returns at once. C++ that does not
/// compile is reported by the engine's `run`, as a Breakdown. Undefined
/// behaviour in the user's C++ makes its trial Undefined, but for a signed
/// overflow that wraps: that trial is Finished, and has a warning as finding.
llvm::Expected<std::unique_ptr<CsimEngine>> makeCsim(const Kernel &kernel,
                                                     CsimOptions options);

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
