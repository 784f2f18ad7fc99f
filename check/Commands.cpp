#include "check/Commands.h"

#include "check/Reproducer.h"
#include "check/inputs/CppLiterals.h"
#include "check/inputs/Inputs.h"
#include "data/Json.h"
#include "data/PortFlag.h"
#include "data/Print.h"
#include "data/Quantized.h"
#include "data/Write.h"
#include "ir/lint/Lint.h"
#include "support/TextFile.h"

namespace bittrue {

llvm::Expected<Kernel> loadKernel(const KernelFile &file) {
  llvm::Expected<std::shared_ptr<Module>> module = Module::load(file.path);
  if (!module)
    return module.takeError();
  return findKernel(*module, file.top);
}

/// Reports quote the text that was read, which a pipe would not give again.
static void keepSource(const Module &module, Report &report) {
  report.sources[module.name().str()] = module.source();
}

/// A flag that would have no effect must not pass for one that had.
static llvm::Error checkCsimFlags(const CsimOptions &csim, bool runsCsim,
                                  llvm::StringRef flag) {
  if (runsCsim || (csim.hlsSource.empty() && csim.hlsInclude.empty()))
    return llvm::Error::success();
  return refuse({}, "--hls-source and --hls-include are for csim, which " +
                        flag + " does not name");
}

static InputOptions inputOptionsFor(const Kernel &kernel,
                                    const CheckRequest &request,
                                    const TrialDemand &demand) {
  const CsimOptions &csim = request.options.engineOptions.csim;
  InputOptions options{.seed = request.seed,
                       .trials = demand.trials,
                       .ranges = request.ranges,
                       .likely = likelyDefinedBounds(kernel),
                       .hasCppTwin = !csim.hlsSource.empty(),
                       .mostTrials = demand.mostTrials,
                       .maxSteps = request.options.maxSteps
                                       ? request.options.maxSteps
                                       : demand.maxSteps};
  for (const auto &[transformation, module] : demand.transformed)
    options.others.push_back(
        {module, transformation->kind == Transformation::Kind::File ||
                     transformation->kind == Transformation::Kind::Text});
  // C-sim says what is wrong with a file that cannot be read, and a pipe can be
  // read only once.
  if (!csim.hlsText.empty())
    options.landmarks = cppLiterals(csim.hlsText, csim.hlsSource);
  else if (llvm::sys::fs::is_regular_file(csim.hlsSource))
    if (auto text = llvm::expectedToOptional(readFile(csim.hlsSource)))
      options.landmarks = cppLiterals(*text, csim.hlsSource);
  return options;
}

llvm::Expected<CheckInputs> inputsFor(const Kernel &kernel,
                                      const CheckRequest &request,
                                      std::vector<Note> &warnings) {
  const Signature &signature = kernel.declared;
  CheckInputs inputs{.trials = request.trials,
                     .space = inputSpaceSize(signature, request.ranges)};
  if (!request.inputs.empty() || !request.data.empty() ||
      signature.arguments.empty()) {
    llvm::Expected<GivenCase> given =
        readCase(request.inputs, {request.data, kernel.module->name()}, kernel,
                 request.expected, warnings);
    if (!given)
      return given.takeError();
    inputs.given = std::move(given->trial);
    inputs.answers = std::move(given->answers);
    if (signature.arguments.empty())
      inputs.trials = 0;
    if (!request.ranges.empty() && !inputs.trials.value_or(0))
      return refuse({}, "--range bounds generated inputs, and here none are "
                        "generated; ask for some with --trials");
  } else if (!request.expected.empty()) {
    return refuse({},
                  "--expect needs the --input that it gives the answers to");
  } else if (request.trials == 0) {
    return refuse({}, "with --trials 0 and no --input there is nothing to run");
  }
  inputs.makeSource = [&kernel, &request](const TrialDemand &demand) {
    return generateInputs(kernel, inputOptionsFor(kernel, request, demand));
  };
  return inputs;
}

llvm::Expected<Report> checkKernel(const Kernel &kernel,
                                   const CheckRequest &request,
                                   std::vector<Rival> others) {
  if (llvm::Error error = checkCsimFlags(
          request.options.engineOptions.csim,
          llvm::is_contained(request.options.engines, EngineKind::Csim),
          "--engines"))
    return error;
  std::vector<Note> warnings;
  CheckInputs inputs;
  if (llvm::Error error = inputsFor(kernel, request, warnings).moveInto(inputs))
    return error;
  llvm::Expected<Report> report =
      check(kernel, request.options, inputs, std::move(others));
  if (!report)
    return report;
  if (inputs.trials.value_or(!inputs.given))
    report->trials->seed = request.seed;
  report->trials->isBounded = !request.ranges.empty();
  report->warnings.insert(report->warnings.begin(), warnings.begin(),
                          warnings.end());
  keepSource(*kernel.module, *report);
  return report;
}

llvm::Error refuseToOverwrite(const CheckRequest &request, llvm::StringRef flag,
                              llvm::StringRef output) {
  std::vector<llvm::StringRef> read = {
      request.kernel.path, request.options.engineOptions.csim.hlsSource};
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
  llvm::Expected<CheckTask> task = loadTask(request);
  return task ? runTask(*task) : task.takeError();
}

static llvm::Expected<Outcome>
runOnce(const Kernel &kernel, const RunRequest &request, Report &report) {
  if (llvm::Error error = checkCsimFlags(
          request.options.csim, request.engine == EngineKind::Csim, "--engine"))
    return error;
  EngineOptions options = request.options;
  options.interp.useLanes = false;
  auto engine = makeEngine(request.engine, kernel, options);
  if (!engine)
    return engine.takeError();
  llvm::Expected<Trial> trial =
      readInputs(request.inputs, kernel.declared, report.warnings);
  if (!trial)
    return trial.takeError();
  llvm::Expected<std::vector<Outcome>> outcomes = (*engine)->run(*trial);
  if (!outcomes)
    return outcomes.takeError();
  return std::move(outcomes->front());
}

llvm::Expected<Report> runFile(const RunRequest &request, bool showsWritten) {
  llvm::Expected<Kernel> kernel = loadKernel(request.kernel);
  if (!kernel)
    return kernel.takeError();
  std::vector<Port> ports = kernel->declared.outputs();
  std::vector<PortFlag> files;
  for (const std::string &flag : request.outputs)
    if (llvm::Error error = parsePortFlag("--output", flag, ports)
                                .moveInto(files.emplace_back()))
      return error;

  Report report;
  keepSource(*kernel->module, report);
  llvm::StringRef engine = toString(request.engine);
  llvm::Expected<Outcome> outcome = runOnce(*kernel, request, report);
  if (outcome.errorIsA<Refusal>())
    return outcome.takeError();
  if (!outcome) {
    llvm::cantFail(recordFailure(outcome.takeError(), engine, report));
    return report;
  }
  if (outcome->status == Outcome::Status::OverBudget)
    report.skipped.push_back(
        {engine.str(), outcome->finding->message, outcome->finding->location});
  else if (outcome->finding)
    report.findings.push_back(*outcome->finding);
  if (!outcome->finished())
    return report;

  report.engines = {engine.str()};
  report.outputs.emplace();
  for (auto [index, port, tensor] : llvm::enumerate(ports, outcome->outputs))
    if (showsWritten || llvm::none_of(files, [&](const PortFlag &file) {
          return file.port == index;
        }))
      report.outputs->push_back(showTensor(port, tensor));
  for (const Printed &printed : outcome->printed)
    report.printed += formatPrinted(printed);
  for (const PortFlag &file : files)
    if (llvm::Error error =
            writeTensor(file.value, outcome->outputs[file.port]))
      return error;
  return report;
}

llvm::Expected<Report> lintFile(llvm::StringRef path) {
  llvm::Expected<std::shared_ptr<Module>> module = Module::load(path);
  if (!module)
    return module.takeError();
  if (countOps(**module) == 0)
    return refuse({path.str()}, "the file has no IR");
  Report report{.filesLinted = 1};
  for (Suspicion &suspicion : lint(**module))
    report.findings.push_back(std::move(suspicion.finding));
  keepSource(**module, report);
  return report;
}

} // namespace bittrue
