// What one call of a kernel can leave for the next.
#pragma once

#include "ir/Kernel.h"

#include <set>

namespace bittrue {

/// The cells of the globals that the kernel, or what it calls, may write.
uint64_t stateCells(const Kernel &kernel);
/// The same for all functions, in any dialect that keeps globals.
uint64_t stateCells(const Module &module);

/// Whether a call may leave anything for the next, in globals or in streams.
bool keepsState(const Kernel &kernel);

/// For each argument, whether a call may change it.
std::vector<bool> writtenArguments(const Kernel &kernel);

/// Those that are not constant.
std::set<std::string> publicGlobals(const Module &module);

} // namespace bittrue
