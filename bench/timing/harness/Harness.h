// The one call into Google Benchmark. It lies in a library that only `bench`
// loads, libexec/bittrue/harness.so, so that no other command pays for it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace bittrue::timing {

/// What some iterations took together, in seconds.
struct Sample {
  double total = 0;
  std::map<std::string, double> stages = {};
};

struct Benchmark {
  std::string name;
  uint64_t iterations;
  unsigned repetitions;
  /// Runs all the iterations of one repetition.
  std::function<Sample()> sample;
};

/// Runs the repetitions of all benchmarks in random order, and gives Google
/// Benchmark's JSON. A stage is a counter there, in nanoseconds an iteration.
extern "C" void bittrueRunBenchmarks(const std::vector<Benchmark> &benchmarks,
                                     std::string &json);

} // namespace bittrue::timing
