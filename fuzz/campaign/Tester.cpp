#include "fuzz/campaign/Tester.h"

#include "check/Reproducer.h"
#include "fuzz/campaign/ProgramSource.h"
#include "fuzz/reduce/Reducer.h"
#include "ir/lint/Lint.h"
#include "sim/transform/Transform.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace bittrue {
namespace {

using llvm::StringRef;

constexpr uint64_t trialsPerProgram = 64;
/// Keeps dynamic sizes small: a generated program has no factor to reach past.
constexpr uint64_t stepsOfSizedTrial = 1000;
constexpr size_t reductionEffort = 3000;
/// Of a frontend's failures under one key.
constexpr unsigned mostCauses = 256;

/// One program on its way through the engines. The first failure ends that.
class Screening {
public:
  Screening(const Settings &settings, uint64_t index)
      : settings(settings), verdict{index} {}

  llvm::Error load(llvm::Expected<Case> made) {
    const char *maker = settings.frontend.empty() ? "generator" : "frontend";
    if (!settings.frontend.empty()) {
      noteReply(made ? made->subject.interp + made->hlsSource : "");
      for (const std::string &each :
           made ? made->constructs
                : constructsOfProgram(settings, verdict.index))
        verdict.tally.constructs[each] = {bool(made), !made};
    }
    if (!made)
      return skip(maker, made.takeError());
    program = std::move(*made);
    ++verdict.tally.engines[maker].ran;
    options = optionsFor(settings, verdict.index, program.subject.interp);
    if (llvm::Error error =
            parseKernel(program.subject.interp, program.subject.top)
                .moveInto(kernel))
      return skip("interp", std::move(error));
    return llvm::Error::success();
  }

  /// What to emit for C-sim, which is compiled for many programs at once.
  llvm::Expected<std::optional<Kernel>> kernelToEmit() const {
    if (!kernel || !settings.runs(EngineKind::Csim) ||
        !program.hlsSource.empty())
      return std::nullopt;
    return kernelFor(EngineKind::Csim, program.subject, *kernel);
  }

  /// Runs the interpreter, and leaves the JIT compiling.
  llvm::Error start() {
    if (!kernel)
      return llvm::Error::success();
    llvm::Error error = runReference();
    if (!error)
      return error;
    kernel.reset();
    return skip("interp", std::move(error));
  }

  /// All the rest but bittrue's own C++.
  llvm::Error screen() {
    if (!kernel)
      return llvm::Error::success();
    for (auto &[kind, engine] : started)
      if (isOpen())
        if (llvm::Error error = compare(toString(kind), std::move(engine)))
          return error;
    dropStarted();
    EngineOptions engineOptions = options.engineOptions;
    engineOptions.interp.maxSteps = *options.maxSteps * 8;
    std::vector<Transformation> all = options.transformations;
    if (!program.subject.optimized.empty())
      all.push_back({Transformation::Kind::Text, program.subject.optimized});
    for (const Transformation &each : all) {
      if (!isOpen())
        break;
      std::map<std::string, std::string> sources;
      auto rival = makeTransformed(*kernel, each, engineOptions, sources);
      if (each.kind == Transformation::Kind::Command)
        noteReply(sources.empty() ? "" : sources.begin()->second);
      bool isMade = bool(rival);
      Leeway leeway = isMade ? rival->leeway : Leeway();
      if (llvm::Error error =
              compare(rivalName(each),
                      rival ? EngineOrError(std::move(rival->engine))
                            : rival.takeError(),
                      leeway))
        return error;
      if (isOpen() && settings.effort && isMade)
        tryProof(each);
      if (failure)
        failure->transformation = each;
    }
    if (!isOpen() || !settings.runs(EngineKind::Csim) ||
        program.hlsSource.empty())
      return llvm::Error::success();
    return compare(
        "csim",
        makeCsimOfText(*kernel, program.hlsSource, options.engineOptions.csim),
        Leeway::unknown());
  }

  ~Screening() { dropStarted(); }

  bool isOpen() const { return !trials.empty() && !failure; }

  using EngineOrError = llvm::Expected<std::unique_ptr<Engine>>;

  llvm::Error compare(StringRef name, EngineOrError engine,
                      Leeway leeway = {}) {
    auto outcomes = !engine ? engine.takeError()
                    : program.hasState
                        ? (*engine)->runCalls(trials, /*goesOn=*/false)
                        : (*engine)->run(trials);
    if (outcomes && leeway.computesWider)
      leeway = leewayOf((*engine)->externalFunctions(), *kernel->module);
    if (!outcomes && !outcomes.errorIsA<Breakdown>())
      return skip(name, outcomes.takeError());
    ++verdict.tally.engines[name.str()].ran;
    if (!outcomes)
      failure = {name.str(), trials.front(), toString(outcomes.takeError())};
    else
      compareOutcomes(name, *outcomes, leeway);
    return llvm::Error::success();
  }

