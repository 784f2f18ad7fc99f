// The bounds of those values that no input makes overflow.
#pragma once

#include "check/Commands.h"
#include "prove/Bounds.h"

namespace bittrue {

std::map<const void *, prove::Extents> provedBounds(const Kernel &kernel,
                                                    const CheckInputs &inputs);

} // namespace bittrue
