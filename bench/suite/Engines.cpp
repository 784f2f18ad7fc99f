// Each engine, and the whole `check`, beside its peer. docs/benchmarks.md has
// the figures.
#include "sim/Engines.h"
#include "bench/suite/Peer.h"

namespace bittrue::bench {
namespace {

constexpr const char *gemm = "bench/kernels/gemm.mlir";
constexpr const char *small = "examples/filter.mlir";

/// Per input at -O2, without the compile, against the vendor's headers.
void csimRunOnGemm(benchmark::State &state) {
  const char *vendor = vendorHeaders(state);
  if (!vendor)
    return;
  Kernel kernel = kernelAt(gemm);
  std::vector<Trial> trials = trialsFor(kernel, 8);
  auto onHeaders = [&](const char *folder) -> Timed {
    std::shared_ptr<Engine> csim =
        must(makeCsim(kernel, {.hlsInclude = folder, .optimize = true}));
    must(csim->run({}));
    return [csim, &trials] {
      return secondsOf([&] { must(csim->run(trials)); }) / trials.size();
    };
  };
  besidePeer(state, onHeaders(""), onHeaders(vendor));
}
BENCHMARK(csimRunOnGemm)->Apply(rounds<3>);

void wholeCheck(benchmark::State &state) {
  besidePeer(
      state,
      [&] {
        return timeBittrue(state,
                           {"check", sourcePath(small), "--trials", "1000"});
      },
      timeTrivialRunner);
}
BENCHMARK(wholeCheck)->Apply(rounds<15>);

/// The peer is the same check with no proof.
void wholeCheckWithProof(benchmark::State &state) {
  auto withEffort = [&](const char *effort) -> Timed {
    return [&state, effort] {
      return timeBittrue(state,
                         {"check", sourcePath(small), "--effort", effort});
    };
  };
  besidePeer(state, withEffort("1"), withEffort("0"));
}
BENCHMARK(wholeCheckWithProof)->Apply(rounds<15>);

/// Against one compile of the same C++ on the vendor's headers.
void checkOfHlsSource(benchmark::State &state) {
  const char *vendor = vendorHeaders(state);
  if (!vendor)
    return;
  std::string source = sourcePath("examples/filter.cpp");
  // The vendor's open headers lack three that the frontends include. The peer
  // is spared them.
  std::string text = outputOf(
      {"grep", "-vE", "ap_axi_sdata.h|hls_math.h|hls_stream.h", source});
  besidePeer(
      state,
      [&] {
        return timeBittrue(
            state, {"check", sourcePath(small), "--hls-source", source});
      },
      [&] {
        return secondsOf([&] {
          outputOf({"clang++-22", "-w", "-I", vendor, "-c", "-x", "c++", "-",
                    "-o", "/dev/null"},
                   text);
        });
      });
}
BENCHMARK(checkOfHlsSource)->Apply(rounds<5>);

} // namespace
} // namespace bittrue::bench
