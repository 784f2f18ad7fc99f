// The command `profile`.
#include "fuzz/Commands.h"
#include "sim/data/ReplaceFile.h"
#include "sim/profile/Profiler.h"
#include "sim/report/ProfileWriter.h"

namespace bittrue {
namespace {

/// Counts the outcomes, and keeps one finding for each way of not finishing.
void tallyOutcomes(llvm::ArrayRef<Outcome> outcomes, Finding::Severity severity,
                   Report &report) {
  for (const Outcome &outcome : outcomes) {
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
                         Report &report) {
  uint64_t estimate = std::max<uint64_t>(interpreter.estimatedSteps(), 1);
  uint64_t planned = plannedTrials(inputs, estimate);
  if (planned == 0)
    return llvm::Error::success();
  auto source = inputs.generate(planned);
  if (!source)
    return source.takeError();
  interpreter.options.maxSteps =
      request.options.maxSteps.value_or(trialSteps(estimate, 1 << 23));
  size_t chunk = std::clamp<size_t>(
      (uint64_t{64} << 20) / trialBytes(signature), 1,
      size_t{Interpreter::batchSize} * interpreter.options.threads);
  for (std::vector<Trial> trials; !(trials = (*source)->next(chunk)).empty();)
    tallyOutcomes(interpreter.run(trials), Finding::Severity::Warning, report);
  report.trials->exhaustive = (*source)->coveredEverything();
  report.trials->isBounded = !request.ranges.empty();
  report.trials->seed = request.seed;
  return llvm::Error::success();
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
  llvm::Expected<CheckInputs> inputs =
      inputsFor(*kernel, request, report.warnings);
  auto meter = inputs
                   ? Meter::make(*kernel, request.options.engineOptions.interp)
                   : inputs.takeError();
  if (!meter)
    return meter.takeError();

  Interpreter &interpreter = (*meter)->interpreter();
  Outcome given{Outcome::Status::Skipped};
  if (inputs->given) {
    interpreter.options.maxSteps =
        request.options.maxSteps.value_or(interpreter.options.maxSteps);
    given = std::move(interpreter.run(*inputs->given).front());
    tallyOutcomes(given, Finding::Severity::Error, report);
  }
  if (llvm::Error error =
          runGenerated(interpreter, kernel->declared, request, *inputs, report))
    return error;
  if (report.trials->compared == 0 && report.trials->overBudget == 0)
    report.findings.front().severity = Finding::Severity::Error;

  Profile profile = summarize(**meter, kernel->module->name());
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
