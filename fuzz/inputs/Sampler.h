// Drawing single values of an argument, fast enough to fill large tensors.
#pragma once

#include "fuzz/inputs/Domain.h"

namespace bittrue {

/// SplitMix64: it expands a seed in the same way on every platform.
class RandomBits {
public:
  explicit RandomBits(uint64_t seed) : state(seed) {}

  uint64_t next() {
    uint64_t mixed = state += 0x9E3779B97F4A7C15;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
    return mixed ^ mixed >> 31;
  }
  uint64_t below(uint64_t count) {
    return static_cast<unsigned __int128>(next()) * count >> 64;
  }
  bool oneIn(uint64_t count) { return below(count) == 0; }
  /// In [0, 1).
  double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }

private:
  uint64_t state;
};

/// Every value that it draws lies in its domain.
class Sampler {
public:
  enum class Style {
    /// The value of least magnitude.
    Zero,
    Lowest,
    Highest,
    /// 0, 1, -1, the extremes, the top bit, and their neighbours.
    Edge,
    /// A power of two of either sign, or a neighbour of one.
    Power,
    Small,
    /// The value nearest to 1.
    One,
    Uniform,
    /// Uniform in its number of bits.
    AnyLength
  };

  /// `moderate` keeps floats finite, and of sizes whose products are too.
  Sampler(Domain domain, bool moderate);

  const Domain &domain() const { return values; }
  void draw(Style style, RandomBits &random, Tensor &tensor, size_t cell) const;

private:
  /// Those of the ordinals that lie in the domain.
  Tensor pool(llvm::ArrayRef<BigInt> ordinals) const;
  void poolIntegers();
  void poolFloats();
  BigInt uniformOrdinal(RandomBits &random) const;
  BigInt anyLengthOrdinal(RandomBits &random) const;
  BigInt floatOrdinal(RandomBits &random) const;

  Domain values;
  bool moderate;
  bool isWhole;
  /// Indexed by Style, up to One.
  std::vector<Tensor> pools;
};

void copyCell(const Tensor &from, size_t fromCell, Tensor &to, size_t toCell);

} // namespace bittrue
