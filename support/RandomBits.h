// Random numbers that a seed repeats.
#pragma once

#include <cstdint>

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

} // namespace bittrue
