// The command `profile`.
#include "check/Commands.h"
#include "check/profile/Profiler.h"
#include "data/Signless.h"
#include "ir/analysis/State.h"
#include "report/ProfileWriter.h"
#include "support/ReplaceFile.h"

namespace bittrue {
namespace {

/// Counts the outcomes, and keeps one finding for each way of not finishing.
void tallyOutcomes(llvm::ArrayRef<Outcome> outcomes, Finding::Severity severity,
                   Report &report, Replay &replay) {
  for (const Outcome &outcome : outcomes) {
    if (outcome.finished())
      replay.steps = std::max(replay.steps, outcome.steps);
    TrialCounts &counts = *report.trials;
    ++(outcome.finished()                             ? counts.compared
       : outcome.status == Outcome::Status::Undefined ? counts.undefined
                                                      : counts.overBudget);
    if (outcome.finding &&
        llvm::none_of(report.findings, [&](const Finding &known) {
          return known.location == outcome.finding->location &&
                 known.rule == outcome.finding->rule;
        }))
      report.findings.emplace_back(*outcome.finding).severity = severity;
  }
}

llvm::Error runGenerated(Interpreter &interpreter, const Signature &signature,
                         const CheckRequest &request, const CheckInputs &inputs,
                         Report &report, Replay &replay) {
  uint64_t estimate = std::max<uint64_t>(interpreter.estimatedSteps(), 1);
  uint64_t planned = plannedTrials(inputs, estimate);
  if (planned == 0)
    return llvm::Error::success();
  auto source = inputs.generate(planned);
  if (!source)
    return source.takeError();
  interpreter.options.growsWithSizes = !request.options.maxSteps;
  interpreter.options.maxSteps =
      request.options.maxSteps.value_or(trialSteps(estimate, 1 << 23));
  size_t chunk = trialsAtOnce(signature, interpreter.options.threads);
  std::vector<bool> finished;
  for (std::vector<Trial> trials; !(trials = (*source)->next(chunk)).empty();) {
    std::vector<Outcome> outcomes = interpreter.run(trials);
    tallyOutcomes(outcomes, Finding::Severity::Warning, report, replay);
    for (const Outcome &outcome : outcomes)
      finished.push_back(outcome.finished());
  }
  replay.generated = [&inputs, planned, chunk,
                      finished = std::move(finished)](auto run) {
    auto again = llvm::cantFail(inputs.generate(planned));
    size_t next = 0;
    for (std::vector<Trial> trials; !(trials = again->next(chunk)).empty();) {
      std::vector<Trial> kept;
      for (Trial &trial : trials)
        if (finished[next++])
          kept.push_back(std::move(trial));
      if (!run(kept))
        return;
    }
  };
  report.trials->exhaustive = (*source)->coveredEverything();
  report.trials->isBounded = !request.ranges.empty();
  report.trials->seed = request.seed;
  return llvm::Error::success();
}

/// As `inputsFor`, but what the given inputs lose goes to `fitted`.
/// `generating` must outlive the result.
llvm::Expected<CheckInputs> fittedInputsFor(const Kernel &kernel,
                                            const CheckRequest &request,
                                            CheckRequest &generating,
                                            std::vector<FittedInput> &fitted,
                                            std::vector<Note> &warnings) {
  if (request.inputs.empty() || kernel.declared.arguments.empty())
    return inputsFor(kernel, request, warnings);
  if (!request.ranges.empty() && !request.trials.value_or(0))
    return refuse({}, "--range bounds generated inputs, and here none are "
                      "generated; ask for some with --trials");
  generating = {.kernel = request.kernel,
                .options = request.options,
                .ranges = request.ranges,
                .seed = request.seed};
  CheckInputs inputs;
  if (llvm::Error error = fitInputs(request.inputs, kernel).moveInto(fitted))
    return error;
  if (llvm::Error error =
          inputsFor(kernel, generating, warnings).moveInto(inputs))
    return error;
  if (!request.expected.empty())
    if (llvm::Error error = readExpected(request.expected, kernel.declared,
                                         signlessPorts(kernel))
                                .moveInto(inputs.answers))
      return error;
  inputs.trials = request.trials;
  inputs.given.emplace();
  for (const FittedInput &input : fitted)
    inputs.given->push_back(input.held);
  return inputs;
}

} // namespace

llvm::Expected<Report> profileFile(const ProfileRequest &whole) {
  const CheckRequest &request = whole.check;
  if (llvm::Error error = refuseToOverwrite(request, "--lcov", whole.lcov))
    return error;
  llvm::Expected<Kernel> kernel = loadKernel(request.kernel);
  if (!kernel)
    return kernel.takeError();
  Report report{.trials = TrialCounts(), .engines = {"interp"}};
  report.sources[kernel->module->name().str()] = kernel->module->source();
  CheckRequest generating;
  std::vector<FittedInput> fitted;
  llvm::Expected<CheckInputs> inputs =
      fittedInputsFor(*kernel, request, generating, fitted, report.warnings);
  auto meter = inputs
                   ? Meter::make(*kernel, request.options.engineOptions.interp)
                   : inputs.takeError();
  if (!meter)
    return meter.takeError();

  Interpreter &interpreter = (*meter)->interpreter();
  Replay replay;
  Outcome given{Outcome::Status::Skipped};
  if (inputs->given) {
    interpreter.options.maxSteps =
        request.options.maxSteps.value_or(interpreter.options.maxSteps);
    given = std::move(interpreter.run(*inputs->given).front());
    tallyOutcomes(given, Finding::Severity::Error, report, replay);
    if (given.finished())
      replay.given = fitted;
  }
  if (llvm::Error error = runGenerated(interpreter, kernel->declared, request,
                                       *inputs, report, replay))
    return error;
  if (stateCells(*kernel)) {
    report.trials->exhaustive = false;
    report.warnings.push_back({"the kernel writes globals, and this is the "
                               "profile of its first call alone",
                               kernel->location});
  }
  if (report.trials->compared == 0 && report.trials->overBudget == 0)
    report.findings.front().severity = Finding::Severity::Error;

  Profile profile = summarize(*kernel, **meter, replay);
  for (const Answers &answers : given.finished()
                                    ? llvm::ArrayRef(inputs->answers)
                                    : llvm::ArrayRef<Answers>()) {
    const Tensor &output = given.outputs[answers.output()];
    if (!answers.fits(output))
      return refuse(answers.location(0),
                    "the answers have another shape than " +
                        answers.port().name);
    const OutputError &error = profile.outputs.emplace_back(
        measureError(output, answers, request.options.tolerance));
    if (error.outside.value_or(0))
      report.findings.push_back(
          {.kind = Finding::Kind::Mismatch,
           .rule = "beyond-tolerance",
           .message =
               llvm::formatv("{0} of the {1} cells of {2} are beyond the "
                             "tolerance; the worst, {3}, is off by {4}",
                             *error.outside, error.cells, error.name,
                             error.worstCell, roughly(error.largest)),
           .location = answers.port().location});
  }
  if (!whole.lcov.empty())
    if (llvm::Error error = replaceFile(whole.lcov, toLcov(profile)))
      return error;
  report.profile = std::make_shared<Profile>(std::move(profile));
  return report;
}

} // namespace bittrue
