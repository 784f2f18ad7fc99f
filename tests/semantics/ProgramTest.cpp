// Each file under programs/ on every engine, and under vectors/ on all but
// C-sim. A line `// CASE: JSON` in it gives one input with its answers, worked
// out from the ops' definitions.
#include "check/compare/Compare.h"
#include "check/inputs/Inputs.h"
#include "tests/semantics/Subjects.h"

#include <filesystem>

namespace bittrue::running {
namespace {

std::vector<std::string> programFiles(const std::string &folder) {
  std::vector<std::string> paths;
  // Run from another folder, the suite is empty, which GoogleTest fails.
  std::error_code error;
  for (const auto &entry :
       std::filesystem::directory_iterator("tests/semantics/" + folder, error))
    paths.push_back(entry.path());
  std::ranges::sort(paths);
  return paths;
}

class Programs
    : public testing::TestWithParam<std::tuple<EngineUnderTest, std::string>> {
protected:
  void expectAnswers(llvm::StringRef json) {
    SCOPED_TRACE(json.str());
    llvm::MemoryBufferRef buffer(json, "case");
    std::vector<Note> warnings;
    DataSet data =
        must(DataSet::read({.json = buffer}, {kernel.declared}, warnings));
    ASSERT_TRUE(data.hasAnswers());
    Trial trial = must(data.trial(0));
    Outcome outcome = must(engine->run(trial)).at(0);
    ASSERT_TRUE(outcome.finished()) << outcome.finding->message;
    for (const Answers &answers : must(data.answers(0)))
      if (auto difference = comparer.compare(trial, outcome, answers))
        ADD_FAILURE() << answers.port().name << " differs in cell "
                      << difference->cell;
  }

  /// On generated inputs the reference is the interpreter with one lane.
  void expectAgreement() {
    std::vector<Trial> trials =
        must(generateInputs(kernel.declared, {.seed = 1}))->next(200);
    Interpreter reference =
        must(Interpreter::compile(kernel, {.useLanes = false}));
    if (!std::get<0>(GetParam()).tracksUndefined())
      std::erase_if(trials, [&](const Trial &trial) {
        return !reference.run(trial).front().finished();
      });
    ASSERT_FALSE(trials.empty());
    for (auto [trial, wanted, got] : llvm::zip_equal(
             trials, reference.run(trials), must(engine->run(trials)))) {
      ASSERT_EQ(got.status, wanted.status);
      if (wanted.finished())
        for (const Difference &difference :
             comparer.compare(trial, wanted, got, {}))
          FAIL() << "output " << difference.output << " differs";
    }
  }

  Kernel kernel = must(findKernel(must(Module::load(std::get<1>(GetParam())))));
  std::unique_ptr<Engine> engine = std::get<0>(GetParam()).make(kernel);
  Comparer comparer{kernel};
};

TEST_P(Programs, GiveTheRightAnswers) {
  unsigned cases = 0;
  for (llvm::StringRef line : llvm::split(kernel.module->source(), '\n'))
    if (line.consume_front("// CASE:")) {
      expectAnswers(line);
      ++cases;
    }
  EXPECT_GT(cases, 0U);
  expectAgreement();
}

std::string
nameOfProgram(const testing::TestParamInfo<Programs::ParamType> &info) {
  return std::get<0>(info.param).name +
         ("_" + std::filesystem::path(std::get<1>(info.param)).stem().string());
}

INSTANTIATE_TEST_SUITE_P(
    Semantics, Programs,
    testing::Combine(everyEngine(),
                     testing::ValuesIn(programFiles("programs"))),
    nameOfProgram);
INSTANTIATE_TEST_SUITE_P(
    SemanticsOfVectors, Programs,
    testing::Combine(enginesOfVectors(),
                     testing::ValuesIn(programFiles("vectors"))),
    nameOfProgram);

} // namespace
} // namespace bittrue::running
