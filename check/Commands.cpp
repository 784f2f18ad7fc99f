#include "check/Commands.h"

#include "check/LayerNotes.h"
#include "check/Parts.h"
#include "check/Reproducer.h"
#include "check/inputs/CppLiterals.h"
#include "check/inputs/Inputs.h"
#include "check/inputs/Missing.h"
#include "ir/lint/Lint.h"
#include "ir/rounding/Network.h"

#include "llvm/Support/Path.h"

namespace bittrue {

llvm::Expected<Kernel> loadKernel(const KernelFile &file) {
  llvm::Expected<std::shared_ptr<Module>> module = Module::load(file.path);
  if (!module)
    return module.takeError();
  llvm::Expected<Kernel> kernel = findKernel(*module, file.top);
  return kernel ? withRounding(*kernel, file.rounding) : kernel.takeError();
}

void keepSources(const Kernel &kernel, Report &report) {
  if (!kernel.foreign) {
    report.sources[kernel.module->name().str()] = kernel.module->source();
    return;
  }
  const CppKernel &cpp = cppOf(kernel);
  for (const std::string &file : cpp.declared.files)
    if (auto text = llvm::expectedToOptional(cpp.options.cpp.textOf(file)))
      report.sources[llvm::sys::path::remove_leading_dotslash(file).str()] =
          std::move(*text);
}

llvm::Error checkCsimFlags(const CsimOptions &csim, bool runsCsim,
                           llvm::StringRef flag) {
  if (runsCsim || (csim.cpp.empty() && csim.hlsInclude.empty()))
    return llvm::Error::success();
  return refuse({}, "--hls-source and --hls-include are for csim, which " +
                        flag + " does not name");
}

static InputOptions inputOptionsFor(const Kernel &kernel,
                                    const CheckRequest &request,
                                    const TrialDemand &demand) {
  const CsimOptions &csim = request.options.engineOptions.csim;
  InputOptions options{
      .seed = request.seed,
      .trials = demand.trials,
      .ranges = request.ranges,
      .likely = likelyDefinedBounds(kernel),
      .hasCppTwin = !csim.cpp.empty() || kernel.foreign,
      .mostTrials = demand.mostTrials,
      .maxSteps =
          request.options.maxSteps ? request.options.maxSteps : demand.maxSteps,
      // One huge float would drown all other signals.
      .hasModerateFloats = request.hasModerateFloats || request.options.sqnr,
      .drawnAs = demand.drawnAs};
  for (const auto &[transformation, module] : demand.transformed)
    options.others.push_back(
        {module, transformation->kind == Transformation::Kind::File ||
                     transformation->kind == Transformation::Kind::Text});
  if (kernel.foreign)
    options.landmarks = cppLiterals(cppOf(kernel).options.cpp);
  llvm::append_range(options.landmarks, cppLiterals(csim.cpp));
  llvm::append_range(options.landmarks, request.constants);
  return options;
}

llvm::Error fillMissing(DataSet &data, const Kernel &kernel,
                        const CheckRequest &request) {
  return fillMissing(data, kernel, inputOptionsFor(kernel, request, {}));
}

llvm::Expected<CheckInputs> inputsFor(const Kernel &kernel,
                                      const CheckRequest &request,
                                      std::vector<Note> &warnings, bool wraps) {
  const Signature &signature = kernel.declared;
  CheckInputs inputs{.trials = request.trials, .hasLanes = !kernel.foreign};
  std::vector<std::optional<Tensor>> pinned;
  if (!request.inputs.empty() || !request.data.empty() ||
      signature.arguments.empty()) {
    llvm::Expected<DataSet> data =
        DataSet::read({.inputs = request.inputs,
                       .expected = request.expected,
                       .json = {request.data, kernel.module->name()},
                       .wraps = wraps},
                      DataPorts::of(kernel), warnings);
    if (!data)
      return data.takeError();
    bool isComplete = data->missing().empty();
    if (!isComplete)
      if (llvm::Error error = fillMissing(*data, kernel, request))
        return error;
    for (size_t index = 0; !isComplete && index < signature.arguments.size();
         ++index) {
      const Tensor *value = data->constant(index);
      pinned.push_back(value ? std::optional(*value) : std::nullopt);
    }
    if (signature.arguments.empty())
      inputs.trials = 0;
    if (isComplete && !request.ranges.empty() && !inputs.trials.value_or(0) &&
        !request.options.demandsProof && !request.hasOpenRanges)
      return refuse({}, "--range bounds generated inputs, and here none are "
                        "generated; ask for some with --trials");
    bool isPartial = !isComplete && data->size() == 1 && !data->hasAnswers() &&
                     request.trials != 0;
    (isPartial ? inputs.partial : inputs.given) = std::move(*data);
  } else if (!request.expected.empty()) {
    return refuse({},
                  "--expect needs the --input that it gives the answers to");
  } else if (request.trials == 0) {
    return refuse({}, "with --trials 0 and no --input there is nothing to run");
  }
  inputs.ranges = request.ranges;
  if (inputs.partial)
    inputs.pinned = pinned;
  inputs.space =
      inputSpaceSize(signature, {.ranges = request.ranges, .pinned = pinned});
  inputs.makeSource = [&kernel, &request, pinned](const TrialDemand &demand) {
    InputOptions options = inputOptionsFor(kernel, request, demand);
    options.pinned = pinned;
    return generateInputs(kernel, options);
  };
  return inputs;
}

llvm::Expected<Report> checkKernel(const Kernel &kernel,
                                   const CheckRequest &request,
                                   std::vector<Rival> others) {
  if (llvm::Error error = checkCsimFlags(
          request.options.engineOptions.csim,
          kernel.foreign ||
              llvm::is_contained(request.options.engines, EngineKind::Csim),
          "--engines"))
    return error;
  std::vector<Note> warnings;
  CheckInputs inputs;
  if (llvm::Error error = inputsFor(kernel, request, warnings).moveInto(inputs))
    return error;
  inputs.layers = request.layers;
  if (!inputs.layers.empty() &&
      (!inputs.given || !inputs.given->missing().empty()))
    return refuse({}, "--layers needs the --input that the dumps were made "
                      "from, for every argument");
  llvm::Expected<Report> report =
      check(kernel, request.options, inputs, std::move(others));
  if (!report)
    return report;
  if (!inputs.given || inputs.trials.value_or(0) ||
      !inputs.given->missing().empty())
    report->trials->seed = request.seed;
  report->trials->isBounded = !request.ranges.empty();
  report->warnings.insert(report->warnings.begin(), warnings.begin(),
                          warnings.end());
  keepSources(kernel, *report);
  nameLayers(*kernel.module, *report);
  return report;
}

llvm::Error refuseToOverwrite(const CheckRequest &request, llvm::StringRef flag,
                              llvm::StringRef output) {
  std::vector<llvm::StringRef> read = {request.kernel.path};
  llvm::append_range(read, request.kernel.more);
  llvm::append_range(read, request.options.engineOptions.csim.cpp.files);
  for (llvm::StringRef value :
       llvm::concat<const std::string>(request.inputs, request.expected))
    read.insert(read.end(),
                {value, value.split('=').second, value.rsplit(':').second});
  for (const Transformation &transformation : request.options.transformations)
    read.emplace_back(transformation.text);
  for (llvm::StringRef path : read)
    if (llvm::sys::fs::equivalent(path, output))
      return refuse({path.str()},
                    flag + " would write over this file, which is read");
  return llvm::Error::success();
}

llvm::Expected<Report> checkFile(const CheckRequest &request) {
  return reportOnParts(request, [](const CheckRequest &part) {
    llvm::Expected<CheckTask> task = loadTask(part);
    return task ? runTask(*task) : task.takeError();
  });
}

llvm::Expected<Report> lintFile(llvm::StringRef path) {
  if (llvm::Error error = refuseCpp({path.str()}, "lint"))
    return error;
  llvm::Expected<std::shared_ptr<Module>> module = Module::load(path);
  if (!module)
    return module.takeError();
  if (auto unread = (*module)->unread(); !unread.empty())
    return refuse(unread.front().cause.location, unread.front().cause.message);
  if (countOps(**module) == 0)
    return refuse({path.str()}, "the file has no IR");
  Report report{.filesLinted = 1};
  for (Suspicion &suspicion : lint(**module))
    report.findings.push_back(std::move(suspicion.finding));
  report.sources[(*module)->name().str()] = (*module)->source();
  return report;
}

} // namespace bittrue
