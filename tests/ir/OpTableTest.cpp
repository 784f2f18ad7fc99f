#include "ir/OpTable.h"

#include "interp/Interpreter.h"

#include <gtest/gtest.h>

namespace bittrue {
namespace {

TEST(OpTable, HasARowForEachOpOfTheInterpreter) {
  ASSERT_FALSE(Interpreter::supportedOps().empty());
  for (llvm::StringRef name : Interpreter::supportedOps())
    EXPECT_TRUE(rowOf(name)) << name.str();
  EXPECT_FALSE(rowOf("arith.unheard_of"));
}

TEST(OpTable, KnowsEveryDivisionOfIntegers) {
  for (llvm::StringRef name : Interpreter::supportedOps())
    if ((name.contains("div") || name.contains(".rem")) &&
        !name.ends_with("f") && !name.starts_with("llvm.f") &&
        !name.starts_with("linalg."))
      EXPECT_TRUE(rowOf(name)->facts & HasDivisor) << name.str();
}

} // namespace
} // namespace bittrue
