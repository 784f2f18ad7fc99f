// A proof beside one interpreted run of the same kernel.
#include "bench/suite/Peer.h"
#include "interp/Interpreter.h"
#include "support/ReplaceFile.h"

#include "llvm/Support/FileUtilities.h"

namespace bittrue::bench {
namespace {

/// Of i8 into i32, with a sum of `sumBits` on the way.
std::string gemmOf(int64_t size, unsigned sumBits) {
  return llvm::formatv(
      R"(
    !in = memref<{0}x{0}xi8>
    !out = memref<{0}x{0}xi32>
    func.func @gemm(%A: !in, %B: !in, %C: !out) {{
      %zero = arith.constant 0 : i32
      linalg.fill ins(%zero : i32) outs(%C : !out)
      affine.for %i = 0 to {0} {{
        affine.for %j = 0 to {0} {{
          affine.for %k = 0 to {0} {{
            %a = affine.load %A[%i, %k] : !in
            %b = affine.load %B[%k, %j] : !in
            %x = arith.extsi %a : i8 to i32
            %y = arith.extsi %b : i8 to i32
            %product = arith.muli %x, %y : i32
            %c = affine.load %C[%i, %j] : !out
            {1}
            affine.store %sum, %C[%i, %j] : !out
          }
        }
      }
      return
    })",
      size,
      sumBits == 32 ? "%sum = arith.addi %c, %product : i32"
                    : llvm::formatv("%wide = arith.addi %c, %product : i32\n"
                                    "%cut = arith.trunci %wide : i32 to i{0}\n"
                                    "%sum = arith.extsi %cut : i{0} to i32",
                                    sumBits)
                          .str());
}

/// The whole command against the tiled and unrolled form, which is proved, or
/// against one whose sum is a bit short, which is refuted. The peer runs one
/// input with one iteration at a time.
void proofOfGemm(benchmark::State &state, bool isShort) {
  int64_t size = state.range(0);
  llvm::SmallString<64> paths[2];
  for (auto &path : paths)
    must(llvm::errorCodeToError(
        llvm::sys::fs::createTemporaryFile("gemm", "mlir", path)));
  llvm::FileRemover removers[] = {llvm::FileRemover(paths[0]),
                                  llvm::FileRemover(paths[1])};
  must(replaceFile(paths[0], gemmOf(size, 32)));
  must(replaceFile(
      paths[1],
      outputOf({"mlir-opt-22",
                "--pass-pipeline=builtin.module(func.func(affine-loop-tile{"
                "tile-size=16},affine-loop-unroll{unroll-factor=4}))"},
               gemmOf(size, isShort ? 15 + llvm::Log2_64(size) : 32))));
  Kernel kernel = must(findKernel(must(Module::load(paths[0]))));
  std::vector<Trial> trial = trialsFor(kernel, 1);
  besidePeer(
      state,
      [&] {
        return timeBittrue(state,
                           {"prove", paths[0].c_str(), "--against",
                            paths[1].c_str(), "--engines=interp", "--trials=1"},
                           /*status=*/isShort);
      },
      [&] {
        return secondsOf([&] {
          must(Interpreter::compile(
                   kernel, {.useLanes = false, .stepsForStrips = UINT64_MAX}))
              .run(trial);
        });
      });
}
BENCHMARK_CAPTURE(proofOfGemm, tiled, false)->Arg(64)->Apply(rounds<3>);
BENCHMARK_CAPTURE(proofOfGemm, tiled, false)->Arg(256)->Apply(rounds<1>);
BENCHMARK_CAPTURE(proofOfGemm, oneBitShort, true)->Arg(64)->Apply(rounds<3>);

} // namespace
} // namespace bittrue::bench
