#include "bench/timing/Comparison.h"

#include <gmock/gmock.h>

namespace bittrue::timing {
namespace {

using Series = std::vector<double>;

const Series quiet = {100, 101, 99, 100, 102, 98, 100, 101, 99, 100};
const Series noisy = {100, 160, 70, 130, 90, 180, 75, 110, 140, 85};
constexpr Allowance tenPercent = {.threshold = 0.1};

Series scaled(Series times, double factor) {
  for (double &time : times)
    time *= factor;
  return times;
}

TEST(Noise, MedianAndSpreadIgnoreOutliers) {
  EXPECT_EQ(median({7}), 7);
  EXPECT_EQ(median({4, 1, 3, 2}), 2.5);
  EXPECT_EQ(median({9000, 90, 100, 110, 1}), 100);
  EXPECT_DOUBLE_EQ(spread({9000, 90, 100, 110, 1}), 0.1);
  EXPECT_EQ(spread({5, 5, 5}), 0);
}

TEST(Noise, ASteadyChangeCountsOnlyBeyondTheThreshold) {
  EXPECT_EQ(judge(quiet, quiet, tenPercent), Verdict::Same);
  EXPECT_EQ(judge(scaled(quiet, 1.08), quiet, tenPercent), Verdict::Same);
  EXPECT_EQ(judge(scaled(quiet, 1.08), quiet, {0.02}), Verdict::Slower);
  EXPECT_EQ(judge(scaled(quiet, 1.15), quiet, tenPercent), Verdict::Slower);
  EXPECT_EQ(judge(quiet, scaled(quiet, 1.08), tenPercent), Verdict::Same);
  EXPECT_EQ(judge(quiet, scaled(quiet, 1.15), tenPercent), Verdict::Faster);
}

TEST(Noise, NoisyTimesMustChangeMore) {
  EXPECT_EQ(judge(scaled(noisy, 1.4), noisy, tenPercent), Verdict::Same);
  EXPECT_EQ(judge(scaled(noisy, 2), noisy, tenPercent), Verdict::Slower);
}

TEST(Noise, OutliersNeitherMakeNorHideARegression) {
  Series disturbed = quiet;
  disturbed[0] = disturbed[4] = disturbed[7] = 1e6;
  EXPECT_EQ(judge(disturbed, quiet, tenPercent), Verdict::Same);
  Series once = quiet;
  once[3] = 1e6;
  EXPECT_EQ(judge(scaled(quiet, 1.3), once, tenPercent), Verdict::Slower);
}

TEST(Noise, EqualTimesAreNoChangeAtAnyThreshold) {
  Series ticks(20, 40);
  EXPECT_EQ(judge(ticks, ticks, {0}), Verdict::Same);
}

// By the tables, the one-sided 1% value of U for 10 and 10 is 19.
TEST(Noise, TheRankTestMeetsItsTable) {
  Series others = {10, 20, 30, 40, 50, 60, 70, 80, 90, 100};
  Series loses18 = {15, 15, 101, 102, 103, 104, 105, 106, 107, 108};
  Series loses20 = {5, 5, 101, 102, 103, 104, 105, 106, 107, 108};
  EXPECT_TRUE(exceeds(loses18, others, 1));
  EXPECT_FALSE(exceeds(loses20, others, 1));
}

TEST(Noise, TheFewestRepetitionsAreJustEnough) {
  auto isSure = [](size_t count) {
    return exceeds(Series(count, 2), Series(count, 1), 1);
  };
  EXPECT_TRUE(isSure(fewestRepetitions));
  EXPECT_FALSE(isSure(fewestRepetitions - 1));
}

TEST(Noise, DriftExcusesAChangeButMakesNone) {
  Allowance slowMachine = {0.1, 1.2, 1.5}, fastMachine = {0.1, 0.5, 0.6};
  EXPECT_EQ(judge(scaled(quiet, 1.6), quiet, slowMachine), Verdict::Unsure);
  EXPECT_EQ(judge(scaled(quiet, 1.8), quiet, slowMachine), Verdict::Slower);
  EXPECT_EQ(judge(quiet, quiet, slowMachine), Verdict::Same);
  EXPECT_EQ(judge(quiet, quiet, fastMachine), Verdict::Same);
  EXPECT_EQ(judge(scaled(quiet, 0.5), quiet, fastMachine), Verdict::Same);
  EXPECT_EQ(judge(scaled(quiet, 0.4), quiet, fastMachine), Verdict::Faster);
}

Timings runOf(double interp, double jit, double machine = 1) {
  Timings timings;
  timings["call/interp"].total = scaled(quiet, interp);
  timings["call/jit-O2"].total = scaled(quiet, jit);
  timings["yardstick/steady"].total = quiet;
  timings["yardstick/touchy"].total = scaled(quiet, machine);
  return timings;
}

Comparison against(const Timings &now, const Timings &saved = runOf(1, 1)) {
  return llvm::cantFail(compareRuns(now, saved, "saved.json", 0.1));
}

TEST(Comparison, GoesByTheYardstickThatSlowedMost) {
  Comparison comparison = against(runOf(2, 3, /*machine=*/2));
  EXPECT_EQ(comparison.changes.size(), 2U);
  EXPECT_EQ(comparison.changes["call/interp"].verdict, Verdict::Unsure);
  EXPECT_EQ(comparison.changes["call/jit-O2"].verdict, Verdict::Slower);
}

TEST(Comparison, TheSameTimingMustBeSlowerEveryTime) {
  Comparison both = against(runOf(2, 2)), jit = against(runOf(1, 2));
  Comparison confirmed = confirm(confirm(both, jit), both);
  EXPECT_EQ(confirmed.measurements, 3U);
  EXPECT_EQ(confirmed.changes["call/interp"].verdict, Verdict::Same);
  EXPECT_EQ(confirmed.changes["call/jit-O2"].verdict, Verdict::Slower);
  EXPECT_EQ(confirm(against(runOf(2, 1)), jit).count(Verdict::Slower), 0U);
}

TEST(Comparison, OneBusySpellExcusesNothing) {
  auto after = [](std::initializer_list<Verdict> verdicts) {
    std::optional<Comparison> all;
    for (Verdict verdict : verdicts) {
      Comparison one;
      one.changes["call"] = {.verdict = verdict};
      all = all ? confirm(*all, one) : one;
    }
    return all.value().changes.at("call").verdict;
  };
  using enum Verdict;
  EXPECT_EQ(after({Unsure, Slower, Slower}), Slower);
  EXPECT_EQ(after({Slower, Slower, Unsure}), Slower);
  EXPECT_EQ(after({Unsure, Slower, Unsure}), Unsure);
  EXPECT_EQ(after({Slower, Same, Slower}), Same);
}

TEST(Comparison, NamesTheStageThatAddedMostTime) {
  Timings saved = runOf(1, 1), now = saved;
  saved["compile/jit-O2"] = {quiet, {{"parse", {1}}, {"codegen", {99}}}};
  now["compile/jit-O2"] = {scaled(quiet, 2),
                           {{"parse", {10}}, {"codegen", {190}}}};
  EXPECT_EQ(against(now, saved).changes["compile/jit-O2"].stage, "codegen");
}

} // namespace
} // namespace bittrue::timing
