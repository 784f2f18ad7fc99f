#include "tests/data/Fixtures.h"

namespace bittrue::fixtures {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
using Inputs = DataFiles;

TEST_F(Inputs, ReadsJsonExactly) {
  std::string file = save("a=b.json", "\xEF\xBB\xBF"
                                      R"(// comment
    {"about": ["]", {"inputs": "\""}],
     "inputs": [[[255, -128], [true, "0x10"]], 36893488147419103233, [NaN, "-inf", -0.0],]})");
  EXPECT_EQ(
      read({file}, taking({{i8, {2, 2}},
                           {ElementType::integer(70, true), {}},
                           {f32, {3}}})),
      R"([[-1, -128], [1, 16]] "36893488147419103233" ["nan", "-inf", -0.0])");
}

TEST_F(Inputs, JoinsFlagsByNameOrLabel) {
  Signature signature = taking({{i8, {}}, {i8, {2}}});
  signature.arguments[1].label = "B";
  std::string json = save("in.json", R"({"inputs": [1, [2, 3]]})");
  std::string csv = save("b.csv", "4,5");
  EXPECT_EQ(read({json, "B=" + csv}, signature), "1 [4, 5]");
  EXPECT_EQ(
      read({save("named.json", R"({"inputs": {"B": [6, 7], "arg0": 8}})")},
           signature),
      "8 [6, 7]");
  EXPECT_THAT(read({"arg1=" + csv}, signature),
              StartsWith("no input for arg0, which needs one number of Int(8); "
                         "give it with --input arg0=FILE"));
  EXPECT_THAT(read({"C=" + csv}, signature),
              HasSubstr("no port is named 'C'; the kernel has arg0, arg1 (B)"));
  EXPECT_EQ(read({"B=" + csv, "arg1=" + csv}, signature),
            "--input gives arg1 (B) twice");
  EXPECT_THAT(read({csv}, signature), HasSubstr("say which port"));
  EXPECT_EQ(read({json, json}, signature), "1 [2, 3] | 1 [2, 3]");
  EXPECT_THAT(read({path("none.json")}, signature),
              StartsWith("none.json: cannot read"));
}

TEST_F(Inputs, SaysWhereJsonIsWrong) {
  for (const auto &[text, message] :
       std::vector<std::pair<std::string, std::string>>{
           {"{\"inputs\":\r\n [[1, 256]]}", "2:7: arg0[1] is '256', but Int(8) "
                                            "takes integers from -128 to 255"},
           {R"({"inputs": [[-129, 0]]})", "1:14: arg0[0] is '-129', but"},
           {R"({"inputs": [[0.5, 0]]})", "1:14: arg0[0] is '0.5', but"},
           {R"({"inputs": [["0x100", 0]]})",
            "1:15: arg0[0] is '0x100', but Int(8) has only 8 bits"},
           {R"({"inputs": [[1, null]]})", "1:17: arg0[1] has no value"},
           {R"({"inputs": [[1, "x"]]})",
            "1:18: arg0[1] is 'x', which is not a number"},
           {R"({"inputs": [[1, 2, 3]]})",
            "1:13: arg0 needs 2 values, but this is 3 values"},
           {R"({"inputs": [[[1], [2, 3]]]})",
            "1:19: arg0 has a list of 2 where the first is of 1"},
           {R"({"inputs": [[1, [2]]]})", "1:17: arg0 has a list where"},
           {R"({"inputs": [[[], 2]]})", "1:18: arg0 has a number where"},
           {R"({"inputs": [1, 2]})", "1:12: \"inputs\" lists 2 values"},
           {R"({"inputs": [], "inputs": []})",
            "1:26: the file has \"inputs\" twice"},
           {"[[1, 2]]", "1:1: --input needs a file like"},
           {R"({"inputs": [[1 2]]})",
            "1:16: not valid JSON: expected ',' or ']'"},
           {"{\"inputs\":\u00A0[[1, 2]]}",
            "1:11: not valid JSON: expected a value, but found the character "
            "U+00A0"},
           {"{\u201Cinputs\u201D: []}",
            "1:2: not valid JSON: expected a key in double quotes, but found "
            "the character U+201C"},
           {"/* {}", "1:1: not valid JSON: expected a value, but found a "
                     "comment with no end"},
           {R"({"inputs": [[1, 1e-32769]]})",
            "1:17: arg0[1] is '1e-32769', whose length or exponent is past the "
            "limit of 32768"},
           {R"({"inputs": [[1, )" + std::string(32769, '0') + "]]}",
            "1:17: arg0[1] is '" + std::string(48, '0') +
                "...', whose length or exponent is past"},
           {R"({"inputs": [[1, 0b12]]})",
            "1:17: arg0[1] is '0b12', which is not a number"},
           {R"({"inputs)", "1:2: not valid JSON: the string has no end"},
           {"", "1:1: not valid JSON: expected a value, but the file ends"},
           {std::string(100000, '['), "1:257: brackets nest deeper"}})
    EXPECT_THAT(read({save("in.json", text)}, taking({{i8, {2}}})),
                StartsWith("in.json:" + message));
}

TEST_F(Inputs, FillsDynamicSizes) {
  EXPECT_EQ(read("a.json", "[[1], [2]]", i8, {dynamicSize, dynamicSize}),
            "[[1], [2]]");
  EXPECT_EQ(read("a.dat", "1\n2\n3\n4", i8, {dynamicSize, 2}),
            "[[1, 2], [3, 4]]");
  EXPECT_EQ(read("a.json", "[]", i8, {dynamicSize, 2}), "[]");
  EXPECT_THAT(read("a.json", "[[1, 2, 3]]", i8, {dynamicSize, 2}),
              HasSubstr("needs ?x2 values, but this is 1x3 values"));
}

TEST_F(Inputs, QuantisesRealsWithOneWarning) {
  EXPECT_EQ(read("a.csv", "0.5, -0.1, 15.9, 0x81",
                 ElementType::fixed(8, 3, true), {4}),
            "[0.5, -0.125, 15.875, -15.875]");
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_EQ(warnings[0].message, "arg0[1] is '-0.1', which Fixed(8, 3) turns "
                                 "into -0.125; 1 more value changed too");
  EXPECT_EQ(warnings[0].location.column, 6U);
  EXPECT_THAT(read("a.csv", "nan", ElementType::fixed(8, 3, true), {}),
              HasSubstr("only finite"));
}

TEST_F(Inputs, RefusesWhatIsOutsideAFixedPointPort) {
  for (const char *text : {"8", "-8.01", "1e300"})
    EXPECT_THAT(read("a.csv", text, ElementType::fixed(8, 4, true), {}),
                HasSubstr("but Fixed(8, 4) takes numbers from -8 to 7.9375"));
  EXPECT_THAT(read("a.csv", "-0.01", ElementType::fixed(8, 4, false), {}),
              HasSubstr("from 0 to 15.9375"));
}

TEST_F(Inputs, TakesThePrintOfADoubleForThatDouble) {
  // The digits fall just short of 2^-30, which flooring would turn into 0.
  EXPECT_EQ(read("a.csv", "9.313225746154785e-10",
                 ElementType::fixed(32, 30, true), {}),
            "9.313225746154785e-10");
  EXPECT_TRUE(warnings.empty());
  EXPECT_EQ(
      read("a.csv", "9007199254740993.5", ElementType::fixed(60, 1, true), {}),
      "\"9007199254740993.5\"");
}

TEST_F(Inputs, RefusesAFloatThatOverflows) {
  EXPECT_THAT(read("a.csv", "70000", ElementType::floating(16), {}),
              HasSubstr("but f16 ends at 65504"));
}

llvm::Expected<std::vector<Answers>> answersFor(ElementType type,
                                                llvm::StringRef json) {
  Signature signature = taking({{i8, {1}}});
  signature.results.push_back(
      {"ret0", Port::Form::Memref, type, {dynamicSize}});
  // The inputs come last, so that the answers keep their columns.
  std::string whole = json.drop_back().str() + R"(, "inputs": [[0]]})";
  std::vector<Note> warnings;
  auto data = DataSet::read({.json = {whole, "e.json"}}, {signature}, warnings);
  return data ? data->answers(0) : data.takeError();
}

TEST(Answers, AreNotWrapped) {
  auto answers = llvm::cantFail(answersFor(
      i8,
      R"({"expected": {"arg0": [0], "ret0": [255, -1, null, "0xFF", 0]}})"));
  ASSERT_EQ(answers.size(), 2U);
  EXPECT_EQ(answers[1].output(), 1U);
  Tensor got = withBits(i8, {5}, {-1, -1, 9, -1, 0});
  got.markUnwritten(4);
  EXPECT_TRUE(answers[0].fits(got));
  EXPECT_FALSE(answers[0].fits(Tensor(i8, {4})));
  for (auto [cell, matches] :
       llvm::enumerate(std::array{false, true, true, true, false}))
    EXPECT_EQ(answers[0].matches(cell, got), matches) << cell;
  EXPECT_EQ(toString(answers[0].location(1)), "e.json:1:42");
}

TEST(Answers, AreRoundedToAFloatPort) {
  auto answers = llvm::cantFail(
      answersFor(f32, R"({"expected": {"ret0": [0.1, 0.1, "nan"]}})"));
  Tensor got = withBits(f32, {3}, {0x3DCCCCCD, 0x3DCCCCCC, 0xFFC00001});
  EXPECT_TRUE(answers[0].matches(0, got));
  EXPECT_FALSE(answers[0].matches(1, got));
  EXPECT_TRUE(answers[0].matches(2, got));
}

TEST(Answers, AreNotRoundedToInfinity) {
  auto answers = llvm::cantFail(
      answersFor(f32, R"({"expected": {"ret0": [1e39, "inf"]}})"));
  Tensor got = withBits(f32, {2}, {0x7F800000, 0x7F800000});
  EXPECT_FALSE(answers[0].matches(0, got));
  EXPECT_TRUE(answers[0].matches(1, got));
}

TEST(Answers, MustAnswerSomething) {
  for (const auto &[json, message] : std::map<std::string, std::string>{
           {R"({"expected": {}})", "no answer for any output"},
           {R"({"expected": 1})", "--expect needs a file like"},
           {R"({"expected": {"ret1": 1}})", "no port is named 'ret1'"},
           {R"({"expected": {"ret0": [" "]}})", "not a number"},
           {R"({"expected": {"ret0": ["?"]}})", "not a number"}})
    EXPECT_THAT(toString(answersFor(i8, json).takeError()), HasSubstr(message));
}

} // namespace
} // namespace bittrue::fixtures
