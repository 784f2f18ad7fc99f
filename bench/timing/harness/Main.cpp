#include "bench/timing/harness/Harness.h"

#include <algorithm>
#include <benchmark/benchmark.h>
#include <sstream>

namespace bittrue::timing {
namespace {

/// Lists the benchmarks in the order in which they were given, and under names
/// that do not change with the number of iterations.
class StableReporter final : public benchmark::JSONReporter {
public:
  void ReportRuns(const std::vector<Run> &runs) override {
    for (Run run : runs) {
      run.run_name.iterations = run.run_name.repetitions =
          run.run_name.time_type = "";
      // That of this process says nothing of work that is done in another.
      run.cpu_accumulated_time = run.real_accumulated_time;
      held[run.family_index].push_back(run);
    }
  }

  void Finalize() override {
    for (const auto &[family, runs] : held)
      JSONReporter::ReportRuns(runs);
    JSONReporter::Finalize();
  }

private:
  std::map<int64_t, std::vector<Run>> held;
};

void repeatOnce(benchmark::State &state, const Benchmark &timed) {
  // The spread of times that are all zero would be NaN, which is not JSON.
  constexpr double shortest = 1e-9;
  while (state.KeepRunningBatch(state.max_iterations)) {
    Sample sample = timed.sample();
    state.SetIterationTime(std::max(sample.total, shortest));
    for (const auto &[stage, seconds] : sample.stages)
      state.counters[stage] = {std::max(seconds, shortest) * 1e9,
                               benchmark::Counter::kAvgIterations};
  }
}

/// Flags take the place of whatever `BENCHMARK_...` variables say.
void configure() {
  static std::string flags[] = {
      "bittrue", "--benchmark_enable_random_interleaving=true",
      "--benchmark_list_tests=false", "--benchmark_min_warmup_time=0",
      "--benchmark_out="};
  std::vector<char *> arguments;
  for (std::string &flag : flags)
    arguments.push_back(flag.data());
  int count = arguments.size();
  benchmark::Initialize(&count, arguments.data());
}

} // namespace

void bittrueRunBenchmarks(const std::vector<Benchmark> &benchmarks,
                          std::string &json) {
  configure();
  for (const Benchmark &timed : benchmarks)
    benchmark::RegisterBenchmark(timed.name.c_str(), repeatOnce, timed)
        ->Iterations(timed.iterations)
        ->Repetitions(timed.repetitions)
        ->ReportAggregatesOnly(false)
        ->Unit(benchmark::kNanosecond)
        ->UseManualTime();
  std::ostringstream out;
  StableReporter reporter;
  reporter.SetOutputStream(&out);
  benchmark::RunSpecifiedBenchmarks(&reporter, "all");
  benchmark::ClearRegisteredBenchmarks();
  json = out.str();
}

} // namespace bittrue::timing
