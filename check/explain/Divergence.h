// Follows one output cell back through the interpreter's trace.
#pragma once

#include "check/explain/Probes.h"
#include "interp/observe/Trace.h"
#include "sim/Engine.h"
#include "support/Explanation.h"

namespace bittrue {

/// Makes the other engine with those probes in its program.
using Prober = std::function<llvm::Expected<std::unique_ptr<Engine>>(
    llvm::ArrayRef<Probe>, const Trace &)>;

/// Sets the steps from the op at which the engine named `name` parts from the
/// interpreter to the cell, or else a remark on why there are none.
void findDivergence(const Kernel &kernel, const Trial &trial, OutputCell cell,
                    llvm::StringRef name, const Prober &prober,
                    Explanation &explanation);

/// Sets the steps to the last few ops that the cell's value depends on.
void findOrigins(const Kernel &kernel, const Trial &trial, OutputCell cell,
                 Explanation &explanation);

Reading readingOf(llvm::StringRef name, const Tensor &tensor, size_t cell);

} // namespace bittrue
