#include "tests/data/Fixtures.h"

#include "data/Write.h"

#include <random>

namespace bittrue::fixtures {
namespace {

using testing::HasSubstr;
using DataSets = DataFiles;

TEST_F(DataSets, AreWholeSamplesOfText) {
  for (const char *text :
       {"1 2\n3 4\n", "1\n2\n3\n4\n", "1,2,3,4", "a,b\r\n1,2\r\n3,4\r\n",
        ",0,1\n0,1,2\n1,3,4\n", "int x[2][2] = {{1, 2}, {3, 4}};"})
    EXPECT_EQ(read("a.csv", text, i8, {2}), "[1, 2] | [3, 4]") << text;
  EXPECT_EQ(read("a.dat", "1 2\n3\n4 5\n6\n", i8, {3}),
            "[1, 2, 3] | [4, 5, 6]");
  EXPECT_EQ(read("a.dat", "1 2\n3 4\n5 6\n7 8\n", i8, {2, 2}),
            "[[1, 2], [3, 4]] | [[5, 6], [7, 8]]");
  EXPECT_EQ(read("a.csv", "0,1\n2,3\n", i8, {2}), "[0, 1] | [2, 3]");
}

TEST_F(DataSets, RefuseTextThatMayBeSomethingElse) {
  for (const auto &[text, message] : std::map<std::string, std::string>{
           {"1 2 3\n4 5 6\n", "each sample starts a line"},
           {"1 2\n3 4\n5\n", "needs 2 values"},
           {"0,1\n5,6\n7,8\n", "the header that pandas writes"},
           {"ff 10\n10 20\n11 21\n", "'ff' is not a number"},
           {"ff fe\n10 20\n11 21\n", "a header or hexadecimal"},
           {"1 2\n3 400\n", "arg0[1] of sample 1 is '400'"}})
    EXPECT_THAT(read("a.csv", text, i8, {2}), HasSubstr(message)) << text;
  EXPECT_THAT(read("a.csv", "0,5\n1,6\n", i8, {}),
              HasSubstr("needs one number"));
}

TEST_F(DataSets, HaveALeadingAxis) {
  EXPECT_EQ(read("a.json", "[1, 2]", i8, {}), "1 | 2");
  EXPECT_EQ(read("a.json", "[[[1, 2], [3, 4]]]", i8, {2}), "[1, 2] | [3, 4]");
  EXPECT_EQ(read("a.json", "[[1, 2], [3, 4]]", i8, {dynamicSize}),
            "[1, 2] | [3, 4]");
  EXPECT_THAT(read("a.json", "[1, 2, 3, 4]", i8, {2}),
              HasSubstr("needs 2 values"));
  EXPECT_THAT(read("a.json", "[]", i8, {}), HasSubstr("needs one number"));
}

TEST_F(DataSets, JoinFilesAndRepeatSingleSamples) {
  Signature two = taking({{i8, {}}, {i8, {}}});
  std::string first = save("a.json", R"({"inputs": [[1, 2], 9]})");
  std::string second = save("b.json", R"({"calls": [{"inputs": [3, 8]}]})");
  EXPECT_EQ(read({first, second}, two), "1 9 | 2 9 | 3 8");
  EXPECT_EQ(read({first, second, "arg1=" + save("w.csv", "7")}, two),
            "1 7 | 2 7 | 3 7");
  EXPECT_THAT(read({first, "arg1=" + save("w.csv", "7 7 7")}, two),
              HasSubstr("3 samples for arg1, but 2 for arg0"));
  EXPECT_THAT(read({first, save("c.json", R"({"inputs": [3]})")}, two),
              HasSubstr("arg1 has an input in some calls"));
}

/// A .npy is converted by doubles where it can be, and text never is.
TEST_F(DataSets, MeanTheSameInNpyAndInText) {
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed)
  const ElementType stored[] = {i8,
                                u8,
                                i32,
                                ElementType::integer(64, true),
                                ElementType::integer(64, false),
                                f32,
                                f64};
  const ElementType ports[] = {ElementType::integer(1, false),
                               i8,
                               u8,
                               ElementType::integer(33, true),
                               ElementType::integer(64, true),
                               ElementType::fixed(8, 3, true),
                               ElementType::fixed(64, 40, false),
                               ElementType::floating(16),
                               ElementType::bfloat(),
                               f32};
  size_t accepted = 0;
  for (ElementType from : stored)
    for (int round = 0; round < 40; ++round) {
      Tensor number(from, {});
      int64_t whole = static_cast<int64_t>(random()) >>
                      (random() % 4 ? 55 + random() % 9 : random() % 64);
      if (from.isFloat())
        number.setWord(
            0, roundToFloat(std::ldexp(whole, -static_cast<int>(random() % 6)),
                            from));
      else
        number.setWord(0, whole);
      SampleWriter writer =
          llvm::cantFail(SampleWriter::open(path("a.npy"), 1));
      llvm::cantFail(writer.add(number));
      llvm::cantFail(writer.finish());
      std::string exact = toString(Number::of(number, 0));
      for (ElementType port : ports) {
        std::string plain = read({path("a.npy")}, taking({{port, {}}}));
        size_t warned = warnings.size();
        std::string slow =
            read({"dec:" + save("a.txt", exact)}, taking({{port, {}}}));
        if (slow.starts_with("a.txt")) {
          EXPECT_THAT(plain, testing::StartsWith("a.npy")) << exact;
          continue;
        }
        ++accepted;
        EXPECT_EQ(plain, slow) << exact << " as " << toString(port);
        EXPECT_EQ(warned, warnings.size()) << exact;
      }
    }
  EXPECT_GT(accepted, 1000U);
}

} // namespace
} // namespace bittrue::fixtures
