// From differences to causes. A suspicion of lint's is only blamed after a
// rerun has shown that it accounts for the difference.
#include "check/Session.h"

#include "check/compare/Spread.h"
#include "check/explain/Cause.h"
#include "check/explain/GuiltyPass.h"
#include "check/explain/IntoTransformed.h"
#include "check/explain/Rounding.h"
#include "check/inputs/Generator.h"
#include "data/PortFlag.h"
#include "interp/Misuse.h"
#include "ir/analysis/State.h"
#include "support/Explanation.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace bittrue {
namespace {

using Kind = Difference::Kind;
using Disagreement = Rival::Disagreement;

/// Whether a stream was generated short, to see if the kernel polls it.
bool isStarvedOnPurpose(const Kernel &kernel, const Trial &trial) {
  for (auto [port, items] : llvm::zip(kernel.declared.arguments, trial))
    if (port.feed && port.feed->isPolled &&
        items.shape() != withDynamicSize(port.shape, port.feed->items))
      return true;
  return !cppOf(kernel).masks.empty();
}

class Explainer {
public:
  Explainer(Session &session, std::vector<Suspicion> suspicions,
            const TrialCounts &counts)
      : session(session), suspicions(std::move(suspicions)), counts(counts),
        outputs(session.kernel.declared.outputs()) {
    for (const Suspicion &suspicion : this->suspicions)
      if (suspicion.op)
        suspects.push_back(suspicion.op);
  }

  std::vector<Finding> explainAll() {
    for (const Session::SetAside &group : session.setAside)
      explain(group);
    for (const Rival &rival : session.rivals)
      for (const Disagreement &disagreement : rival.disagreements)
        explain(rival, disagreement);
    std::vector<Finding> all;
    for (Suspicion &suspicion : suspicions)
      all.push_back(std::move(suspicion.finding));
    llvm::append_range(all, findings);
    return all;
  }

private:
  /// The interpreter on the kernel with those ops read by their types.
  Interpreter readingByTypes(llvm::ArrayRef<mlir::Operation *> ops) const {
    return llvm::cantFail(Interpreter::compile(readByTypes(session.kernel, ops),
                                               session.reference.options));
  }

  /// Whether numbers differ, leaving out how ports are read, which hints
  /// decide.
  static bool hasValues(llvm::ArrayRef<Difference> differences) {
    return llvm::any_of(differences, [](const Difference &each) {
      return each.kind != Kind::Sign && each.kind != Kind::Excused;
    });
  }

  /// Holds where the interpreter finishes and the rival differs from it as
  /// `like`.
  TrialTest differing(const Rival &rival, Difference like) const {
    return whereDefined(
        session, rival,
        [=, this, &rival](const Trial &trial, const Outcome &reference,
                          const Outcome &outcome) {
          return find(session.comparer.compare(trial, reference, outcome,
                                               rival.leeway),
                      like)
              .has_value();
        });
  }

  static std::optional<Difference> find(llvm::ArrayRef<Difference> differences,
                                        const Difference &like) {
    for (const Difference &found : differences)
      if (found.isLike(like))
        return found;
    return std::nullopt;
  }

  /// The smallest trial on which the rival differs in that way and, if there is
  /// one, `also` holds. Code that died or hung is not run again.
  std::optional<Trial> smallestFor(const Rival &rival,
                                   const Disagreement &disagreement,
                                   llvm::ArrayRef<Trial> trials,
                                   const TrialTest &also = nullptr) const {
    const std::optional<Finding> &failure = disagreement.finding;
    if (failure && failure->kind != Finding::Kind::Undefined)
      return !also || also(trials.front()).front()
                 ? std::optional(trials.front())
                 : std::nullopt;
    TrialTest differs = differing(rival, disagreement.difference);
    return smallest(session, trials, [&](llvm::ArrayRef<Trial> candidates) {
      std::vector<bool> shows =
          also ? also(candidates) : std::vector(candidates.size(), true);
      if (llvm::is_contained(shows, true))
        for (auto [show, differing] : llvm::zip(shows, differs(candidates)))
          show = show && differing;
      return shows;
    });
  }

  /// Where on this trial the rival differs in that way.
  Difference placeOf(const Rival &rival, const Difference &like,
                     const Trial &trial) const {
    if (like.kind == Kind::Failure)
      return like;
    return find(session.comparer.compare(
                    trial, session.reference.run(trial).front(),
                    runOrSkip(*rival.engine, trial).front(), rival.leeway),
                like)
        .value_or(like);
  }

