// Mutations that keep IR and JSON well formed, which those of bytes seldom do.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace bittrue::readers {

/// Changes one word, string or bracketed group of the text.
std::string mutateWords(llvm::StringRef text, unsigned seed);

} // namespace bittrue::readers