  Verdict finish(bool reduces) {
    if (!failure && hasLintError)
      failure = {"lint", trials.front(), "lint finds an error"};
    if (failure)
      diagnose(reduces);
    return std::move(verdict);
  }

private:
  void noteReply(StringRef text) {
    verdict.reply +=
        llvm::utohexstr(llvm::xxh3_64bits(text), /*LowerCase=*/true);
  }

  void dropStarted() {
    for (auto &[kind, engine] : std::exchange(started, {}))
      llvm::consumeError(engine.takeError());
  }

  /// Notes that an engine could not run. Only a pipeline that does not parse
  /// and a frontend that does not answer are wrong for every program.
  llvm::Error skip(StringRef name, llvm::Error error) {
    if (error.isA<Refusal>() && !error.isA<Unsupported>() &&
        (name == "frontend" || (name == "pipeline" && !isPipelineRead())))
      return error;
    Attendance &attendance = verdict.tally.engines[name.str()];
    llvm::handleAllErrors(std::move(error), [&](const LocatedError &reason) {
      attendance.reason = reason.text;
    });
    attendance.index = verdict.index;
    ++attendance.skipped;
    return llvm::Error::success();
  }

  bool isPipelineRead() const {
    if (settings.pipeline == "random")
      return true;
    llvm::Error error = applyPipeline(*kernel->module, settings.pipeline,
                                      options.engineOptions.jit.compileLimit)
                            .takeError();
    bool isRefused = error.isA<Refusal>();
    llvm::consumeError(std::move(error));
    return !isRefused;
  }

  /// Finds the defined trials and their right answers, and holds the
  /// interpreter to them.
  llvm::Error runReference() {
    const Subject &subject = program.subject;

    // They compile meanwhile. C-sim does so for many programs at once.
    for (EngineKind kind : settings.engines) {
      if (kind == EngineKind::Interp || kind == EngineKind::Csim ||
          program.breakdown)
        continue;
      auto version = kernelFor(kind, subject, *kernel);
      started.emplace(
          kind, version ? makeEngine(kind, *version, options.engineOptions)
                        : version.takeError());
    }
    auto source = inputsOfCase(
        *kernel, {.seed = settings.seed * 0x9e3779b97f4a7c15 + verdict.index,
                  .trials = trialsPerProgram,
                  .likely = program.likely,
                  .maxSteps = stepsOfSizedTrial});
    if (!source)
      return source.takeError();
    auto interpreter = Reference::of(*kernel, {.maxSteps = *options.maxSteps});
    if (!interpreter)
      return interpreter.takeError();
    std::unique_ptr<Engine> oracle;
    if (program.oracle)
      if (llvm::Error error = program.oracle().moveInto(oracle))
        return error;
    TrialLoop loop = oracle ? TrialLoop(*oracle, kernel->declared)
                            : TrialLoop(*interpreter, kernel->declared);
    loop.isInOrder = program.hasState;
    Trial first;
    if (llvm::Error error = loop.run(**source, [&](Batch &batch) {
          if (batch.first == 0)
            first = batch.trials.front();
          if (loop.isInOrder && !batch.outcomes.back().finished())
            loop.stop();
          for (auto [trial, outcome] : llvm::zip(batch.trials, batch.outcomes))
            if (outcome.finished()) {
              trials.push_back(std::move(trial));
              expected.push_back(std::move(outcome));
            }
          return llvm::Error::success();
        }))
      return error;

    hasLintError = llvm::any_of(lint(*kernel->module), [](const auto &each) {
      return each.finding.isError();
    });
    if (trials.empty() && hasLintError)
      failure = {"lint", first, "lint finds an error"};
    else if (trials.empty())
      return couldNotRun({}, "the program is defined on none of its inputs");

    Tally &tally = verdict.tally;
    tally.programs = tally.engines["interp"].ran = 1;
    tally.ops = countOps(*kernel->module);
    tally.trials = trials.size();
    comparer.emplace(*kernel);
    if (program.breakdown) {
      failure = {"frontend", trials.front(), program.breakdown->message};
    } else if (program.oracle) {
      tally.engines["source"].ran = 1;
      compareOutcomes("interp",
                      program.hasState ? interpreter->runCalls(trials)
                                       : interpreter->run(trials),
                      {});
    }
    // A frontend's C++ is slow to compile, and would only show the same.
    if (!failure && hasLintError && !program.pythonSource.empty())
      failure = {"lint", trials.front(), "lint finds an error"};
    return llvm::Error::success();
  }

