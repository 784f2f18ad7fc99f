// Knows which port or variable of a user's C++ an address belongs to.
#pragma once

#include "sim/csim/Checks.h"

#include <span>

namespace csim::host {

/// Forgets all others. `globals` is null, or ends with a null Region.
void setRegions(std::span<const Region> ports, const Region *globals);

} // namespace csim::host
