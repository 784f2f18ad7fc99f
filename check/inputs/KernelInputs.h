// The order of a kernel's trials: random ones, with turns for sizes, landmarks
// and variations among them.
#pragma once

#include "check/inputs/Domain.h"
#include "check/inputs/Inputs.h"

namespace bittrue {

/// What `generateInputs` gives for a kernel that has too many inputs to run
/// them all.
std::unique_ptr<TrialSource> makeKernelInputs(const Kernel &kernel,
                                              std::vector<Domain> domains,
                                              const InputOptions &options);

} // namespace bittrue
