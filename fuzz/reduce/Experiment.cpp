#include "fuzz/reduce/Experiment.h"

#include "check/Reproducer.h"
#include "data/Json.h"
#include "sim/csim/Build.h"
#include "sim/transform/Transform.h"
#include "support/Explanation.h"
#include "support/TextFile.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

#include <fstream>

namespace bittrue {
namespace {

using llvm::StringRef;

llvm::Error writeScratch(const ScratchFile &file, StringRef text) {
  if (std::ofstream out(file.path()); !(out << text.str()).flush())
    return couldNotRun({}, "cannot write " + file.path());
  return llvm::Error::success();
}

/// A JSON object with every output that has a written cell; empty for none.
std::string answersOf(const Outcome &outcome, const Signature &signature) {
  std::vector<std::string> members;
  for (auto [port, tensor] : llvm::zip(signature.outputs(), outcome.outputs))
    if (llvm::any_of(llvm::seq(tensor.size()),
                     [&](size_t cell) { return tensor.isWritten(cell); }))
      members.push_back("\"" + port.name + "\": " + formatJson(toJson(tensor)));
  return members.empty() ? "" : "{" + llvm::join(members, ",\n   ") + "}";
}

/// For each call the user's answers, else the oracle's, else if asked the
/// interpreter's.
llvm::Expected<std::vector<std::string>>
rightAnswers(const Experiment &experiment, llvm::ArrayRef<Trial> calls,
             const Kernel &kernel, bool asksInterpreter) {
  const auto &oracle = experiment.program.oracle;
  std::vector<std::string> all(calls.size());
  all.back() = experiment.answers;
  if (!experiment.answers.empty() || (!oracle && !asksInterpreter))
    return all;
  EngineOptions options;
  options.interp.maxSteps =
      experiment.options.maxSteps.value_or(options.interp.maxSteps);
  auto engine =
      oracle ? oracle() : makeEngine(EngineKind::Interp, kernel, options);
  auto outcomes = engine ? (*engine)->runCalls(calls, /*goesOn=*/false)
                         : engine.takeError();
  if (!outcomes)
    return outcomes.takeError();
  for (auto [answers, outcome] : llvm::zip(all, *outcomes))
    if (outcome.finished())
      answers = answersOf(outcome, kernel.declared);
    else if (oracle)
      return couldNotRun({}, "the source is not defined on the input");
  return all;
}

llvm::Expected<CheckTask> taskOf(const Experiment &experiment,
                                 bool asksInterpreter) {
  const Subject &subject = experiment.program.subject;
  llvm::Expected<Kernel> kernel = parseKernel(subject.interp, subject.top);
  if (!kernel)
    return kernel.takeError();
  if (!llvm::equal(kernel->declared.arguments, experiment.trial,
                   [](const Port &port, const Tensor &tensor) {
                     return port.type.width == tensor.type().width;
                   }))
    return couldNotRun({}, "the input does not fit the program");
  std::vector<Trial> calls = experiment.calls(kernel->declared);
  auto answers = rightAnswers(experiment, calls, *kernel, asksInterpreter);
  if (!answers)
    return answers.takeError();
  std::vector<std::string> records;
  for (auto [call, expected] : llvm::zip(calls, *answers)) {
    llvm::json::Array inputs;
    for (auto [port, tensor] : llvm::zip(kernel->declared.arguments, call)) {
      tensor.reinterpret(port.type);
      inputs.push_back(toJson(tensor));
    }
    records.push_back("{\"inputs\": " + formatJson(std::move(inputs)) +
                      (expected.empty() ? "" : ",\n \"expected\": ") +
                      expected + "}");
  }

  CheckTask task{std::move(*kernel),
                 {.kernel = {}, .options = experiment.options},
                 subject.versions};
  // A reproducer has room for one transformed program.
  if (auto &all = task.request.options.transformations;
      all.empty() && !subject.optimized.empty())
    all.push_back({Transformation::Kind::Text, subject.optimized});
  task.request.data = fileOfCalls(records);
  return task;
}

/// Whether the finding's location is that of the op at fault, and not that of a
/// port, a hint or some op of a transformed program.
bool pointsAtCulprit(const Finding &finding, const Experiment &experiment) {
  using enum Finding::Kind;
  if (finding.kind == Signedness || finding.kind == Type)
    return true;
  if (!experiment.options.transformations.empty() ||
      !experiment.program.subject.optimized.empty())
    return false;
  return finding.kind == Undefined ||
         (finding.kind == Mismatch && finding.explanation &&
          finding.explanation->diverges);
}

/// Puts what the file or the command gives in the place of each.
void storeTransformations(CheckTask &task) {
  using Kind = Transformation::Kind;
  CheckOptions &options = task.request.options;
  std::vector<Transformation> stored;
  for (const auto &[kind, text, section] : options.transformations) {
    if (kind == Kind::Pipeline || kind == Kind::Text) {
      stored.push_back({kind, text});
      continue;
    }
    auto module = llvm::expectedToOptional(
        kind == Kind::File
            ? Module::load(text)
            : applyCompiler(*task.kernel.module, text,
                            options.engineOptions.jit.compileLimit));
    if (module)
      stored.push_back({Kind::Text, (*module)->source().str()});
    else
      task.needs.emplace_back("--compiler");
  }
  options.transformations = std::move(stored);
}

} // namespace

std::vector<Trial> Experiment::calls(const Signature &signature) const {
  auto fits = [](const Port &port, const Tensor &tensor) {
    return port.type.width == tensor.type().width &&
           fitShape(port, tensor.shape()) == tensor.shape();
  };
  std::vector<Trial> all;
  for (const Trial &call : earlier)
    all.push_back(llvm::equal(signature.arguments, call, fits) ? call : trial);
  all.push_back(trial);
  return all;
}

llvm::Expected<Kernel> parseKernel(StringRef ir, StringRef top) {
  auto module = Module::parse(ir, experimentFile);
  return module ? findKernel(*module, top) : module.takeError();
}

llvm::Expected<Kernel> kernelFor(EngineKind kind, const Subject &subject,
                                 const Kernel &kernel) {
  auto own = subject.versions.find(kind);
  return own == subject.versions.end() ? kernel
                                       : parseKernel(own->second, subject.top);
}

llvm::Expected<std::unique_ptr<Engine>>
makeCsimOfText(const Kernel &kernel, StringRef text, CsimOptions options) {
  ScratchFile file;
  options.cpp.files = {file.path()};
  if (llvm::Error error = writeScratch(file, text))
    return error;
  return makeCsim(kernel, options);
}

llvm::Expected<Observation> observe(const Experiment &experiment) {
  llvm::Expected<CheckTask> task = taskOf(experiment, false);
  if (!task)
    return task.takeError();
  const Case &program = experiment.program;
  if (program.breakdown)
    return Observation{task->kernel, {.findings = {*program.breakdown}}};

  CheckOptions &options = task->request.options;
  CsimOptions &csim = options.engineOptions.csim;
  std::optional<ScratchFile> file;
  if (!llvm::is_contained(options.engines, EngineKind::Csim)) {
    csim = {};
  } else if (!program.hlsSource.empty()) {
    csim.cpp.files = {file.emplace().path()};
    if (llvm::Error error = writeScratch(*file, program.hlsSource))
      return error;
  }
  llvm::Expected<Report> report =
      runTask(*task, experiment.modelsCsim && csim.cpp.empty());
  if (!report)
    return report.takeError();
  for (Finding &finding : report->findings) {
    if (file && finding.location.file == file->path())
      finding.location.file = (experimentFile + ".cpp").str();
    // Its note points into data that has no file yet.
    if (finding.rule == "unexpected-output")
      finding.notes.clear();
  }
  return Observation{std::move(task->kernel), std::move(*report)};
}

Symptom::Symptom(const Finding &finding, const Experiment &experiment,
                 const Observation &observation)
    : kind(finding.kind), severity(finding.severity), rule(finding.rule),
      pass(finding.pass), complaint(complaintOf(finding)),
      hasExample(finding.example),
      isDefined(observation.report.trials.value_or(TrialCounts()).compared) {
  if (pointsAtCulprit(finding, experiment))
    culprit = opAt(*observation.kernel.module, finding.location);
}

bool Symptom::isKeptBy(const Symptom &other) const {
  return std::tie(kind, severity, rule, complaint) ==
             std::tie(other.kind, other.severity, other.rule,
                      other.complaint) &&
         (pass.empty() || pass == other.pass) &&
         (!culprit ||
          (other.culprit && culprit->name == other.culprit->name)) &&
         hasExample <= other.hasExample && isDefined <= other.isDefined;
}

const Finding *findSymptom(const Symptom &symptom, const Experiment &experiment,
                           const Observation &observation) {
  for (const Finding &finding : observation.report.findings)
    if (symptom.isKeptBy({finding, experiment, observation}))
      return &finding;
  return nullptr;
}

llvm::Expected<std::string> toReproducer(const Experiment &experiment,
                                         const Finding &finding) {
  llvm::Expected<CheckTask> task = taskOf(experiment, true);
  if (!task)
    return task.takeError();
  storeTransformations(*task);
  CheckOptions &options = task->request.options;
  if (finding.kind != Finding::Kind::Timeout)
    options.maxSteps.reset();
  const Case &program = experiment.program;
  if (program.breakdown)
    task->needs.emplace_back("--frontend");
  if (llvm::is_contained(options.engines, EngineKind::Csim)) {
    const CsimOptions &csim = options.engineOptions.csim;
    if (!program.hlsSource.empty() || !csim.cpp.empty())
      task->needs.emplace_back("--hls-source");
    if (!csim.hlsInclude.empty())
      task->needs.emplace_back("--hls-include");
  }
  std::string remarks = finding.message;
  if (!finding.pass.empty())
    remarks += "\nThe pass at fault is " + finding.pass + ".";
  if (program.listing)
    remarks += "\n\nThe source:\n" + program.listing();
  return writeReproducer(*task, remarks);
}

void pointAtReproducer(Finding &finding, StringRef path) {
  auto rename = [&](Location &location) {
    if (StringRef suffix = location.file; suffix.consume_front(experimentFile))
      location.file = (path + suffix).str();
  };
  rename(finding.location);
  for (Note &note : finding.notes)
    rename(note.location);
  if (finding.explanation) {
    Explanation &explanation = explanationOf(finding);
    for (Step &step : explanation.steps)
      rename(step.location);
    if (explanation.counterpart)
      rename(explanation.counterpart->location);
  }
  finding.reproducer = path;
}

} // namespace bittrue
