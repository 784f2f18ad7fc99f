// Streams, vectors, AXI beats, half and the math functions.

#include "sim/csim/include/ap_axi_sdata.h"
#include "sim/csim/include/hls_math.h"
#include "sim/csim/include/hls_stream.h"
#include "sim/csim/include/hls_vector.h"

#include <cmath>
#include <gmock/gmock.h>

namespace {

TEST(HlsStream, KeepsOrderWhileItGrowsPastItsDepth) {
  hls::stream<int, 2> stream;
  int next = 0;
  for (int i = 0; i < 100; ++i) {
    stream << i;
    if (i % 3 == 0)
      EXPECT_EQ(stream.read(), next++);
  }
  EXPECT_FALSE(stream.full());
  for (int value; stream.read_nb(value);)
    EXPECT_EQ(value, next++);
  EXPECT_EQ(next, 100);
}

TEST(HlsStream, WarnsAndReadsZeroWhenEmpty) {
  hls::stream<ap_int<7>> stream("replies");
  testing::internal::CaptureStderr();
  EXPECT_EQ(stream.read().to_int(), 0);
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::HasSubstr("'replies' is read while empty"));
}

TEST(HlsVector, WorksElementByElement) {
  hls::vector<ap_uint<4>, 3> a = {1, 2, 9};
  EXPECT_TRUE(a * ap_uint<4>(2) == (hls::vector<ap_uint<4>, 3>{2, 4, 2}));
  EXPECT_EQ(a.reduce_add().to_int(), 12);
}

TEST(HlsAxis, HasOneKeepBitPerByte) {
  EXPECT_EQ((ap_axiu<24, 0, 0, 0>().keep.length()), 3);
  EXPECT_EQ(hls::axis<float>().strb.length(), 4);
}

TEST(HlsHalf, RoundsEachOperationOnHalves) {
  half big = 2048, one = 1;
  EXPECT_EQ(float(big + one + one), 2048);
  EXPECT_EQ(big + 1.0f, 2049);
  EXPECT_EQ((-one).get_bits(), 0xbc00);
  // Through a float this would first become a tie.
  EXPECT_EQ(half(1 + 0x1p-11 + 0x1p-40).get_bits(), 0x3c01);
  EXPECT_EQ(float(half(ap_fixed<8, 4>(-2.5)) * ap_int<4>(3)), -7.5);
}

TEST(HlsMath, CallsLibmAtThePrecisionOfItsArgument) {
  testing::StaticAssertTypeEq<decltype(hls::exp(1.0f)), float>();
  EXPECT_EQ(hls::exp(0.3f), std::exp(0.3f));
  EXPECT_EQ(hls::exp(0.3), std::exp(0.3));
  EXPECT_EQ(hls::pow(1.5f, 0.3f), std::pow(1.5f, 0.3f));
  EXPECT_EQ(hls::sqrt(half(2)).get_bits(), 0x3da8);
  EXPECT_EQ(float(hls::fma(half(3), half(683), half(0x1p-24))), 2050);
  EXPECT_FALSE(std::signbit(hls::abs(-0.0f)));
}

TEST(HlsMath, KeepsTheTypeOfIntegersAndFixedPoint) {
  using Number = ap_fixed<8, 4>;
  EXPECT_EQ(hls::sqrt(Number(2)).to_double(), 1.375);
  EXPECT_EQ(hls::floor(Number(-2.5)).to_double(), -3);
  EXPECT_EQ(hls::ceil(Number(-2.5)).to_double(), -2);
  EXPECT_EQ(hls::abs(Number(-2.5)).to_double(), 2.5);
  EXPECT_EQ(hls::abs(ap_int<4>(-8)).to_int(), -8);
  EXPECT_EQ(hls::abs(int8_t(-7)), 7);
  EXPECT_EQ(hls::sin(ap_int<8>(6)).to_int(), 0);
  EXPECT_EQ(hls::log2(ap_uint<100>(1) << 80).to_int(), 80);
}

} // namespace
