// The findings that take several calls to show.
#pragma once

#include "check/sequence/Judge.h"

namespace bittrue {

/// Gives the finding the last call as its example, and the others as notes.
void addCalls(const Session &session, const Sequence &calls, Finding &finding);

/// The rival parts from the interpreter on the last of the calls.
Finding describeParting(const Session &session, const SequenceJudge &judge,
                        const Rival &rival, const Sequence &calls,
                        const SequenceJudge::Parting &parting);

} // namespace bittrue
