// The worker's side of its pipes to bittrue.
#pragma once

#include "sim/worker/Protocol.h"
#include "support/Finding.h"

namespace bittrue::channel {

/// Takes over standard output. What passes print goes to standard error.
void open();

/// The next request; none once bittrue has closed the pipe.
std::optional<protocol::Kind> receive(std::string &payload);
void send(protocol::Kind kind, llvm::StringRef payload);

/// Names the pass to blame if this process dies or hangs from now on.
void enterStage(llvm::StringRef name, const Location &location = {});

} // namespace bittrue::channel
