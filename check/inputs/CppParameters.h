// Which argument in the user's C++ is for which parameter, as far as the tokens
// alone can tell.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <map>
#include <string>

namespace bittrue {

/// From the place of each argument's first token, to that of the name of each
/// parameter that it may be for. It covers the functions and
/// templates that `tokens` define, and goes by their names.
std::multimap<size_t, size_t>
parametersByArgument(llvm::ArrayRef<std::string> tokens);

/// Whether the token is an identifier or a keyword.
bool isCppName(llvm::StringRef token);

} // namespace bittrue
