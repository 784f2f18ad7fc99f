#include "prove/Prover.h"

#include "interp/compile/Compile.h"
#include "ir/analysis/Promises.h"
#include "prove/Induction.h"

namespace bittrue::prove {
namespace {

constexpr uint64_t leastProvedCalls = 16, mostProvedCalls = 1024;
/// Most states show by then which of their cells go together.
constexpr uint64_t callsBeforeInduction = 3;

/// The sides, ready to run.
struct Stage {
  explicit Stage(const Problem &problem)
      : budget(problem.steps), decider(terms, budget, problem.threads) {
    runners.reserve(problem.sides.size());
    for (const Side &side : problem.sides) {
      auto programs =
          interp::compile(side.kernel, /*withLanes=*/false, nullptr);
      if (!programs) {
        llvm::handleAllErrors(
            programs.takeError(), [&](const LocatedError &error) {
              obstacle = {"cannot follow " + side.name + ": " + error.text,
                          error.location};
            });
        return;
      }
      Runner &runner = runners.emplace_back(side, std::move(programs->single));
      if (runner.program.leastSteps > problem.steps)
        obstacle = {"cannot follow " + side.name + ": " + budget.reason(),
                    side.kernel.location};
      runner.run = std::make_unique<Run>(
          terms, runner.program, budget, [this](Id condition) {
            Decision::Kind kind =
                decider.glance(terms[condition], 1 << 16).kind;
            if (kind == Answer::Kind::Unknown)
              kind = decider.decide(terms[condition], budget.left() / 8).kind;
            return kind != Answer::Kind::Never;
          });
    }
  }

  Terms terms;
  Budget budget;
  Decider decider;
  std::vector<Runner> runners;
  std::optional<Note> obstacle;
};

} // namespace

Conclusion prove(const Problem &problem) {
  Stage stage(problem);
  if (stage.obstacle)
    return {.obstacles = {*stage.obstacle}};
  Obligations obligations(problem, stage.terms, stage.budget, stage.decider,
                          /*isHypothetical=*/false);
  Induction induction(problem, stage.terms, stage.budget, stage.decider,
                      stage.runners);
  Conclusion &conclusion = obligations.conclusion;
  for (uint64_t calls = 1; obligations.call(stage.runners); ++calls) {
    if (induction.observe())
      break;
    conclusion.hasState = true;
    bool isLast = calls >= problem.calls.value_or(
                               std::clamp(induction.changingCells() + 2,
                                          leastProvedCalls, mostProvedCalls));
    if ((isLast || calls == callsBeforeInduction) && induction.holds())
      break;
    if (isLast) {
      conclusion.calls = calls;
      break;
    }
  }
  for (const Side &side : problem.sides)
    if (auto promise = side.isCpp || !conclusion.isProved()
                           ? std::nullopt
                           : findUncheckedPromise(*side.kernel.module))
      conclusion.obstacles.push_back({"cannot show that " + side.name +
                                          " keeps its promise of " +
                                          promise->first,
                                      promise->second});
  if (problem.isSomewhereUndefined)
    conclusion.obstacles.push_back(
        {problem.sides.front().name +
             " is undefined on some inputs; see --range",
         problem.sides.front().kernel.location});
  return std::move(conclusion);
}

} // namespace bittrue::prove
