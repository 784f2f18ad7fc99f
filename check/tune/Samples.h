// The inputs that a kernel is tuned on, as the numbers that they were before
// any port rounded them.
#pragma once

#include "check/Commands.h"

namespace bittrue::tune {

/// It is given the index of the sample, and its finished outcome.
using Visitor = llvm::function_ref<void(size_t, const Outcome &)>;

struct Samples {
  struct Argument {
    /// One for each sample, or one for all.
    std::vector<Tensor> values = {};
    bool isGiven = false;
    /// Whether `--range` or its type says what it may be, and not the data.
    bool isRanged = false;
    /// Whether it is only there for the kernel to write to.
    bool isScratch = false;
    long double low = INFINITY, high = -INFINITY;

    const Tensor &at(size_t sample) const {
      return values[sample % values.size()];
    }
  };
  std::vector<Argument> arguments = {};
  /// Errors are measured on the first `judged`. The rest have the ends of the
  /// ranges, and are only there to be held.
  size_t count = 0, judged = 0;
  bool areInOrder = false;
  /// The most that the kernel as given takes for one.
  uint64_t steps = 1;

  /// Whether it has one value in several samples, as weights do.
  bool isConstant(const Argument &argument) const {
    return count > 1 && argument.values.size() == 1 && !argument.isRanged;
  }
  /// Whether all numbers in some range are to be held, beyond those of data.
  bool hasRanges() const {
    return llvm::any_of(arguments, [](const Argument &each) {
      return each.isRanged && !each.isScratch;
    });
  }

  /// Runs the first `most`, each argument fitted into its port of `fitted` and
  /// handed over in its type of `signature`. It fails where one does not
  /// finish.
  llvm::Error run(TrialLoop loop, llvm::ArrayRef<Port> fitted,
                  const Signature &signature, size_t most, Visitor visit) const;
  llvm::Error run(Reference reference, llvm::ArrayRef<Port> fitted,
                  const Signature &signature, size_t most, Visitor visit) const;
};

/// The user's samples, or else generated ones, without those on which the
/// kernel is undefined. `inputs` must have been read with wrapping.
llvm::Expected<Samples> takeSamples(const Kernel &kernel,
                                    const CheckRequest &request,
                                    const CheckInputs &inputs,
                                    TrialCounts &counts);

} // namespace bittrue::tune
