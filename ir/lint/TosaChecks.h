// Holds the types of TOSA's integer ops against the specification's tables.
#pragma once

#include "ir/lint/Checks.h"

namespace bittrue {

void checkTosaTypes(Linter &linter, mlir::Operation *op);

} // namespace bittrue
