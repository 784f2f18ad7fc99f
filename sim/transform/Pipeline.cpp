// Reads the nesting of a pass pipeline. The passes themselves and their options
// are left to MLIR, in the worker.

#include "sim/transform/Transform.h"
#include "support/Limits.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

namespace bittrue {
namespace {

using llvm::StringRef;

constexpr llvm::StringLiteral outermost = "builtin.module";

/// Turns the flags of `mlir-opt`, such as `--cse --inline=max-iterations=2`,
/// into the pipeline that they stand for.
std::string fromFlags(StringRef text) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> flags;
  llvm::cl::TokenizeGNUCommandLine(text, saver, flags);
  std::string pipeline;
  for (StringRef flag : flags) {
    auto [name, options] = flag.ltrim('-').split('=');
    if (name == "pass-pipeline")
      pipeline += options;
    else
      pipeline +=
          options.empty() ? name.str() : (name + "{" + options + "}").str();
    pipeline += ',';
  }
  return pipeline;
}

class PipelineReader {
public:
  explicit PipelineReader(StringRef text) : rest(text) {}

  llvm::Expected<std::vector<PipelineStep>> read() {
    while (!(rest = rest.ltrim(", \t\r\n")).empty())
      if (const char *problem = readItem())
        return refuse({}, llvm::Twine("the pipeline ") + problem);
    if (!anchors.empty())
      return refuse({}, "the pipeline lacks a ')'");
    return std::move(steps);
  }

private:
  /// A pass, or either end of a nest. Returns what is wrong, if anything.
  const char *readItem() {
    if (rest.consume_front(")")) {
      if (anchors.empty())
        return "has a ')' too many";
      anchors.pop_back();
      return nullptr;
    }
    StringRef name = rest.substr(0, rest.find_first_of(",(){} \t\r\n"));
    if (name.empty())
      return "has a bracket where the name of a pass should be";
    rest = rest.drop_front(name.size()).ltrim();
    if (rest.consume_front("(")) {
      anchors.push_back(name);
      return anchors.size() > limits::nesting ? "is nested too deeply"
                                              : nullptr;
    }
    std::optional<StringRef> options = takeOptions();
    if (!options)
      return "lacks a '}'";
    addStep(name, *options);
    return nullptr;
  }

  /// With their braces. They may hold lists, and whole pipelines.
  std::optional<StringRef> takeOptions() {
    if (!rest.starts_with("{"))
      return "";
    int depth = 0;
    for (size_t at = 0; at < rest.size(); ++at) {
      depth += (rest[at] == '{') - (rest[at] == '}');
      if (depth == 0)
        return std::exchange(rest, rest.drop_front(at + 1)).take_front(at + 1);
    }
    return std::nullopt;
  }

  void addStep(StringRef name, StringRef options) {
    llvm::ArrayRef<StringRef> nest = anchors;
    if (!nest.empty() && nest.front() == outermost)
      nest = nest.drop_front();
    std::string text = outermost.str() + '(';
    for (StringRef anchor : nest)
      text += anchor.str() + '(';
    text += (name + options).str() + std::string(nest.size() + 1, ')');
    steps.push_back({name.str(), std::move(text)});
  }

  StringRef rest;
  std::vector<StringRef> anchors;
  std::vector<PipelineStep> steps;
};

} // namespace

llvm::Expected<std::vector<PipelineStep>> splitPipeline(StringRef pipeline) {
  std::string text =
      pipeline.ltrim().starts_with("-") ? fromFlags(pipeline) : pipeline.str();
  return PipelineReader(text).read();
}

} // namespace bittrue
