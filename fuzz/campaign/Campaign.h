// The commands `fuzz` and `merge`. docs/fuzzing.md describes them.
#pragma once

#include "fuzz/campaign/Settings.h"

#include <atomic>

namespace bittrue {

struct FuzzRequest {
  std::string folder;
  Settings settings = {};
  /// The campaign has the indices below `programs`, and this run starts none
  /// after `seconds`. With neither, it has 1000 programs.
  std::optional<uint64_t> programs = {}, seconds = {};
  uint64_t shard = 0, shards = 1;
  unsigned jobs = 1;
};

/// Runs the campaign, or goes on with the one in the folder, whose programs are
/// checked again if their tools may have changed. It saves and returns soon
/// after `interrupt` becomes nonzero. The report covers all runs.
llvm::Expected<Report> fuzz(FuzzRequest request, llvm::raw_ostream &progress,
                            const std::atomic<int> &interrupt);

/// Joins shards. Those that are missing, unfinished, short of programs or
/// checked with other tools are among the report's `skipped`.
llvm::Expected<Report> merge(llvm::ArrayRef<std::string> folders,
                             llvm::StringRef output);

} // namespace bittrue
