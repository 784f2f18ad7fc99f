// An engine that is registered here, and nowhere else, serves every command.
#include "check/Reproducer.h"
#include "fuzz/campaign/Tester.h"
#include "tests/data/Fixtures.h"

namespace bittrue::fixtures {
namespace {

/// The interpreter, but for the lowest bit of each output.
class FlippingEngine final : public Engine {
public:
  explicit FlippingEngine(std::unique_ptr<Engine> inner)
      : inner(std::move(inner)) {}

  llvm::Expected<std::vector<Outcome>>
  run(llvm::ArrayRef<Trial> trials) override {
    std::vector<Outcome> outcomes = llvm::cantFail(inner->run(trials));
    for (Outcome &outcome : outcomes)
      for (Tensor &output : outcome.outputs)
        if (output.size())
          output.bytes()[0] ^= 1;
    return outcomes;
  }

private:
  std::unique_ptr<Engine> inner;
};

EngineKind flipping() {
  static const EngineKind kind = registerEngine(
      {.name = "flipping",
       .make = [](const Kernel &kernel, const EngineOptions &options)
           -> llvm::Expected<std::unique_ptr<Engine>> {
         auto inner = makeEngine(EngineKind::Interp, kernel, options);
         if (!inner)
           return inner;
         return std::make_unique<FlippingEngine>(std::move(*inner));
       }});
  return kind;
}

class Registry : public DataFiles {
protected:
  KernelFile identity() const {
    return {save("k.mlir", "func.func @f(%a: i8) -> i8 { return %a : i8 }")};
  }
};

TEST_F(Registry, AnEngineIsChecked) {
  Report report = llvm::cantFail(
      checkFile({.kernel = identity(), .options = {.engines = {flipping()}}}));
  EXPECT_THAT(report.engines, testing::ElementsAre("interp", "flipping"));
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_THAT(report.findings[0].message,
              testing::StartsWith("flipping and interp differ in ret0"));
  EXPECT_EQ(findEngine("flipping"), flipping());
  EXPECT_THAT(defaultEngines(), testing::Not(testing::Contains(flipping())));
}

TEST_F(Registry, AnEngineIsRun) {
  Report report =
      llvm::cantFail(runFile({.kernel = identity(),
                              .engine = flipping(),
                              .inputs = {save("a.csv", "4\n7\n")}}));
  EXPECT_EQ(formatJson(report.outputs->at(0).value), "[5, 6]");
}

TEST_F(Registry, AnEngineIsFuzzedAndItsReproducerFailsAgain) {
  Assignment assignment{.indices = {0}, .reduces = true};
  assignment.settings.engines = {EngineKind::Interp, flipping()};
  std::string reproducer;
  llvm::cantFail(carryOut(
      assignment, [](const Case &) {},
      [&](const Verdict &verdict) {
        for (const auto &[key, failure] : verdict.tally.failures)
          reproducer = failure.samples.front().files.at(".mlir");
      }));
  ASSERT_THAT(reproducer, testing::HasSubstr(R"(["interp", "flipping"])"));
  Report again = llvm::cantFail(checkFile({{save("r.mlir", reproducer)}}));
  EXPECT_EQ(exitStatus(again), 1);
  EXPECT_THAT(again.engines, testing::Contains("flipping"));
}

} // namespace
} // namespace bittrue::fixtures
