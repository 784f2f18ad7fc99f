// The engines as `bench` times them: each compiled, checked on the input, and
// then offered as work.
#pragma once

#include "bench/timing/Measure.h"
#include "check/Check.h"

namespace bittrue::timing {

/// An input on which the interpreter has finished.
struct DefinedInput {
  Trial trial;
  uint64_t steps = 0;
};

class Contestants {
public:
  /// Starts the engines of `options`, and the JIT once for each level. The
  /// kernel and the input must outlive them.
  static llvm::Expected<Contestants> start(const Kernel &kernel,
                                           const CheckOptions &options,
                                           llvm::ArrayRef<unsigned> levels,
                                           const DefinedInput &input);

  /// What `check` says of the very code that will be timed, on that input.
  llvm::Expected<Report> check() const;
  /// All compiles, then all calls.
  std::vector<Work> work() const;

private:
  struct Native {
    std::string name;
    EngineKind kind;
    EngineOptions options;
    std::shared_ptr<Engine> engine;
  };

  Contestants(const Kernel &kernel, CheckOptions options,
              const DefinedInput &input)
      : kernel(kernel), options(std::move(options)), input(input) {}

  llvm::Error addInterpreter();
  /// An engine that does not time its own calls.
  llvm::Error addWithoutClock(EngineKind kind);
  llvm::Error addJits(llvm::ArrayRef<unsigned> levels);
  llvm::Error addJit(unsigned level);
  llvm::Error addCsim();

  const Kernel &kernel;
  CheckOptions options;
  const DefinedInput &input;
  std::vector<Native> natives;
  std::vector<Work> compiles, calls;
};

} // namespace bittrue::timing
