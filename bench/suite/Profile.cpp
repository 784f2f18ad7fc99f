// `profile` beside the plain interpreter, on one thread.
#include "bench/suite/Peer.h"
#include "interp/observe/Meter.h"

namespace bittrue::bench {
namespace {

void profile(benchmark::State &state, const char *path) {
  Kernel kernel = kernelAt(path);
  std::vector<Trial> trials = trialsFor(kernel, state.range(0));
  besidePeer(
      state,
      [&] {
        return secondsOf(
            [&] { must(Meter::make(kernel, {}))->interpreter().run(trials); });
      },
      [&] {
        return secondsOf(
            [&] { must(Interpreter::compile(kernel)).run(trials); });
      });
}
BENCHMARK_CAPTURE(profile, gemm, "bench/kernels/gemm.mlir")
    ->Arg(1)
    ->Arg(32)
    ->Apply(rounds<3>);
BENCHMARK_CAPTURE(profile, fixedFir, "bench/kernels/fir.mlir")
    ->Arg(1)
    ->Arg(64)
    ->Apply(rounds<5>);
BENCHMARK_CAPTURE(profile, classifier, "examples/classifier.mlir")
    ->Arg(1000)
    ->Apply(rounds<5>);

/// `peak_MB` of the whole command, on that many inputs.
void profileMemory(benchmark::State &state) {
  while (state.KeepRunning())
    timeBittrue(state,
                {"profile", sourcePath("bench/kernels/fir.mlir"), "--jobs=1",
                 "--trials=" + std::to_string(state.range(0))});
}
BENCHMARK(profileMemory)
    ->Arg(32)
    ->Arg(3200)
    ->Iterations(1)
    ->Unit(benchmark::kMillisecond);

} // namespace
} // namespace bittrue::bench
