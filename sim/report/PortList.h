// The ports of a kernel as JSON, for programs that make its inputs.
#pragma once

#include "ir/Kernel.h"

namespace bittrue {

std::string listPorts(const Signature &signature);

} // namespace bittrue
