#include "report/Report.h"
#include "report/Excerpt.h"
#include "report/Values.h"
#include "tests/data/Fixtures.h"

namespace bittrue::fixtures {
namespace {

using llvm::json::Array;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

std::string written(const Report &report, decltype(writeText) write = writeText,
                    bool colors = false) {
  std::string text;
  llvm::raw_string_ostream out(text);
  out.enable_colors(colors);
  write(report, out);
  return text;
}

Report clean() {
  return {.trials = TrialCounts{.compared = 990, .seed = 1},
          .engines = {"interp", "jit", "csim"}};
}

Report wrongHint() {
  Report report = clean();
  report.sources["k.mlir"] =
      "func @top() {otypes = \"s\"} {\r\n\t%B = memref.alloc() {unsigned}\r\n";
  report.findings.push_back(
      {.kind = Finding::Kind::Hint,
       .rule = "wrong-hint",
       .message = "ret0 is hinted signed",
       .location = {"k.mlir", 1, 14},
       .notes = {{"its buffer is unsigned", {"k.mlir", 2, 7}},
                 {"so 2 is read as -2"}},
       .fix = "write \"u\"",
       .example = Example{
           {{"arg0", Array{0, 1}}}, "ret0[1]", {{"interp", 2}, {"jit", -2}}}});
  return report;
}

TEST(TextReport, ReadsLikeACompiler) {
  EXPECT_EQ(written(wrongHint()),
            R"(k.mlir:1:14: error: ret0 is hinted signed [wrong-hint]
    1 | func @top() {otypes = "s"} {
      |              ^~~~~~
k.mlir:2:7: note: its buffer is unsigned
    2 |         %B = memref.alloc() {unsigned}
      |              ^~~~~~~~~~~~
  note: so 2 is read as -2
  on the input
    arg0 = [0, 1]
  ret0[1] is
    interp   2
    jit     -2
  fix: write "u"

1 error: compared interp, jit and csim on 990 inputs (seed 1)
)");
  EXPECT_THAT(written(wrongHint(), writeText, true), HasSubstr("31merror: "));
}

TEST(TextReport, ClaimsNoMoreThanWasCompared) {
  Report report = clean();
  EXPECT_EQ(written(report),
            "ok: interp, jit and csim agree on 990 inputs (seed 1)\n");
  report.trials = {
      .compared = 250, .undefined = 5, .overBudget = 1, .exhaustive = true};
  EXPECT_THAT(written(report),
              EndsWith("250 inputs; set aside 5 "
                       "undefined inputs and 1 input over budget\n"));
  report.findings.push_back(
      {Finding::Kind::Mismatch, Finding::Severity::Warning});
  EXPECT_THAT(written(report), HasSubstr("ok, 1 warning: compared interp"));

  report = clean();
  report.engines = {"interp"};
  report.skipped = {{"jit", "no lowering"}};
  EXPECT_EQ(written(report),
            "bittrue: warning: jit could not run: no lowering\n"
            "incomplete: only interp ran on 990 inputs (seed 1), so nothing "
            "was compared; jit could not run\n");
  report = clean();
  report.trials = {.overBudget = 2};
  EXPECT_EQ(
      written(report),
      "incomplete: nothing was compared; set aside 2 inputs over budget\n");
  EXPECT_EQ(written({.filesLinted = 2}), "ok: linted 2 files\n");
}

TEST(TextReport, ShowsARunInFull) {
  Tensor cube = withBits(i8, {2, 2, 2}, {1, 2, 3, 4, 5, 6, -70, 8});
  cube.markUnwritten(0);
  EXPECT_EQ(
      written({.outputs = {{{"ret0", toJson(cube)}}}, .printed = "a\x1B"}),
      R"(a\x1B
ret0 = [[[  ?,   2],
         [  3,   4]],
        [[  5,   6],
         [-70,   8]]]
)");
}

TEST(TextReport, AbbreviatesLargeTensors) {
  Tensor tensor(i32, {8, 8});
  EXPECT_EQ(abbreviateValue(toJson(tensor)), "8x8 values, all 0");
  tensor.setBits(28, -1);
  EXPECT_EQ(abbreviateValue(toJson(tensor)),
            "8x8 values, all 0 except [3][4] = -1");
  Tensor dense(i32, {1000});
  for (size_t cell = 0; cell < 1000; ++cell)
    dense.setWord(cell, cell);
  EXPECT_THAT(abbreviateValue(toJson(dense)),
              testing::MatchesRegex(
                  "1000 values: 0, 1, 2, .*, 32, \\.\\.\\. 967 more"));
}

TEST(Excerpt, KeepsTheCaretUnderItsByte) {
  Excerpt odd = excerpt("\xE4\xB8\xAD\x01\xFF x", 7);
  EXPECT_EQ(odd.line, "\xE4\xB8\xAD\\x01\\xFF x");
  EXPECT_EQ(odd.indent, 11U);
  Excerpt window =
      excerpt(std::string(5000, ' ') + "here" + std::string(5000, ' '), 5001);
  EXPECT_LT(window.line.size(), 200U);
  EXPECT_EQ(window.line.substr(window.indent, window.length), "here");
  EXPECT_EQ(excerpt("ab", 99).indent, 2U);
  EXPECT_EQ(excerpt("", 1).length, 1U);
}

using ErrorText = DataFiles;

TEST_F(ErrorText, QuotesTheFile) {
  std::string text, file = save("a.csv", "\xEF\xBB\xBFone,two");
  llvm::raw_string_ostream out(text);
  writeError(LocatedError({file, 1, 5}, "bad\ndetail"), out);
  writeError(LocatedError({file, 9, 1}, "past the end"), out);
  EXPECT_EQ(
      text,
      file +
          ":1:5: error: bad\n    1 | one,two\n      |     ^~~\n    detail\n" +
          file + ":9:1: error: past the end\n");
}

TEST(ExitStatus, RanksErrorsOverMissingEngines) {
  Report report = clean();
  report.findings.push_back(
      {Finding::Kind::Undefined, Finding::Severity::Warning});
  EXPECT_EQ(exitStatus(report), 0);
  report.skipped = {{"csim", "no compiler"}};
  EXPECT_EQ(exitStatus(report), 3);
  report.strict = true;
  EXPECT_EQ(exitStatus(report), 1);
  EXPECT_THAT(written(report, writeJson), Not(HasSubstr("\"warning\"")));
}

TEST(JsonReport, HoldsEverything) {
  Report report = wrongHint();
  report.findings[0].message = "bad \xFF";
  report.findings[0].notes.erase(report.findings[0].notes.begin());
  report.trials->seed = UINT64_MAX;
  report.skipped = {{"hls", "why", {"k.cpp", 3, 4}}};
  EXPECT_EQ(llvm::cantFail(llvm::json::parse(written(report, writeJson))),
            llvm::cantFail(llvm::json::parse(R"({
    "version": 1, "status": 1, "engines": ["interp", "jit", "csim"],
    "summary": "compared interp, jit and csim on 990 inputs (seed 18446744073709551615); hls could not run",
    "trials": {"compared": 990, "undefined": 0, "overBudget": 0,
               "exhaustive": false, "seed": "18446744073709551615"},
    "skipped": [{"engine": "hls", "reason": "why",
                 "location": {"file": "k.cpp", "line": 3, "column": 4}}],
    "findings": [{
      "kind": "hint", "severity": "error", "rule": "wrong-hint",
      "message": "bad \ufffd", "fix": "write \"u\"",
      "location": {"file": "k.mlir", "line": 1, "column": 14},
      "notes": [{"message": "so 2 is read as -2"}],
      "example": {"inputs": [[0, 1]], "cell": "ret0[1]",
                  "answers": {"interp": 2, "jit": -2}}}]})")));
}

} // namespace
} // namespace bittrue::fixtures
