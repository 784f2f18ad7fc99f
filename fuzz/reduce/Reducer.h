// Makes a failing experiment as small as it can be, with the same finding.
#pragma once

#include "check/Commands.h"
#include "check/inputs/Inputs.h"
#include "fuzz/reduce/Experiment.h"

namespace bittrue {

/// Inputs for which the kernel is studied only if it has dynamic sizes, since
/// that takes time. The kernel must outlive the source.
llvm::Expected<std::unique_ptr<TrialSource>>
inputsOfCase(const Kernel &kernel, const InputOptions &options);

struct Reduction {
  Experiment experiment;
  /// What the experiment, as it now is, shows.
  Kernel kernel;
  Finding finding;
};

/// Shrinks the pass list, the program and the input. The program stays defined
/// if it was. `effort` is the number of candidates to try where each is quick;
/// slow ones count for more, but never by the clock, so that equal calls give
/// equal results. `onProgress` sees each smaller experiment.
Reduction reduce(Reduction start, const Symptom &symptom, size_t effort,
                 llvm::function_ref<void(const Reduction &)> onProgress = {});

/// The command `reduce`: checks a file, and writes the reproducer of its first
/// error to `output`, as it goes. A file that does not fail is a Refusal.
llvm::Expected<Report> reduceFile(const CheckRequest &request,
                                  llvm::StringRef output, bool isStrict,
                                  llvm::raw_ostream &progress);

} // namespace bittrue
