#include "check/Session.h"

#include "check/answers/AnswerCheck.h"
#include "check/blame/LayerCheck.h"
#include "check/compare/Coverage.h"
#include "check/compare/Noise.h"
#include "check/compare/Spread.h"
#include "check/compare/Warnings.h"
#include "check/explain/Cause.h"
#include "check/explain/CppFaults.h"
#include "check/explain/CppGaps.h"
#include "check/explain/GuiltyPass.h"
#include "check/explain/Noisy.h"
#include "check/inputs/Missing.h"
#include "check/inputs/SampleSource.h"
#include "check/proof/Attempt.h"
#include "check/sequence/Describe.h"
#include "check/sequence/SamplesInOrder.h"
#include "check/sequence/Sequences.h"
#include "data/Fit.h"
#include "ir/analysis/Promises.h"
#include "ir/analysis/State.h"
#include "sim/csim/Inexpressible.h"
#include "support/Text.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

#include <future>

namespace bittrue {
namespace {

constexpr uint64_t defaultTrials = 1000, leastTrials = 32;
/// A space of inputs up to this size is run whole, if the budget allows.
constexpr uint64_t smallSpace = 1 << 16;

/// Where only one side has floats, the types whose numbers both sides hold.
/// Empty if those are the kernel's.
std::vector<ElementType> sharedTypes(const Session &session) {
  std::vector<ElementType> types;
  for (const Port &port : session.kernel.declared.arguments)
    types.push_back(port.type);
  std::vector<ElementType> declared = types;
  for (const Rival &rival : session.rivals)
    for (auto [type, other] : llvm::zip(types, rival.engine->argumentTypes()))
      if (type.isFloat() || other.isFloat())
        type = commonType(type, other);
  return types == declared ? std::vector<ElementType>() : types;
}

class Checker {
public:
  Checker(const Kernel &kernel, Reference reference,
          const CheckOptions &options, const CheckInputs &inputs)
      : session(openSession(kernel, std::move(reference), options)),
        options(options), inputs(inputs),
        estimate(std::max<uint64_t>(session.reference.estimatedSteps(), 1)),
        coverage(kernel) {
    session.stepsPerTrial = estimate;
    session.reference.options.growsWithSizes = !options.maxSteps;
  }

