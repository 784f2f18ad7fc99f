// Values for the arguments that the user's data leaves out.
#pragma once

#include "check/inputs/Inputs.h"
#include "data/DataSet.h"

namespace bittrue {

/// Generates them. It refuses an argument with a dynamic size, a range for one
/// that is given, and answers that are seen to depend on what is generated.
llvm::Error fillMissing(DataSet &data, const Kernel &kernel,
                        InputOptions options);

/// The last of those refusals: runs the first samples, or the one that is
/// `wrong`, again with other values for each missing argument.
llvm::Error refuseDependence(const DataSet &data, const Kernel &kernel,
                             std::optional<uint64_t> wrong = {});

} // namespace bittrue
