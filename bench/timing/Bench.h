// `bench`: checks a kernel, times each engine on it, and compares the times
// with a saved run. docs/bench.md describes it.
#pragma once

#include "bench/timing/Comparison.h"
#include "check/Commands.h"

namespace bittrue::timing {

struct BenchRequest {
  CheckRequest check;
  /// The JIT's optimisation levels; all if there are none.
  std::vector<unsigned> levels = {};
  std::optional<unsigned> repetitions = {};
  /// The values of `--compare` and `--save`.
  std::optional<std::string> compare = {}, save = {};
  /// The least change that counts, in percent.
  double threshold = 10;
  bool strict = false;
};

struct Measurement : Run {
  /// What Google Benchmark wrote: `context` and `benchmarks`.
  llvm::json::Object json;
};

struct BenchReport {
  Report check;
  /// None if the check found an error, or left nothing to time.
  std::optional<Measurement> measured = {};
  std::optional<Comparison> comparison = {};
};

/// It does not write `request.save`: `saveRun` does.
llvm::Expected<BenchReport> benchFile(const BenchRequest &request,
                                      llvm::raw_ostream &progress);

/// 1 for a regression, else that of the check.
int exitStatus(const BenchReport &report);
void writeText(const BenchReport &report, llvm::raw_ostream &out);
void writeJson(const BenchReport &report, llvm::raw_ostream &out);
/// Writes the JSON to the file, if anything was timed.
llvm::Error saveRun(const BenchReport &report, llvm::StringRef path);

} // namespace bittrue::timing
