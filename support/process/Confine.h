// Keeps code that was made from an untrusted file away from the machine. This
// needs no LLVM, since C-sim's host has it too.
#pragma once

namespace bittrue {

/// From here on this thread, and those that it starts, can compute, read files
/// and use the descriptors that they have. They cannot start a program, create
/// or change a file, open a socket or signal another process. On a kernel
/// without seccomp filters it does nothing.
void confine();

} // namespace bittrue
