#include "data/Write.h"
#include "support/TextFile.h"
#include "tests/data/Fixtures.h"

#include <random>

namespace bittrue::fixtures {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::StartsWith;
using Table = DataFiles;
using MemoryImage = DataFiles;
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
           "index,a,b,c\n0,1,-2,3\n1,4,5,16",
           "\ta\tb\tc\n0\t1\t-2\t3\n1\t4\t5\t16",
           "1u, -2.0f, 3L\n/* two */ 4.f, 8'd5, 8'h10"}) {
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
  for (const char *text : {"v\nn/a\n3",
                           "v\nerror\n3",
                           "NA\n3",
                           "-\n3",
                           "1O\n3",
                           "ff\n3",
                           "v=1\n3",
                           "\u22121\n3",
                           "x 1\n3",
                           "1.#INF\n3",
                           "16#FF#\n3",
                           "--1\n3",
                           "1,5\n2,25",
                           "0 10\n1 20",
                           "0e0 10\n1e0 20",
                           "index,v\n0,\n1,",
                           "t v\n5 10\n7 20",
                           "i,v\n0,10\n1,20",
                           "index,v\n1,10\n0,20",
                           "1 000\n3 000"})
    EXPECT_THAT(read("a.csv", text, f32, {dynamicSize}), StartsWith("a.csv:"))
        << text;
  for (const char *text :
       {"v\n10\n20\n30", "index,v\n0,10\n1,20\n2,30", ",0\n0,10\n1,20\n2,30",
        "10,20,\n30", "10 20\n30", "10.f\n20\n30"})
    EXPECT_EQ(read("a.csv", text, f32, {dynamicSize}), "[10, 20, 30]") << text;
}

TEST_F(Table, ReadsTheRadixThatItIsTold) {
  Signature signature = taking({{u8, {3}}});
  std::string file = save("a.dat", "01 10 11");
  EXPECT_EQ(read({"arg0=hex:" + file}, signature), "[1, 16, 17]");
  EXPECT_EQ(read({"bin:" + file}, signature), "[1, 2, 3]");
  EXPECT_EQ(read({"dec:" + file}, signature), "[1, 10, 11]");
  EXPECT_EQ(read("a.hex", "1e1\n0b1\n-10", i32, {3}), "[481, 177, -16]");
  EXPECT_EQ(read("a.mem", "10 2_0", i32, {2}), "[16, 32]");
  EXPECT_EQ(read("a.mem", "// dataradix=b\n10 11", i32, {2}), "[2, 3]");
  EXPECT_EQ(read("a.dat", "0x3F800000", f32, {}), "1");
  EXPECT_THAT(read({"bin:" + save("a.dat", "1 10 12")}, signature),
              HasSubstr("'12', which is not a number"));
}

TEST_F(Table, RefusesARadixThatIsInDoubt) {
  for (const auto &[name, text, flag] : std::vector<std::array<std::string, 3>>{
           {"a.dat", "01 10 11", "hex:, bin: or dec:"},
           {"a.dat", "10 3a 40", "hex:"},
           {"a.dat", "1a 3a 4f", "hex:"},
           {"a.dat", "10000000 11111111 10101010", "bin: or dec:"},
           {"a.mem", "00000001 00000010 0", "bin: or hex:"},
           {"a.csv", "1.000;2;3", "dec:"}})
    EXPECT_THAT(read(name, text, u8, {3}), HasSubstr(flag)) << text;
  EXPECT_EQ(read("a.csv", "1.125;0.5", f32, {2}), "[1.125, 0.5]");
  EXPECT_THAT(read("a.hex", "3fc0", f32, {}), HasSubstr("8 hex digits"));
}

TEST_F(Table, ReadsTheLiteralsOfCAndVerilog) {
  EXPECT_EQ(read("a.dat", "0.1f 0.1 1e2F 0x1.8p1f 2.5L", f64, {5}),
            "[0.10000000149011612, 0.1, 100, 3, 2.5]");
  EXPECT_EQ(
      read("a.dat", "10u 0xFFul 8'hFF 8'shFF -8'd3 'o17 4'b10_01", i32, {7}),
      "[10, 255, 255, -1, -3, 15, 9]");
  EXPECT_EQ(
      read("a.dat", "0x10 -0x10 8'd16 1", ElementType::fixed(8, 4, true), {4}),
      "[1, -1, 1, 1]");
  for (const char *text : {"10f", "-1u", "4'hFF", "8'hxx", "8'q1", "1'000"})
    EXPECT_THAT(read("a.dat", text, i32, {}), HasSubstr("not a number"))
        << text;
}