  void compareOutcomes(StringRef name, llvm::ArrayRef<Outcome> outcomes,
                       const Leeway &leeway) {
    for (auto [call, trial, right, outcome] :
         llvm::enumerate(trials, expected, outcomes))
      if (outcome.status != Outcome::Status::Skipped)
        for (const Difference &each :
             comparer->compare(trial, right, outcome, leeway))
          if (each.kind != Difference::Kind::Excused) {
            failure = {name.str(), trial,
                       outcome.finding ? outcome.finding->message
                                       : name.str() + " gave a wrong answer"};
            failure->isWrongAnswer = outcome.finished();
            if (program.hasState)
              failure->earlier = llvm::ArrayRef(trials).take_front(call);
            return;
          }
  }

  void tryProof(const Transformation &transformation) {
    CheckRequest request{.kernel = {}, .options = options, .trials = 4};
    request.options.engines = {EngineKind::Interp};
    request.options.engineOptions.csim = {};
    request.options.transformations = {transformation};
    request.options.effort = settings.effort;
    auto report = llvm::expectedToOptional(checkKernel(*kernel, request));
    if (!report || !report->proof)
      return;
    if (report->proof->verdict == Proof::Verdict::Proved)
      ++verdict.tally.engines["prover"].ran;
    for (const Finding &finding : report->findings) {
      if (!finding.isError() || !finding.example)
        continue;
      auto calls =
          llvm::expectedToOptional(callsOf(*finding.example, kernel->declared));
      if (calls && !failure)
        failure = {.engine = rivalName(transformation).str(),
                   .trial = calls->back(),
                   .account = finding.message,
                   .earlier = llvm::ArrayRef(*calls).drop_back()};
    }
  }

  /// The first error that `check` finds in the experiment.
  static std::optional<std::pair<Reduction, Symptom>>
  firstError(const Experiment &experiment) {
    if (auto seen = llvm::expectedToOptional(observe(experiment)))
      for (const Finding &finding : seen->report.findings)
        if (finding.isError())
          return std::pair(Reduction{experiment, seen->kernel, finding},
                           Symptom(finding, experiment, *seen));
    return std::nullopt;
  }

  /// The key under which failures are counted as alike, and how many of them to
  /// reduce: the less the key says of the cause, the more.
  std::pair<std::string, unsigned> classify(const Symptom &symptom) const {
    using enum Finding::Kind;
    bool isLint = symptom.kind <= Type;
    bool isBreakdown = symptom.kind == Crash || symptom.kind == Timeout;
    bool isTransformed = failure->transformation.has_value();
    // A wrong pass may as well make a program undefined or endless.
    bool isWrongCode = isTransformed && symptom.hasExample;
    std::vector<std::string> words = {
        isLint ? "" : failure->engine, symptom.pass,
        isWrongCode ? "wrong-code" : symptom.rule, symptom.complaint,
        symptom.culprit && !isLint ? symptom.culprit->name : ""};
    llvm::erase(words, "");
    bool isKnown = isLint || program.isTiedToSource ||
                   symptom.kind == Timeout ||
                   (isBreakdown && isTransformed && !symptom.pass.empty());
    return {llvm::join(words, " "), isKnown                            ? 1
                                    : isTransformed || symptom.culprit ? 4
                                                                       : 12};
  }

  void diagnose(bool reduces) {
    Experiment experiment{program, failure->trial, options};
    experiment.earlier = failure->earlier;
    experiment.options.transformations.clear();
    if (failure->transformation) {
      // A seeded optimizer's program goes with the source, and shrinks with it.
      if (failure->transformation->kind != Transformation::Kind::Text)
        experiment.options.transformations = {*failure->transformation};
      experiment.options.engines = {EngineKind::Interp};
    }
    // A frontend's program may have several faults, each on another engine.
    if (!program.pythonSource.empty())
      std::erase_if(experiment.options.engines, [&](EngineKind kind) {
        return kind != EngineKind::Interp && toString(kind) != failure->engine;
      });
    // Most failures are only counted, and are not worth a compile of their own.
    experiment.modelsCsim = !reduces;
    auto found = firstError(experiment);
    if (!found && std::exchange(experiment.modelsCsim, false))
      found = firstError(experiment);
    // The source calls the interpreter's libm, which a user's answer need not.
    if (!found && failure->engine == "interp" && failure->isWrongAnswer) {
      experiment.options.tolerance = Tolerance{0, 0};
      found = firstError(experiment);
    }
    if (!found)
      return keep(
          {experiment,
           *kernel,
           {.kind = Finding::Kind::Mismatch,
            .severity = failure->isWrongAnswer ? Finding::Severity::Error
                                               : Finding::Severity::Warning,
            .rule = "unrepeatable",
            .message =
                failure->account + ", but not when that input ran again alone",
            .location = kernel->location}},
          {failure->engine + (failure->isWrongAnswer
                                  ? " unrepeatable wrong-code"
                                  : " unrepeatable"),
           1},
          /*isReduced=*/true);

    auto &[reduction, symptom] = *found;
    if (reduces)
      reduction = reduce(reduction, symptom, reductionEffort);
    else if (experiment.modelsCsim && settings.runs(EngineKind::Csim))
      reduction.finding.example.reset();
    keep(reduction, classify(symptom), reduces);
  }

