// Adds the checks to the LLVM IR that clang makes of a user's C++.
#pragma once

#include "sim/csim/plugin/Directives.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace csim::plugin {

struct CheckPlan {
  std::vector<std::string> usersFiles;
  Directives directives;
  /// What follows `globalsSymbol` in this source's.
  std::string source;
  bool observes;
  Span top;
  /// Where to write the IR as it is before the checks, for the prover.
  std::string bitcode;
};

/// Puts the checks ahead of all optimisation, at any level. They need the flags
/// that Compiler.cpp gives.
void scheduleChecks(llvm::PassBuilder &builder, CheckPlan plan);

} // namespace csim::plugin
