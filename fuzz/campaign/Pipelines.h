// The upstream passes that are meant to preserve results, and random pipelines
// of them. docs/fuzzing.md lists them.
#pragma once

#include "fuzz/programs/Generator.h"

namespace bittrue {

/// A few short pipelines, of passes that have something to work on in `ir`.
std::vector<std::string> drawPipelines(uint64_t seed, uint64_t index,
                                       llvm::StringRef ir);

/// The passes that take such IR down to the LLVM dialect.
std::string loweringToLlvm(llvm::StringRef ir);

/// What gives work to the passes that a pipeline or a command names.
struct Aim {
  Policy policy;
  /// Text that the IR should have.
  llvm::StringRef needs;
};
std::vector<Aim> aimsOf(llvm::StringRef text);

/// Each pass with each of its sets of options, as a pipeline.
std::vector<std::string> allRandomSteps();

} // namespace bittrue
