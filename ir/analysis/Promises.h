// What a program promises in attributes that the interpreter does not check.
#pragma once

#include "ir/Module.h"

namespace bittrue {

/// The name of the first such attribute, and its place.
std::optional<std::pair<std::string, Location>>
findUncheckedPromise(const Module &module);

} // namespace bittrue
