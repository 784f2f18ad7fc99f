// The findings that take several calls to show.
#pragma once

#include "check/sequence/Judge.h"

namespace bittrue {

/// The calls up to the one that shows something.
struct Course {
  llvm::ArrayRef<Trial> calls;
  /// Of the last, if they are samples of a data set.
  std::optional<uint64_t> sample = {};
  /// Whether the first of them found a fresh state.
  bool isWhole = true;
};

/// Shows generated calls that went before the finding's example.
void noteEarlier(const Session &session, llvm::ArrayRef<Trial> calls,
                 Finding &finding);

/// Gives the finding the last call as its example. Generated ones before that
/// become notes.
void addCalls(const Session &session, const Course &course, Finding &finding);

/// The rival parts from the interpreter on the last of the calls.
Finding describeParting(const Session &session, const SequenceJudge &judge,
                        const Rival &rival, const Course &course,
                        const SequenceJudge::Parting &parting);

/// Whether single calls have left nothing to learn of the rival.
bool isInError(const Rival &rival);
/// Records that an error has kept the rival from later calls.
void cutShort(const Session &session, const Rival &rival, Report &report);
/// Why `engine` was not compared from that sample on.
SkippedEngine beyondBounds(llvm::StringRef engine, uint64_t sample,
                           const Kernel &kernel);
/// Whether the report has that rule at that place, and as severe.
bool isKnown(const Report &report, const Finding &finding);
/// Wrong numbers are added in any case.
void addUnlessKnown(Report &report, Finding finding);
/// Calls may overflow in C++, or misuse streams, and give the right numbers.
void noteWarnings(const Session &session, const Course &course,
                  llvm::ArrayRef<Outcome> outcomes, Report &report);

} // namespace bittrue
