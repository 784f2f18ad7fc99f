// Reading a text file as users save it.
#pragma once

#include "support/Error.h"

namespace bittrue {

/// The bytes of a file or pipe. Refuses what cannot be read, or is too large.
llvm::Expected<std::string> readFile(llvm::StringRef path);

/// `bytes` without a byte order mark, if they are UTF-8 text within the limit.
/// A Refusal gives `name` as its file.
llvm::Expected<llvm::StringRef> asText(llvm::StringRef bytes,
                                       llvm::StringRef name);

/// The place of the byte at `offset`.
Location locationAt(llvm::StringRef text, size_t offset, llvm::StringRef name);

} // namespace bittrue
