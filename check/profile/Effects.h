// What each loss does to the outputs. docs/profiling.md has the method.
#pragma once

#include "check/Commands.h"
#include "check/profile/Sizing.h"
#include "report/Profile.h"

namespace bittrue {

/// Of a row of the ranking: its value, with only the losses that it is ranked
/// for.
using Losses = std::map<size_t, Metered>;

/// Both set the `effect` of as many ranked values as is affordable.
void measureEffects(const Kernel &kernel, InterpreterOptions options,
                    const Replay &replay, const Losses &losses,
                    Profile &profile);
llvm::Error measureCppEffects(const Kernel &kernel, const CheckRequest &request,
                              const CheckInputs &inputs, uint64_t calls,
                              Profile &profile);

} // namespace bittrue
