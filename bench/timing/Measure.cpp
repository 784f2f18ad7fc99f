#include "bench/timing/Measure.h"

#include "bench/timing/Noise.h"
#include "support/Installation.h"

#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FormatVariadic.h"

#include <chrono>
#include <sys/resource.h>

namespace bittrue::timing {
namespace {

/// Short, so that most repetitions escape whatever else the machine does.
constexpr double secondsPerRepetition = 0.005;
constexpr double secondsPerBenchmark = 1;
constexpr unsigned usualRepetitions = 20;

double cpuSeconds() {
  timespec own{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &own);
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  return own.tv_sec + children.ru_utime.tv_sec + children.ru_stime.tv_sec +
         own.tv_nsec / 1e9 +
         (children.ru_utime.tv_usec + children.ru_stime.tv_usec) / 1e6;
}

uint64_t iterationsFor(double secondsEach) {
  return std::clamp(secondsPerRepetition / secondsEach, 1.0, 1e6);
}

/// How long the user waits for one iteration. Google Benchmark would go by the
/// time that counts, and setting up a call can take a million times as long.
llvm::Expected<double> paceOf(const Work &work) {
  constexpr unsigned tries = 6;
  constexpr double patience = 0.05;
  double best = INFINITY, spent = 0;
  uint64_t iterations = 1;
  for (unsigned each = 0; each < tries && (spent < patience || each < 2);
       ++each) {
    auto start = std::chrono::steady_clock::now();
    if (llvm::Error error = work.run(iterations).takeError())
      return error;
    std::chrono::duration<double> took =
        std::chrono::steady_clock::now() - start;
    spent += took.count();
    best = std::min(best, took.count() / iterations);
    // The first try is cold, but one this long is not worth a second.
    if (best > secondsPerBenchmark)
      break;
    iterations = std::min(iterationsFor(best), 10 * iterations);
  }
  return best;
}

llvm::Expected<Sample> sampleOf(const Work &work, uint64_t iterations) {
  // Other work ran last. Without a warm-up, the time of an iteration would
  // depend on how many share the cost of filling the caches.
  if (iterations > 1)
    if (llvm::Error error = work.run(1 + iterations / 8).takeError())
      return error;
  return work.run(iterations);
}

llvm::Expected<decltype(&bittrueRunBenchmarks)> loadHarness() {
  std::string problem;
  auto library = llvm::sys::DynamicLibrary::getPermanentLibrary(
      installedPath("libexec/bittrue/harness.so").c_str(), &problem);
  void *entry = library.getAddressOfSymbol("bittrueRunBenchmarks");
  if (!entry)
    return couldNotRun({}, "cannot load Google Benchmark: " + problem);
  return reinterpret_cast<decltype(&bittrueRunBenchmarks)>(entry);
}

} // namespace

Work byCpuTime(std::string name, std::function<llvm::Error()> once) {
  return {std::move(name),
          [once = std::move(once)](uint64_t count) -> llvm::Expected<Sample> {
            double start = cpuSeconds();
            for (; count; --count)
              if (llvm::Error error = once())
                return error;
            return Sample{cpuSeconds() - start};
          }};
}

llvm::Expected<std::string> measure(llvm::ArrayRef<Work> work,
                                    std::optional<unsigned> repetitions,
                                    llvm::raw_ostream &progress) {
  auto runBenchmarks = loadHarness();
  if (!runBenchmarks)
    return runBenchmarks.takeError();

  std::optional<llvm::Error> failure;
  std::vector<Benchmark> benchmarks;
  double expected = 0;
  for (const Work &each : work) {
    llvm::Expected<double> pace = paceOf(each);
    if (!pace)
      return pace.takeError();
    uint64_t iterations = iterationsFor(*pace);
    unsigned times = repetitions.value_or(
        std::clamp<double>(secondsPerBenchmark / (*pace * iterations),
                           fewestRepetitions, usualRepetitions));
    expected += *pace * iterations * times;
    benchmarks.push_back(
        {each.name, iterations, times, [&failure, &each, iterations] {
           Sample sample;
           if (!failure)
             if (llvm::Error error =
                     sampleOf(each, iterations).moveInto(sample))
               failure = std::move(error);
           return sample;
         }});
  }
  progress << llvm::formatv("bittrue: timing, for about {0:F0} s\n",
                            std::ceil(expected));
  std::string json;
  (*runBenchmarks)(benchmarks, json);
  if (failure)
    return std::move(*failure);
  return json;
}

} // namespace bittrue::timing
