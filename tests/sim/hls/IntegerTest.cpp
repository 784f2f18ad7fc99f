#include "sim/csim/include/ap_int.h"

#include <boost/multiprecision/cpp_int.hpp>
#include <gtest/gtest.h>
#include <random>
#include <sstream>

namespace {

using boost::multiprecision::cpp_int;

template <class Expected, class Actual>
void expectTyped(const Actual &actual, long long value) {
  testing::StaticAssertTypeEq<Expected, Actual>();
  EXPECT_EQ(actual.to_int64(), value);
}

TEST(HlsInteger, WrapsToItsWidth) {
  expectTyped<ap_int<1>>(ap_int<1>(1), -1);
  expectTyped<ap_int<3>>(ap_int<3>(5), -3);
  expectTyped<ap_uint<3>>(ap_uint<3>(-3), 5);
  EXPECT_EQ(ap_uint<65>(ap_int<2>(-1)).to_string(16), "0x1FFFFFFFFFFFFFFFF");
}

TEST(HlsInteger, ResultsAreWideEnoughToBeExact) {
  ap_int<4> a = -8;
  ap_uint<6> b = 63;
  expectTyped<ap_int<8>>(a + b, 55);
  expectTyped<ap_int<7>>(ap_uint<6>(0) - b, -63);
  expectTyped<ap_int<10>>(a * b, -504);
  expectTyped<ap_int<5>>(a / ap_int<2>(-1), 8);
  expectTyped<ap_int<3>>(a % ap_uint<2>(3), -2);
  expectTyped<ap_int<7>>(a & b, 56);
  expectTyped<ap_int<33>>(a + 1, -7);
  expectTyped<ap_int<5>>(-a, 8);
  expectTyped<ap_uint<6>>(~b, 0);
}

TEST(HlsInteger, MixedSignsArePromotedAsByTheVendor) {
  EXPECT_TRUE(ap_int<8>(-1) < ap_uint<31>(1));
  EXPECT_FALSE(ap_int<8>(-1) < ap_uint<32>(1));
  EXPECT_TRUE(ap_int<33>(-1) < ap_uint<32>(1));
  EXPECT_TRUE(ap_int<8>(-1) == ap_uint<32>(0xffffffff));
  EXPECT_FALSE(ap_int<32>(-1) == ap_uint<32>(0xffffffff));
  expectTyped<ap_int<9>>(ap_uint<8>(200) / ap_int<8>(-2), -100);
  expectTyped<ap_int<9>>(ap_uint<8>(200) / ap_int<4>(-2), 0);
  expectTyped<ap_uint<8>>(ap_uint<8>(200) % ap_int<8>(-3), 200);
  expectTyped<ap_int<5>>(100 / ap_int<4>(2), -14);
}

TEST(HlsInteger, ShiftsByAnyDistance) {
  ap_int<8> a = -100;
  expectTyped<ap_int<8>>(a << 1, 56);
  expectTyped<ap_int<8>>(a << -2, -25);
  expectTyped<ap_int<8>>(a >> ap_int<3>(-1), 56);
  expectTyped<ap_int<8>>(a << 8, 0);
  expectTyped<ap_int<8>>(a >> (1LL << 40), -1);
  expectTyped<ap_uint<8>>(ap_uint<8>(a) >> 1000, 0);
}

TEST(HlsInteger, UpdatesInPlace) {
  ap_uint<4> a = 15;
  expectTyped<ap_uint<4>>(a++, 15);
  expectTyped<ap_uint<4>>(a -= 3, 13);
  expectTyped<ap_uint<4>>(a <<= 1, 10);
  expectTyped<ap_uint<4>>(--a, 9);
  a(1, 0) += 2;
  expectTyped<ap_uint<4>>(a, 11);
}

TEST(HlsInteger, ReferencesWriteThrough) {
  ap_int<8> a = 0;
  a(7, 4) = 0x1c;
  a[0] = 2;
  expectTyped<ap_int<8>>(a, -63);
  EXPECT_EQ(a(4, 7).to_int(), 3);
  a(0, 3) = 1;
  EXPECT_EQ(a.range().to_int(), 0xc8);
  EXPECT_TRUE(a(7, 6).and_reduce());
  EXPECT_TRUE(a.xor_reduce());
  EXPECT_EQ(a.reverse().to_int(), 0x13);
  EXPECT_EQ(a.countLeadingZeros(), 3);
}

TEST(HlsInteger, Concatenates) {
  ap_int<4> high = -1;
  ap_uint<8> low = 0x5a;
  EXPECT_EQ((high, low(3, 0), low[1]).to_int(), 0x1f5);
  (high, low) = 0x9c3;
  expectTyped<ap_int<4>>(high, -7);
  expectTyped<ap_uint<8>>(low, 0xc3);
}

TEST(HlsInteger, ConvertsFloatsTowardZero) {
  EXPECT_EQ(ap_int<8>(-2.75).to_int(), -2);
  EXPECT_EQ(ap_int<8>(-0.75f).to_int(), 0);
  EXPECT_EQ((ap_int<100>(-0x1.8p90) >> 89).to_int(), -3);
  EXPECT_EQ(ap_int<8>(3) * 0.5f, 1.5f);
}

TEST(HlsInteger, ReadsAndWritesText) {
  EXPECT_EQ(ap_int<12>("-0x7f").to_int(), -127);
  EXPECT_EQ(ap_uint<12>("101", 2).to_int(), 5);
  EXPECT_EQ(ap_int<4>(-3).to_string(), "0b1101");
  std::stringstream text("-1267650600228229401496703205376");
  ap_int<102> a = 0;
  text >> a;
  EXPECT_TRUE(a == -(ap_int<102>(1) << 100));
  EXPECT_EQ((std::ostringstream() << a).str(), text.str());
}

TEST(HlsInteger, ExactWideProductsAndQuotientsMatchBoost) {
  // Digits at the extremes make long division correct its guesses.
  const uint32_t edges[] = {0, 1, 0x7fffffff, 0x80000000, 0xffffffff};
  std::mt19937 random(1);
  auto draw = [&] {
    ap_int<320> value = 0;
    for (int digits = 1 + random() % 10; digits > 0; --digits)
      value = value << 32 |
              (random() % 4 ? edges[random() % 5] : uint32_t(random()));
    return value;
  };
  auto exact = [](const auto &value) { return cpp_int(value.to_string(10)); };
  for (int trial = 0; trial < 2000; ++trial) {
    ap_int<320> a = draw(), b = draw();
    ap_int<640> product = a, quotient = a, rest = a, other = b;
    product.V = bittrue_ap::multiply(product.V, other.V);
    ASSERT_EQ(exact(product), exact(a) * exact(b));
    if (!b)
      continue;
    quotient.V = bittrue_ap::divide<false>(quotient.V, other.V);
    rest.V = bittrue_ap::divide<true>(rest.V, other.V);
    ASSERT_EQ(exact(quotient), exact(a) / exact(b));
    ASSERT_EQ(exact(rest), exact(a) % exact(b));
  }
}

} // namespace
