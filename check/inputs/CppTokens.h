// The user's C++ as tokens, with its local headers and macros. It is read for
// its numbers alone, so both arms of each `#if` are kept and nothing is an
// error: the compiler has the say on that.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace bittrue {

/// The tokens of `text`, which stands in the file at `path`. A header that is
/// named in quotes is looked for beside the file that includes it. The body of
/// each macro is among the tokens, followed by `;`.
std::vector<std::string> cppTokens(llvm::StringRef text, llvm::StringRef path);

} // namespace bittrue
