// Starts a child so that at no instant could it outlive this process.
#pragma once

#include "support/process/Process.h"

#include <array>
#include <sys/types.h>

namespace bittrue {

/// Starts the command in a process group of its own, with `inherited` as its
/// descriptors 0 to 3. The last reads a pipe, and the kernel kills the group
/// when the other end closes. Unlike a signal handler, that also works when
/// this process is killed outright. Returns 0 or an error number.
int spawn(pid_t &id, const Command &command, std::array<int, 4> inherited);

} // namespace bittrue