  llvm::Expected<Report> run(std::vector<Rival> others) {
    uint64_t planned = plannedTrials(inputs, estimate);
    if (options.progress &&
        estimate > 2 * totalSteps / std::max<uint64_t>(planned, 1))
      *options.progress << llvm::formatv("bittrue: each input takes about "
                                         "{0:N} ops, so this will be a while\n",
                                         estimate);
    std::unique_ptr<TrialSource> source;
    if (llvm::Error error = makeSource(planned).moveInto(source))
      return error;
    if (llvm::Error error = startRivals(
            planned + (inputs.given ? inputs.given->size() - 1 : 0)))
      return error;
    std::ranges::move(others, std::back_inserter(session.rivals));
    if (source)
      demand.drawnAs = sharedTypes(session);
    if (!demand.drawnAs.empty())
      if (llvm::Error error = inputs.makeSource(demand).moveInto(source))
        return error;
    std::vector<Suspicion> suspicions = lint(*session.kernel.module);

    if (inputs.given)
      if (llvm::Error error = runGiven())
        return error;
    if (source) {
      if (llvm::Error error = runGenerated(*source, planned))
        return error;
      counts.exhaustive = source->coveredEverything() && !isCutShort;
      session.shrinker = options.shrinks ? source.get() : nullptr;
    }

    std::optional<ProofAttempt> attempt;
    if (options.effort > 0 && (source || options.demandsProof))
      if (llvm::Error error = tryProof(suspicions).moveInto(attempt))
        return error;

    if (!isSequence)
      if (llvm::Error error = reportAnswers())
        return error;
    std::vector<Finding> explained = cppFaults.explain(session);
    // Two programs in C++ may share a source.
    std::erase_if(warnings.findings, [&](const Finding &warning) {
      return isKnown({.findings = explained}, warning);
    });
    llvm::append_range(explained,
                       explain(session, std::move(suspicions), counts));
    llvm::append_range(explained, warnings.findings);
    report.findings.insert(report.findings.begin(), explained.begin(),
                           explained.end());
    bool drawsCalls =
        source || options.calls ||
        (session.kernel.declared.arguments.empty() && session.samples == 1);
    if (inputs.given && (session.samples > 1 || !drawsCalls))
      if (llvm::Error error = runGivenInOrder())
        return error;
    if (drawsCalls)
      if (llvm::Error error =
              runSequences(session, pool, options.calls, counts, report,
                           attempt ? attempt->inOrder : Sequence()))
        return error;
    counts.isFirstCallAlone = !drawsCalls && session.samples == 1 &&
                              counts.compared && stateOf(session);
    reportNoise(session, report);
    gaps.report(session, pool.defined(), report);
    groupByCause(report.findings);
    report.trials = counts;
    report.engines = {session.reference.name()};
    for (const Rival &rival : session.rivals)
      if (rival.compared && (!rival.usersCpp || hasCppFinished))
        report.engines.push_back(rival.name);
    if (answers && answers->compared)
      report.engines.emplace_back("expected");
    if (!inputs.layers.empty())
      if (llvm::Error error =
              checkLayers(session, *inputs.given, inputs.layers, report))
        return error;
    coverage.report(counts.compared > (inputs.given ? 1 : 0),
                    !demand.transformed.empty(), report);
    if (attempt)
      attempt->report(session, report);
    // A demanded proof names them as its obstacles.
    if (!options.demandsProof)
      reportPromises();
    return std::move(report);
  }

private:
  /// A program that breaks one may agree here, and still be miscompiled.
  void reportPromises() {
    auto note = [&](const Module &module) {
      if (auto promise = findUncheckedPromise(module))
        report.skipped.push_back(
            {"the check of promises",
             "the interpreter does not check " + promise->first,
             promise->second});
    };
    if (!session.kernel.foreign)
      note(*session.kernel.module);
    for (const auto &[transformation, module] : demand.transformed)
      note(*module);
  }

  /// What the prover finds is compared like any other trial.
  llvm::Expected<ProofAttempt> tryProof(llvm::ArrayRef<Suspicion> suspicions) {
    ProofAttempt attempt =
        attemptProof(session, options, inputs, pool.defined(), suspicions);
    if (attempt.single.empty())
      return attempt;
    Batch batch{.trials = attempt.single,
                .outcomes = session.reference.run(attempt.single)};
    if (llvm::Error error = compare(batch, /*areSamples=*/false))
      return error;
    return attempt;
  }

  /// Transforms the kernel first, since the generator reads every side. The
  /// source is null if no trial is planned.
  llvm::Expected<std::unique_ptr<TrialSource>> makeSource(uint64_t planned) {
    for (const Transformation &each : options.transformations) {
      auto module =
          applyTransformation(session.kernel, each, options.engineOptions);
      if (module)
        demand.transformed.emplace_back(&each, *module);
      else if (llvm::Error refusal =
                   recordFailure(module.takeError(), rivalName(each), report))
        return refusal;
    }
    if (!planned)
      return nullptr;
    demand.trials = planned;
    demand.maxSteps = options.maxSteps;
    if (!inputs.trials)
      demand.mostTrials =
          std::min(smallSpace,
                   totalSteps / 16 /
                       std::max(estimate, trialBytes(session.kernel.declared)));
    auto source = inputs.makeSource(demand);
    if (source) {
      // The limits leave room for 16 times the estimate.
      TrialSource::Cost cost = (*source)->cost();
      estimate = std::max({estimate, cost.longest / 16, cost.total / planned});
    }
    return source;
  }

