#include "check/inputs/Variations.h"

#include <cmath>

namespace bittrue {
namespace {

/// Leaves the cell as it is if the value is out of place or a NaN.
void offer(const Domain &domain, Tensor &tensor, size_t cell,
           const BigInt &ordinal) {
  if (domain.contains(ordinal) &&
      !(domain.type.isFloat() && std::isnan(domain.valueOf(ordinal))))
    domain.write(tensor, cell, ordinal);
}

void scaleFloats(llvm::ArrayRef<Domain> domains, RandomBits &random,
                 Trial &trial) {
  double scale = std::exp2(std::floor(48 * random.fraction()) - 22);
  for (auto [domain, tensor] : llvm::zip(domains, trial))
    for (size_t cell = 0; domain.type.isFloat() && cell < tensor.size(); ++cell)
      offer(
          domain, tensor, cell,
          domain.ordinalOf(domain.valueOf(domain.read(tensor, cell)) * scale));
}

void arrange(llvm::ArrayRef<Domain> domains, RandomBits &random, Trial &trial) {
  constexpr size_t mostSorted = 1 << 12;
  uint64_t way = random.below(4);
  for (auto [domain, tensor] : llvm::zip(domains, trial)) {
    size_t count = tensor.size();
    if (way == 0) {
      for (size_t cell = 0; cell < count / 2; ++cell)
        copyCell(tensor, cell, tensor, count - 1 - cell);
      continue;
    }
    std::vector<BigInt> ordinals;
    for (size_t cell = 0; cell < std::min(count, mostSorted); ++cell)
      ordinals.push_back(domain.read(tensor, cell));
    llvm::sort(ordinals);
    if (way == 1)
      std::ranges::reverse(ordinals);
    for (auto [cell, ordinal] : llvm::enumerate(ordinals))
      domain.write(tensor, cell, ordinal);
  }
}

/// Within one argument, each cell follows the one before.
void relate(llvm::ArrayRef<Domain> domains, RandomBits &random, Trial &trial) {
  size_t to = random.below(trial.size()), from = random.below(trial.size());
  if (from == to && trial[to].size() < 2)
    from = (to + 1) % trial.size();
  const Domain &domain = domains[to];
  if (trial[from].size() == 0 ||
      (domain.type != domains[from].type &&
       (domain.type.isFloat() || domains[from].type.isFloat())))
    return;
  uint64_t way = random.below(5);
  BigInt bit = BigInt(1) << random.below(domain.type.width);
  for (size_t cell = from == to; cell < trial[to].size(); ++cell) {
    BigInt other = domains[from].read(trial[from], (cell - (from == to)) %
                                                       trial[from].size());
    BigInt opposite = -other - static_cast<int>(domain.type.isFloat());
    BigInt ordinal = way == 0   ? other + 1
                     : way == 1 ? other - 1
                     : way == 2 ? opposite
                     : way == 3 ? -other - 1
                                : other + bit;
    if (ordinal != 0)
      offer(domain, trial[to], cell, ordinal);
  }
}

} // namespace

void vary(llvm::ArrayRef<Domain> domains, RandomBits &random, Trial &trial) {
  bool hasFloats = llvm::any_of(
      domains, [](const Domain &domain) { return domain.type.isFloat(); });
  if (hasFloats && random.oneIn(2))
    scaleFloats(domains, random, trial);
  else if (random.oneIn(3))
    arrange(domains, random, trial);
  else if (!trial.empty())
    relate(domains, random, trial);
}

} // namespace bittrue
