// Makes the fresh buffers of compiled code start as garbage.
#pragma once

#include "sim/jit/Jit.h"

namespace llvm {
class Module;
} // namespace llvm

namespace bittrue {

/// As `makeJit`, for a program that the interpreter has not seen to write its
/// buffers before it reads them. A cell that depends on them has no value.
llvm::Expected<std::unique_ptr<Engine>> makeDirtyJit(const Kernel &kernel,
                                                     const JitOptions &options);

/// Has the host fill what `code` gets from its heap and its stack. LLVM would
/// else take a read before the first write for whatever number suits it.
void dirtyFreshBuffers(llvm::Module &code);

} // namespace bittrue
