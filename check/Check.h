// The main job: runs engines on the same inputs, compares them with the
// interpreter, and says why they differ. docs/check.md describes it.
#pragma once

#include "check/TrialLoop.h"
#include "check/compare/Transformed.h"
#include "report/Report.h"

namespace bittrue {

struct CheckOptions {
  /// The interpreter runs whether it is listed or not: it screens every trial.
  std::vector<EngineKind> engines = defaultEngines();
  EngineOptions engineOptions = {};
  std::vector<Transformation> transformations = {};
  std::optional<Tolerance> tolerance = {};
  /// The least ratio of signal to noise in each output, in decibels. Without a
  /// tolerance, no single number is then too far off.
  std::optional<double> sqnr = {};
  /// For each trial. By default it follows from the kernel's size.
  std::optional<uint64_t> maxSteps = {};
  /// In a sequence of calls. By default as many as the state needs.
  std::optional<uint64_t> calls = {};
  /// Whether a failing input is made as small as it can be.
  bool shrinks = true;
  /// Whether a mismatch is followed to its op and its cause.
  bool explains = true;
  /// Where to say how far a long check is; may be null.
  llvm::raw_ostream *progress = nullptr;
  /// How many times its usual steps the prover gets; 0 for no proof.
  double effort = 0;
  /// Whether this is `prove`, and not `check`.
  bool demandsProof = false;
};

/// What a check asks of the generator.
struct TrialDemand {
  uint64_t trials = 0;
  /// How many there may be where the programs have many constants.
  uint64_t mostTrials = 0;
  /// The steps that one trial may take, if there is a limit.
  std::optional<uint64_t> maxSteps = {};
  /// The kernel's transformed selves, and how each was made.
  std::vector<std::pair<const Transformation *, std::shared_ptr<const Module>>>
      transformed = {};
  /// As in InputOptions.
  std::vector<ElementType> drawnAs = {};
};

struct CheckInputs {
  /// The user's own samples, and their answers.
  std::optional<DataSet> given = {};
  /// In their place: one sample without answers that leaves arguments out.
  /// Every generated trial has those that it gives.
  std::optional<DataSet> partial = {};
  /// The value of `--layers`, which needs `given`.
  std::string layers = {};
  /// How many to generate. By default, what fits a fixed budget of steps.
  std::optional<uint64_t> trials = {};
  /// As for the Reference.
  bool hasLanes = true;
  /// How many inputs there are, if that is known.
  std::optional<uint64_t> space = {};
  /// As in InputOptions.
  std::vector<std::string> ranges = {};
  std::vector<std::optional<Tensor>> pinned = {};
  std::function<llvm::Expected<std::unique_ptr<TrialSource>>(
      const TrialDemand &)>
      makeSource = {};

  /// A source of that many trials for the kernel alone, whose sizes keep within
  /// the least limit of steps that is ever set by default.
  llvm::Expected<std::unique_ptr<TrialSource>> generate(uint64_t count) const {
    return makeSource({.trials = count, .maxSteps = 1 << 23});
  }
};

/// How many to generate, where each takes about `estimate` steps.
uint64_t plannedTrials(const CheckInputs &inputs, uint64_t estimate);
/// The steps after which a generated trial is set aside: room for its static
/// loops many times over, and `spare` for those whose length the data decides.
uint64_t trialSteps(uint64_t estimate, uint64_t spare);

/// How an engine is held against the interpreter. It has no engine yet.
Rival nativeRival(EngineKind kind, const EngineOptions &options);

/// Lints the kernel's module and compares the engines, and `others` with them.
/// An error is a Refusal; all else is in the report.
llvm::Expected<Report> check(const Kernel &kernel, const CheckOptions &options,
                             const CheckInputs &inputs,
                             std::vector<Rival> others = {});

/// Puts a Breakdown among the report's findings, and says that `engine` could
/// not run for anything else but a wrong call, which it returns.
llvm::Error recordFailure(llvm::Error error, llvm::StringRef engine,
                          Report &report);

} // namespace bittrue
