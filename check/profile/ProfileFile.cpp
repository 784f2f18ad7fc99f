// The command `profile`.
#include "check/Commands.h"
#include "check/LayerNotes.h"
#include "check/inputs/SampleSource.h"
#include "check/profile/CppMeter.h"
#include "check/profile/Effects.h"
#include "check/profile/Profiler.h"
#include "check/profile/ProvedBounds.h"
#include "check/sequence/Describe.h"
#include "ir/analysis/State.h"
#include "report/Table.h"
#include "support/ReplaceFile.h"

namespace bittrue {
namespace {

/// Takes the user's samples, and then generated trials, through a meter.
class Metering {
public:
  Metering(const Kernel &kernel, const CheckRequest &request,
           Reference &reference, Report &report)
      : kernel(kernel), request(request), reference(reference), report(report) {
    replay.isInOrder = keepsState(kernel) || kernel.foreign;
  }

  llvm::Error runGiven(const DataSet &data, bool isVouchedFor) {
    uint64_t &maxSteps = reference.options.maxSteps;
    maxSteps = request.options.maxSteps.value_or(
        isVouchedFor ? maxSteps : trialSteps(estimate(), 1 << 23));
    replay.series.push_back({[&data] {
      return std::make_unique<SampleSource>(data, SIZE_MAX, /*unwraps=*/true);
    }});
    SampleSource source(data);
    TrialLoop loop = makeLoop(data.size());
    return loop.run(source, [&](Batch &batch) -> llvm::Error {
      for (auto [call, outcome] : llvm::enumerate(batch.outcomes)) {
        std::optional<uint64_t> sample;
        if (data.size() > 1 && isVouchedFor)
          sample = batch.first + call;
        tally(outcome, isVouchedFor, sample);
        if (outcome.finished())
          if (llvm::Error error = measure(data, batch.first + call, outcome))
            return error;
      }
      if (keepsState(kernel) && isVouchedFor &&
          !batch.outcomes.back().finished())
        loop.stop();
      return llvm::Error::success();
    });
  }

  llvm::Error runGenerated(const CheckInputs &inputs) {
    uint64_t planned = plannedTrials(inputs, estimate());
    if (planned == 0)
      return llvm::Error::success();
    auto source = inputs.generate(planned);
    if (!source)
      return source.takeError();
    reference.options.growsWithSizes = !request.options.maxSteps;
    reference.options.maxSteps =
        request.options.maxSteps.value_or(trialSteps(estimate(), 1 << 23));
    replay.series.push_back({[&inputs, planned] {
      return llvm::cantFail(inputs.generate(planned));
    }});
    llvm::Error error = makeLoop(planned).run(**source, [&](Batch &batch) {
      for (const Outcome &outcome : batch.outcomes)
        tally(outcome, /*isVouchedFor=*/false, std::nullopt);
      return llvm::Error::success();
    });
    report.trials->exhaustive =
        (*source)->coveredEverything() && !keepsState(kernel);
    report.trials->seed = request.seed;
    return error;
  }

  uint64_t estimate() const {
    return std::max<uint64_t>(reference.estimatedSteps(), 1);
  }

  Replay replay;
  /// By the index of the output.
  std::map<size_t, std::pair<OutputError, Noise>> errors;
  /// Of a kernel of C++.
  CppMeter *meter = nullptr;

private:
  TrialLoop makeLoop(uint64_t planned) const {
    TrialLoop loop(reference, kernel.declared);
    loop.isInOrder = replay.isInOrder;
    loop.progress = request.options.progress;
    loop.planned = planned;
    if (meter)
      loop.mostAtOnce = 1;
    return loop;
  }

