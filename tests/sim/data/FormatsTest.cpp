#include "ir/TextFile.h"
#include "sim/data/Write.h"
#include "tests/sim/data/Fixtures.h"

#include <random>

namespace bittrue::fixtures {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::StartsWith;
using Table = DataFiles;
using Npy = DataFiles;
using Write = DataFiles;

TEST_F(Table, ReadsFilesAsUsersSaveThem) {
  for (const std::string &text : std::vector<std::string>{
           "1,-2,3\n4,5,16\n", "\xEF\xBB\xBF"s + "1,-2,3\r\n\r\n4,5,16\r\n",
           "1,-2,3\r4,5,16",
           "\xFF\xFE"s + "1\0,\0-\0"s + "2\0,\0"s + "3\0,\0"s + "4\0,\0"s +
               "5\0,\0"s + "1\0"s + "6\0"s,
           "# made by tb.cpp\n1 -2 3 // first\n% more\n  4\t5   0x10\n",
           "a,b,c\n1,-2,3\n4,5,16",
           "Run 7; final, really\nx;y;z\n1;-2,0;3\n;;\n4;5;16",
           "Table 1\n1 -2 3\n4 5 16", "\"1\", \"-2\", \"3\",\n4,5,16,\n",
           ",0,1,2\n0,1,-2,3\n1,4,5,16", "1\n-2\n3\n4\n5\n16", "1 -2 3 4\n5 16",
           "{{1, -2, 3},\n {4, 5, 16}};", "1.000e+00 -2.0 +3\n4 5 1.6e1",
           "01 fe 03\n04 05 10"}) {
    EXPECT_EQ(read("a.dat", text, i8, {2, 3}), "[[1, -2, 3], [4, 5, 16]]")
        << text;
    EXPECT_TRUE(warnings.empty()) << text;
  }
}

TEST_F(Table, NamesWhatIsWrong) {
  for (const auto &[text, message] :
       std::vector<std::pair<std::string, std::string>>{
           {"1,2\n3,4\n5,6",
            ":1:1: arg0 needs 2x3 values, but the file has 3 lines of 2"},
           {"1,2,3\n4,5", ":2:1: arg0 needs 2x3 values, but the file has 5: 2 "
                          "on this line and 3 on the first"},
           {"1,2\n3,4,5,6", ":2:1: arg0 needs 2x3 values"},
           {"1,x,3\n4,5,6", ":1:3: arg0[0][1] is 'x', which is not a number"},
           {"1,2,3\n4,abc,6", ":2:3: arg0[1][1] is 'abc', which is not a "
                              "number; hexadecimal needs"},
           {"1,,3\n4,5,6", ":1:3: arg0[0][1] has no value"},
           {"1,2,3\n4,5,\"1,000\"",
            ":2:6: arg0[1][2] is '1,000', which is not a number; write"},
           {"1,2,3\n4,5,6\ntotal", ":3:1: 'total' is not a number"},
           {"0,1,2\n1,2,3\n4,5,6",
            ":1:1: arg0 needs 2x3 values, but the file has 3 lines of 3; if "
            "the first is a header"},
           {"# nothing\n",
            ": arg0 needs 2x3 values, but the file has no numbers"},
           {"PK\3\4\0\0"s, ": this is neither text nor a .npy file"}})
    EXPECT_THAT(read("a.csv", text, i8, {2, 3}), StartsWith("a.csv" + message));
}

TEST_F(Table, DropsNoCellOfADynamicPortInSilence) {
  EXPECT_THAT(read("a.csv", "1\n#DIV/0!\n3", i8, {dynamicSize}),
              StartsWith("a.csv:2:1: arg0[1] is '#DIV/0!'"));
  EXPECT_THAT(read("a.csv", "1\n\"\"\n3", i8, {dynamicSize}),
              HasSubstr("arg0[1] has no value"));
  EXPECT_EQ(read("a.csv", "v\nn/a\n3", i8, {dynamicSize}), "[3]");
  EXPECT_EQ(warnings.size(), 1U);
}

TEST_F(Table, ReadsHexWhenToldAndWarnsWhenInDoubt) {
  Signature signature = taking({{u8, {3}}});
  std::string file = save("a.dat", "01 10 11");
  EXPECT_EQ(read({"arg0=hex:" + file}, signature), "[1, 16, 17]");
  EXPECT_EQ(read({file}, signature), "[1, 10, 11]");
  EXPECT_EQ(warnings.size(), 1U);
  EXPECT_EQ(read("a.dat", "a\n10\nff", u8, {3}), "[10, 16, 255]");
  EXPECT_EQ(warnings.size(), 1U);
  EXPECT_EQ(read("a.hex", "a\n1e1\n0b1", i32, {2}), "[481, 177]");
  EXPECT_EQ(read("a.dat", "0x3F800000", f32, {}), "1");
}

std::string npy(const std::string &descr, const std::string &shape,
                const std::string &data, bool fortran = false,
                char version = 1) {
  std::string header = "{'descr': '" + descr +
                       "', 'fortran_order': " + (fortran ? "True" : "False") +
                       ", 'shape': (" + shape + "), }\n";
  return "\x93NUMPY"s + version + '\0' + static_cast<char>(header.size()) +
         std::string(version == 1 ? 1 : 3, '\0') + header + data;
}

TEST_F(Npy, ReadsEveryLayout) {
  EXPECT_EQ(read("a.npy", npy(">i2", "2,", "\xFF\xFE\1\0"s), i32, {2}),
            "[-2, 256]");
  EXPECT_EQ(
      read("a.npy", npy("<u2", "2L,", "\xFF\xFE\1\0"s, false, 3), i32, {2}),
      "[65279, 1]");
  EXPECT_EQ(
      read("a.npy", npy("|i1", "2, 3", "\1\4\2\5\3\6", true, 2), i8, {2, 3}),
      "[[1, 2, 3], [4, 5, 6]]");
  EXPECT_EQ(read("a.npy", npy("|b1", "", "\1"), i8, {}), "1");
  EXPECT_EQ(read("a.npy", npy("<f2", "1,", "\0\x3E"s), f64, {1}), "[1.5]");
  EXPECT_EQ(read("a.npy", npy(">c8", "", "\x40\0\0\0\0\0\0\0"s), i8, {}), "2");
  EXPECT_EQ(
      read("a.npy", npy("<V2", "", "\xC0\x3F"), ElementType::bfloat(), {}),
      "1.5");
  long double wide = 0x1p63L + 1;
  EXPECT_EQ(
      read("a.npy",
           npy("<f16", "", {reinterpret_cast<char *>(&wide), sizeof wide}),
           ElementType::integer(64, false), {}),
      "\"9223372036854775809\"");
}

TEST_F(Npy, NamesWhatIsWrong) {
  for (const auto &[bytes, message] :
       std::vector<std::pair<std::string, std::string>>{
           {npy("<i2", "2,", "\0\0\0\1"s), "arg0[1] is '256', but Int(8)"},
           {npy("|i1", "3,", "123"),
            "arg0 needs 2 values, but the file has 3 values"},
           {npy("|i1", "2,", "1"), "the header promises 2 bytes"},
           {npy("|O", "2,", "12"), "dtype '|O' does not hold plain numbers"},
           {npy("|i1", "4294967296, 4294967296", ""),
            "the array has more than the limit"}})
    EXPECT_THAT(read("a.npy", bytes, i8, {2}), StartsWith("a.npy: " + message));
  std::string whole = npy("|i1", "2,", "12");
  for (size_t size = 6; size < whole.size() - 2; ++size)
    EXPECT_THAT(read("a.npy", whole.substr(0, size), i8, {2}),
                HasSubstr("damaged"));
}

TEST_F(Write, ReadsBackWhatItWrote) {
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed)
  for (ElementType type :
       {u8, ElementType::integer(1, false), ElementType::integer(33, true),
        ElementType::integer(300, true), ElementType::fixed(40, 37, true),
        ElementType::fixed(90, 70, false), ElementType::fixed(9, -60, true),
        ElementType::bfloat(), f32, f64})
    for (const Shape &shape : std::vector<Shape>{{}, {5}, {3, 1}, {2, 3, 4}})
      for (const char *name :
           {"a.npy", "a.json", "a.csv", "a.tsv", "a.dat", "a.hex"}) {
        if (type.width > 64 && name == "a.npy"s)
          continue;
        Tensor tensor(type, shape);
        llvm::for_each(tensor.bytes(), [&](uint8_t &byte) { byte = random(); });
        tensor.clearPadding();
        ASSERT_EQ(toString(writeTensor(path(name), tensor)), "");
        ASSERT_EQ(read({"arg0=" + path(name)}, taking({{type, shape}})),
                  show(tensor))
            << name << ' ' << toString(type);
        ASSERT_TRUE(warnings.empty()) << warnings[0].message;
      }
}

TEST_F(Write, GivesNpyTheHeaderThatNumpyDoes) {
  ASSERT_EQ(
      toString(writeTensor(path("a.npy"),
                           withBits(ElementType::integer(9, true), {1}, {-2}))),
      "");
  std::string header =
      "{'descr': '<i2', 'fortran_order': False, 'shape': (1,), }";
  header.resize(117, ' ');
  EXPECT_EQ(llvm::cantFail(readFile(path("a.npy"))),
            "\x93NUMPY\1\0v\0"s + header + "\n\xFE\xFF");
}

TEST_F(Write, RefusesAndLeavesNoFile) {
  Tensor wide = withBits(ElementType::integer(80, false), {}, {-1});
  for (const auto &[name, message] :
       std::map<std::string, std::string>{{"a.npy", "no NumPy dtype"},
                                          {"a.xlsx", "must end in"},
                                          {"none/a.csv", "cannot write"}}) {
    EXPECT_THAT(toString(writeTensor(path(name), wide)), HasSubstr(message));
    EXPECT_FALSE(llvm::sys::fs::exists(path(name)));
  }
}

} // namespace
} // namespace bittrue::fixtures
