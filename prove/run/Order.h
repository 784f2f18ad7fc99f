// In which order the paths through a function run, so that they meet as soon as
// they can: each waits for those that may yet come to where it is.
#pragma once

#include "interp/machine/Program.h"

namespace bittrue::prove {

/// For each instruction, whether a block starts there. One more stands for the
/// function's end, to which each `leave` goes.
std::vector<bool> blockStarts(const interp::Function &function);

class Order {
public:
  Order(const interp::Function &function, const interp::Program &program);

  /// The rank of a path that is to run at once, and to meet no other.
  static constexpr uint32_t atOnce = 0;
  /// Of a path that has come from one instruction to the start of a block. The
  /// lowest runs first. No two blocks have one rank.
  uint32_t rank(uint32_t from, uint32_t to) const;
  /// Whether every way to the start of that block leads through `instruction`.
  bool precedes(uint32_t instruction, uint32_t start) const;

private:
  struct Block {
    llvm::SmallVector<uint32_t, 2> next, previous;
    /// In reverse postorder.
    uint32_t place = UINT32_MAX;
    uint32_t dominator = UINT32_MAX;
    /// For one that comes from before it, and from the end of its loop.
    uint32_t rank = atOnce, rankOfReturn = atOnce;
  };
  void link(const interp::Function &function, const interp::Program &program);
  std::vector<uint32_t> reversePostorder();
  void findDominators(llvm::ArrayRef<uint32_t> sorted);
  void assignRanks(llvm::ArrayRef<uint32_t> sorted);

  std::vector<Block> blocks;
  std::vector<uint32_t> blockOf;
};

} // namespace bittrue::prove