TEST_F(Table, ReadsACArray) {
  for (const char *text :
       {"#ifndef W\nT w[6];\n#else\nT w[6] = {1, 2, 3, 4,\n5, 6};\n#endif",
        "const int w[2][3] =\n{{1, 2,\n3}, /* 9 */ {4, 5, 6},};",
        "int w[N] = {\n1,\n2, 3, 4, 5, 6 };"})
    EXPECT_EQ(read("a.h", text, i8, {2, 3}), "[[1, 2, 3], [4, 5, 6]]") << text;
  for (const auto &[text, message] : std::map<std::string, std::string>{
           {"{{1, 2}, {3, 4}, {5, 6}}", "3 rows of 2"},
           {"int w[3][2] = {1, 2, 3, 4, 5, 6};", "declared with 3x2"},
           {"int w[8] = {1, 2, 3, 4, 5, 6};", "declared with 8"},
           {"int v[] = {1, 2, 3};\nint w[] = {4, 5, 6};", "a second array"}})
    EXPECT_THAT(read("a.h", text, i8, {2, 3}), HasSubstr(message));
}

TEST_F(MemoryImage, ReadsWordsByTheirRadixAndAddress) {
  for (const auto &[name, text] : std::vector<std::array<std::string, 2>>{
           {"a.coe", "; depth = 4\nmemory_initialization_radix=16; hex\n"
                     "memory_initialization_vector=\n10,\n20,\nff,\nff;"},
           {"a.txt",
            "MEMORY_INITIALIZATION_RADIX = 2; "
            "MEMORY_INITIALIZATION_VECTOR = 10000 100000 -1 11111111;"},
           {"a.coe", "Radix = 10;\nCoefficient_Width = 8;\nCoefData = 16, 32, "
                     "-1, -1.0;"},
           {"a.mif", "-- rom\nDEPTH=4; WIDTH=8; % 1 : 2; %\nADDRESS_RADIX=BIN;"
                     "DATA_RADIX=OCT;\nCONTENT BEGIN\n[0..11] : 377;\n"
                     "0 : 20 40;\nEND;"},
           {"a.mem", "@2 ff FF // the end\n@0\n10\n20"}})
    EXPECT_EQ(read(name, text, i8, {2, 2}), "[[16, 32], [-1, -1]]") << text;
  EXPECT_EQ(
      read("a.coe",
           "memory_initialization_radix=10;memory_initialization_vector=8;",
           ElementType::fixed(8, 4, true), {1}),
      "[0.5]");
}

TEST_F(MemoryImage, NamesWhatIsWrong) {
  for (const auto &[name, text, message] :
       std::vector<std::array<std::string, 3>>{
           {"a.coe", "coefdata=10,20;", "does not give its radix"},
           {"a.coe", "radix=7;coefdata=1;", "'7' is not a radix"},
           {"a.coe", "radix=16;coefdata=1;\n2;", "expected 'KEY = VALUE;'"},
           {"a.coe", "radix=16;coefficient_width=8;coefdata=ff;", "is a sign"},
           {"a.mem", "@0 12 @2 34", "no word for the address 0x1"},
           {"a.mem", "@ffffffffff 12", "no word for the address 0x0"},
           {"a.mem", "xx 12", "not a number"},
           {"a.hex", ":00000001FF", "Intel HEX"},
           {"a.mif", "DEPTH=2;CONTENT BEGIN 0:1;", "ends before its END"},
           {"a.mif", "DEPTH=2;CONTENT BEGIN [1..0]:1; END;", "lie outside"}})
    EXPECT_THAT(read(name, text, i32, {dynamicSize}), HasSubstr(message))
        << text;
  EXPECT_THAT(read({"bin:" + save("a.coe", "radix=16;coefdata=10;")},
                   taking({{i8, {1}}})),
              HasSubstr("gives another"));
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
  for (ElementType type : {ElementType::floating(16), f32, f64})
    EXPECT_EQ(read("a.npy", npy("<V2", "", "\xC0\x3F"), type, {}), "1.5");
  EXPECT_THAT(read("a.npy", npy("<V2", "", "\xC0\x3F"), i32, {}),
              HasSubstr("raw bytes"));
  EXPECT_THAT(read("a.npy", npy("<V1", "", "\x3C"), f32, {}),
              HasSubstr("raw bytes"));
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

llvm::Error writeTensor(llvm::StringRef path, const Tensor &tensor) {
  llvm::Expected<SampleWriter> writer = SampleWriter::open(path, 1);
  if (llvm::Error error = writer ? writer->add(tensor) : writer.takeError())
    return error;
  return writer->finish();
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
           {"a.npy", "a.json", "a.csv", "a.tsv", "a.dat", "a.hex", "a.mem"}) {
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

TEST_F(Write, SaysTheRadixOfHexThatLooksBinary) {
  ASSERT_EQ(toString(writeTensor(path("a.mem"), withBits(u8, {2}, {1, 16}))),
            "");
  EXPECT_EQ(read({path("a.mem")}, taking({{u8, {2}}})), "[1, 16]");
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