  /// Keeps one finding for each way of not finishing.
  void tally(const Outcome &outcome, bool isVouchedFor,
             std::optional<uint64_t> sample) {
    count(outcome, *report.trials);
    if (meter)
      meter->collect(outcome.finished());
    replay.series.back().finished.push_back(outcome.finished());
    if (outcome.finished())
      replay.steps = std::max(replay.steps, outcome.steps);
    for (const Finding &warning : outcome.warnings)
      if (!isKnown(report, warning))
        report.findings.push_back(warning);
    if (!outcome.finding ||
        llvm::any_of(report.findings, [&](const Finding &known) {
          return known.location == outcome.finding->location &&
                 known.rule == outcome.finding->rule;
        }))
      return;
    Finding &finding = report.findings.emplace_back(*outcome.finding);
    finding.severity =
        isVouchedFor ? Finding::Severity::Error : Finding::Severity::Warning;
    if (sample)
      finding.message += ", in sample " + std::to_string(*sample);
  }

  /// What the sample lost on its way in, and how far it is from its answers.
  llvm::Error measure(const DataSet &data, size_t sample,
                      const Outcome &outcome) {
    auto inputs = data.fitted(sample);
    auto all = inputs ? data.answers(sample) : inputs.takeError();
    if (!all)
      return all.takeError();
    std::vector<size_t> missing = data.missing();
    for (auto [index, input] : llvm::enumerate(*inputs)) {
      if (llvm::is_contained(missing, index))
        continue;
      if (!data.constant(index)) {
        replay.given[index].add(input);
        continue;
      }
      auto [once, isNew] = constants.try_emplace(index);
      if (isNew)
        once->second.add(input);
      replay.given[index].add(once->second);
    }
    for (const Answers &answers : *all) {
      const Tensor &output = outcome.outputs[answers.output()];
      if (!answers.fits(output))
        return refuse(answers.location(0),
                      "the answers have another shape than " +
                          answers.port().name);
      auto &[error, noise] = errors[answers.output()];
      measureError(output, answers,
                   data.size() > 1 ? std::optional(sample) : std::nullopt,
                   request.options.tolerance, error, noise);
    }
    return llvm::Error::success();
  }

