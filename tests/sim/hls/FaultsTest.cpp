// The vendor's faults and oddities, with the values that its headers give.

#include <ap_fixed.h>
#include <complex>
#include <gtest/gtest.h>

namespace {

TEST(HlsFaults, ASmallNegativeRealBecomesOne) {
  EXPECT_EQ(ap_int<8>(-0.25).to_int(), 1);
  EXPECT_EQ(ap_uint<100>(-1e-40f).to_int(), 1);
  EXPECT_EQ(ap_int<8>(-0.5).to_int(), 0);
  EXPECT_EQ(ap_int<8>(-0.0).to_int(), 0);
  ap_uint<8> bits = 0;
  bits(7, 4) = -0.25;
  EXPECT_EQ(bits.to_int(), 16);
}

TEST(HlsFaults, ANegativeFractionWithNoIntegerBitsBecomesMinusOne) {
  ap_fixed<4, 0> number = -0.125;
  EXPECT_EQ(number.to_int(), -1);
  EXPECT_EQ(ap_int<8>(number).to_int(), -1);
  EXPECT_EQ(number.to_ap_int_base(false).to_int(), 0);
  EXPECT_EQ((ap_fixed<4, 1>(-0.125).to_int()), 0);
}

TEST(HlsFaults, NativeValuesComeFromTheLow64Bits) {
  ap_int<100> big = ap_int<100>(1) << 80;
  EXPECT_EQ(big.to_double(), 0);
  EXPECT_EQ((big - 1).to_float(), -1);
  EXPECT_FALSE(big > 0.5);
  EXPECT_FALSE(big.to_bool());
  EXPECT_FALSE(bool(ap_fixed<100, 100>(big)));
}

TEST(HlsFaults, AFloatExponentWraps) {
  EXPECT_EQ((ap_fixed<4, 133>(0x1p130).to_float()), 0x1p-126f);
  EXPECT_EQ((ap_fixed<4, 133>(0x1p130).to_double()), 0x1p130);
}

TEST(HlsFaults, Quotients) {
  using Byte = ap_fixed<8, 8>;
  EXPECT_EQ((Byte(-128) / Byte(-1)).to_int(), -128);
  ap_uint<128> one = 1, dividend = -(one << 60), divisor = (one << 92) - 1;
  EXPECT_EQ((dividend / divisor).to_uint64(), 0xF00000000U);
}

TEST(HlsFaults, AWideProductLosesACarry) {
  ap_uint<129> ones("0x1ffffffffffffcbffffffffffffffffff");
  ap_int<194> exact = -((ap_int<194>(ones) << 34) + ones);
  EXPECT_TRUE(exact - ones * ap_int<65>(-0x400000001) == ap_int<194>(1) << 160);
}

TEST(HlsFaults, ReductionsAndRotations) {
  EXPECT_TRUE(ap_int<3>(-2).xor_reduce());
  EXPECT_TRUE(ap_int<4>(-2).xor_reduce());
  EXPECT_FALSE(ap_uint<128>(1).nand_reduce());
  EXPECT_EQ(ap_int<65>(-2).lrotate(1).to_int(), -1);
  EXPECT_EQ(ap_int<64>(-2).lrotate(1).to_int(), -3);
  ap_uint<8> bits = 0x08;
  EXPECT_FALSE(bits(3, 0).or_reduce());
  EXPECT_FALSE(bits(0, 3).xor_reduce());
  EXPECT_TRUE(bits(4, 3).and_reduce());
}

TEST(HlsFaults, LogicOnARangeChangesTheWholeNumber) {
  ap_uint<8> bits = 0x50, other = 0x83;
  bits(7, 4) |= ap_uint<4>(2);
  EXPECT_EQ(bits.to_int(), 0x52);
  bits(1, 0) ^= other(1, 0);
  EXPECT_EQ(bits.to_int(), 0xd1);
}

TEST(HlsReferences, AFixedPointRangeIsAnUnsignedLongLong) {
  ap_ufixed<8, 4> a = 1.5, b = 0.25;
  testing::StaticAssertTypeEq<decltype(a.range() << 8), ap_ulong>();
  EXPECT_EQ(a.range() << 8 | b.range(), 0x1804U);
  EXPECT_EQ(b.range() - a.range(), ap_ulong(-20));
  EXPECT_EQ((ap_uint<4>(1) + a.range()).length(), 65);
  EXPECT_EQ((b * a.range()).length(), 72);
  EXPECT_EQ(a.range(11, 4).to_int(), 1);
  a.range() = b;
  EXPECT_EQ(a.to_double(), 0.25);
}

TEST(HlsReferences, SomeOperatorsTakeThemAsNativeIntegers) {
  ap_uint<4> high = 9, low = 1;
  EXPECT_EQ(((high, low) << 1).to_int(), 0x22);
  EXPECT_EQ((high + (high, low)).length(), 65);
  EXPECT_EQ((high(3, 0) + low[0]).length(), 5);
  EXPECT_FALSE(std::less<>()(-1, high(3, 0)));
  EXPECT_TRUE(high(3, 0) > -1);
  ap_uint<64> ones = -1;
  ap_uint<128> wide = 0;
  wide(127, 0) = (ones, ones);
  EXPECT_EQ(wide.countLeadingZeros(), 64);
}

struct Undefined {
  static const int gain = 3;
};

TEST(HlsOperands, MayBeStaticMembersWithNoDefinition) {
  ap_fixed<8, 4> real = Undefined::gain;
  ap_uint<8> bits = Undefined::gain;
  EXPECT_EQ((real * Undefined::gain).to_int(), 9);
  EXPECT_TRUE(Undefined::gain == bits);
  bits <<= Undefined::gain;
  bits(1, 0) = Undefined::gain;
  EXPECT_EQ(bits.to_int(), 27);
}

TEST(HlsOperands, AreReadAfterBothAreEvaluated) {
  ap_int<8> number = 1;
  auto step = [&] { return (number = 10).to_int(); };
  EXPECT_EQ((number + step()).to_int(), 20);
}

TEST(HlsComplex, FitsEveryStepToItsParts) {
  using Part = ap_fixed<8, 4>;
  using Complex = std::complex<Part>;
  Complex a(1.5, -2), b(0.5, 1.25);
  EXPECT_TRUE(a * b == Complex(3.25, 0.875));
  EXPECT_TRUE(a / b == Complex(-0.9375, -1.5625));
  EXPECT_TRUE((a = Part(2)) == Part(2));
  std::complex<ap_int<8>> whole(7, -3);
  whole /= std::complex<ap_int<8>>(1, 1);
  EXPECT_EQ(whole.real().to_int(), 2);
  EXPECT_EQ(whole.imag().to_int(), -5);
}

TEST(HlsFaults, Text) {
  EXPECT_EQ(ap_uint<8>("0x10000000000000005").to_int(), 255);
  EXPECT_EQ(ap_uint<8>("1e2").to_int(), 1);
  EXPECT_EQ(ap_uint<8>("0x10", 10).to_int(), 10);
  EXPECT_EQ(ap_uint<72>(0x1f).to_string(16), "0x01F");
  EXPECT_EQ(ap_uint<72>(0).to_string(16), "0");
  std::ostringstream out;
  out << std::hex << ap_uint<8>(26) << ' ' << ap_ufixed<4, 2>(1.25).range();
  EXPECT_EQ(out.str(), "26 0b0101");
}

} // namespace
