// Making a failing input small enough to read.
#pragma once

#include "check/inputs/Domain.h"
#include "check/inputs/TrialSource.h"

namespace bittrue {

/// Shortens dynamic sizes, zeroes every cell that it can, and gives the others
/// their least magnitude; a float moves toward 1 instead. Values stay in their
/// domains, where "zero" is the value of least magnitude.
Trial shrinkTrial(Trial trial, llvm::ArrayRef<Port> ports,
                  llvm::ArrayRef<Domain> domains,
                  TrialSource::FirstFailing firstFailing, size_t attempts);

} // namespace bittrue
