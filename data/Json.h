// Values in the forms that reports and JSON files give them.
#pragma once

#include "data/Number.h"

namespace bittrue {

/// A JSON number where a double holds it and it is within 2^53, else a string.
llvm::json::Value toJson(const Number &number);
/// As above, but every finite float is a number. An unwritten cell is null.
llvm::json::Value toJson(const Tensor &tensor, size_t cell);
/// A scalar, or nested lists.
llvm::json::Value toJson(const Tensor &tensor);

/// `ret0[1][2]` for the row-major `index`; `ret0` for a scalar.
std::string cellName(llvm::StringRef port, const Shape &shape, size_t index);
/// `4x?x2`, or `scalar`.
std::string shapeName(llvm::ArrayRef<int64_t> shape);

} // namespace bittrue
