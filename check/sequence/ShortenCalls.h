// Makes a sequence of calls that shows something as plain as it can be.
#pragma once

#include "check/sequence/Judge.h"

namespace bittrue {

/// How many of the calls it takes to show it; none if they do not.
using SequenceTest =
    llvm::function_ref<std::optional<size_t>(const Sequence &)>;

/// The input that shrinking would end at, within the user's ranges.
Trial plainest(const Session &session, const Trial &call);

/// Drops calls, then makes them plain, then shrinks the inputs of the few that
/// are left. The calls must show it.
Sequence shortenSequence(const Session &session, Sequence calls,
                         SequenceTest test);

} // namespace bittrue
