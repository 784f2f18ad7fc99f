// The ports of a kernel as JSON, for programs that make its inputs.
#pragma once

#include "data/Outcome.h"

namespace bittrue {

/// `input` is empty, or has the value of each argument.
std::string listPorts(const Signature &signature, const Trial &input);

} // namespace bittrue