  void keep(const Reduction &reduction,
            const std::pair<std::string, unsigned> &kind, bool isReduced) {
    const Case &kept = reduction.experiment.program;
    const Module &module = *reduction.kernel.module;
    Sample sample{verdict.index,    reduction.finding,  {},
                  countOps(module), tellingOps(module), isReduced};
    sample.files[".mlir"] =
        llvm::expectedToOptional(
            toReproducer(reduction.experiment, sample.finding))
            .value_or(kept.subject.interp);
    if (!kept.pythonSource.empty())
      sample.files[".mlir.py"] = kept.pythonSource;
    if (!kept.hlsSource.empty())
      sample.files[".mlir.cpp"] = kept.hlsSource;
    bool hasConstructs = !kept.pythonSource.empty();
    if (hasConstructs)
      sample.tellingOps = kept.constructs;
    verdict.tally.failures[kind.first] = {1,
                                          hasConstructs ? mostCauses
                                                        : kind.second,
                                          {std::move(sample)},
                                          hasConstructs};
  }

  const Settings &settings;
  Verdict verdict;
  Case program;
  CheckOptions options;
  std::optional<Kernel> kernel;
  std::map<EngineKind, EngineOrError> started;
  std::optional<Comparer> comparer;
  /// The defined trials, and the right answers to them.
  std::vector<Trial> trials;
  std::vector<Outcome> expected;
  bool hasLintError = false;

  struct Failure {
    std::string engine;
    Trial trial;
    /// What was seen, for when `check` does not see it.
    std::string account;
    std::optional<Transformation> transformation = {};
    /// Unlike a death or a delay, that is never the machine's fault.
    bool isWrongAnswer = false;
    std::vector<Trial> earlier = {};
  };
  std::optional<Failure> failure;
};

} // namespace

llvm::Error carryOut(const Assignment &assignment,
                     llvm::function_ref<void(const Case &)> onCase,
                     llvm::function_ref<void(const Verdict &)> onVerdict) {
  const Settings &settings = assignment.settings;
  llvm::Expected<CaseSource> source = makeSource(settings);
  if (!source)
    return source.takeError();
  std::vector<std::unique_ptr<Screening>> waiting;
  std::vector<Kernel> kernels;
  // While the JIT compiles this program, the next one is made.
  std::unique_ptr<Screening> started;
  auto finishStarted = [&]() -> llvm::Error {
    if (!started)
      return llvm::Error::success();
    if (llvm::Error error = started->screen())
      return error;
    onVerdict(std::exchange(started, nullptr)->finish(assignment.reduces));
    return llvm::Error::success();
  };
  for (uint64_t index : assignment.indices) {
    llvm::Expected<Case> made = (*source)(index);
    if (made)
      onCase(*made);
    auto screening = std::make_unique<Screening>(settings, index);
    std::optional<Kernel> kernel;
    if (llvm::Error error = screening->load(std::move(made)))
      return error;
    if (llvm::Error error = screening->kernelToEmit().moveInto(kernel))
      return error;
    if (llvm::Error error = finishStarted())
      return error;
    if (kernel) {
      kernels.push_back(std::move(*kernel));
      waiting.push_back(std::move(screening));
    } else if (llvm::Error error = screening->start()) {
      return error;
    } else {
      started = std::move(screening);
    }
  }
  if (llvm::Error error = finishStarted())
    return error;

  // The other engines run while C-sim compiles.
  auto csims = makeCsims(
      kernels, {.hlsInclude = settings.hlsInclude,
                .trialLimit = std::chrono::seconds(settings.timeout)});
  for (std::unique_ptr<Screening> &screening : waiting) {
    if (llvm::Error error = screening->start())
      return error;
    if (llvm::Error error = screening->screen())
      return error;
  }
  for (auto [screening, csim] : llvm::zip_equal(waiting, csims)) {
    if (screening->isOpen())
      if (llvm::Error error = screening->compare(
              "csim", std::move(csim),
              settings.hlsInclude.empty() ? Leeway() : Leeway::unknown()))
        return error;
    onVerdict(screening->finish(assignment.reduces));
  }
  return llvm::Error::success();
}

} // namespace bittrue
