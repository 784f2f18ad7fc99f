// What the installed headers make of faults, bad calls and a missing program.

#include <bittrue/GTest.h>

#include <gmock/gmock.h>

using testing::HasSubstr;

TEST(Agrees, FailsWithTheWholeReport) {
  auto result = bittrue::agrees("wrong-hint.mlir", {"--engines", "interp,jit"});
  EXPECT_FALSE(result);
  EXPECT_THAT(result.message(), HasSubstr("status 1\nwrong-hint.mlir:4:37: "));
  EXPECT_THAT(result.message(), HasSubstr("write extra_otypes = \"u\""));
}

TEST(Agrees, TakesAnyPathAsAPath) {
  for (std::string path : {"--help", "a 'b' $(c)"}) {
    auto result = bittrue::agrees(path);
    EXPECT_FALSE(result);
    EXPECT_THAT(result.message(), HasSubstr(path + ": error: cannot read"));
  }
}

TEST(Agrees, ReadsIrLargerThanAPipe) {
  auto result = bittrue::irAgrees(std::string(200000, '\n') + "nonsense");
  EXPECT_FALSE(result);
  EXPECT_THAT(result.message(), HasSubstr("status 2\n/dev/stdin:200001:1: "));
}

TEST(Call, KeepsTheStreamsApart) {
  bittrue::CallResult version = bittrue::call({"--version"});
  EXPECT_EQ(version.status, 0);
  EXPECT_THAT(version.output, HasSubstr("(LLVM 22."));
  EXPECT_EQ(version.errors, "");

  bittrue::CallResult refusal = bittrue::call({"lint", "absent.mlir"});
  EXPECT_EQ(refusal.status, 2);
  EXPECT_THAT(refusal.errors, HasSubstr("absent.mlir"));
}

TEST(Call, RefusesAnArgumentThatWouldBeCutShort) {
  EXPECT_EQ(bittrue::call({std::string("--version\0x", 11)}).status, 127);
}

struct OtherProgram : testing::Test {
  void TearDown() override { unsetenv("BITTRUE"); }
};

TEST_F(OtherProgram, IsNamedIfMissing) {
  setenv("BITTRUE", "/absent/bittrue", 1);
  auto result = bittrue::agrees("filter.mlir");
  EXPECT_FALSE(result);
  EXPECT_THAT(result.message(),
              HasSubstr("status 127\ncannot run /absent/bittrue: No such"));
}

TEST_F(OtherProgram, MayDieOfASignal) {
  setenv("BITTRUE", "sh", 1);
  bittrue::CallResult outcome =
      bittrue::call({"-c", "cat; kill -9 $$"}, "so far");
  EXPECT_EQ(outcome.status, 128 + 9);
  EXPECT_EQ(outcome.output, "so far");
}
