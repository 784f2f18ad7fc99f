// Puts the numbers that programs single out into trials.
#pragma once

#include "check/inputs/Sampler.h"
#include "check/inputs/Thresholds.h"
#include "data/Outcome.h"

#include <map>

namespace bittrue {

class Landmarks {
public:
  /// `likely` are the parts of the `domains` in which trials tend to be
  /// defined.
  Landmarks(llvm::ArrayRef<Port> ports, llvm::ArrayRef<Domain> domains,
            llvm::ArrayRef<Domain> likely, const Thresholds &thresholds);

  /// The trials that give each argument each of its landmarks and their
  /// neighbours, one at a time.
  size_t size() const { return total; }

  /// Makes `trial` number `turn` of `turns` that go through all landmarks. If
  /// those are fewer than `size`, the cells of an array share the work. Says
  /// whether the trial changed.
  bool sweep(size_t turn, size_t turns, RandomBits &random, Trial &trial) const;
  /// Puts landmarks in many cells at once, for conditions that need several.
  void scatter(RandomBits &random, Trial &trial) const;

private:
  using Ordinals = std::vector<BigInt>;
  struct Argument {
    Domain domain, likely;
    /// Whether 0 and 1 in all its cells are as likely to be defined as any.
    bool isFree = false;
    /// With their neighbours.
    Ordinals all = {};
    /// Without: those known to be for this argument, else any.
    Ordinals aimed = {};
    std::map<size_t, Ordinals> byCell = {};
    /// Those of the C++, in its order and with its signs.
    Ordinals written = {};
  };

  static Argument collect(unsigned index, const Port &port, Argument argument,
                          const Thresholds &thresholds, size_t most);
  void pack(size_t turn, RandomBits &random, Trial &trial) const;
  void placeNeighbours(RandomBits &random, Trial &trial) const;

  std::vector<Argument> arguments;
  size_t total = 0;
};

} // namespace bittrue
