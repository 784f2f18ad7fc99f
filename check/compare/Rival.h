// An engine that is held against the interpreter, with what it has shown so
// far.
#pragma once

#include "check/compare/Compare.h"
#include "sim/Engine.h"
#include "sim/csim/Csim.h"
#include "support/Explanation.h"

namespace bittrue {

/// Trials that show one thing.
struct Evidence {
  /// The first few.
  std::vector<Trial> trials = {};
  uint64_t count = 0;

  /// Says whether it is among those.
  bool add(const Trial &trial);
};

struct Passes {
  std::vector<std::string> names;
  /// The program after the pass with that index, given the one before it.
  std::function<llvm::Expected<std::shared_ptr<const Module>>(size_t,
                                                              const Module &)>
      apply;
  /// Runs such a program on the kernel's trials.
  std::function<llvm::Expected<std::unique_ptr<Engine>>(
      std::shared_ptr<const Module>)>
      run;
};

struct Rival {
  /// What reports call its answers.
  std::string name;
  std::unique_ptr<Engine> engine;
  /// As in its EngineEntry.
  bool readsByTypes = false;
  Leeway leeway = {};
  /// The program that it runs in the kernel's place, if it is a transformed
  /// one: `the program after the pipeline`.
  std::string transformed = {};
  std::shared_ptr<const Module> module = {};
  /// The cells of state that this program has, and the globals that it shows.
  uint64_t stateCells = 0;
  std::set<std::string> publicGlobals = {};
  /// The passes that lead from the kernel to what it runs, if they are known.
  std::optional<Passes> passes = {};

  /// Makes the same engine for another kernel; unset where that cannot be done.
  std::function<llvm::Expected<std::unique_ptr<Engine>>(const Kernel &)>
      remake = {};

  /// Its own version of the kernel, with the same lines, if it has one.
  std::optional<Kernel> version = {};
  /// Set if it runs the user's C++.
  std::optional<CsimOptions> usersCpp = {};

  struct Disagreement {
    Difference difference;
    Evidence evidence;
    /// Of a Failure: what the engine said of the first trial.
    std::optional<Finding> finding;
    Spread spread = {};
    SampleErrors errors = {};
  };
  std::vector<Disagreement> disagreements = {};
  /// For each output, the tolerance that would admit all trials so far.
  std::map<size_t, Tolerance> largest = {};
  uint64_t compared = 0;
  /// Set once it has crashed or hung, after which it gets no more trials.
  bool hasFailed = false;
};

/// One outcome per trial, all Skipped if the engine cannot run.
std::vector<Outcome> runOrSkip(Engine &engine, llvm::ArrayRef<Trial> trials);

} // namespace bittrue
