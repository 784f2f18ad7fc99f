#include "check/sequence/SamplesInOrder.h"

#include "check/answers/AnswerCheck.h"
#include "check/sequence/Describe.h"

namespace bittrue {

static bool isExcused(const SequenceJudge::Parting &parting) {
  return parting.difference.kind == Difference::Kind::Excused;
}

void SamplesInOrder::note(const Batch &batch, SequenceJudge::Verdict verdict,
                          Track &track) {
  if (verdict.undecided && !track.undecided)
    track.undecided = batch.first + *verdict.undecided;
  if (!verdict.first)
    return;
  if (!track.parting ||
      (isExcused(*track.parting) && !isExcused(*verdict.first))) {
    track.parting = verdict.first;
    track.calls =
        llvm::ArrayRef(batch.trials).take_front(verdict.first->call + 1);
    track.isWhole = !batch.goesOn;
    track.errors = {session.samples};
  }
  if (isExcused(*track.parting) == isExcused(*verdict.first))
    for (auto [call, error] : verdict.errors)
      track.errors.add(batch.first + call, error);
}

llvm::Error SamplesInOrder::add(const Batch &batch) {
  size_t finished = batch.finished();
  auto calls = llvm::ArrayRef(batch.trials).take_front(finished);
  for (const Rival &rival : session.rivals) {
    Track &track = tracks[&rival];
    if (calls.empty() || isInError(rival) || track.hasEnded)
      continue;
    auto outcomes = rival.engine->runCalls(calls, batch.goesOn);
    track.hasEnded = !outcomes || !outcomes->back().finished();
    if (!outcomes) {
      if (llvm::Error error =
              recordFailure(outcomes.takeError(), rival.name, report))
        return error;
      continue;
    }
    // Poison in a cell that has no value in the reference either is no end.
    track.hasEnded &= outcomes->back().outputs.empty();
    if (rival.usersCpp)
      noteOverflow(session, {calls, batch.first + finished - 1, !batch.goesOn},
                   *outcomes, report);
    note(batch,
         judge.judge(calls, llvm::ArrayRef(batch.outcomes).take_front(finished),
                     std::move(*outcomes), rival, batch.goesOn),
         track);
  }
  return llvm::Error::success();
}

void SamplesInOrder::finish() {
  for (const Rival &rival : session.rivals) {
    Track &track = tracks[&rival];
    if (track.undecided && (!track.parting || isExcused(*track.parting)))
      report.skipped.push_back(
          beyondBounds(rival.name, *track.undecided, session.kernel));
    if (!track.parting)
      continue;
    Course course{.calls = track.calls, .isWhole = track.isWhole};
    if (session.samples > 1)
      course.sample = track.errors.first;
    Finding finding =
        describeParting(session, judge, rival, course, *track.parting);
    if (session.samples > 1 && finding.kind == Finding::Kind::Mismatch)
      explanationOf(finding).samples = track.errors;
    addUnlessKnown(report, std::move(finding));
  }
}

} // namespace bittrue
