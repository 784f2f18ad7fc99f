#include "check/tune/Samples.h"

#include "check/compare/Noise.h"
#include "check/inputs/Domain.h"
#include "data/Fit.h"
#include "data/PortFlag.h"
#include "ir/analysis/State.h"

namespace bittrue::tune {
namespace {

class FittedSource final : public TrialSource {
public:
  FittedSource(const Samples &samples, llvm::ArrayRef<Port> fitted,
               const Signature &signature, size_t end)
      : samples(samples), fitted(fitted), signature(signature), end(end) {}

  std::vector<Trial> next(size_t count) override {
    std::vector<Trial> trials;
    for (; trials.size() < count && handedOut < end; ++handedOut) {
      Trial &trial = trials.emplace_back();
      for (auto [index, argument] : llvm::enumerate(samples.arguments))
        trial.push_back(
            argument.values.size() == 1 && !first.empty()
                ? first[index]
                : withNumbersIn(withNumbersIn(argument.at(handedOut),
                                              fitted[index].type,
                                              fitted[index].fitting),
                                signature.arguments[index].type));
      if (first.empty())
        first = trial;
    }
    return trials;
  }

private:
  const Samples &samples;
  llvm::ArrayRef<Port> fitted;
  const Signature &signature;
  size_t end, handedOut = 0;
  Trial first;
};

/// The same files, read for ports of doubles.
std::optional<DataSet> readAsReals(const Kernel &kernel,
                                   const CheckRequest &request) {
  DataPorts ports = DataPorts::of(kernel);
  for (Port &port : ports.signature.arguments)
    if (port.type.kind == ElementType::Kind::Fixed)
      port.type = ElementType::floating(64);
  std::vector<Note> ignored;
  return llvm::expectedToOptional(DataSet::read(
      {.inputs = request.inputs, .readsAnswers = false, .wraps = true}, ports,
      ignored));
}

llvm::Error takeGiven(const Kernel &kernel, const CheckRequest &request,
                      const DataSet &data, Samples &samples) {
  std::optional<DataSet> reals;
  bool hasReadReals = false;
  for (size_t sample = 0; sample < data.size(); ++sample) {
    auto inputs = data.fitted(sample);
    if (!inputs)
      return inputs.takeError();
    std::optional<Trial> unrounded;
    for (auto [index, input] : llvm::enumerate(*inputs)) {
      if (sample && data.constant(index))
        continue;
      if (input.totalError > 0 && !std::exchange(hasReadReals, true)) {
        reals = readAsReals(kernel, request);
        if (reals)
          reals->fills = data.fills;
      }
      if (input.totalError > 0 && reals && !unrounded)
        unrounded = llvm::expectedToOptional(reals->trial(sample));
      samples.arguments[index].values.push_back(
          input.totalError > 0 && unrounded
              ? (*unrounded)[index]
              : input.unwrapped.value_or(input.held));
    }
  }
  samples.count = samples.judged = data.size();
  return llvm::Error::success();
}

/// Adds trials on which the kernel is defined. An argument that has data and no
/// range takes its samples in turn.
llvm::Error addGenerated(const Kernel &kernel, const CheckInputs &inputs,
                         Reference reference, uint64_t planned,
                         Samples &samples, TrialCounts &counts) {
  auto source = inputs.generate(planned);
  if (!source)
    return source.takeError();
  std::vector<Trial> trials = (*source)->next(planned);
  size_t given = samples.count;
  for (auto [at, trial] : llvm::enumerate(trials))
    for (auto [tensor, argument, port] :
         llvm::zip(trial, samples.arguments, kernel.declared.arguments))
      if (argument.isGiven && !argument.isRanged)
        tensor = withNumbersIn(argument.at(at), port.type, port.fitting);
  reference.options.growsWithSizes = true;
  reference.options.maxSteps = trialSteps(reference.estimatedSteps(), 1 << 23);
  for (auto [at, trial, outcome] :
       llvm::enumerate(trials, reference.run(trials))) {
    if (!outcome.finished()) {
      count(outcome, counts);
      continue;
    }
    for (auto [tensor, argument] : llvm::zip(trial, samples.arguments)) {
      if (argument.isGiven && !argument.isRanged) {
        if (argument.values.size() > 1)
          argument.values.push_back(Tensor(argument.values[at % given]));
        continue;
      }
      if (argument.values.size() == 1)
        argument.values.resize(samples.count, Tensor(argument.values.front()));
      argument.values.push_back(tensor);
    }
    ++samples.count;
  }
  return llvm::Error::success();
}

void findEnds(Samples::Argument &argument, const Domain &domain) {
  if (argument.isGiven)
    for (const Tensor &tensor : argument.values)
      for (long double number : realsOf(tensor)) {
        argument.low = std::fmin(argument.low, number);
        argument.high = std::fmax(argument.high, number);
      }
  if (!argument.isRanged || domain.type.isFloat())
    return;
  argument.low =
      std::min(argument.low, realOf(domain.low, domain.type.fraction));
  argument.high =
      std::max(argument.high, realOf(domain.high, domain.type.fraction));
}

} // namespace

llvm::Error Samples::run(TrialLoop loop, llvm::ArrayRef<Port> fitted,
                         const Signature &signature, size_t most,
                         Visitor visit) const {
  FittedSource source(*this, fitted, signature, most);
  loop.isInOrder = areInOrder;
  return loop.run(source, [&](Batch &batch) -> llvm::Error {
    for (auto [call, outcome] : llvm::enumerate(batch.outcomes)) {
      if (!outcome.finished()) {
        Finding why = outcome.finding.value_or(Finding());
        return refuse(why.location,
                      llvm::formatv("{0}, in sample {1}", why.message,
                                    batch.first + call));
      }
      visit(batch.first + call, outcome);
    }
    return llvm::Error::success();
  });
}

llvm::Error Samples::run(Reference reference, llvm::ArrayRef<Port> fitted,
                         const Signature &signature, size_t most,
                         Visitor visit) const {
  // A counter that has become too narrow may never reach its end.
  reference.options.maxSteps =
      std::min(reference.options.maxSteps,
               llvm::SaturatingMultiplyAdd<uint64_t>(
                   16, std::max(steps, reference.estimatedSteps()), 1 << 22));
  return run(TrialLoop(reference, signature), fitted, signature, most, visit);
}

llvm::Expected<Samples> takeSamples(const Kernel &kernel,
                                    const CheckRequest &request,
                                    const CheckInputs &inputs,
                                    TrialCounts &counts) {
  auto domains = findDomains(kernel.declared, request.ranges);
  if (!domains)
    return domains.takeError();
  auto reference = Reference::of(kernel, request.options.engineOptions.interp);
  if (!reference)
    return reference.takeError();
  const std::optional<DataSet> &data =
      inputs.given ? inputs.given : inputs.partial;
  Samples samples{.areInOrder = keepsState(kernel) || kernel.foreign};
  std::set<size_t> ranged;
  for (const std::string &range : request.ranges)
    ranged.insert(llvm::cantFail(parsePortFlag("--range", range,
                                               kernel.declared.arguments))
                      .port);
  for (auto [index, isWritten] : llvm::enumerate(writtenArguments(kernel))) {
    bool isGiven = data && !llvm::is_contained(data->missing(), index);
    samples.arguments.push_back(
        {.isGiven = isGiven,
         .isRanged = !isGiven || ranged.contains(index),
         .isScratch = !isGiven && !ranged.contains(index) && isWritten});
  }
  if (data)
    if (llvm::Error error = takeGiven(kernel, request, *data, samples))
      return error;
  if (inputs.partial) {
    samples.count = 0;
    for (Samples::Argument &argument : samples.arguments)
      argument.values.resize(argument.isGiven);
  }
  if (!inputs.given || samples.hasRanges()) {
    CheckInputs generated = inputs;
    generated.given.reset();
    generated.trials = request.trials;
    if (llvm::Error error = addGenerated(
            kernel, inputs, *reference,
            plannedTrials(generated, 16 * reference->estimatedSteps() + 1),
            samples, counts))
      return error;
    counts.seed = request.seed;
  }
  if (!inputs.given)
    samples.judged = samples.count;
  if (samples.count == 0)
    return refuse(kernel.location,
                  "the kernel finishes none of the generated inputs; give it "
                  "--input or --range");
  counts.compared = samples.judged;
  for (auto [argument, domain] : llvm::zip(samples.arguments, *domains))
    findEnds(argument, domain);
  reference->options.maxSteps =
      request.options.maxSteps.value_or(reference->options.maxSteps);
  if (llvm::Error error = samples.run(
          TrialLoop(*reference, kernel.declared), kernel.declared.arguments,
          kernel.declared, samples.count, [&](size_t, const Outcome &outcome) {
            samples.steps = std::max(samples.steps, outcome.steps);
          }))
    return error;
  return samples;
}

} // namespace bittrue::tune