  /// Tries the suspects one at a time. `prove(suspicion, changes)` is given the
  /// symptom that reading this op by its types changes the outcome, and says
  /// whether a trial bears that out. If no op matters alone, each is tried as
  /// the one that the others need.
  bool blameSuspects(
      llvm::function_ref<bool(Suspicion &, const TrialTest &)> prove) {
    // Each try compiles and runs the kernel, so a large one gets fewer.
    uint64_t tries = std::clamp<uint64_t>(
        (uint64_t{1} << 26) / session.stepsPerTrial, 8, 256);
    for (bool isAlone : {true, false}) {
      Reference base = isAlone ? session.reference : Reference(*allTyped);
      unsigned proved = 0;
      for (Suspicion &suspicion : suspicions) {
        if (!suspicion.op || proved == 8 || tries == 0)
          continue;
        --tries;
        Interpreter changed = readingByTypes(
            llvm::filter_to_vector(suspects, [&](mlir::Operation *op) {
              return (op == suspicion.op) == isAlone;
            }));
        proved += prove(suspicion, [&](llvm::ArrayRef<Trial> trials) {
          std::vector<bool> shows;
          for (auto [before, after] :
               llvm::zip(base.run(trials), changed.run(trials)))
            shows.push_back(
                before.finished()
                    ? hasValues(session.comparer.differences(before, after))
                    : after.finished());
          return shows;
        });
      }
      if (proved)
        return true;
    }
    return false;
  }

  const Interpreter &typedReading() {
    if (!allTyped)
      allTyped = readingByTypes(suspects);
    return *allTyped;
  }

  /// The trials on which the typed reading does not account for the rival.
  std::vector<Trial> explainByTypes(const Rival &rival,
                                    const Disagreement &disagreement) {
    const std::vector<Trial> &trials = disagreement.evidence.trials;
    std::vector<Outcome> typed = typedReading().run(trials);
    std::vector<Outcome> actual =
        disagreement.finding
            ? std::vector<Outcome>(trials.size(), {Outcome::Status::Failed})
            : runOrSkip(*rival.engine, trials);
    Comparer comparer(readByTypes(session.kernel, suspects),
                      session.comparer.tolerance);
    std::vector<Trial> explained, rest;
    for (auto [trial, predicted, outcome] : llvm::zip(trials, typed, actual))
      (!predicted.finished() ||
               (outcome.finished() &&
                !find(comparer.compare(trial, predicted, outcome, rival.leeway),
                      disagreement.difference))
           ? explained
           : rest)
          .push_back(trial);

    bool isProved =
        !explained.empty() &&
        blameSuspects([&](Suspicion &suspicion, const TrialTest &changes) {
          Finding &finding = suspicion.finding;
          if (finding.example)
            return llvm::is_contained(changes(explained), true);
          std::optional<Trial> trial =
              smallestFor(rival, disagreement, explained, changes);
          if (!trial)
            return false;
          finding.severity = Finding::Severity::Error;
          Difference place = placeOf(rival, disagreement.difference, *trial);
          finding.example = makeExample(session, *trial, place);
          if (session.explains)
            explainByModel(session, rival,
                           readByTypes(session.kernel, suspicion.op), place,
                           *trial, finding);
          return true;
        });
    return isProved ? rest : trials;
  }

  /// Whether a hint that lint found wrong is why the port is read otherwise.
  bool explainByHint(const Rival &rival, const Disagreement &disagreement) {
    auto hint = llvm::find_if(suspicions, [&](const Suspicion &suspicion) {
      return suspicion.function == session.kernel.top &&
             suspicion.port == outputs[disagreement.difference.output].name;
    });
    if (hint == suspicions.end())
      return false;
    if (!hint->finding.example)
      if (auto trial =
              smallestFor(rival, disagreement, disagreement.evidence.trials)) {
        Difference place = placeOf(rival, disagreement.difference, *trial);
        hint->finding.example = makeExample(session, *trial, place);
        showDifference(session, rival, place, *trial, hint->finding);
      }
    return true;
  }

  Finding describe(const Rival &rival, const Disagreement &disagreement) const {
    const Difference &difference = disagreement.difference;
    if (difference.kind == Kind::Failure) {
      Finding finding = *disagreement.finding;
      if (!rival.transformed.empty())
        finding.message =
            llvm::formatv("{0} fails on an input that is fine before: {1}",
                          rival.transformed, finding.message);
      return finding;
    }
    Finding finding = mismatchIn(session, rival,
                                 difference.output < outputs.size()
                                     ? &outputs[difference.output]
                                     : nullptr);
    if (rival.compared > 1)
      finding.message += llvm::formatv(
          " on {0} of {1} inputs", disagreement.evidence.count, rival.compared);
    if (difference.kind == Kind::Sign) {
      finding.rule = "port-sign";
      finding.message +=
          ": the bits are the same, but the port has the other sign";
    }
    return finding;
  }

