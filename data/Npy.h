// NumPy's .npy format, versions 1 to 3.
#pragma once

#include "data/Cells.h"

namespace bittrue {

bool isNpy(llvm::StringRef bytes);

/// The array as the data of `port`.
llvm::Expected<SharedCells> readNpy(std::string bytes, llvm::StringRef name,
                                    const Port &port);

/// The bytes of a file in the narrowest dtype that holds the tensor's type, or
/// else its values; none if no dtype does. An unwritten cell becomes 0.
std::optional<std::string> formatNpy(const Tensor &tensor);

} // namespace bittrue
