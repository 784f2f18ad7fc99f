// Times a piece of bittrue beside its peer, and what the peers are made of.
#pragma once

#include "data/Outcome.h"

#include <benchmark/benchmark.h>

namespace bittrue::bench {

/// A benchmark that cannot run ends the program with the reason.
inline const llvm::ExitOnError must("bittrue-bench: ");

/// Does the work once and gives the seconds that count.
using Timed = std::function<double()>;
double secondsOf(llvm::function_ref<void()> work);

/// Takes turns at the two. The benchmark's time is that of `ours`; its counters
/// are the best time of each, and `speedup`, the peer's over ours.
void besidePeer(benchmark::State &state, const Timed &ours, const Timed &peer);
/// Sets a benchmark up for `besidePeer`.
template <int Rounds>
void rounds(benchmark::internal::Benchmark *benchmark) {
  benchmark->UseManualTime()->Iterations(Rounds)->Unit(benchmark::kMillisecond);
}

/// The standard output of a command that must succeed.
std::string outputOf(std::vector<std::string> command,
                     llvm::StringRef input = "");

/// The vendor's include folder; null, after skipping, if none is named.
const char *vendorHeaders(benchmark::State &state);

std::string sourcePath(llvm::StringRef relative);
Kernel kernelAt(llvm::StringRef relative);
std::vector<Trial> trialsFor(const Kernel &kernel, size_t count);

/// The kernel, whose ports are all memref arguments, with a `main` that calls
/// it `calls` times on globals that hold `trial`, and returns 0.
std::string withMain(const Kernel &kernel, const Trial &trial, unsigned calls);
/// `mlir-opt`, with the flags that lower such a program to the LLVM dialect.
extern const std::vector<std::string> lowering;

/// The program from start to exit, which must be with `status`. `peak_MB` is
/// that of its largest process.
double timeBittrue(benchmark::State &state, std::vector<std::string> flags,
                   int status = 0);

/// `mlir-opt | mlir-runner` on the program.
double timeRunner(llvm::StringRef program, unsigned optLevel);
/// The same on a program that does nothing.
double timeTrivialRunner();

} // namespace bittrue::bench
