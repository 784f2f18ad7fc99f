// NumPy's .npy format, versions 1 to 3.
#pragma once

#include "data/Bytes.h"
#include "data/Cells.h"

namespace bittrue {

bool isNpy(llvm::StringRef bytes);

/// The array as the data of `port`. In C order, a sample is read when it is
/// asked for.
llvm::Expected<Samples> readNpy(std::shared_ptr<Bytes> file, const Port &port);

/// The tensor in the narrowest dtype that holds its type, or else its values;
/// none if no dtype does. An unwritten cell becomes 0.
std::optional<Tensor> toNumpyType(const Tensor &tensor);
/// What precedes the bytes of such a tensor in a file.
std::string npyHeader(const ElementType &type, const Shape &shape);

} // namespace bittrue