  llvm::Error startRivals(uint64_t planned) {
    EngineOptions engineOptions = options.engineOptions;
    // Optimising an op takes about as long as running it this often.
    constexpr uint64_t runsWorthOptimizing = 1 << 15;
    engineOptions.csim.optimize |=
        estimate > (stepsWorthOptimizing +
                    runsWorthOptimizing * countOps(*session.kernel.module)) /
                       (planned + 1);
    // Whatever the interpreter finishes, native code must be given time for.
    TimeLimit slowest = std::chrono::duration_cast<TimeLimit>(
        std::chrono::microseconds(trialSteps(estimate, 0) / 64));
    engineOptions.jit.trialLimit += slowest;
    engineOptions.csim.trialLimit += slowest;
    // A transformed program may take more steps than its original.
    engineOptions.interp.growsWithSizes = !options.maxSteps;
    engineOptions.interp.maxSteps = llvm::SaturatingMultiply<uint64_t>(
        options.maxSteps.value_or(
            trialSteps(estimate, inputs.given ? 1 << 28 : 1 << 23)),
        8);

    // C-sim starts first, since its compile takes longest.
    std::vector<EngineKind> kinds = allEngines();
    for (EngineKind kind : llvm::reverse(llvm::drop_begin(kinds))) {
      if (!llvm::is_contained(options.engines, kind))
        continue;
      Rival rival = nativeRival(kind, engineOptions);
      if (session.kernel.foreign)
        rival.name = "against";
      if (llvm::Error error = makeEngine(kind, session.kernel, engineOptions)
                                  .moveInto(rival.engine)) {
        if (llvm::is_contained(options.engines, EngineKind::Jit) &&
            engineOptions.csim.hlsInclude.empty())
          error = llvm::handleErrors(
              std::move(error), [&](const Inexpressible &reason) {
                report.warnings.push_back({reason.text, reason.location});
              });
        if (llvm::Error refusal =
                recordFailure(std::move(error), rival.name, report))
          return refusal;
        continue;
      }
      if (rival.remake)
        rival.passes = tosaLoweringOf(session.kernel);
      session.rivals.insert(session.rivals.begin(), std::move(rival));
    }
    for (const auto &[transformation, module] : demand.transformed) {
      llvm::Expected<Rival> rival =
          makeTransformed(session.kernel, *transformation, module,
                          engineOptions, report.sources);
      if (rival)
        session.rivals.push_back(std::move(*rival));
      else if (llvm::Error refusal = recordFailure(
                   rival.takeError(), rivalName(*transformation), report))
        return refusal;
    }
    return llvm::Error::success();
  }

  TrialLoop makeLoop(uint64_t planned) const {
    TrialLoop loop(session.reference, session.kernel.declared);
    loop.stepsPerTrial = session.stepsPerTrial;
    loop.progress = options.progress;
    loop.planned = planned;
    return loop;
  }

  /// Each sample on a fresh state; only the first, if the kernel keeps state.
  llvm::Error runGiven() {
    const DataSet &data = *inputs.given;
    session.samples = data.size();
    session.vouchesForSamples = data.missing().empty() || data.hasAnswers();
    isSequence = data.size() > 1 && keepsState(session.kernel);
    if (data.hasAnswers())
      answers.emplace(session, isSequence).seeksCauses = inputs.layers.empty();
    if (options.maxSteps)
      session.reference.options.maxSteps = *options.maxSteps;
    stepsForSamples = session.reference.options.maxSteps;
    SampleSource source(data, isSequence ? 1 : data.size());
    llvm::Error error =
        makeLoop(data.size()).run(source, [&](Batch &batch) -> llvm::Error {
          if (answers && !isSequence)
            if (llvm::Error error = answers->add(batch, data))
              return error;
          return compare(batch, /*areSamples=*/true);
        });
    session.vouchedAndCompared =
        session.vouchesForSamples ? counts.compared : 0;
    hasFirstFinished = counts.compared > 0;
    if (counts.overBudget && (data.size() > 1 || inputs.trials.value_or(0)))
      report.skipped.push_back({session.reference.name(),
                                "it is over budget on " +
                                    counted(counts.overBudget, "sample") +
                                    " of yours; see --max-steps",
                                session.kernel.location});
    return error;
  }

