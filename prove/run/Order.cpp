#include "prove/run/Order.h"

#include "interp/machine/Handlers.h"

#include "llvm/ADT/DenseSet.h"

namespace bittrue::prove {

static bool isJump(const interp::Instr &instr) {
  using namespace interp::handlers;
  return instr.run == jump() || instr.run == jumpUnless() ||
         instr.run == nextIteration();
}

std::vector<bool> blockStarts(const interp::Function &function) {
  std::vector<bool> starts(function.code.size() + 1);
  starts.front() = starts.back() = true;
  for (auto [at, instr] : llvm::enumerate(function.code)) {
    if (isJump(instr))
      starts[at + instr.k[0]] = true;
    if (isJump(instr) || instr.run == interp::handlers::leave())
      starts[at + 1] = true;
  }
  return starts;
}

Order::Order(const interp::Function &function, const interp::Program &program) {
  for (bool starts : blockStarts(function)) {
    blocks.resize(blocks.size() + starts);
    blockOf.push_back(blocks.size() - 1);
  }
  link(function, program);
  std::vector<uint32_t> sorted = reversePostorder();
  findDominators(sorted);
  assignRanks(sorted);
}

/// A block that requires what is false leads nowhere.
void Order::link(const interp::Function &function,
                 const interp::Program &program) {
  namespace handlers = interp::handlers;
  llvm::DenseSet<uint32_t> zeros;
  uint32_t doomed = UINT32_MAX;
  for (auto [at, instr] : llvm::enumerate(function.code)) {
    uint32_t block = blockOf[at];
    auto leadTo = [&](size_t target) {
      blocks[block].next.push_back(blockOf[target]);
      blocks[blockOf[target]].previous.push_back(block);
    };
    if (instr.run == handlers::constant() && !program.constants[instr.k[0]][0])
      zeros.insert(instr.result);
    if (instr.run == handlers::require(false) && zeros.contains(instr.a))
      doomed = block;
    if (block == doomed || block == blockOf[at + 1])
      continue;
    if (isJump(instr))
      leadTo(at + instr.k[0]);
    if (instr.run != handlers::jump())
      leadTo(instr.run == handlers::leave() ? function.code.size() : at + 1);
  }
}

std::vector<uint32_t> Order::reversePostorder() {
  std::vector<uint32_t> sorted;
  std::vector<std::pair<uint32_t, unsigned>> stack{{0, 0}};
  blocks.front().place = 0;
  while (!stack.empty()) {
    auto &[block, done] = stack.back();
    if (done == blocks[block].next.size()) {
      sorted.push_back(block);
      stack.pop_back();
    } else if (uint32_t next = blocks[block].next[done++];
               std::exchange(blocks[next].place, 0)) {
      stack.emplace_back(next, 0);
    }
  }
  std::ranges::reverse(sorted);
  for (auto [place, block] : llvm::enumerate(sorted))
    blocks[block].place = place;
  return sorted;
}

/// By the iteration of Cooper, Harvey and Kennedy.
void Order::findDominators(llvm::ArrayRef<uint32_t> sorted) {
  blocks.front().dominator = 0;
  for (bool hasChanged = true; std::exchange(hasChanged, false);)
    for (uint32_t block : sorted.drop_front()) {
      uint32_t common = UINT32_MAX;
      for (uint32_t other : blocks[block].previous) {
        if (blocks[other].dominator == UINT32_MAX)
          continue;
        common = common == UINT32_MAX ? other : common;
        while (common != other) {
          uint32_t &later =
              blocks[common].place > blocks[other].place ? common : other;
          later = blocks[later].dominator;
        }
      }
      hasChanged |= std::exchange(blocks[block].dominator, common) != common;
    }
}

/// Blocks go by the places of the heads of their loops, and then by their own.
/// So a loop ends before anything after it begins.
void Order::assignRanks(llvm::ArrayRef<uint32_t> sorted) {
  // Visits the blocks from `first` on that lead to any of `open`.
  auto walkBack = [&](llvm::SmallVector<uint32_t> open, uint32_t first,
                      auto visit) {
    llvm::DenseSet<uint32_t> seen;
    while (!open.empty())
      if (uint32_t block = open.pop_back_val();
          blocks[block].place >= first && blocks[block].place != UINT32_MAX &&
          seen.insert(block).second && visit(block))
        llvm::append_range(open, blocks[block].previous);
  };
  using Key = llvm::SmallVector<uint32_t, 4>;
  std::vector<Key> loops(blocks.size());
  for (uint32_t head : sorted) {
    const Block &block = blocks[head];
    walkBack(llvm::to_vector(block.previous), block.place, [&](uint32_t each) {
      loops[each].push_back(block.place);
      return each != head;
    });
  }
  std::vector<std::pair<Key, uint32_t *>> ranks;
  walkBack({blockOf.back()}, 0, [&](uint32_t each) {
    Block &block = blocks[each];
    Key key = each == blockOf.back() ? Key{UINT32_MAX} : loops[each];
    key.push_back(block.place);
    ranks.emplace_back(key, &block.rank);
    key.back() = UINT32_MAX;
    ranks.emplace_back(key, &block.rankOfReturn);
    return true;
  });
  llvm::sort(ranks, llvm::less_first());
  for (auto [rank, entry] : llvm::enumerate(ranks))
    *entry.second = rank + 1;
}

uint32_t Order::rank(uint32_t from, uint32_t to) const {
  const Block &target = blocks[blockOf[to]];
  return target.place <= blocks[blockOf[from]].place ? target.rankOfReturn
                                                     : target.rank;
}

bool Order::precedes(uint32_t instruction, uint32_t start) const {
  uint32_t wanted = blockOf[instruction], block = blockOf[start];
  if (block == wanted)
    return false;
  while (block != 0 && blocks[block].place > blocks[wanted].place)
    block = blocks[block].dominator;
  return block == wanted;
}

} // namespace bittrue::prove
