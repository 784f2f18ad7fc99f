// Adds the checks to the LLVM IR that clang makes of a user's C++.
#pragma once

#include "sim/csim/plugin/Directives.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace csim::plugin {

/// Puts the checks ahead of all optimisation, at any level. They need the flags
/// that Build.cpp gives.
void scheduleChecks(llvm::PassBuilder &builder,
                    std::vector<std::string> usersFiles, Directives directives);

} // namespace csim::plugin
