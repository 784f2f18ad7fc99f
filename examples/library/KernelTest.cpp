// Tests of a compiler's output, as its own test suite would have them.

#include <bittrue/GTest.h>

TEST(Filter, HlsComputesWhatTheIrDoes) {
  EXPECT_TRUE(bittrue::agrees("filter.mlir", {"--hls-source", "filter.cpp"}));
}

TEST(Average, SurvivesCanonicalization) {
  const char *ir = R"(
    func.func @average(%a: i6, %b: i6) -> i7 {
      %one = arith.constant 1 : i7
      %x = arith.extsi %a : i6 to i7
      %y = arith.extsi %b : i6 to i7
      %sum = arith.addi %x, %y : i7
      %half = arith.shrsi %sum, %one : i7
      return %half : i7
    })";
  EXPECT_TRUE(bittrue::irAgrees(ir, {"--pipeline", "canonicalize"}));
}
