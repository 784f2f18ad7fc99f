// Writing a file so that a kill leaves either the old one or the new.
#pragma once

#include "ir/Error.h"

namespace bittrue {

llvm::Error replaceFile(llvm::StringRef path, llvm::StringRef text);

} // namespace bittrue
