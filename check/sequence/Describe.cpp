#include "check/sequence/Describe.h"

#include "check/compare/Spread.h"
#include "check/explain/CppCause.h"
#include "check/explain/GuiltyPass.h"
#include "check/explain/IntoTransformed.h"
#include "check/explain/Rounding.h"
#include "data/Json.h"
#include "data/PortFlag.h"
#include "data/Quantized.h"
#include "support/Text.h"

#include "llvm/Support/FormatVariadic.h"

namespace bittrue {

static std::string argumentsOf(const Signature &signature, const Trial &call) {
  std::vector<std::string> values;
  for (auto [port, argument] : llvm::zip(signature.arguments, call))
    values.push_back(port.name + " = " +
                     formatJson(showTensor(port, argument).value));
  return values.empty() ? "no arguments" : llvm::join(values, ", ");
}

void noteEarlier(const Session &session, llvm::ArrayRef<Trial> calls,
                 Finding &finding) {
  constexpr size_t mostNotes = 64, longestNote = 4096;
  size_t notes = 0;
  for (size_t first = 0, end = 0; first < calls.size(); first = end) {
    while (end < calls.size() && calls[end] == calls[first])
      ++end;
    std::string text = argumentsOf(session.kernel.declared, calls[first]);
    if (++notes == mostNotes || text.size() > longestNote) {
      end = calls.size();
      text = "too much to show; the same flags give the same calls";
    }
    finding.notes.push_back(
        {end == first + 1
             ? llvm::formatv("call {0}: {1}", end, text).str()
             : llvm::formatv("calls {0} to {1}: {2}", first + 1, end, text)
                   .str()});
  }
}

void addCalls(const Session &session, const Course &course, Finding &finding) {
  llvm::ArrayRef<Trial> earlier = course.calls.drop_back();
  Example &example =
      finding.example.emplace(makeExample(session, course.calls.back()));
  example.sample = course.sample.value_or(earlier.size());
  if (course.isWhole)
    addEarlier(session, earlier, example);
  example.lacksEarlier = example.earlier.size() < *example.sample;
  if (course.sample) {
    finding.message += ", in sample " + std::to_string(*course.sample) +
                       (*course.sample ? " after those before it" : "");
    return;
  }
  finding.message +=
      llvm::formatv(", in call {0} on one state", course.calls.size());
  noteEarlier(session, earlier, finding);
}

/// Names the pass and the op, by running the calls again.
static void findCulprits(const Session &session, const SequenceJudge &judge,
                         const Rival &rival, llvm::ArrayRef<Trial> calls,
                         const Difference &difference, Finding &finding) {
  constexpr size_t mostTraced = 4096;
  blamePass(
      session, rival,
      [&](Engine &engine) {
        auto parting = judge.judge(calls, engine, rival);
        return parting && parting->difference.kind != Difference::Kind::Excused;
      },
      finding);
  CellOfCalls wrong{calls, {difference.output, difference.cell}, judge.globals};
  if (calls.size() <= mostTraced && difference.output < judge.outputs.size() &&
      !findFirstOp(session, rival, wrong, difference, finding)) {
    pointAtDivergence(finding);
    if (difference.kind == Difference::Kind::Value)
      followTransformed(session, rival, wrong, finding);
  }
  if (rival.usersCpp && difference.kind == Difference::Kind::Value &&
      judge.globals.empty() && !explanationOf(finding).diverges)
    blameCpp(session, rival, calls, /*areInOrder=*/true, difference.output,
             finding);
}

Finding describeParting(const Session &session, const SequenceJudge &judge,
                        const Rival &rival, const Course &course,
                        const SequenceJudge::Parting &parting) {
  const auto &[call, difference, reference, outcome] = parting;
  if (difference.kind == Difference::Kind::Failure) {
    Finding finding = *outcome.finding;
    finding.severity = Finding::Severity::Error;
    if (!rival.transformed.empty())
      finding.message = rival.transformed + " fails: " + finding.message;
    addCalls(session, course, finding);
    if (course.isWhole && outcome.status == Outcome::Status::Undefined)
      findCulprits(session, judge, rival, course.calls, difference, finding);
    return finding;
  }

  const Port *port = difference.output < judge.outputs.size()
                         ? &judge.outputs[difference.output]
                         : nullptr;
  Finding finding = mismatchIn(session, rival, port);
  addCalls(session, course, finding);
  finding.example->cell = cellOf(port, reference, difference);
  finding.example->answers = {
      {session.reference.name(), answerAt(reference, difference)},
      {rival.name, answerAt(outcome, difference)}};
  if (rival.usersCpp && difference.kind == Difference::Kind::Shape &&
      port->name.starts_with("@")) {
    finding.example->cell = port->name;
    finding.example->answers[0].value =
        shapeName(port->shape) + " of " + toString(port->type);
    finding.example->answers[1].value =
        counted(outcome.outputs[difference.output].size(), "byte");
  }
  if (outcome.finding)
    finding.notes.push_back(
        {outcome.finding->message, outcome.finding->location});
  if (difference.kind == Difference::Kind::Excused)
    excuse(difference, finding);
  else if (course.isWhole)
    findCulprits(session, judge, rival, course.calls, difference, finding);
  if (finding.isError() && port && port->name.starts_with("@"))
    finding.fix = "if it is only state, which the two may keep in different "
                  "ways, make it private or static";
  else if (finding.isError() && rival.usersCpp && !course.sample &&
           finding.fix.empty())
    finding.fix = "every call is right on a fresh state, so look at what the "
                  "statics and globals hold between calls";
  addFailure(explanationOf(finding).spreads.emplace_back(
                 Spread{.kernel = session.kernel.module->name().str(),
                        .engine = rival.name,
                        .output = port ? port->name : "what is printed",
                        .trials = rival.compared}),
             course.calls.back(), reference, outcome, difference);
  return finding;
}

bool isInError(const Rival &rival) {
  return rival.hasFailed || !rival.compared ||
         llvm::any_of(rival.disagreements, [](const auto &each) {
           return each.difference.kind != Difference::Kind::Excused;
         });
}

void cutShort(const Session &session, const Rival &rival, Report &report) {
  if (rival.compared)
    report.cutShort.push_back({rival.name,
                               "there is state, and the calls after the first "
                               "that fails are not compared",
                               session.kernel.location});
}

SkippedEngine beyondBounds(llvm::StringRef engine, uint64_t sample,
                           const Kernel &kernel) {
  return {engine.str(),
          llvm::formatv("it differs in sample {0}, and error bounds do not "
                        "reach that far into a sequence; say what may pass "
                        "with --atol or --rtol",
                        sample),
          kernel.location};
}

bool isKnown(const Report &report, const Finding &finding) {
  return llvm::any_of(report.findings, [&](const Finding &known) {
    return known.rule == finding.rule && known.location == finding.location &&
           (known.isError() || !finding.isError());
  });
}

void addUnlessKnown(Report &report, Finding finding) {
  if ((finding.kind == Finding::Kind::Mismatch && finding.isError()) ||
      !isKnown(report, finding))
    report.findings.push_back(std::move(finding));
}

void noteWarnings(const Session &session, const Course &course,
                  llvm::ArrayRef<Outcome> outcomes, Report &report) {
  for (auto [call, outcome] :
       llvm::enumerate(outcomes.take_while(std::mem_fn(&Outcome::finished)))) {
    std::vector<Finding> warnings = outcome.warnings;
    if (outcome.finding)
      warnings.push_back(*outcome.finding);
    for (const Finding &warning : warnings) {
      if (isKnown(report, warning))
        continue;
      Course part = course;
      part.calls = course.calls.take_front(call + 1);
      if (part.sample)
        *part.sample -= course.calls.size() - part.calls.size();
      addCalls(session, part, report.findings.emplace_back(warning));
    }
  }
}

} // namespace bittrue
