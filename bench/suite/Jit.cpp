// The JIT's compile and its code, beside `mlir-opt | mlir-runner`.
#include "sim/jit/Jit.h"
#include "bench/suite/Peer.h"
#include "interp/Interpreter.h"

namespace bittrue::bench {
namespace {

/// From a loaded kernel to code that is ready, in a worker that is.
void jitCompile(benchmark::State &state) {
  Kernel kernel = kernelAt("bench/kernels/gemm.mlir");
  unsigned level = state.range(0);
  // The peer would spend its time on the globals of a program that has them.
  std::string program = kernel.module->source().str() +
                        "func.func @main() -> i32 {\n"
                        "%status = arith.constant 0 : i32\n"
                        "return %status : i32\n}";
  besidePeer(
      state,
      [&] {
        return secondsOf(
            [&] { must(must(makeJit(kernel, {.optLevel = level}))->run({})); });
      },
      [&] { return timeRunner(program, level); });
}
BENCHMARK(jitCompile)->Arg(0)->Arg(2)->Apply(rounds<10>);

/// Per call, both at -O3. The peer runs `twin`, which is the kernel in upstream
/// dialects and must give the same bits.
void jitRun(benchmark::State &state, const char *path, const char *twin,
            unsigned calls) {
  Kernel kernel = kernelAt(path), upstream = kernelAt(twin);
  Trial trial = trialsFor(kernel, 16).back();
  auto jit = must(makeTimedJit(kernel, {.optLevel = 3}));
  Outcome ours = must(jit->run(trial)).front();
  Outcome right = must(Interpreter::compile(upstream)).run(trial).front();
  if (!ours.finished() ||
      !llvm::equal(ours.outputs, right.outputs, [](auto &left, auto &other) {
        return llvm::equal(left.bytes(), other.bytes());
      }))
    return state.SkipWithError("the two kernels give different bits");
  // Taken apart, since the best of several differences would be a lucky one.
  double start = HUGE_VAL;
  for (int round = 0; round < 10; ++round)
    start = std::min(start, timeRunner(withMain(upstream, trial, 2), 3));
  besidePeer(
      state,
      [&] { return must(jit->time(trial, calls)).count() / 1e9 / calls; },
      [&] {
        return (timeRunner(withMain(upstream, trial, calls + 2), 3) - start) /
               calls;
      });
}
BENCHMARK_CAPTURE(jitRun, gemm, "bench/kernels/gemm.mlir",
                  "bench/kernels/gemm.mlir", 500)
    ->Apply(rounds<10>);
BENCHMARK_CAPTURE(jitRun, convolution, "bench/kernels/conv.mlir",
                  "bench/kernels/conv.mlir", 20000)
    ->Apply(rounds<10>);
BENCHMARK_CAPTURE(jitRun, fixedFir, "bench/kernels/fir.mlir",
                  "bench/kernels/fir-integers.mlir", 50000)
    ->Apply(rounds<10>);

} // namespace
} // namespace bittrue::bench
