// Writing a tensor as a data file that `--input` and `--expect` read back.
#pragma once

#include "data/Tensor.h"

namespace bittrue {

/// The extension picks the format: .npy, .json, .csv, .tsv, .dat, .txt, or
/// .hex and .mem for bit patterns. The file appears whole or not at all. Every
/// error is a Refusal.
llvm::Error writeTensor(llvm::StringRef path, const Tensor &tensor);

} // namespace bittrue