  void explain(const Rival &rival, const Disagreement &disagreement) {
    Kind kind = disagreement.difference.kind;
    if (kind == Kind::Sign && explainByHint(rival, disagreement))
      return;
    std::vector<Trial> trials = disagreement.evidence.trials;
    if (rival.readsByTypes && !suspects.empty() && kind != Kind::Sign &&
        kind != Kind::Excused)
      trials = explainByTypes(rival, disagreement);
    if (trials.empty())
      return;

    Finding finding = describe(rival, disagreement);
    Trial trial =
        smallestFor(rival, disagreement, trials).value_or(trials.front());
    Difference place = placeOf(rival, disagreement.difference, trial);
    finding.example = makeExample(session, trial, place);
    if (kind == Kind::Excused) {
      excuse(place, finding);
      showDifference(session, rival, place, trial, finding);
    } else {
      explainMismatch(session, rival, place, trial, trials, finding);
    }
    if (place.kind == Kind::Value)
      followTransformed(session, rival, {trial, {place.output, place.cell}},
                        finding);
    if (place.kind == Kind::Value && !rival.hasFailed && finding.fix.empty())
      if (Outcome seen = std::move(runOrSkip(*rival.engine, trial).front());
          seen.finished() && !seen.outputs[place.output].isWritten(place.cell))
        finding.fix = "the cell is left alone, or depends on what a result or "
                      "a local held before; set that first";
    place.largest = rival.largest.at(disagreement.difference.output);
    noteTolerance(session, place, finding);
    if (!rival.transformed.empty() || kind == Kind::Value ||
        kind == Kind::Shape)
      findPass(rival, disagreement.difference, trial, finding);
    explanationOf(finding).spreads = {spreadOf(rival, disagreement)};
    addSamples(disagreement.errors, finding);
    findings.push_back(std::move(finding));
  }

  void findPass(const Rival &rival, const Difference &like, const Trial &trial,
                Finding &finding) const {
    if (!rival.passes)
      return;
    Outcome reference = std::move(session.reference.run(trial).front());
    auto isWrong = [&](Engine &engine) -> std::optional<bool> {
      Outcome outcome = std::move(runOrSkip(engine, trial).front());
      // A lowering may give loops that are too long to interpret.
      if (rival.transformed.empty() && !outcome.finished() &&
          outcome.status != Outcome::Status::Undefined)
        return std::nullopt;
      std::vector<Difference> found =
          session.comparer.compare(trial, reference, outcome, rival.leeway);
      return like.kind == Kind::Excused ||
                     (rival.transformed.empty() && outcome.finished())
                 ? find(found, like).has_value()
                 : hasValues(found);
    };
    blamePass(session, rival, isWrong, finding);
  }

  Spread spreadOf(const Rival &rival, const Disagreement &disagreement) const {
    const Difference &difference = disagreement.difference;
    Spread spread = disagreement.spread;
    spread.kernel = session.kernel.module->name();
    spread.engine = rival.name;
    spread.output = difference.kind == Kind::Failure ? "how it ends"
                    : difference.output == outputs.size()
                        ? "what is printed"
                        : outputs[difference.output].name;
    spread.trials = counts.compared + counts.undefined + counts.overBudget;
    spread.isExhaustive = counts.exhaustive;
    return spread;
  }

  /// Holds where the interpreter stops in the same way as for `group`.
  TrialTest stopping(const Session::SetAside &group) const {
    return [this, &group](llvm::ArrayRef<Trial> trials) {
      std::vector<bool> shows;
      for (const Outcome &outcome : session.reference.run(trials))
        shows.push_back(outcome.finding &&
                        outcome.finding->rule == group.finding.rule &&
                        outcome.finding->location == group.finding.location);
      for (auto [index, trial] : llvm::enumerate(trials))
        if (group.isOnlyHere && shows[index])
          shows[index] = finishedElsewhere(session, trial).front();
      return shows;
    };
  }

  /// The trials that are undefined under the typed reading too.
  std::vector<Trial> explainByTypes(const Session::SetAside &group) {
    const std::vector<Trial> &trials = group.evidence.trials;
    std::vector<Trial> explained, rest;
    for (auto [trial, outcome] : llvm::zip(trials, typedReading().run(trials)))
      (outcome.finished() ? explained : rest).push_back(trial);
    bool isProved =
        !explained.empty() &&
        blameSuspects([&](Suspicion &suspicion, const TrialTest &changes) {
          std::optional<Trial> trial = smallest(
              session, explained, [&](llvm::ArrayRef<Trial> candidates) {
                std::vector<bool> shows = changes(candidates);
                for (auto [show, stops] :
                     llvm::zip(shows, stopping(group)(candidates)))
                  show = show && stops;
                return shows;
              });
          Finding &finding = suspicion.finding;
          if (trial && !finding.example) {
            Finding effect = *session.reference.run(*trial).front().finding;
            finding.severity = Finding::Severity::Error;
            finding.notes.push_back(
                {"because of it, " + effect.message, effect.location});
            finding.example = makeExample(session, *trial);
          }
          return trial.has_value();
        });
    return isProved ? rest : trials;
  }

