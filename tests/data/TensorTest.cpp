#include "data/Tensor.h"

#include <gtest/gtest.h>

using namespace bittrue;

TEST(Tensor, ReadsBitsBySign) {
  for (unsigned width : {2, 8, 33, 64, 65, 128, 300, 4096}) {
    Tensor tensor(ElementType::integer(width, true), {3});
    tensor.setBits(1, -2);
    EXPECT_EQ(tensor.integer(1), -2);
    EXPECT_EQ(tensor.bits(1), (BigInt(1) << width) - 2);
    EXPECT_EQ(tensor.bits(0), 0);
    EXPECT_EQ(tensor.bits(2), 0);
  }
}

TEST(Tensor, ClearsPadding) {
  for (unsigned width : {1, 8, 21, 65, 136}) {
    Tensor tensor(ElementType::integer(width, false), {2});
    llvm::fill(tensor.bytes(), 0xff);
    tensor.clearPadding();
    EXPECT_EQ(tensor.bits(1), (BigInt(1) << width) - 1);
  }
}
