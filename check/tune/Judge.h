// Holds a run of the samples to the reference and the error budget.
#pragma once

#include "check/compare/Noise.h"
#include "check/tune/Samples.h"
#include "report/Tuning.h"

namespace bittrue::tune {

struct Budget {
  std::optional<double> sqnr = {};
  std::optional<Tolerance> tolerance = {};
  /// The least share of rows whose greatest cell stays where it was.
  std::optional<double> sameClass = {};
};

struct Score {
  bool meetsBudget = false;
  /// The sum of each output's noise over its signal, by which scores are
  /// ordered. It is infinite where the kernel did not run.
  double noise = INFINITY;
  /// The sum of the errors of all cells.
  double totalError = 0;
  std::vector<OutputScore> outputs = {};
  /// Why it did not run, or how it misses the budget.
  Note failure = {};
};

/// Gives the outcomes of the samples to a visitor.
using Running = llvm::function_ref<llvm::Error(Visitor)>;

class Judge {
public:
  Judge(const Kernel &kernel, const Samples &samples, Budget budget);

  /// One of these two says what is right.
  llvm::Error takeAnswers(const DataSet &data);
  llvm::Error takeOutcomes(Running run);

  Score score(Running run) const;

  bool hasAnswers = false;

private:
  struct Target {
    Port port;
    /// For each sample; empty where it has no answer.
    std::vector<Reals> right = {};
    /// By sample and cell, those that a double does not hold.
    std::map<std::pair<size_t, size_t>, Number> wide = {};
    double signal = 0;
    bool isExact = false, isUnsigned = false;
    /// The cells in a row of classes; else 0.
    size_t classes = 0;
  };
  struct Sums;

  /// `exactly` gives a cell that has a number.
  void addRight(size_t output, size_t sample, Reals right,
                llvm::function_ref<Number(size_t)> exactly);
  llvm::Error refuseEmptyBudget() const;
  void add(const Target &target, size_t sample, Tensor output,
           Sums &sums) const;

  const Kernel &kernel;
  const Samples &samples;
  Budget budget;
  /// After the outputs, the reference's public globals and prints.
  std::vector<Port> ports;
  /// By an output, the argument that it is.
  std::map<size_t, size_t> arguments;
  /// By the output.
  std::map<size_t, Target> targets;
};

} // namespace bittrue::tune
