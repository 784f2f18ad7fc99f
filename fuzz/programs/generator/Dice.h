// The generator's random choices, from RapidCheck's generator of numbers, which
// unlike the rest of RapidCheck has no global state.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

#include <rapidcheck/Random.h>

namespace bittrue::generator {

class Dice {
public:
  Dice(uint64_t seed, uint64_t index)
      : random(rc::Random::Key{seed, index, 0, 0}) {}

  uint64_t word() { return random.next(); }
  /// In [0, count).
  size_t below(size_t count) { return word() % count; }
  /// In [low, high].
  int64_t between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(below(high - low + 1));
  }
  bool chance(unsigned percent) { return below(100) < percent; }

  template <class Item>
  Item oneOf(std::initializer_list<Item> items) {
    return items.begin()[below(items.size())];
  }
  template <class Range>
  auto &among(Range &items) {
    return items[below(items.size())];
  }

  /// An index, as likely as its weight. Some weight must be above 0.
  size_t weighted(llvm::ArrayRef<unsigned> weights) {
    size_t roll = below(llvm::sum_of(weights)), index = 0;
    while (roll >= weights[index])
      roll -= weights[index++];
    return index;
  }

  /// The same among items that `weigh` weighs; null if all weigh 0.
  template <class Item, class Weigh>
  Item *pick(std::vector<Item> &items, Weigh weigh) {
    llvm::SmallVector<unsigned, 16> weights;
    for (const Item &item : items)
      weights.push_back(weigh(item));
    return llvm::sum_of(weights) ? &items[weighted(weights)] : nullptr;
  }

private:
  rc::Random random;
};

} // namespace bittrue::generator
