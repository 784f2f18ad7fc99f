// The command `tune`.
#include "check/tune/Search.h"
#include "report/Table.h"
#include "sim/csim/Cells.h"
#include "support/ReplaceFile.h"

namespace bittrue {
namespace tune {
namespace {

Interval intervalOf(const Spread &spread) {
  return {Number::fromDouble(static_cast<double>(spread.low)),
          Number::fromDouble(static_cast<double>(spread.high))};
}

std::vector<TunedType> describeTypes(Design &design, const Found &found) {
  using enum TunedType::Basis;
  std::vector<Spread> seen = design.observe(found.types),
                      roomy = design.observe(found.roomy, true),
                      bounds = design.bounds(found.types);
  seen.resize(design.slots.size());
  roomy.resize(design.slots.size());
  std::vector<TunedType> all;
  for (auto [slot, type, own, spread, bound] :
       llvm::zip(design.slots, found.types, seen, roomy, bounds)) {
    TunedType &made = all.emplace_back(TunedType{
        slot.name, slot.location, slot.copies, elementOf(slot.given),
        elementOf(type), design.spell(slot.given), design.spell(type)});
    made.histogram = spread.histogram;
    if (!own.isEmpty())
      made.seen = intervalOf(own);
    if (!bound.isEmpty()) {
      made.bound = intervalOf(bound);
      made.boundWidth = holding(type, bound.low, bound.high).element.width;
    }
    made.basis = slot.kept                             ? *slot.kept
                 : own.overflows                       ? Overflows
                 : made.boundWidth == made.after.width ? Proved
                                                       : Data;
  }
  // A bound rests on all that goes before it not wrapping.
  auto isInDoubt = [](const TunedType &type) {
    return type.basis == Data || type.basis == Overflows;
  };
  if (llvm::any_of(all, isInDoubt)) {
    std::vector<Spread> real = design.prove(found.types, /*spare=*/0);
    for (auto [made, bound] : llvm::zip(all, real))
      if (made.basis == Proved && bound.isEmpty()) {
        made.basis = Data;
        made.bound.reset();
      }
  }
  return all;
}

std::vector<std::string> assumptionsOf(const Kernel &kernel,
                                       const Samples &samples) {
  std::vector<std::string> all;
  for (auto [port, argument] :
       llvm::zip(kernel.declared.arguments, samples.arguments)) {
    std::string name = port.label.empty() ? port.name : port.label;
    if (samples.isConstant(argument))
      all.push_back(name + " as given");
    else if (!argument.isScratch && !port.type.isFloat())
      all.push_back(name + " within " +
                    shortly(intervalOf({argument.low, argument.high})));
  }
  return all;
}

llvm::Error refuseRequest(const TuneRequest &request) {
  const CheckOptions &options = request.check.options;
  if (!options.sqnr && !options.tolerance && !request.sameClass)
    return refuse({}, "tune needs a budget: --sqnr, --atol, --rtol or "
                      "--same-class");
  return refuseToOverwrite(request.check, "--out", request.out);
}

llvm::Error refuseKernel(const Kernel &kernel, llvm::StringRef out) {
  if (kernel.foreign)
    for (const std::string &file : cppOf(kernel).declared.files)
      if (llvm::sys::fs::equivalent(file, out))
        return refuse({file},
                      "--out would write over this file, which is read");
  return llvm::Error::success();
}

llvm::Error tuneKernel(const Kernel &kernel, const TuneRequest &request,
                       Report &report) {
  const CheckRequest &check = request.check;
  auto inputs = inputsFor(kernel, check, report.warnings, /*wraps=*/true);
  auto samples = inputs ? takeSamples(kernel, check, *inputs, *report.trials)
                        : inputs.takeError();
  if (!samples)
    return samples.takeError();
  const CheckOptions &options = check.options;
  auto asGiven = [&](Visitor visit) -> llvm::Error {
    auto reference = Reference::of(kernel, options.engineOptions.interp);
    return reference ? samples->run(*reference, kernel.declared.arguments,
                                    kernel.declared, samples->judged, visit)
                     : reference.takeError();
  };
  Judge judge(kernel, *samples,
              {options.sqnr, options.tolerance, request.sameClass});
  if (llvm::Error error = inputs->given && inputs->given->hasAnswers()
                              ? judge.takeAnswers(*inputs->given)
                              : judge.takeOutcomes(asGiven))
    return error;
  std::unique_ptr<Design> design;
  if (llvm::Error error =
          (kernel.foreign
               ? makeCppDesign(kernel, *samples, {request.out, request.pins},
                               report.warnings)
               : makeIrDesign(kernel, *samples, judge, options.engineOptions,
                              request.pins))
              .moveInto(design))
    return error;

  Found found = findTypes(*design, judge, options.progress);
  Tuning tuning{.types = describeTypes(*design, found),
                .bitsBefore = design->bitsOf(design->given()),
                .bits = design->bitsOf(found.types),
                .before = judge.score(asGiven).outputs,
                .after = found.score.outputs,
                .tried = found.tried};
  if (llvm::any_of(tuning.types, [](const TunedType &type) {
        return type.bound.has_value();
      }))
    tuning.assumptions = assumptionsOf(kernel, *samples);
  if (found.score.meetsBudget) {
    std::string text = design->textWith(found.types);
    if (llvm::Error error = replaceFile(request.out, text))
      return error;
    tuning.written = request.out;
  } else {
    report.findings.push_back(
        {.kind = Finding::Kind::Mismatch,
         .rule = "budget-not-met",
         .message = "the budget cannot be met; with the best types that were "
                    "found, " +
                    found.score.failure.message,
         .location = found.score.failure.location});
  }
  report.tuning = std::make_shared<Tuning>(std::move(tuning));
  return llvm::Error::success();
}

} // namespace
} // namespace tune

llvm::Expected<Report> tuneFile(TuneRequest request) {
  if (llvm::Error error = tune::refuseRequest(request))
    return error;
  request.check.hasOpenRanges = true;
  llvm::Expected<Kernel> kernel = loadKernel(request.check);
  if (!kernel)
    return kernel.takeError();
  if (llvm::Error error = tune::refuseKernel(*kernel, request.out))
    return error;
  Report report{.trials = TrialCounts(),
                .engines = {kernel->foreign ? "csim" : "jit"}};
  keepSources(*kernel, report);
  if (llvm::Error error = tune::tuneKernel(*kernel, request, report))
    return error;
  return report;
}

} // namespace bittrue
