// Each reader of users' files, as a function that libFuzzer can call.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace bittrue::readers {

/// Reads the bytes, and uses what it read as the program would, short of
/// running it. It writes to the current folder. It ends the process if the
/// bytes fail in any way but as a Refusal.
using Reader = void (*)(llvm::StringRef bytes);

/// Null if there is none of that name.
Reader findReader(llvm::StringRef name);

} // namespace bittrue::readers
