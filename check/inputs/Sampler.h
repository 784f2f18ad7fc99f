// Drawing single values of an argument, fast enough to fill large tensors.
#pragma once

#include "check/inputs/Domain.h"
#include "support/RandomBits.h"

namespace bittrue {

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
