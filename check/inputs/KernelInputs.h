// The order of a kernel's trials: random ones, with turns for sizes, landmarks
// and variations among them.
#pragma once

#include "check/inputs/Domain.h"
#include "check/inputs/Inputs.h"

namespace bittrue {

/// What `generateInputs` gives for a kernel that has too many inputs to run
/// them all. Among its `ports`, a pinned one has no cells.
std::unique_ptr<TrialSource> makeKernelInputs(const Kernel &kernel,
                                              std::vector<Port> ports,
                                              std::vector<Domain> domains,
                                              const InputOptions &options);

} // namespace bittrue
