// APFloat is the oracle here: it shares no code with the product's rounding.
#include "data/Float.h"

#include "llvm/ADT/APFloat.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

namespace bittrue {
namespace {

using llvm::APFloat;

const std::pair<ElementType, const llvm::fltSemantics *> formats[] = {
    {ElementType::floating(16), &APFloat::IEEEhalf()},
    {ElementType::bfloat(), &APFloat::BFloat()},
    {ElementType::floating(32), &APFloat::IEEEsingle()},
    {ElementType::floating(64), &APFloat::IEEEdouble()}};

constexpr std::pair<Rounding, llvm::RoundingMode> modes[] = {
    {Rounding::NearestEven, APFloat::rmNearestTiesToEven},
    {Rounding::Down, APFloat::rmTowardNegative},
    {Rounding::Up, APFloat::rmTowardPositive},
    {Rounding::TowardZero, APFloat::rmTowardZero},
    {Rounding::NearestAway, APFloat::rmNearestTiesToAway}};

uint64_t converted(APFloat value, const llvm::fltSemantics &semantics,
                   llvm::RoundingMode mode) {
  bool inexact = false;
  value.convert(semantics, mode, &inexact);
  return value.bitcastToAPInt().getZExtValue();
}

TEST(Float, ReadsEverySixteenBitPattern) {
  for (auto [type, semantics] : llvm::ArrayRef(formats).take_front(2))
    for (uint64_t bits = 0; bits < 1 << 16; ++bits) {
      APFloat wanted(*semantics, llvm::APInt(16, bits));
      double value = floatValue(bits, type);
      if (wanted.isNaN()) {
        ASSERT_TRUE(std::isnan(value));
        ASSERT_TRUE(std::isnan(floatValue(roundToFloat(value, type), type)));
        continue;
      }
      ASSERT_EQ(std::bit_cast<uint64_t>(value),
                std::bit_cast<uint64_t>(wanted.convertToDouble()));
      ASSERT_EQ(roundToFloat(value, type), bits);
    }
}

TEST(Float, RoundsDoublesAtAndBesideTiesInEveryMode) {
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed)
  for (int i = 0; i < 40000; ++i) {
    auto significand = static_cast<double>(random() >> (32 + random() % 32));
    double value =
        std::ldexp(significand, static_cast<int>(random() % 330) - 190);
    value = std::nextafter(value, value * static_cast<double>(random() % 3));
    value = random() % 2 ? value : -value;
    for (auto [type, semantics] : formats) {
      for (auto [rounding, mode] : modes)
        ASSERT_EQ(roundToFloat(value, type, rounding),
                  converted(APFloat(value), *semantics, mode))
            << value << ' ' << toString(type);
      ASSERT_EQ(roundToFloat(value, type),
                roundToFloat(value, type, Rounding::NearestEven));
    }
  }
}

TEST(Float, RoundsLongMantissasOnce) {
  std::mt19937_64 random(2); // NOLINT(bugprone-random-generator-seed)
  for (int i = 0; i < 20000; ++i) {
    // A few bits on top and one far below them, all of which a quad holds.
    BigInt mantissa = BigInt((random() >> (9 + random() % 55)) | 1)
                      << random() % 58;
    mantissa += random() % 2;
    mantissa *= random() % 2 ? 1 : -1;
    int reach = i % 2 ? 1200 : 200;
    int exponent = static_cast<int>(random() % (2 * reach)) - reach;
    APFloat exact = scalbn(APFloat(APFloat::IEEEquad(), mantissa.str()),
                           exponent, APFloat::rmTowardZero);
    for (auto [type, semantics] : formats)
      for (auto [rounding, mode] : modes)
        ASSERT_EQ(roundToFloat(mantissa, exponent, type, rounding),
                  converted(exact, *semantics, mode))
            << mantissa << " * 2^" << exponent << ' ' << toString(type);
  }
}

TEST(Float, TakesAnyExponent) {
  ElementType f32 = ElementType::floating(32);
  EXPECT_EQ(roundToFloat(BigInt(1) << 900, INT_MAX, f32), 0x7F800000U);
  EXPECT_EQ(roundToFloat(BigInt(-1), INT_MIN, f32), 0x80000000U);
  EXPECT_EQ(roundToFloat(BigInt(0), 5, f32), 0U);
}

} // namespace
} // namespace bittrue
