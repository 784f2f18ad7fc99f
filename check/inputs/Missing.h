// Values for the arguments that the user's data leaves out.
#pragma once

#include "check/inputs/Inputs.h"
#include "data/DataSet.h"

namespace bittrue {

/// Generates them. It refuses an argument with a dynamic size, a range for one
/// that is given, and answers that are seen to depend on what is generated.
llvm::Error fillMissing(DataSet &data, const Kernel &kernel,
                        InputOptions options);

} // namespace bittrue