  /// The samples as consecutive calls, if any side has state.
  llvm::Error runGivenInOrder() {
    if (isSequence && !hasFirstFinished)
      noteEndOfSamples(session, 0, session.vouchesForSamples, report);
    if (!hasFirstFinished || (!isSequence && !stateOf(session)))
      return llvm::Error::success();
    llvm::SaveAndRestore steps(session.reference.options.maxSteps,
                               stepsForSamples);
    auto visit = [&](const Batch &batch) {
      for (const Outcome &outcome :
           llvm::drop_begin(batch.outcomes, batch.first == 0)) {
        count(outcome, counts);
        if (outcome.finished())
          coverage.add(outcome);
      }
      return answers ? answers->add(batch, *inputs.given)
                     : llvm::Error::success();
    };
    using Visit = llvm::function_ref<llvm::Error(const Batch &)>;
    if (llvm::Error error =
            runSamplesInOrder(session, *inputs.given, makeLoop(session.samples),
                              isSequence ? Visit(visit) : nullptr, report))
      return error;
    return isSequence ? reportAnswers() : llvm::Error::success();
  }

  llvm::Error reportAnswers() {
    if (!answers)
      return llvm::Error::success();
    answers->report(report);
    counts.answered = answers->compared;
    std::optional<uint64_t> wrong = answers->firstWrong();
    return wrong ? refuseDependence(*inputs.given, session.kernel, wrong)
                 : llvm::Error::success();
  }

  llvm::Error runGenerated(TrialSource &source, uint64_t planned) {
    uint64_t &maxSteps = session.reference.options.maxSteps;
    maxSteps = options.maxSteps.value_or(
        trialSteps(estimate, session.reference.hasLanes() ? 1 << 23 : 1 << 21));
    uint64_t workBefore = session.comparer.work();
    TrialLoop loop = makeLoop(planned);
    return loop.run(source, [&](Batch &batch) -> llvm::Error {
      if (llvm::Error error = compare(batch, /*areSamples=*/false))
        return error;
      uint64_t work = session.comparer.work() - workBefore;
      session.stepsPerTrial = loop.stepsPerTrial +=
          work / (counts.compared + 1);
      // Where some inputs loop for ever, do not wait long on each of them.
      if (counts.overBudget && loop.longest && !options.maxSteps)
        maxSteps = std::min(maxSteps, trialSteps(loop.longest, 1 << 18) +
                                          source.cost().longest);
      if (!inputs.trials && (isCutShort || loop.spent + work >= totalSteps))
        loop.stop();
      return llvm::Error::success();
    });
  }

  /// Sets aside the trials that did not finish, and gives the rivals the rest.
  llvm::Error compare(Batch &batch, bool areSamples) {
    std::vector<Trial> trials;
    std::vector<Outcome> expected;
    std::vector<std::optional<uint64_t>> samples;
    for (auto [index, trial, outcome] :
         llvm::enumerate(batch.trials, batch.outcomes)) {
      std::optional<uint64_t> sample;
      if (areSamples)
        sample = batch.first + index;
      if (!outcome.finished()) {
        setAside(trial, sample, outcome);
        continue;
      }
      session.definedShapes.insert(shapesOf(trial));
      session.streamState = std::max(session.streamState, outcome.streamState);
      trials.push_back(std::move(trial));
      expected.push_back(std::move(outcome));
      samples.push_back(sample);
    }

    // Even with no trials to run, a rival says whether it compiled.
    using Outcomes = std::vector<Outcome>;
    std::vector<std::future<llvm::Expected<Outcomes>>> running;
    for (Rival &rival : session.rivals)
      running.push_back(std::async(
          options.engineOptions.interp.threads > 1 ? std::launch::async
                                                   : std::launch::deferred,
          [&]() -> llvm::Expected<Outcomes> {
            return rival.hasFailed ? Outcomes() : rival.engine->run(trials);
          }));
    llvm::Error refusals = llvm::Error::success();
    std::vector<Outcomes> theirs(running.size());
    for (auto [rival, result, own] : llvm::zip(session.rivals, running, theirs))
      if (llvm::Error error = result.get().moveInto(own)) {
        rival.hasFailed = true;
        refusals = llvm::joinErrors(
            std::move(refusals),
            recordFailure(std::move(error), rival.name, report));
      }

    for (auto [index, trial, reference] : llvm::enumerate(trials, expected)) {
      // Where every trial needs its bounds, fewer are affordable.
      isCutShort = !inputs.trials && !areSamples && index > 0 &&
                   session.comparer.work() >
                       totalSteps * (counts.compared < leastTrials ? 4 : 1);
      if (isCutShort)
        break;
      ++counts.compared;
      coverage.add(reference);
      gaps.add(session, trial, samples[index], reference);
      warnings.add(session, trial, samples[index], reference);
      pool.offer(trial, /*isDefined=*/true);
      for (auto [rival, own] : llvm::zip(session.rivals, theirs))
        if (!own.empty() && own[index].status != Outcome::Status::Skipped)
          compare(rival, trial, samples[index], reference, own[index]);
    }
    return refusals;
  }

