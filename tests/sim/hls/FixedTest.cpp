#include "sim/csim/include/ap_fixed.h"

#include <gmock/gmock.h>
#include <sstream>

namespace {

using testing::ElementsAre;

/// The values as `Number`s, which must not depend on the type they come from.
template <class Number>
std::vector<double> fitted(std::initializer_list<double> values) {
  std::vector<double> results;
  for (double value : values) {
    results.push_back(Number(value));
    EXPECT_EQ(Number(ap_fixed<20, 10>(value)).to_double(), results.back());
    EXPECT_EQ(Number(std::to_string(value).c_str()).to_double(),
              results.back());
  }
  return results;
}

template <ap_q_mode Rounding>
std::vector<double> rounded() {
  return fitted<ap_fixed<4, 4, Rounding>>({-2.5, -1.5, -1.25, 1.5, 1.75, 2.5});
}

TEST(HlsFixed, RoundsInEachMode) {
  EXPECT_THAT(rounded<AP_RND>(), ElementsAre(-2, -1, -1, 2, 2, 3));
  EXPECT_THAT(rounded<AP_RND_ZERO>(), ElementsAre(-2, -1, -1, 1, 2, 2));
  EXPECT_THAT(rounded<AP_RND_MIN_INF>(), ElementsAre(-3, -2, -1, 1, 2, 2));
  EXPECT_THAT(rounded<AP_RND_INF>(), ElementsAre(-3, -2, -1, 2, 2, 3));
  EXPECT_THAT(rounded<AP_RND_CONV>(), ElementsAre(-2, -2, -1, 2, 2, 2));
  EXPECT_THAT(rounded<AP_TRN>(), ElementsAre(-3, -2, -2, 1, 1, 2));
  EXPECT_THAT(rounded<AP_TRN_ZERO>(), ElementsAre(-2, -1, -1, 1, 1, 2));
}

template <ap_o_mode Overflow, int Saturated = 0>
std::vector<double> overflowed() {
  return fitted<ap_fixed<4, 4, AP_TRN, Overflow, Saturated>>(
      {-19, -8, 7, 9, 19});
}

TEST(HlsFixed, OverflowsInEachMode) {
  EXPECT_THAT(overflowed<AP_SAT>(), ElementsAre(-8, -8, 7, 7, 7));
  EXPECT_THAT(overflowed<AP_SAT_ZERO>(), ElementsAre(0, -8, 7, 0, 0));
  EXPECT_THAT(overflowed<AP_SAT_SYM>(), ElementsAre(-7, -7, 7, 7, 7));
  EXPECT_THAT(overflowed<AP_WRAP>(), ElementsAre(-3, -8, 7, -7, 3));
  EXPECT_THAT((overflowed<AP_WRAP, 2>()), ElementsAre(-7, -8, 7, 5, 7));
  EXPECT_THAT(overflowed<AP_WRAP_SM>(), ElementsAre(2, -8, 7, 6, -4));
  EXPECT_THAT((fitted<ap_ufixed<4, 4, AP_RND, AP_SAT>>({-1, 15.5})),
              ElementsAre(0, 15));
}

template <class Expected, class Actual>
void expectResult(const Actual &actual, double value) {
  testing::StaticAssertTypeEq<Expected, Actual>();
  EXPECT_EQ(actual.to_double(), value);
}

TEST(HlsFixed, OperatorsLineUpThePoint) {
  ap_fixed<6, 3> a = -2.625;
  ap_ufixed<4, 3> b = 1.5;
  expectResult<ap_fixed<8, 5>>(a + b, -1.125);
  expectResult<ap_fixed<10, 6>>(a * b, -3.9375);
  expectResult<ap_fixed<7, 4>>(a / b, -1.75);
  expectResult<ap_fixed<36, 33>>(a - 1, -3.625);
  expectResult<ap_fixed<7, 4>>(-a, 2.625);
  expectResult<ap_fixed<6, 3>>(a >> 1, -1.375);
  expectResult<ap_fixed<6, 3>>(a *= b, -4);
  EXPECT_TRUE(a < b && b > 1 && b == 1.5);
}

TEST(HlsFixed, ConvertsToIntegersTowardZeroAndToTheNearestFloat) {
  EXPECT_EQ(int(ap_fixed<8, 4>(-2.75)), -2);
  EXPECT_EQ(ap_int<8>(ap_fixed<8, 1>(-0.25)).to_int(), 0);
  // Just above a tie, by a bit that a double would lose.
  ap_ufixed<100, 1> number = 1 + 0x1p-24;
  EXPECT_EQ(number.to_float(), 1.0f);
  number[0] = 1;
  EXPECT_EQ(number.to_float(), 1 + 0x1p-23f);
}

TEST(HlsFixed, ReadsAndWritesText) {
  using Number = ap_fixed<24, 4>;
  EXPECT_EQ(Number("-0x1.8p1").to_double(), -3);
  EXPECT_EQ(Number("12.5e-2").to_double(), 0.125);
  EXPECT_EQ(Number(-1.015625).to_string(10), "-1.015625");
  EXPECT_EQ((std::ostringstream() << Number(-1.015625) << ' ' << Number(0x1p-20)
                                  << ' ' << Number(2 - 0x1p-20))
                .str(),
            "-1.01563 9.53674e-07 2");
}

} // namespace
