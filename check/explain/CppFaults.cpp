#include "check/explain/CppFaults.h"

#include "data/Number.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"

namespace bittrue {
namespace {

bool showsFault(const Outcome &outcome, const Finding &like) {
  return outcome.finding && outcome.finding->rule == like.rule &&
         outcome.finding->location == like.location &&
         outcome.finding->severity == like.severity;
}

bool hasOtherNumber(const Tensor &reference, const Tensor &other) {
  return reference.shape() == other.shape() &&
         llvm::any_of(llvm::seq(reference.size()), [&](size_t cell) {
           return reference.isWritten(cell) &&
                  Number::of(reference, cell) != Number::of(other, cell);
         });
}

/// What the rival says of the trial, if that is the same fault.
std::optional<Finding> faultOn(const Session &session, const Rival &rival,
                               const std::optional<Trial> &trial,
                               const Finding &like) {
  if (!trial)
    return std::nullopt;
  Outcome outcome = std::move(runOrSkip(*rival.engine, *trial).front());
  if (!showsFault(outcome, like))
    return std::nullopt;
  outcome.finding->example = makeExample(session, *trial);
  return outcome.finding;
}

/// The overflow as an error, if the smallest wrong answer still has it.
std::optional<Finding> asCauseOfMismatch(const Session &session,
                                         const Rival &rival,
                                         const Finding &overflow) {
  for (const Rival::Disagreement &disagreement : rival.disagreements) {
    if (disagreement.difference.kind != Difference::Kind::Value)
      continue;
    std::vector<Trial> trials = disagreement.evidence.trials;
    if (!llvm::all_of(
            runOrSkip(*rival.engine, trials),
            [](const Outcome &each) { return each.finding.has_value(); }))
      continue;
    size_t output = disagreement.difference.output;
    auto differs = [&](const Trial &, const Outcome &reference,
                       const Outcome &outcome) {
      return outcome.finished() &&
             hasOtherNumber(reference.outputs[output], outcome.outputs[output]);
    };
    if (std::optional<Finding> finding = faultOn(
            session, rival,
            smallest(session, trials, whereDefined(session, rival, differs)),
            overflow)) {
      finding->severity = Finding::Severity::Error;
      return finding;
    }
  }
  return std::nullopt;
}

} // namespace

bool CppFaults::add(Session &session, const Trial &trial,
                    std::optional<uint64_t> sample, const Outcome &outcome) {
  if (!outcome.finding || outcome.finding->kind != Finding::Kind::Undefined)
    return false;
  auto known = llvm::find_if(groups, [&](const Group &each) {
    return showsFault(outcome, each.finding);
  });
  if (known == groups.end())
    known = groups.insert(known, {*outcome.finding, {}});
  session.keep(known->evidence, trial, sample);
  return !outcome.finished();
}

std::vector<Finding> CppFaults::explain(const Session &session) const {
  auto rival = llvm::find_if(session.rivals, [](const Rival &each) {
    return each.usersCpp.has_value();
  });
  std::vector<Finding> findings;
  for (const Group &group : groups) {
    const auto &[first, evidence] = group;
    std::optional<Finding> finding;
    if (!first.isError())
      finding = asCauseOfMismatch(session, *rival, first);
    TrialTest shows = whereDefined(
        session, *rival,
        [&](const Trial &, const Outcome &, const Outcome &outcome) {
          return showsFault(outcome, group.finding);
        });
    if (!finding)
      finding = faultOn(session, *rival,
                        smallest(session, evidence.trials, shows), first);
    if (!finding && !first.isError())
      continue;
    findings.push_back(finding.value_or(first));
    if (!finding)
      findings.back().example = makeExample(session, evidence.trials.front());
    if (std::optional<uint64_t> sample = findings.back().example->sample)
      findings.back().message += ", in sample " + std::to_string(*sample);
    if (rival->compared > 1)
      findings.back().message += llvm::formatv(" ({0} of {1} inputs)",
                                               evidence.count, rival->compared);
  }
  return findings;
}

} // namespace bittrue
