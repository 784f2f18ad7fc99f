// Compares the bundled HLS types with the vendor's on generated expressions.
// It runs only if BITTRUE_VENDOR_HLS names the vendor's include folder.

#include "Build.h"
#include "Expressions.h"
#include "support/Installation.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

#include <cstdlib>
#include <fstream>
#include <gtest/gtest.h>

namespace bittrue {
namespace {

/// The first programs take their expressions from the forms, and the others go
/// twice through all pairings.
constexpr int expressionsPerProgram = pairings / 2;
constexpr int formPrograms = 6, programs = formPrograms + 4;

/// The lines that `source` prints when built on the headers in `include`. The
/// vendor's need NDEBUG, or they assert when rounding drops every bit.
std::vector<std::string> outputOn(const std::string &source,
                                  const std::string &include,
                                  const std::string &program) {
  if (!buildOn(include,
               {"-std=c++20", "-w", "-DNDEBUG", source, "-o", program})) {
    ADD_FAILURE() << "clang++-22 did not compile on " << include;
    return {};
  }
  std::string output = program + ".out", errors = program + ".err";
  EXPECT_EQ(llvm::sys::ExecuteAndWait(program, {program}, std::nullopt,
                                      {std::nullopt, output, errors}),
            0)
      << "on " << include;
  std::vector<std::string> lines;
  std::ifstream file(output);
  for (std::string line; std::getline(file, line);)
    lines.push_back(line);
  return lines;
}

class HlsVendor : public testing::TestWithParam<int> {};

TEST_P(HlsVendor, GivesTheSameTypesAndBits) {
  const char *vendor = std::getenv("BITTRUE_VENDOR_HLS");
  if (!vendor)
    GTEST_SKIP() << "BITTRUE_VENDOR_HLS does not name the vendor's headers";

  llvm::SmallString<128> created;
  ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("bittrue-hls", created));
  std::string folder(created), source = folder + "/main.cpp";
  SCOPED_TRACE("the programs are kept in " + folder);

  ExpressionGenerator generator(GetParam());
  std::vector<std::string> expressions;
  for (int i = 0; i < expressionsPerProgram; ++i) {
    int number = GetParam() * expressionsPerProgram + i;
    expressions.push_back(GetParam() < formPrograms
                              ? generator.line(number)
                              : generator.pairing(number));
  }
  std::ofstream(source) << "#define DRAWS " << drawsPerExpression
                        << expressionPrelude << llvm::join(expressions, "\n");

  auto theirs = outputOn(source, vendor, folder + "/vendor");
  auto ours = outputOn(source, bundledHlsInclude(), folder + "/bundled");
  ASSERT_EQ(theirs.size(), expressions.size() * drawsPerExpression);
  ASSERT_EQ(ours.size(), theirs.size());
  for (size_t i = 0, reported = -1; i < ours.size(); ++i) {
    size_t expression = i / drawsPerExpression;
    // The bundled headers may take more than the vendor's.
    if (ours[i] == theirs[i] || expression == reported ||
        theirs[i].ends_with(noSuchOperator))
      continue;
    reported = expression;
    ADD_FAILURE() << expressions[expression] << "\nvendor:  " << theirs[i]
                  << "\nbundled: " << ours[i];
  }
  if (!HasFailure())
    EXPECT_FALSE(llvm::sys::fs::remove_directories(folder));
}

INSTANTIATE_TEST_SUITE_P(Seeds, HlsVendor, testing::Range(0, programs));

} // namespace
} // namespace bittrue
