// The one way in which bittrue writes a file.
#pragma once

#include "support/Error.h"

namespace bittrue {

/// Leaves the old file or the new one, and nothing beside it, whether the disk
/// is full, a signal comes or another process writes the same path. A link is
/// followed. A device, a pipe or a standard stream is written to. A file keeps
/// its mode, and is refused if that forbids writing.
llvm::Error replaceFile(llvm::StringRef path, llvm::StringRef bytes);

using Filler = llvm::function_ref<std::error_code(llvm::raw_ostream &)>;
/// The same for bytes that come in parts. Signals wait until `fill` returns.
llvm::Error replaceFileWith(llvm::StringRef path, Filler fill);

} // namespace bittrue
