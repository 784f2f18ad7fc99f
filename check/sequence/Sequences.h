// Calls a kernel that has state many times in a row, on every engine.
// docs/state.md describes it.
#pragma once

#include "check/Session.h"
#include "check/sequence/CallPool.h"

namespace bittrue {

/// The cells of state on the side that has most, as far as trials have shown.
uint64_t stateOf(const Session &session);

/// Does nothing if no side has state and `calls` is not given. It leaves out
/// the rivals that are wrong on a first call. The sequence `first` goes before
/// those that it draws. An error is a Refusal.
llvm::Error runSequences(const Session &session, CallPool &pool,
                         std::optional<uint64_t> calls, TrialCounts &counts,
                         Report &report, const Sequence &first = {});

/// The same kinds of calls in one row, all defined, for a side that cannot go
/// back to a fresh state.
llvm::Expected<Sequence> drawOneSequence(const Session &session, CallPool &pool,
                                         std::optional<uint64_t> calls);

} // namespace bittrue
