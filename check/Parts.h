// A file may hold more kernels than one: functions that nothing calls, and
// sections. docs/many.md describes how they are checked.
#pragma once

#include "check/Commands.h"

namespace bittrue {

/// Calls `examine` with the request for each of them.
llvm::Expected<Report> reportOnParts(
    CheckRequest request,
    llvm::function_ref<llvm::Expected<Report>(const CheckRequest &)> examine);

} // namespace bittrue
