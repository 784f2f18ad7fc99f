// `bittrue check` as a GoogleTest assertion:
//
//   EXPECT_TRUE(bittrue::agrees("filter.mlir", {"--hls-source",
//   "filter.cpp"}));
//
// A failure prints the whole report. A refused call or an engine that could not
// run is a failure too, so EXPECT_FALSE does not show that a fault was found:
// for that, look at the status from `call`.

#ifndef BITTRUE_GTEST_H
#define BITTRUE_GTEST_H

#include "bittrue/Call.h"

#include <gtest/gtest.h>

namespace bittrue {
namespace detail {

inline testing::AssertionResult assertCheck(const std::string &path,
                                            std::vector<std::string> flags,
                                            std::string_view input) {
  bool looksLikeFlag = !path.empty() && path.front() == '-';
  flags.insert(flags.begin(), {"check", looksLikeFlag ? "./" + path : path});
  CallResult outcome = call(std::move(flags), input);
  return testing::AssertionResult(outcome.status == 0)
         << "bittrue check ended with status " << outcome.status << "\n"
         << outcome.output << outcome.errors;
}

} // namespace detail

/// Whether `bittrue check PATH FLAGS...` ends with status 0.
inline testing::AssertionResult agrees(const std::string &path,
                                       std::vector<std::string> flags = {}) {
  return detail::assertCheck(path, std::move(flags), {});
}

/// The same for IR that is in no file.
inline testing::AssertionResult irAgrees(std::string_view ir,
                                         std::vector<std::string> flags = {}) {
  return detail::assertCheck("/dev/stdin", std::move(flags), ir);
}

} // namespace bittrue

#endif
