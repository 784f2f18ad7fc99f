#include "sim/transform/Transform.h"

#include "sim/worker/Wire.h"
#include "sim/worker/Worker.h"

#include <csignal>

namespace bittrue {
namespace {

using llvm::StringRef;

/// What stands between the brackets of `builtin.module(...)`.
std::string insideModule(const PipelineStep &step) {
  return StringRef(step.pipeline).split('(').second.drop_back().str();
}

/// A shell reports a command's death by a signal as an exit status.
void seeThroughShell(Ending &ending) {
  constexpr int signalBase = 128;
  if (ending.how == Ending::How::Exited && ending.code > signalBase &&
      ending.code <= signalBase + SIGSYS) {
    ending.how = Ending::How::Signalled;
    ending.code -= signalBase;
  }
}

/// The line that says `error`, else the last, which is where Python puts it.
std::string complaintIn(StringRef errors) {
  errors = errors.trim();
  size_t at = std::min(errors.find("error"), errors.size());
  StringRef line = errors.substr(errors.rfind('\n', at) + 1).split('\n').first;
  return line.empty() ? "" : ": " + llvm::json::fixUTF8(line.trim());
}

llvm::Error invalidOutput(const Module &module, const llvm::Twine &reason) {
  return breakdown(
      {.kind = Finding::Kind::Crash,
       .rule = "invalid-ir",
       .message = ("the compiler left invalid IR: " + reason).str(),
       .location = {module.name().str()}});
}

llvm::Expected<std::shared_ptr<Module>> readOutput(const Module &original,
                                                   StringRef text) {
  if (text.trim().empty())
    return couldNotRun({}, "the compiler wrote nothing to standard output");
  auto module = Module::parse(text, "<compiler output>");
  if (module || module.errorIsA<Unsupported>())
    return module;
  return invalidOutput(original, llvm::toString(module.takeError()));
}

} // namespace

llvm::Expected<std::shared_ptr<Module>>
applyPipeline(const Module &module, StringRef pipeline, TimeLimit limit) {
  auto steps = splitPipeline(pipeline);
  if (!steps)
    return steps.takeError();
  if (steps->empty())
    return refuse({}, "the pipeline has no pass");
  Job job(protocol::Kind::Transform,
          wire::encode(module.asWritten().serialize(),
                       llvm::to_vector(llvm::map_range(*steps, insideModule))),
          limit, {module.name().str()});
  return job.runForModule();
}

llvm::Expected<std::string> runTool(StringRef role, StringRef command,
                                    StringRef input, TimeLimit limit,
                                    Location location) {
  auto ending = runProcess({{"/bin/sh", "-c", command.str()}}, input, limit);
  if (!ending)
    return ending.takeError();
  seeThroughShell(*ending);
  if (ending->how != Ending::How::Exited)
    return breakdown(
        findingFor(*ending, "the " + role, role, limit, std::move(location)));
  if (!ending->succeeded())
    return couldNotRun({}, "the " + role + " " + toString(*ending) +
                               complaintIn(ending->errors));
  return std::move(ending->output);
}

llvm::Expected<std::shared_ptr<Module>>
applyCompiler(const Module &module, StringRef command, TimeLimit limit) {
  // A module that was built or transformed in memory has no source.
  std::string input =
      module.source().empty() ? module.print() : module.source().str();
  auto output =
      runTool("compiler", command, input, limit, {module.name().str()});
  return output ? readOutput(module, *output) : output.takeError();
}

} // namespace bittrue
