// The samples of a data set as consecutive calls, on every rival.
#pragma once

#include "check/sequence/Judge.h"

namespace bittrue {

/// It leaves out the rivals that are wrong on a fresh state.
class SamplesInOrder {
public:
  SamplesInOrder(const Session &session, Report &report)
      : session(session), judge(session), report(report) {}

  /// The rivals must run nothing else between batches. An error is a Refusal.
  llvm::Error add(const Batch &batch);
  void finish();

private:
  struct Track {
    std::optional<SequenceJudge::Parting> parting = {};
    /// Those of its batch up to that one.
    Sequence calls = {};
    bool isWhole = false;
    SampleErrors errors = {};
    std::optional<uint64_t> undecided = {};
    bool hasEnded = false;
  };

  void note(const Batch &batch, SequenceJudge::Verdict verdict, Track &track);

  const Session &session;
  SequenceJudge judge;
  Report &report;
  std::map<const Rival *, Track> tracks;
};

} // namespace bittrue
