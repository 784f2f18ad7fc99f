// An fma of 16-bit floats, against one rounding of the exact result.
#include "data/Float.h"
#include "interp/semantics/Real.h"

#include <gtest/gtest.h>

#include <random>

namespace bittrue::semantics {
namespace {

/// Every finite bf16 or f16 is a whole number of 2^-`unitBits`.
constexpr int unitBits = 133;

BigInt unitsOf(float value) {
  return BigInt(std::ldexp(double{value}, unitBits));
}

TEST(Fused, RoundsOnce) {
  std::mt19937 random(1);
  for (ElementType type : {ElementType::floating(16), ElementType::bfloat()}) {
    // With few bits set, a product is often a tie that the addend breaks.
    auto draw = [&] {
      uint64_t some = random(), fewer = some & random();
      return static_cast<float>(
          floatValue((some & 0xFF80) | (fewer & 0x7F), type));
    };
    unsigned hardCases = 0;
    for (int trial = 0; trial < 100000; ++trial) {
      float a = draw(), b = draw(), c = draw();
      if (!std::isfinite(a) || !std::isfinite(b) || !std::isfinite(c))
        continue;
      BigInt exact =
          unitsOf(a) * unitsOf(b) + unitsOf(c) * (BigInt(1) << unitBits);
      if (exact == 0)
        continue;
      uint64_t wanted = roundToFloat(exact, -2 * unitBits, type);
      ASSERT_EQ(roundToFloat(fmaToOdd(a, b, c), type), wanted)
          << a << " * " << b << " + " << c;
      hardCases += roundToFloat(std::fma(a, b, c), type) != wanted;
    }
    EXPECT_GT(hardCases, 10U);
  }
}

} // namespace
} // namespace bittrue::semantics
