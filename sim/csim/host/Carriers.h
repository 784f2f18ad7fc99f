// Fits the numbers of include/bittrue/carriers.h into the formats being tried.
#pragma once

#include "sim/csim/Checks.h"

#include <span>

namespace csim::host {

/// From the hex digits of a Carrier for each slot.
void setCarriers(std::string_view digits);
std::span<const CarrierUse> carrierUses();

} // namespace csim::host
