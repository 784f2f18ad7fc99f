#include "check/inputs/Inputs.h"

#include "tests/data/Fixtures.h"

#include "llvm/ADT/Sequence.h"

#include <cmath>
#include <set>

namespace bittrue::fixtures {
namespace {

using Fault = std::function<bool(const Trial &)>;

std::vector<Trial> draw(const Signature &signature,
                        const InputOptions &options = {}) {
  return llvm::cantFail(generateInputs(signature, options))->next(SIZE_MAX);
}

int64_t countIf(const std::vector<Trial> &trials, const Fault &holds) {
  return llvm::count_if(trials, holds);
}

BigInt sum(const Tensor &tensor) {
  BigInt total;
  for (size_t cell = 0; cell < tensor.size(); ++cell)
    total += tensor.integer(cell);
  return total;
}

TEST(GeneratedInputs, DependOnTheSeedAlone) {
  Signature signature = taking({{i32, {4}}, {f32, {dynamicSize}}});
  auto source = llvm::cantFail(generateInputs(signature, {7, 50}));
  std::vector<Trial> pieces;
  for (size_t count : {1, 20, 100, 1})
    llvm::append_range(pieces, source->next(count));
  EXPECT_EQ(pieces.size(), 50U);
  EXPECT_FALSE(source->coveredEverything());
  EXPECT_TRUE(pieces == draw(signature, {7, 50}));
  EXPECT_FALSE(pieces == draw(signature, {8, 50}));
}

TEST(GeneratedInputs, FavourEdgesAtEveryWidth) {
  for (unsigned width : {13, 64, 65, 300}) {
    ElementType type = ElementType::integer(width, true);
    std::vector<Trial> trials = draw(taking({{type, {}}, {type, {}}}));
    BigInt top = BigInt(1) << (width - 1);
    for (const BigInt &edge : std::vector<BigInt>{0, 1, -1, -top, top - 1})
      EXPECT_GE(
          countIf(trials, [&](auto &t) { return t[0].integer(0) == edge; }), 10)
          << edge;
    EXPECT_GE(countIf(trials, [](auto &t) { return t[0] == t[1]; }), 50);
    EXPECT_GE(countIf(trials,
                      [&](auto &t) {
                        return t[0].integer(0) == -top && t[1].integer(0) == -1;
                      }),
              1);
    std::set<BigInt> distinct;
    for (const Trial &trial : trials)
      distinct.insert(trial[0].bits(0));
    EXPECT_GE(distinct.size(), 250U);
    EXPECT_LT(*distinct.rbegin(), 2 * top);
  }
}

TEST(GeneratedInputs, KeepFloatsMostlyModerate) {
  std::vector<Trial> trials = draw(taking({{f32, {16}}}));
  auto any = [](bool (*holds)(double)) {
    return [=](const Trial &trial) {
      return llvm::any_of(llvm::seq(16), [&](int cell) {
        return holds(floatValue(trial[0].word(cell), f32));
      });
    };
  };
  EXPECT_LE(countIf(trials, any([](double x) { return !(std::abs(x) < 200); })),
            200);
  EXPECT_GE(countIf(trials, any([](double x) { return std::isnan(x); })), 5);
  EXPECT_GE(countIf(trials, any([](double x) { return std::isinf(x); })), 5);
}

TEST(GeneratedInputs, KeepIndicesMostlyInBounds) {
  Signature signature = taking({{i32, {4}}, {i32, {4}}});
  signature.arguments[1].likelyBelow = 10;
  int64_t inBounds = countIf(draw(signature), [](const Trial &trial) {
    return llvm::all_of(llvm::seq(4),
                        [&](int cell) { return trial[1].word(cell) < 10; });
  });
  EXPECT_GE(inBounds, 800);
  EXPECT_LE(inBounds, 970);
}

TEST(GeneratedInputs, KeepDivisorsMostlyNonzero) {
  Signature signature = taking({{i8, {64}}});
  signature.arguments[0].likelyNonzero = true;
  int64_t withZero = countIf(draw(signature), [](const Trial &trial) {
    return llvm::is_contained(trial[0].bytes(), 0);
  });
  EXPECT_GE(withZero, 20);
  EXPECT_LE(withZero, 150);
}

TEST(GeneratedInputs, ShareOneDynamicSize) {
  std::set<int64_t> sizes;
  for (const Trial &trial : draw(taking(
           {{i8, {dynamicSize, 3}}, {i8, {dynamicSize, dynamicSize}}}))) {
    int64_t size = trial[0].shape()[0];
    ASSERT_EQ(trial[1].shape(), Shape({size, size}));
    sizes.insert(size);
  }
  EXPECT_EQ(sizes, std::set<int64_t>({1, 2, 3, 4, 5, 6, 7, 8}));
}

TEST(GeneratedInputs, FillTheirRangesAndStayInside) {
  for (const auto &[type, low, high] :
       std::vector<std::tuple<ElementType, std::string, std::string>>{
           {i32, "-5", "1000"},
           {u8, "3", "9"},
           {ElementType::fixed(16, 4, true), "-2.5", "-0.25"},
           {f32, "0.5", "4096"},
           {ElementType::integer(200, true), "-1e40", "1e50"}}) {
    std::set<Number> seen;
    for (const Trial &trial :
         draw(taking({{type, {8}}, {type, {8}}}),
              {1, 300, {llvm::formatv("arg1={0}:{1}", low, high)}}))
      for (size_t cell = 0; cell < 8; ++cell)
        seen.insert(Number::of(trial[1], cell));
    EXPECT_EQ(toString(*seen.begin()), toString(*Number::parse(low)));
    EXPECT_EQ(toString(*seen.rbegin()), toString(*Number::parse(high)));
  }
}

TEST(GeneratedInputs, RefuseBadRanges) {
  for (const auto &[range, message] :
       std::map<std::string, std::string>{{"arg0=5", "two numbers"},
                                          {"arg0=a:b", "two numbers"},
                                          {"arg0=5:4", "no value of Int(8)"},
                                          {"arg0=0:256", "from -128 to 127"},
                                          {"arg0=-1:200", "from -128 to 127"},
                                          {"arg1=0:1", "no port"}})
    EXPECT_THAT(
        toString(
            generateInputs(taking({{i8, {}}}), {0, 1, {range}}).takeError()),
        testing::HasSubstr(message));
}

TEST(GeneratedInputs, EnumerateASmallSpace) {
  Signature signature =
      taking({{ElementType::integer(3, true), {2}}, {i32, {}}});
  std::vector<std::string> ranges = {"arg1=-1:3"};
  EXPECT_EQ(inputSpaceSize(signature, {.ranges = ranges}), 320U);
  EXPECT_EQ(inputSpaceSize(taking({{i32, {2}}})), std::nullopt);
  EXPECT_EQ(inputSpaceSize(taking({{u8, {dynamicSize}}})), std::nullopt);
  EXPECT_EQ(draw({}).size(), 1U);

  auto source = llvm::cantFail(generateInputs(signature, {0, 320, ranges}));
  std::set<std::string> seen;
  for (int i = 0; i < 320; ++i) {
    ASSERT_FALSE(source->coveredEverything());
    Trial trial = source->next(1).at(0);
    ASSERT_TRUE(trial[1].integer(0) >= -1 && trial[1].integer(0) <= 3);
    seen.insert(show(trial));
  }
  EXPECT_EQ(seen.size(), 320U);
  EXPECT_TRUE(source->coveredEverything());
}

/// Shrinks the first generated trial that shows the fault.
Trial smallest(const Signature &signature, const Fault &fault,
               std::vector<std::string> ranges = {}, size_t attempts = 500) {
  auto source =
      llvm::cantFail(generateInputs(signature, {1, 1000, std::move(ranges)}));
  Trial trial;
  do
    trial = source->next(1).at(0);
  while (!fault(trial));
  size_t tried = 0;
  trial = source->shrink(
      trial,
      [&](llvm::ArrayRef<Trial> batch) -> std::optional<size_t> {
        tried += batch.size();
        const Trial *failing = llvm::find_if(batch, fault);
        return failing == batch.end() ? std::nullopt
                                      : std::optional(failing - batch.begin());
      },
      attempts);
  EXPECT_LE(tried, attempts);
  EXPECT_TRUE(fault(trial));
  return trial;
}

TEST(Shrinking, FindsTheLeastMagnitude) {
  Signature wide = taking({{ElementType::integer(300, true), {3}}});
  auto least = [&](bool (*holds)(const BigInt &),
                   std::vector<std::string> ranges = {}) {
    return show(smallest(
        wide, [&](auto &t) { return holds(t[0].integer(1)); },
        std::move(ranges)));
  };
  EXPECT_EQ(least([](auto &x) { return x >= 1000; }), "[0, 1000, 0]");
  EXPECT_EQ(least([](auto &x) { return x < -77777; }), "[0, -77778, 0]");
  EXPECT_EQ(least([](auto &x) { return abs(x) > 500; }), "[0, 501, 0]");
  EXPECT_EQ(least([](auto &x) { return x % 37 == 30; }), "[0, 30, 0]");
  EXPECT_EQ(least([](auto &x) { return x > 0 && (x & 0x1100) == 0x1100; }),
            "[0, 4352, 0]");
  EXPECT_EQ(least([](auto &x) { return x % 2 == 0; }, {"arg0=5:900"}),
            "[5, 6, 5]");
}

TEST(Shrinking, MovesEqualOperandsTogether) {
  EXPECT_EQ(show(smallest(
                taking({{i32, {}}, {i32, {}}}),
                [](auto &t) { return t[0] == t[1] && t[0].integer(0) > 300; })),
            "301 301");
}

TEST(Shrinking, PrefersPlainFloats) {
  auto least = [](bool (*holds)(double)) {
    return show(smallest(taking({{f32, {2}}}), [&](auto &t) {
      return holds(floatValue(t[0].word(0), f32));
    }));
  };
  EXPECT_EQ(least([](double x) { return x < 0; }), "[-1, 0]");
  EXPECT_EQ(least([](double x) { return x >= 100; }), "[100, 0]");
  EXPECT_EQ(least([](double x) { return std::isnan(x); }), "[\"nan\", 0]");
}

TEST(Shrinking, IsQuickOnLargeTensors) {
  Trial trial = smallest(
      taking({{i8, {128, 128}}, {i8, {128, 128}}}),
      [](auto &t) { return t[0].integer(777) * t[1].integer(9000) < 0; }, {},
      150);
  EXPECT_EQ(llvm::count(trial[0].bytes(), 0), 128 * 128 - 1);
  EXPECT_EQ(llvm::count(trial[1].bytes(), 0), 128 * 128 - 1);
  EXPECT_EQ(trial[0].integer(777) * trial[1].integer(9000), -1);
}

TEST(Shrinking, GathersASumInFewCells) {
  Trial trial =
      smallest(taking({{u8, {64}}}), [](auto &t) { return sum(t[0]) > 1000; });
  EXPECT_EQ(llvm::count(trial[0].bytes(), 0), 60);
  EXPECT_EQ(sum(trial[0]), 1001);
}

TEST(Shrinking, ShortensDynamicSizes) {
  EXPECT_EQ(show(smallest(taking({{i8, {dynamicSize, dynamicSize}}}),
                          [](auto &t) {
                            return t[0].shape()[0] > 1 &&
                                   t[0].word(t[0].shape()[1]) != 0;
                          })),
            "[[0], [1]]");
}

} // namespace
} // namespace bittrue::fixtures
