// The exact engine: runs a kernel by the definition of each op, at any width,
// and tracks poison and undefined behaviour. docs/architecture.md tells how.
#pragma once

#include "data/Outcome.h"

namespace bittrue {

namespace interp {
class Machine;
class Observer;
struct Programs;
} // namespace interp

struct InterpreterOptions {
  /// A trial that executes more ops is OverBudget.
  uint64_t maxSteps = uint64_t{1} << 34;
  unsigned threads = 1;
  /// Whether trials may run side by side. Only speed and `steps` depend on it.
  bool useLanes = true;
  /// Whether `maxSteps` grows by what a trial's dynamic sizes call for.
  bool growsWithSizes = false;
  /// From this many steps, a trial that runs alone has the iterations of its
  /// loops side by side instead.
  uint64_t stepsForStrips = 1 << 18;
};

class Interpreter {
public:
  /// What the interpreter does not run is an Unsupported. An observer must
  /// outlive the interpreter.
  static llvm::Expected<Interpreter>
  compile(const Kernel &kernel, InterpreterOptions options = {},
          interp::Observer *observer = nullptr);

  /// One outcome per trial, with outputs typed as the kernel declares them. The
  /// trials must fit the kernel's arguments.
  std::vector<Outcome> run(llvm::ArrayRef<Trial> trials) const;

  /// What calls have left. It starts fresh, and belongs to one interpreter.
  using State = std::shared_ptr<interp::Machine>;
  /// The same as consecutive calls on one state. Those after the first that
  /// does not come to its end are Skipped.
  std::vector<Outcome> runCalls(llvm::ArrayRef<Trial> calls,
                                State *state = nullptr) const;
  /// What the public globals that the kernel uses hold before its first call.
  std::map<std::string, Tensor> publicGlobals() const;

  /// About how many ops one trial executes, with small dynamic sizes and one
  /// pass of each loop whose length depends on data.
  uint64_t estimatedSteps() const;

  /// Trials run side by side in groups of this many.
  static const unsigned batchSize;
  /// The names of the ops that it runs.
  static std::vector<llvm::StringRef> supportedOps();

  InterpreterOptions options;

private:
  std::shared_ptr<const interp::Programs> programs;
  interp::Observer *observer = nullptr;
};

} // namespace bittrue
