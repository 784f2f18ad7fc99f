#include "check/explain/Cause.h"

#include "check/explain/CppCause.h"
#include "check/explain/FirstOp.h"
#include "check/explain/HeaderFaults.h"
#include "check/explain/Hypotheses.h"
#include "data/Number.h"
#include "support/Text.h"

namespace bittrue {
namespace {

bool isInCell(const Session &session, const Difference &difference) {
  return difference.kind <= Difference::Kind::Excused &&
         difference.output < session.kernel.declared.outputs().size();
}

DifferenceMap mapOf(const Shape &shape, size_t cells,
                    llvm::function_ref<bool(size_t)> differs) {
  constexpr size_t side = 64;
  size_t columns = shape.empty() ? 1 : shape.back(), rows = cells / columns;
  size_t width = std::min(columns, side), height = std::min(rows, side);
  std::vector<size_t> all(width * height), wrong(all.size());
  DifferenceMap map{{shape.begin(), shape.end()}};
  for (size_t cell = 0; cell < cells; ++cell) {
    size_t block = cell / columns * height / rows * width +
                   cell % columns * width / columns;
    ++all[block];
    wrong[block] += differs(cell);
  }
  map.rows.resize(height);
  for (auto [block, count] : llvm::enumerate(wrong)) {
    map.differing += count;
    map.rows[block / width] +=
        static_cast<char>('0' + llvm::divideCeil(9 * count, all[block]));
  }
  return map;
}

struct Verdict {
  Hypothesis first;
  size_t ops;
  Kernel kernel;

