// The samples of a data set as consecutive calls, on every rival.
#pragma once

#include "check/Session.h"

namespace bittrue {

/// The first sample must have run on a fresh state, and the report must have
/// what that showed. If the kernel itself has state, `visit` gets each batch,
/// and otherwise is null. An error is a Refusal.
llvm::Error
runSamplesInOrder(const Session &session, const DataSet &data, TrialLoop loop,
                  llvm::function_ref<llvm::Error(const Batch &)> visit,
                  Report &report);

/// Records that the calls on one state end at that sample, before the last.
void noteEndOfSamples(const Session &session, uint64_t sample, bool isError,
                      Report &report);

} // namespace bittrue
