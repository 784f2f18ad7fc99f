// Making the sizes of a failing input small.
#pragma once

#include "check/inputs/SizeSpace.h"
#include "check/inputs/TrialSource.h"

namespace bittrue {

/// The part of the tensor that has the given shape: the leading one, or else
/// the trailing one.
Tensor crop(const Tensor &tensor, const Shape &shape, bool keepsEnd = false);

/// Shortens one way after the other, to sizes that the kernel takes. `follows`
/// says for each variable that is a value whether it is cut down with them.
/// Returns how many of the attempts it used.
size_t shortenTrial(Trial &trial, const SizeSpace &space,
                    const std::vector<bool> &follows,
                    TrialSource::FirstFailing firstFailing, size_t attempts);

} // namespace bittrue