  void compare(Rival &rival, const Trial &trial, std::optional<uint64_t> sample,
               const Outcome &reference, const Outcome &outcome) {
    if (rival.compared++ == 0 && rival.leeway.computesWider)
      rival.leeway =
          leewayOf(rival.engine->externalFunctions(), *session.kernel.module);
    if (rival.usersCpp)
      warnings.add(session, trial, sample, outcome);
    hasCppFinished |= rival.usersCpp && outcome.finished();
    if (rival.usersCpp && cppFaults.add(session, trial, sample, outcome))
      return;
    rival.hasFailed |=
        !outcome.finished() && (rival.transformed.empty() ||
                                outcome.status != Outcome::Status::Undefined);
    // With state, the samples are all judged in order.
    if (session.noise && !(isSequence && sample))
      session.noise->add({trial, reference, sample}, rival, outcome);
    std::vector<Difference> differences =
        session.comparer.compare(trial, reference, outcome, rival.leeway);
    // Only a trial that runs alone shows which cells the C++ has not set.
    if (session.kernel.foreign && !differences.empty() &&
        rival.disagreements.empty())
      if (Outcome again = session.reference.run(trial).front();
          gaps.add(session, trial, sample, again))
        differences = session.comparer.compare(
            trial, again, runOrSkip(*rival.engine, trial).front(),
            rival.leeway);
    for (const Difference &difference : differences) {
      auto known = llvm::find_if(rival.disagreements, [&](const auto &each) {
        return each.difference.isLike(difference);
      });
      if (known == rival.disagreements.end())
        known = rival.disagreements.insert(known,
                                           {difference, {}, outcome.finding});
      session.keep(known->evidence, trial, sample);
      known->errors.samples = session.samples;
      if (sample && session.samples > 1 && !isSequence)
        known->errors.add(*sample, difference.largest.absolute);
      addFailure(known->spread, trial, reference, outcome, difference);
      rival.largest[difference.output].include(difference.largest);
    }
  }

  void setAside(const Trial &trial, std::optional<uint64_t> sample,
                const Outcome &outcome) {
    if (outcome.status == Outcome::Status::Undefined)
      pool.offer(trial, /*isDefined=*/false);
    count(outcome, counts);
    // A failed assertion states a precondition.
    bool isOnlyHere = session.kernel.foreign &&
                      outcome.finding->rule != "csim-crash" &&
                      finishedElsewhere(session, trial).front();
    auto known =
        llvm::find_if(session.setAside, [&](const Session::SetAside &each) {
          return each.finding.rule == outcome.finding->rule &&
                 each.finding.location == outcome.finding->location &&
                 each.isOnlyHere == isOnlyHere;
        });
    if (known == session.setAside.end())
      known = session.setAside.insert(
          known, {outcome.status, *outcome.finding, {}, isOnlyHere});
    session.keep(known->evidence, trial, sample);
  }

