#include "sim/garbage/Runs.h"

#include <gtest/gtest.h>

namespace bittrue {
namespace {

Tensor garbageOf(ElementType type, Garbage garbage, int64_t cells = 1) {
  Port port;
  port.type = type;
  port.shape = {cells};
  return tensorOfGarbage(port, garbage);
}

TEST(Garbage, HasTheExtremesOfEachInteger) {
  for (unsigned width : {1, 5, 8, 33, 64, 65, 128, 200})
    for (bool isSigned : {false, true}) {
      ElementType type = ElementType::integer(width, isSigned);
      BigInt end = BigInt(1) << (width - isSigned);
      EXPECT_EQ(garbageOf(type, {Garbage::Highest}).integer(0), end - 1);
      EXPECT_EQ(garbageOf(type, {Garbage::Lowest}).integer(0),
                isSigned ? -end : BigInt(0));
    }
}

TEST(Garbage, HasTheLargestFiniteFloats) {
  EXPECT_EQ(garbageOf(ElementType::floating(32), {Garbage::Highest}).word(0),
            0x7F7FFFFFU);
  EXPECT_EQ(garbageOf(ElementType::floating(16), {Garbage::Lowest}).word(0),
            0xFBFFU);
}

TEST(Garbage, ExtendsCellsByTheirSign) {
  int32_t cells[100];
  Garbage().fillCells(cells, 100, {4, 5, true, 0});
  EXPECT_EQ(*llvm::min_element(cells), -16);
  EXPECT_EQ(*llvm::max_element(cells), 15);
}

TEST(Garbage, ChangesWithTheTrialAlone) {
  ElementType type = ElementType::integer(32, true);
  Trial one{Tensor(type, {})}, other = one;
  other[0].setWord(0, 1);
  EXPECT_EQ(garbageOf(type, garbageFor(one), 8),
            garbageOf(type, garbageFor(Trial(one)), 8));
  EXPECT_NE(garbageOf(type, garbageFor(one), 8),
            garbageOf(type, garbageFor(other), 8));
}

} // namespace
} // namespace bittrue
