#include "data/Print.h"
#include "tests/data/Fixtures.h"

#include <bit>
#include <random>

namespace bittrue::fixtures {
namespace {

Number number(llvm::StringRef text) { return Number::parse(text).value(); }

TEST(Number, ParsesExactly) {
  for (const auto &[text, exact] : std::map<std::string, std::string>{
           {"010", "10"},
           {"+5.", "5"},
           {"-.250", "-0.25"},
           {"-0.0", "-0"},
           {"12e-3", "0.012"},
           {"1E+25", "10000000000000000000000000"},
           {"0xffFFffFFffFFffFF1", "295147905179352825841"},
           {"-0b101", "-5"},
           {"0x1.8p-1", "0.75"},
           {"-Infinity", "-inf"},
           {"NaN", "nan"}})
    EXPECT_EQ(toString(number(text)), exact);
  for (const char *text : {"", "-", ".", "e5", "1e", "1e+-2", "+-1", "0x", "1 ",
                           "1.2.3", "0b2", "ff", "1e999999999"})
    EXPECT_FALSE(Number::parse(text)) << text;
  EXPECT_EQ(toString(Number(-2, 6)), "-1/3");
}

TEST(Number, OrdersByValue) {
  std::vector<const char *> rising = {"-inf", "-2.5", "-2", "0",
                                      "0.1",  "3",    "inf"};
  for (auto [i, a] : llvm::enumerate(rising))
    for (auto [j, b] : llvm::enumerate(rising))
      EXPECT_TRUE((number(a) <=> number(b)) == (i <=> j)) << a << ' ' << b;
  EXPECT_TRUE(number("-0") == number("0"));
  EXPECT_TRUE(number("nan") == number("-nan"));
  EXPECT_FALSE(number("nan") <= number("inf"));
  EXPECT_FALSE(number("0.1") == Number::fromDouble(0.1));
}

TEST(Number, FloorsTowardMinusInfinity) {
  EXPECT_EQ(number("-0.1").floor(3), -1);
  EXPECT_EQ(number("-0.125").floor(3), -1);
  EXPECT_EQ(number("-9").floor(-2), -3);
  EXPECT_EQ(number("2.9").floor(), 2);
}

TEST(Number, RoundsDecimalsAsTheCLibraryDoes) {
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed)
  for (int i = 0; i < 3000; ++i) {
    int reach = i % 2 ? 350 : 60;
    std::string text = "-" + std::to_string(random() >> random() % 64) + "e" +
                       std::to_string(int(random() % (2 * reach)) - reach);
    ASSERT_EQ(number(text).toFloat(f64),
              std::bit_cast<uint64_t>(std::strtod(text.c_str(), nullptr)))
        << text;
    ASSERT_EQ(number(text).toFloat(f32),
              std::bit_cast<uint32_t>(std::strtof(text.c_str(), nullptr)))
        << text;
  }
  // Through a double, this would land on a tie and go down.
  EXPECT_EQ(number("16777217.0000000001").toFloat(f32), 0x4B800001U);
}

TEST(ToJson, KeepsEveryValueExact) {
  BigInt limit = BigInt(1) << 53;
  EXPECT_EQ(show(withBits(ElementType::integer(70, true), {3},
                          {-limit, limit + 1, 2 * limit})),
            R"([-9007199254740992, "9007199254740993", "18014398509481984"])");
  EXPECT_EQ(
      show(withBits(ElementType::fixed(60, 2, true), {2}, {-3, limit + 1})),
      R"([-0.75, "2251799813685248.25"])");
  EXPECT_EQ(show(withBits(ElementType::fixed(4, -2, false), {}, {15})), "60");
  EXPECT_EQ(show(withBits(f32, {2, 2},
                          {0x80000000, 0x7FC00000, 0xFF800000, 0x3DCCCCCD})),
            R"([[-0.0, "nan"], ["-inf", 0.10000000149011612]])");
  Tensor partial = withBits(u8, {2}, {200, 1});
  partial.markUnwritten(1);
  EXPECT_EQ(show(partial), "[200, null]");
  EXPECT_EQ(show(Tensor(u8, {2, 0})), "[[], []]");
}

TEST(CellName, SubscriptsRowMajor) {
  EXPECT_EQ(cellName("ret0", {2, 3}, 5), "ret0[1][2]");
  EXPECT_EQ(cellName("ret0", {}, 0), "ret0");
}

TEST(Print, FormatsScalars) {
  Tensor minus = withBits(i8, {}, {-42});
  Tensor real = withBits(ElementType::fixed(8, 2, true), {}, {11});
  Tensor wide = withBits(ElementType::integer(80, false), {}, {-1});
  EXPECT_EQ(formatPrinted({"%d|%5d|%-5d|%05d|%#x|%X\n", std::vector(6, minus)}),
            "-42|  -42|-42  |-0042|0xd6|D6\n");
  EXPECT_EQ(formatPrinted({"%.2f %d %+.1e 5%%", std::vector(3, real)}),
            "2.75 3 +2.8e+00 5%");
  EXPECT_EQ(formatPrinted({"%llu", {wide}}), "1208925819614629174706175");
  EXPECT_EQ(formatPrinted({std::nullopt, {real}}), "2.7500 ");
  EXPECT_EQ(formatPrinted({std::string("a\0b", 3), {}}), "a");
}

TEST(Print, LeavesOtherConversionsAsText) {
  EXPECT_EQ(
      formatPrinted({"%s %n %*d %99999999f %d %d %", {withBits(i8, {}, {7})}}),
      "%s %n %*d %99999999f 7 %d %");
}

TEST(Print, LaysOutAMemrefAsMlirDoes) {
  Tensor tensor =
      withBits(ElementType::fixed(8, 1, true), {2, 2}, {4, 0, 5, 10});
  EXPECT_EQ(formatPrinted({std::nullopt, {tensor}}),
            "Unranked Memref base@ = 0x0 rank = 2 offset = 0 sizes = [2, 2] "
            "strides = [2, "
            "1] data = \n[[2,   0], \n [2.5,   5]]\n");
  EXPECT_EQ(formatPrinted({"%.1f ", {tensor}}), "2.0 0.0 \n2.5 5.0 \n");
}

} // namespace
} // namespace bittrue::fixtures