  const Kernel &kernel;
  const CheckRequest &request;
  Reference &reference;
  Report &report;
  /// Of the arguments that are the same in every sample.
  std::map<size_t, GivenNumbers> constants;
};

llvm::Error meterAll(const Kernel &kernel, const CheckRequest &request,
                     CheckInputs &inputs, Metering &metering, Report &report) {
  // What the given arguments lose is measured only in samples.
  if (inputs.partial) {
    inputs.partial->repeat(plannedTrials(inputs, metering.estimate()));
    if (llvm::Error error = fillMissing(*inputs.partial, kernel, request))
      return error;
    inputs.partial->repeat(
        std::min(inputs.partial->size(), inputs.partial->fills.size()));
    inputs.given = std::exchange(inputs.partial, std::nullopt);
    inputs.trials = 0;
  }
  if (const std::optional<DataSet> &data = inputs.given) {
    bool isComplete = data->missing().empty();
    if (!isComplete)
      report.trials->seed = request.seed;
    if (llvm::Error error =
            metering.runGiven(*data, isComplete || data->hasAnswers()))
      return error;
  }
  return metering.runGenerated(inputs);
}

void addErrors(const Kernel &kernel, const CheckOptions &options,
               const Metering &metering, Profile &profile, Report &report) {
  for (const auto &[output, sums] : metering.errors) {
    const OutputError &error = profile.outputs.emplace_back(sums.first);
    auto add = [&](const char *rule, const std::string &message) {
      report.findings.push_back(
          {.kind = Finding::Kind::Mismatch,
           .rule = rule,
           .message = message,
           .location = kernel.declared.outputs()[output].location});
    };
    if (error.outside.value_or(0))
      add("beyond-tolerance",
          llvm::formatv("{0} of the {1} cells of {2} are beyond the "
                        "tolerance; the worst, {3}, is off by {4}",
                        *error.outside, error.cells, error.name,
                        error.worstCell, roughly(error.largest)));
    if (options.sqnr && !(error.sqnr >= *options.sqnr))
      add("below-sqnr",
          llvm::formatv("{0} has an SQNR of {1} dB, and needs {2}", error.name,
                        roughly(error.sqnr), roughly(*options.sqnr)));
  }
}

llvm::Expected<Profile> profileIr(const Kernel &kernel,
                                  const CheckRequest &request,
                                  CheckInputs &inputs, Report &report) {
  auto meter = Meter::make(kernel, request.options.engineOptions.interp);
  if (!meter)
    return meter.takeError();
  Reference reference((*meter)->interpreter());
  Metering metering(kernel, request, reference, report);
  if (llvm::Error error = meterAll(kernel, request, inputs, metering, report))
    return error;
  (*meter)->interpreter().options = reference.options;
  Profile profile =
      summarize(kernel, **meter, metering.replay, provedBounds(kernel, inputs));
  addErrors(kernel, request.options, metering, profile, report);
  return profile;
}

llvm::Expected<Profile> profileCpp(const Kernel &kernel,
                                   const CheckRequest &request,
                                   CheckInputs &inputs, Report &report) {
  auto program = ObservedCpp::make(kernel, cppOf(kernel).options);
  if (!program)
    return program.takeError();
  CppMeter meter(std::move(*program));
  Reference reference(kernel, meter.program.engine);
  Metering metering(kernel, request, reference, report);
  metering.meter = &meter;
  if (llvm::Error error = meterAll(kernel, request, inputs, metering, report))
    return error;
  Profile profile = meter.summarize(kernel, metering.replay);
  llvm::handleAllErrors(measureCppEffects(kernel, request, inputs,
                                          report.trials->compared, profile),
                        [&](const LocatedError &why) {
                          report.warnings.push_back(
                              {"losses are ranked by their size, since their "
                               "effects could not be measured: " +
                                   why.text,
                               why.location});
                        });
  rankLosses(profile);
  addErrors(kernel, request.options, metering, profile, report);
  return profile;
}

} // namespace

llvm::Expected<Report> profileFile(const ProfileRequest &whole) {
  CheckRequest request = whole.check;
  if (llvm::Error error = refuseToOverwrite(request, "--lcov", whole.lcov))
    return error;
  if (!whole.lcov.empty())
    if (llvm::Error error = refuseCpp(request.kernel, "--lcov"))
      return error;
  llvm::Expected<Kernel> kernel = loadKernel(request);
  if (!kernel)
    return kernel.takeError();
  Report report{.trials = TrialCounts{.isBounded = !request.ranges.empty()},
                .engines = {kernel->foreign ? "csim" : "interp"}};
  keepSources(*kernel, report);
  llvm::Expected<CheckInputs> inputs =
      inputsFor(*kernel, request, report.warnings, /*wraps=*/true);
  if (!inputs)
    return inputs.takeError();
  if (request.options.sqnr && !(inputs->given && inputs->given->hasAnswers()))
    return refuse({}, "--sqnr needs answers to hold the outputs to; give them "
                      "with --expect");
  Profile profile;
  if (llvm::Error error = (kernel->foreign ? profileCpp : profileIr)(
                              *kernel, request, *inputs, report)
                              .moveInto(profile))
    return error;
  if (report.trials->compared == 1 && stateCells(*kernel))
    report.warnings.push_back({"the kernel writes globals, and this is the "
                               "profile of its first call alone",
                               kernel->location});
  if (report.trials->compared == 0 && report.trials->overBudget == 0)
    report.findings.front().severity = Finding::Severity::Error;
  if (!whole.lcov.empty())
    if (llvm::Error error = replaceFile(whole.lcov, toLcov(profile)))
      return error;
  report.profile = std::make_shared<Profile>(std::move(profile));
  nameLayers(*kernel->module, report);
  return report;
}

} // namespace bittrue
