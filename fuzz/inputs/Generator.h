// Random trials. RapidCheck draws a pattern and a seed for each argument, and
// plain code expands them, since RapidCheck is too slow to draw every cell.
#pragma once

#include "fuzz/inputs/Sampler.h"
#include "interp/Outcome.h"
#include "ir/tosa/InputBounds.h"

namespace bittrue {

class Generator {
public:
  Generator(llvm::ArrayRef<Port> ports, llvm::ArrayRef<Domain> domains,
            uint64_t seed, std::vector<int64_t> landmarks,
            llvm::ArrayRef<Bounds> bounds);

  /// It depends on nothing but the seed and `index`.
  Trial trial(uint64_t index) const;

private:
  struct Argument {
    Shape shape;
    /// Moderate floats, and indices that are likely to be in bounds.
    Sampler usual;
    /// Everything; none where that is no more than `usual` draws.
    std::optional<Sampler> wild;
    /// A divisor, which is 0 only in wild trials.
    bool avoidsZero = false;
  };

  std::vector<Argument> arguments;
  uint64_t seed;
  std::vector<int64_t> landmarks;
  int64_t largestDynamicSize = 8;
};

/// The shape with `size` for each of its dynamic sizes.
Shape withDynamicSize(Shape shape, int64_t size);

} // namespace bittrue