  Session session;
  const CheckOptions &options;
  const CheckInputs &inputs;
  uint64_t estimate;
  TrialDemand demand;
  CellCoverage coverage;
  CppFaults cppFaults;
  CppGaps gaps;
  Warnings warnings;
  CallPool pool;
  bool isCutShort = false;
  std::optional<AnswerCheck> answers;
  /// Whether the kernel's state leads from one sample to the next.
  bool isSequence = false;
  bool hasFirstFinished = false;
  uint64_t stepsForSamples = 0;
  /// The user's C++ was not compared unless it gave an answer.
  bool hasCppFinished = false;
  TrialCounts counts;
  Report report;
};

} // namespace

Session openSession(const Kernel &kernel, Reference reference,
                    const CheckOptions &options) {
  std::optional<Tolerance> tolerance = options.tolerance;
  if (options.sqnr && !tolerance)
    tolerance = {.absolute = std::numeric_limits<double>::max()};
  return {.kernel = kernel,
          .reference = std::move(reference),
          .comparer = Comparer(kernel, tolerance),
          .explains = options.explains,
          .noise = options.sqnr ? std::make_shared<NoiseBudget>(*options.sqnr,
                                                                kernel.declared)
                                : nullptr};
}

Rival nativeRival(EngineKind kind, const EngineOptions &options) {
  const CsimOptions &csim = options.csim;
  Rival rival{.name = toString(kind).str(),
              .engine = nullptr,
              .readsByTypes = entryOf(kind).readsByTypes};
  bool isCsim = kind == EngineKind::Csim;
  if (isCsim && !(csim.cpp.empty() && csim.hlsInclude.empty()))
    rival.leeway = Leeway::unknown();
  if (isCsim && !csim.cpp.empty())
    rival.usersCpp = csim;
  else
    rival.remake = [=](const Kernel &kernel) {
      return makeEngine(kind, kernel, options);
    };
  return rival;
}

uint64_t trialSteps(uint64_t estimate, uint64_t spare) {
  return std::min(llvm::SaturatingMultiplyAdd<uint64_t>(estimate, 16, spare),
                  InterpreterOptions().maxSteps);
}

uint64_t plannedTrials(const CheckInputs &inputs, uint64_t estimate) {
  if (inputs.trials || inputs.given)
    return inputs.trials.value_or(0);
  uint64_t affordable = totalSteps / estimate;
  if (inputs.space && *inputs.space <= std::min(smallSpace, affordable / 16))
    return *inputs.space;
  if (!inputs.hasLanes)
    return std::clamp<uint64_t>(affordable, 3, defaultTrials);
  // A whole batch takes the interpreter about as long as four single trials.
  if (affordable < Interpreter::batchSize)
    return affordable >= 8 ? Interpreter::batchSize
           : affordable >= 3
               ? affordable
               : std::clamp<uint64_t>(4 * totalSteps / estimate, 1, 3);
  return std::min(affordable, defaultTrials);
}

llvm::Error recordFailure(llvm::Error error, llvm::StringRef engine,
                          Report &report) {
  auto skip = [&](const LocatedError &reason) {
    report.skipped.push_back({engine.str(), reason.text, reason.location});
  };
  return llvm::handleErrors(
      std::move(error),
      [&](const Breakdown &breakdown) {
        // The JIT and C-sim share the lowering of TOSA, and so its faults.
        if (llvm::none_of(report.findings, [&](const Finding &known) {
              return !known.pass.empty() &&
                     known.pass == breakdown.finding.pass &&
                     known.rule == breakdown.finding.rule &&
                     known.location == breakdown.finding.location;
            }))
          report.findings.push_back(breakdown.finding);
      },
      [&](const CouldNotRun &reason) { skip(reason); },
      [&](const Unsupported &reason) { skip(reason); });
}

llvm::Expected<Report> check(const Kernel &kernel, const CheckOptions &options,
                             const CheckInputs &inputs,
                             std::vector<Rival> others) {
  if (kernel.foreign)
    startCpp(kernel, plannedTrials(inputs, cppOf(kernel).steps) +
                         (inputs.given ? inputs.given->size() : 0));
  bool hadState = keepsState(kernel);
  auto reference = Reference::of(kernel, options.engineOptions.interp);
  if (!reference)
    return reference.takeError();
  llvm::Expected<Report> report =
      Checker(kernel, std::move(*reference), options, inputs)
          .run(std::move(others));
  // The samples have run on fresh states, and one of them has changed that.
  if (report && inputs.given && !hadState && keepsState(kernel))
    return check(kernel, options, inputs);
  return report;
}

} // namespace bittrue
