// A `check` in which an engine may run other IR than the rest.
#pragma once

#include "check/Commands.h"

namespace bittrue {

struct CheckTask {
  Kernel kernel;
  CheckRequest request;
  Versions versions = {};
  /// Flags that the failure takes, and that no file may supply.
  std::vector<std::string> needs = {};
};

/// Whether the trials and the outputs of one fit the other.
bool haveSamePorts(const Signature &left, const Signature &right);

/// With `modelsCsim`, the interpreter on the typed reading stands in for C-sim.
/// That needs no compiler, but is only a forecast.
llvm::Expected<Report> runTask(const CheckTask &task, bool modelsCsim = false);

} // namespace bittrue