  std::string condition() const { return conditionOf(first, ops); }
};

/// The first hypothesis under which `holds`: about one op, that at `suspect`
/// first, or else about all the ops of a name.
std::optional<Verdict>
testHypotheses(const Session &session, llvm::ArrayRef<Hypothesis> all,
               const Location &suspect,
               llvm::function_ref<bool(const Interpreter &)> holds) {
  for (const std::vector<const Hypothesis *> &chosen :
       triesFor(all, suspect, session.stepsPerTrial).groups) {
    Kernel changed = assuming(session.kernel, chosen);
    if (auto interpreter = llvm::expectedToOptional(
            Interpreter::compile(changed, session.reference.options));
        interpreter && holds(*interpreter))
      return Verdict{*chosen.front(), chosen.size(), std::move(changed)};
  }
  return std::nullopt;
}

void blameCppForAnswers(const Session &session, const Witnesses &witnesses,
                        size_t output, Finding &finding) {
  Witnessed seen{output, witnesses.areInOrder};
  // Each is run many times more.
  size_t most = std::max<uint64_t>((uint64_t{1} << 22) / session.stepsPerTrial,
                                   witnesses.failing + 2);
  for (auto [trial, answers, sample] :
       llvm::zip(llvm::ArrayRef(witnesses.trials).take_front(most),
                 witnesses.answers, witnesses.samples))
    seen.calls.push_back({trial,
                          {},
                          answers ? realsOf(*answers) : Reals(),
                          session.samples > 1 && sample < session.samples
                              ? std::optional(sample)
                              : std::nullopt});
  blameCpp(session, nullptr, seen, finding);
}

} // namespace

void showDifference(const Session &session, const Rival &rival,
                    const Difference &difference, const Trial &trial,
                    Finding &finding) {
  if (!session.explains || !isInCell(session, difference))
    return;
  Explanation &explanation = explanationOf(finding);
  Tensor ours = session.reference.run(trial).front().outputs[difference.output];
  explanation.output = {
      readingOf(session.reference.name(), ours, difference.cell)};
  for (const Rival &each : session.rivals) {
    Outcome outcome = each.compared && !each.hasFailed
                          ? runOrSkip(*each.engine, trial).front()
                          : Outcome{Outcome::Status::Skipped};
    if (!outcome.finished() ||
        outcome.outputs[difference.output].shape() != ours.shape())
      continue;
    const Tensor &theirs = outcome.outputs[difference.output];
    explanation.output.push_back(readingOf(each.name, theirs, difference.cell));
    if (&each == &rival)
      explanation.map = mapOf(ours.shape(), ours.size(), [&](size_t cell) {
        return ours.isWritten(cell) &&
               (ours.bits(cell) != theirs.bits(cell) ||
                ours.type() != theirs.type()) &&
               Number::of(ours, cell) != Number::of(theirs, cell);
      });
  }
}

void explainByModel(const Session &session, const Rival &rival,
                    const Kernel &model, const Difference &difference,
                    const Trial &trial, Finding &finding) {
  showDifference(session, rival, difference, trial, finding);
  if (session.explains && isInCell(session, difference))
    followModel(session, model, rival.name,
                {trial, {difference.output, difference.cell}},
                explanationOf(finding));
}

void explainMismatch(const Session &session, const Rival &rival,
                     const Difference &difference, const Trial &trial,
                     llvm::ArrayRef<Trial> more, Finding &finding) {
  OutputCell cell{difference.output, difference.cell};
  bool isLayer =
      findFirstOp(session, rival, {trial, cell}, difference, finding);
  showDifference(session, rival, difference, trial, finding);
  bool isHeadersFault =
      blameHeaders(session, rival, difference, trial, finding);
  if (session.kernel.foreign && difference.kind == Difference::Kind::Shape) {
    blameSilence(session, nullptr, session.reference.run(trial).front(),
                 cell.output, finding);
    blameSilence(session, &rival, runOrSkip(*rival.engine, trial).front(),
                 cell.output, finding);
  }
  if (isLayer || !session.explains || !isInCell(session, difference) ||
      difference.kind == Difference::Kind::Sign)
    return;
  if (isHeadersFault)
    return pointAtDivergence(finding);

  std::vector<Trial> trials = more;
  trials.insert(trials.begin(), trial);
  // A trace through a frontend's C++ has led to the op already.
  if (rival.usersCpp && !explanationOf(finding).diverges &&
      blameCpp(session, rival, trials, /*areInOrder=*/false, cell.output,
               finding))
    return;
  if (session.kernel.foreign)
    return;
  Explanation &explanation = explanationOf(finding);
  std::vector<Outcome> actual = runOrSkip(*rival.engine, trials);
  auto givesTheSame = [&](const Interpreter &interpreter) {
    return llvm::equal(
        interpreter.run(trials), actual,
        [&](const Outcome &supposed, const Outcome &seen) {
          return supposed.finished() && seen.finished() &&
                 llvm::none_of(session.comparer.differences(supposed, seen),
                               [&](const Difference &each) {
                                 return each.output == cell.output &&
                                        each.kind != Difference::Kind::Sign;
                               });
        });
  };
  if (auto verdict = testHypotheses(
          session, hypothesesFor(session.kernel),
          explanation.diverges ? explanation.steps[0].location : Location(),
          givesTheSame)) {
    // An op elsewhere was seen to agree, so it gives these outputs by chance.
    if (explanation.diverges && verdict->ops == 1 &&
        explanation.steps[0].location != verdict->first.location)
      return pointAtDivergence(finding);
    if (!explanation.diverges) {
      std::string remark = explanation.remark;
      followModel(session, verdict->kernel, "supposed", {trial, cell},
                  explanation);
      explanation.remark = remark;
    }
    bool isThere = verdict->ops > 1 ||
                   (explanation.diverges &&
                    explanation.steps[0].location == verdict->first.location);
    explanation.cause =
        "interp would agree with " +
        (rival.transformed.empty() ? rival.name : rival.transformed) + " " +
        verdict->condition() +
        (isThere
             ? ""
             : " (line " + std::to_string(verdict->first.location.line) + ")");
  }
  pointAtDivergence(finding);
}

void explainAnswers(const Session &session, const Outcome &outcome,
                    const Answers &answers, const Difference &difference,
                    const Witnesses &witnesses, Finding &finding) {
  if (!session.explains)
    return;
  Explanation &explanation = explanationOf(finding);
  const Tensor &tensor = outcome.outputs[difference.output];
  OutputCell cell{difference.output, difference.cell};
  explanation.output = {readingOf(session.reference.name(), tensor, cell.cell)};
  // The answer has bits only if the type holds it.
  if (Number answer = *answers.at(cell.cell); answer.isFinite()) {
    Tensor held(tensor.type(), {});
    held.setBits(0, tensor.type().isFloat()
                        ? BigInt(answer.toFloat(tensor.type()))
                        : answer.floor(tensor.type().fraction));
    if (Number::of(held, 0) == answer)
      explanation.output.push_back(readingOf("expected", held, 0));
  }
  explanation.map = mapOf(tensor.shape(), tensor.size(), [&](size_t at) {
    return !answers.matches(at, tensor);
  });
  if (!witnesses.trials.empty() && session.kernel.foreign)
    blameCppForAnswers(session, witnesses, cell.output, finding);
}

void blameIndexCast(const Session &session, llvm::ArrayRef<Trial> trials,
                    Finding &finding) {
  if (!session.explains)
    return;
  std::vector<Hypothesis> casts = hypothesesFor(session.kernel);
  std::erase_if(casts, [](const Hypothesis &each) {
    return each.op != "arith.index_cast";
  });
  if (auto verdict = testHypotheses(
          session, casts, {}, [&](const Interpreter &interpreter) {
            return llvm::all_of(interpreter.run(trials),
                                std::mem_fn(&Outcome::finished));
          }))
    finding.notes.push_back(
        {"the input would be defined " + verdict->condition(),
         verdict->first.location});
}

void groupByCause(std::vector<Finding> &findings) {
  auto causeOf = [](const Finding &finding) {
    const Explanation &why = *finding.explanation;
    return std::tuple(finding.rule, finding.pass, finding.severity,
                      !finding.pass.empty() && finding.rule != "engines-differ"
                          ? Location()
                      : why.program.empty() || !why.cause.empty()
                          ? finding.location
                          : why.steps.front().location);
  };
  auto isKnown = [](const Finding &finding) {
    return finding.kind == Finding::Kind::Mismatch && finding.explanation &&
           (finding.explanation->diverges || !finding.pass.empty());
  };
  std::vector<Finding> grouped;
  for (Finding &finding : findings) {
    auto same = llvm::find_if(grouped, [&](const Finding &earlier) {
      return isKnown(finding) && isKnown(earlier) &&
             causeOf(finding) == causeOf(earlier);
    });
    if (same == grouped.end()) {
      grouped.push_back(std::move(finding));
      continue;
    }
    same->notes.push_back(
        {"for the same reason, " +
         llvm::StringRef(finding.message).split(';').first.str()});
    llvm::append_range(explanationOf(*same).spreads,
                       finding.explanation->spreads);
  }
  findings = std::move(grouped);
}

} // namespace bittrue
