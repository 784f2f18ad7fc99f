#include "check/sequence/Describe.h"

#include "check/compare/Spread.h"
#include "check/explain/Rounding.h"
#include "data/Json.h"
#include "data/PortFlag.h"
#include "data/Quantized.h"

#include "llvm/Support/FormatVariadic.h"

namespace bittrue {

static std::string argumentsOf(const Signature &signature, const Trial &call) {
  std::vector<std::string> values;
  for (auto [port, argument] : llvm::zip(signature.arguments, call))
    values.push_back(port.name + " = " +
                     formatJson(showTensor(port, argument).value));
  return values.empty() ? "no arguments" : llvm::join(values, ", ");
}

void addCalls(const Session &session, const Sequence &calls, Finding &finding) {
  constexpr size_t mostNotes = 64, longestNote = 4096;
  size_t last = calls.size() - 1, notes = 0;
  finding.example = makeExample(session, calls.back());
  finding.example->sample = last;
  finding.message += llvm::formatv(", in call {0} on one state", last + 1);
  for (size_t first = 0, end = 0; first < last; first = end) {
    while (end < last && calls[end] == calls[first])
      ++end;
    std::string text = argumentsOf(session.kernel.declared, calls[first]);
    if (++notes == mostNotes || text.size() > longestNote) {
      end = last;
      text = "too much to show; the same flags give the same calls";
    }
    finding.notes.push_back(
        {end == first + 1
             ? llvm::formatv("call {0}: {1}", end, text).str()
             : llvm::formatv("calls {0} to {1}: {2}", first + 1, end, text)
                   .str()});
  }
}

Finding describeParting(const Session &session, const SequenceJudge &judge,
                        const Rival &rival, const Sequence &calls,
                        const SequenceJudge::Parting &parting) {
  const auto &[call, difference, reference, outcome] = parting;
  if (difference.kind == Difference::Kind::Failure) {
    Finding finding = *outcome.finding;
    finding.severity = Finding::Severity::Error;
    if (!rival.transformed.empty())
      finding.message = rival.transformed + " fails: " + finding.message;
    addCalls(session, calls, finding);
    return finding;
  }

  const Port *port = difference.output < judge.outputs.size()
                         ? &judge.outputs[difference.output]
                         : nullptr;
  Finding finding = mismatchIn(session, rival, port);
  addCalls(session, calls, finding);
  finding.example->cell = cellOf(port, reference, difference);
  finding.example->answers = {
      {toString(EngineKind::Interp).str(), answerAt(reference, difference)},
      {rival.name, answerAt(outcome, difference)}};
  if (outcome.finding)
    finding.notes.push_back(
        {outcome.finding->message, outcome.finding->location});
  if (difference.kind == Difference::Kind::Excused)
    excuse(difference, finding);
  else if (rival.usersCpp)
    finding.fix = "every call is right on a fresh state, so look at what the "
                  "statics and globals hold between calls";
  addFailure(explanationOf(finding).spreads.emplace_back(
                 Spread{.kernel = session.kernel.module->name().str(),
                        .engine = rival.name,
                        .output = port ? port->name : "what is printed",
                        .trials = rival.compared}),
             calls.back(), reference, outcome, difference);
  return finding;
}

} // namespace bittrue
