#include "bench/timing/Yardsticks.h"

#include "bench/timing/Run.h"

#include <array>
#include <bit>
#include <set>

namespace bittrue::timing {
namespace {

/// Keeps the optimiser from dropping, folding or vectorising the work.
void hide(uint64_t &value) { asm volatile("" : "+r"(value)); }

/// Keeps all integer units busy, as a kernel's inner loop does. So it suffers
/// as much from another thread on the same core.
llvm::Error doArithmetic() {
  std::array<uint64_t, 8> chains = {1, 2, 3, 4, 5, 6, 7, 8};
  for (uint64_t step = 0; step < 20'000; ++step)
#pragma unroll
    for (uint64_t &chain : chains) {
      chain = std::rotl(chain, 7) + step;
      hide(chain);
    }
  return llvm::Error::success();
}

/// Allocates, branches and follows pointers, as a compiler does.
llvm::Error buildTree() {
  std::set<uint64_t> tree;
  for (uint64_t key = 0; key < 10'000; ++key)
    tree.insert(std::rotl(key * 0x9E3779B97F4A7C15, 17) * 0xBF58476D1CE4E5B9);
  uint64_t least = *tree.begin();
  hide(least);
  return llvm::Error::success();
}

} // namespace

std::vector<Work> yardsticks() {
  return {byCpuTime((yardstickGroup + "arithmetic").str(), doArithmetic),
          byCpuTime((yardstickGroup + "tree").str(), buildTree)};
}

} // namespace bittrue::timing
