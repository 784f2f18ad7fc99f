// `--sqnr`: sums signal and noise over all that a check compares.
#pragma once

#include "check/Session.h"

namespace bittrue {

/// The cells of an output, with NaN for one that has no value.
using Reals = std::vector<double>;
Reals realsOf(const Tensor &tensor);
Reals realsOf(const Answers &answers);

/// The real numbers that the cells of a quantised port stand for; those of any
/// other are their own.
Reals meantBy(const Port &port, const Shape &shape, Reals stored);

/// By an output, the argument that it is.
std::map<size_t, size_t> argumentsOfOutputs(const Signature &signature);

struct Noise {
  double signal = 0, noise = 0;

  /// It passes over the cells that are not finite on both sides.
  void add(const Reals &right, const Reals &other);
  double decibels() const;
};

/// Calls on which two sides differ in one output.
struct Witnessed {
  size_t output = 0;
  bool areInOrder = false;
  struct Call {
    Trial trial;
    /// The reference's, and the other side's; empty where they are not judged.
    Reals ours = {}, theirs = {};
    std::optional<uint64_t> sample = {};
  };
  std::vector<Call> calls = {};
};

class NoiseBudget {
public:
  NoiseBudget(double decibels, const Signature &signature);

  /// Consecutive calls, or a single one.
  struct Run {
    llvm::ArrayRef<Trial> calls;
    llvm::ArrayRef<Outcome> outcomes;
    /// Of the first, if they are samples of a data set.
    std::optional<uint64_t> sample = {};
    /// Whether the first found a fresh state.
    bool isWhole = true;
  };
  void add(const Run &run, const Rival &rival, llvm::ArrayRef<Outcome> theirs);
  void add(const Run &run, llvm::ArrayRef<std::vector<Answers>> answers);

  struct Excess {
    /// Null for the user's answers.
    const Rival *rival;
    Noise sum = {};
    /// Up to the call with the most noise.
    Witnessed worst = {};
    double mostNoise = 0;
  };
  /// The outputs that are over the budget.
  std::vector<Excess> excesses() const;

  const double decibels;

private:
  void add(const Run &run, const Rival *rival, size_t output,
           llvm::function_ref<Reals(size_t)> theirs);

  std::vector<Port> outputs;
  /// By an output, the argument that it is.
  std::map<size_t, size_t> arguments;
  /// By the name of the other side, and the output.
  std::map<std::pair<std::string, size_t>, Excess> sums;
};

} // namespace bittrue
