// Numbers and nested lists of them, as a person reads them.
#pragma once

#include "llvm/Support/JSON.h"

namespace bittrue {

/// All of the value: a matrix has a line per row, with its columns aligned.
/// Lines after the first start with `indent` blanks. An unwritten cell is `?`.
std::string showValue(const llvm::json::Value &value, size_t indent = 0);

/// The same for a small value; else one line such as `8x8, all 0 except [3][4]
/// = -1`, which says how much it leaves out.
std::string abbreviateValue(const llvm::json::Value &value, size_t indent = 0);

} // namespace bittrue
