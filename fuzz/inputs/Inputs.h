// Generated inputs for a kernel, and the shrinking of one that fails.
#pragma once

#include "ir/tosa/InputBounds.h"
#include "sim/TrialSource.h"

namespace bittrue {

struct InputOptions {
  uint64_t seed = 0;
  /// The source ends after this many.
  uint64_t trials = 1000;
  /// The values of `--range`: `arg0=LO:HI`, both ends included.
  std::vector<std::string> ranges = {};
  /// Numbers to try more often than others, with their neighbours.
  std::vector<int64_t> landmarks = {};
  /// For each argument, or for none: where most of its values should lie.
  std::vector<Bounds> likely = {};
};

/// Trials that favour edges; or every input that there is, once, where those
/// are no more than `options.trials`. Equal options give equal trials. Only one
/// thread of a process may draw trials, since RapidCheck has global state.
llvm::Expected<std::unique_ptr<TrialSource>>
generateInputs(const Signature &signature, const InputOptions &options);

/// How many inputs lie within the ranges. None if that is 2^64 or more, if a
/// size is dynamic, or if `generateInputs` would refuse the ranges.
std::optional<uint64_t> inputSpaceSize(const Signature &signature,
                                       llvm::ArrayRef<std::string> ranges = {});

} // namespace bittrue
