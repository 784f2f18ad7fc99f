// The times of one run of `bench`, and reading them from its JSON.
#pragma once

#include "support/Error.h"

#include "llvm/ADT/MapVector.h"

#include <map>

namespace bittrue::timing {

/// The name of a timing starts with one of these.
constexpr llvm::StringLiteral compileGroup = "compile/", callGroup = "call/",
                              yardstickGroup = "yardstick/";
/// Of the JIT's compile.
constexpr llvm::StringLiteral stageNames[] = {"parse", "lower", "optimise",
                                              "codegen"};

/// The nanoseconds that an iteration took, in each repetition.
struct Timing {
  std::vector<double> total = {};
  std::map<llvm::StringRef, std::vector<double>> stages = {};
};
using Timings =
    llvm::MapVector<std::string, Timing, std::map<std::string, unsigned>>;

/// What was timed, and on what.
struct Setting {
  /// `@filter(19xUInt(8), 4xInt(5)) -> 16xUInt(8)`
  std::string kernel;
  /// Hashes of the IR and of the input's bits.
  std::string ir, input;
  /// Where the input came from, for people.
  std::string origin;
  /// LLVM's name for it.
  std::string processor;
  /// Whose C++ and headers C-sim ran; empty if it did not run.
  std::string csim;
};

/// Each member, under its key in JSON.
constexpr std::pair<llvm::StringLiteral, std::string Setting::*> settingKeys[] =
    {{"kernel", &Setting::kernel},       {"ir", &Setting::ir},
     {"input", &Setting::input},         {"origin", &Setting::origin},
     {"processor", &Setting::processor}, {"csim", &Setting::csim}};

struct Run {
  Setting setting;
  Timings timings;
};

/// From Google Benchmark's JSON.
llvm::Expected<Timings> parseTimings(llvm::StringRef json);
/// From a report of `bench`. A Refusal gives `name` as its file.
llvm::Expected<Run> parseRun(llvm::StringRef json, llvm::StringRef name);

} // namespace bittrue::timing