  /// Whether no choice of data can be meant to keep the kernel from this: it
  /// races, misuses a stream, or misuses memory on the sizes of `trial`
  /// whatever its cells hold.
  bool isNoPrecondition(const Session::SetAside &group,
                        const Trial &trial) const {
    llvm::StringRef rule = group.finding.rule;
    if (session.kernel.foreign &&
        llvm::all_of(group.evidence.trials, [&](const Trial &each) {
          return hasUnlikelyScalar(session.kernel.declared, each);
        }))
      return false;
    // A global stream may be meant to be filled by an earlier call.
    if (llvm::is_contained(
            {"data-race", "shared-stream", "stream-order", "empty-stream"},
            rule) ||
        (rule == "deadlock" && !keepsState(session.kernel)))
      return true;
    if (!misusesMemory(rule) ||
        session.definedShapes.contains(shapesOf(group.evidence.trials.front())))
      return false;
    std::vector<Trial> others(2, trial);
    for (auto [byte, other] : llvm::enumerate(others))
      for (Tensor &argument : other) {
        llvm::fill(argument.bytes(), byte);
        argument.clearPadding();
      }
    return !llvm::is_contained(stopping(group)(others), false);
  }

  void explain(const Session::SetAside &group) {
    std::vector<Trial> trials = group.evidence.trials;
    bool isUndefined = group.status == Outcome::Status::Undefined;
    if (isUndefined && !suspects.empty())
      trials = explainByTypes(group);
    if (group.finding.rule == "missing-items" && !group.isOnlyHere &&
        counts.compared)
      std::erase_if(trials, [&](const Trial &each) {
        return !session.sampleOf(each) &&
               isStarvedOnPurpose(session.kernel, each);
      });
    if (trials.empty())
      return;

    Finding finding = group.finding;
    Trial trial = trials.front();
    // With fewer items, any input would run out of them.
    if (isUndefined && (finding.rule != "missing-items" || group.isOnlyHere)) {
      trial = smallest(session, trials, stopping(group)).value_or(trial);
      finding = session.reference.run(trial).front().finding.value_or(finding);
    }
    finding.example = makeExample(session, trial);
    bool isGiven = session.sampleOf(trial) && session.vouchesForSamples;
    bool isAlways =
        counts.compared == (isGiven ? 0 : session.vouchedAndCompared) &&
        !counts.overBudget;
    if (finding.example->sample)
      finding.message +=
          ", in sample " + std::to_string(*finding.example->sample);
    if (group.isOnlyHere)
      finding.message += ", where " +
                         session.rivals.front().usersCpp->cpp.files.front() +
                         " finishes";
    else if (!isUndefined ||
             !(isGiven || isAlways || isNoPrecondition(group, trial)))
      finding.severity = Finding::Severity::Warning;
    if (!isGiven || session.samples > 1)
      finding.message +=
          llvm::formatv(" ({0} of {1} inputs)", group.evidence.count,
                        counts.compared + counts.undefined + counts.overBudget);
    if (!isGiven && isUndefined && !trial.empty() && finding.fix.empty() &&
        finding.rule != "deadlock")
      finding.fix =
          "if the kernel never gets such inputs, leave them out with --range";
    if (!isGiven && !group.isOnlyHere && finding.rule == "missing-items")
      finding.fix += "; else give the stream more items with --depth";
    if (finding.rule == "out-of-bounds" || finding.rule == "bit-out-of-range") {
      trials.push_back(trial);
      blameIndexCast(session, trials, finding);
    }
    if (finding.rule == "data-race")
      finding.fix = "make the loop serial, or give each iteration cells of its "
                    "own; if your data does that, give it with --input";
    if (finding.rule == "unwritten-read")
      finding.fix = "store to the cell before this read";
    findings.push_back(std::move(finding));
  }

  Session &session;
  std::vector<Suspicion> suspicions;
  const TrialCounts &counts;
  std::vector<Port> outputs;
  std::vector<mlir::Operation *> suspects;
  std::optional<Interpreter> allTyped;
  std::vector<Finding> findings;
};

} // namespace

std::vector<Finding> explain(Session &session,
                             std::vector<Suspicion> suspicions,
                             const TrialCounts &counts) {
  return Explainer(session, std::move(suspicions), counts).explainAll();
}

} // namespace bittrue
