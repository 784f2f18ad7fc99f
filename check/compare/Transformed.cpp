#include "check/compare/Transformed.h"

#include "ir/analysis/State.h"
#include "sim/jit/Dirty.h"
#include "sim/transform/Adapter.h"
#include "sim/transform/Transform.h"

namespace bittrue {

using Way = Transformation::Kind;

llvm::StringRef rivalName(const Transformation &transformation) {
  return transformation.kind == Way::Command    ? "compiler"
         : transformation.kind == Way::Pipeline ? "pipeline"
                                                : "against";
}

static llvm::Expected<std::unique_ptr<Engine>>
makeRunner(const Kernel &original, std::shared_ptr<const Module> transformed,
           const EngineOptions &options) {
  return adaptTransformed(
      original, std::move(transformed), [&](const Kernel &kernel) {
        return llvm::handleExpected(
            makeEngine(EngineKind::Interp, kernel, options),
            [&] { return makeDirtyJit(kernel, options.jit); },
            [](const Unsupported &) {});
      });
}

static std::optional<Passes> passesOf(const Kernel &kernel,
                                      llvm::StringRef pipeline,
                                      const EngineOptions &options) {
  auto steps = llvm::expectedToOptional(splitPipeline(pipeline));
  if (!steps)
    return std::nullopt;
  Passes passes{{},
                [=](size_t index, const Module &before) {
                  return applyPipeline(before, (*steps)[index].pipeline,
                                       options.jit.compileLimit);
                },
                [=](std::shared_ptr<const Module> module) {
                  return makeRunner(kernel, std::move(module), options);
                }};
  for (const PipelineStep &step : *steps)
    passes.names.push_back(step.name);
  return passes;
}

llvm::Expected<std::shared_ptr<const Module>>
applyTransformation(const Kernel &kernel, const Transformation &transformation,
                    const EngineOptions &options) {
  const auto &[kind, text, section] = transformation;
  TimeLimit limit = options.jit.compileLimit;
  return section                 ? Module::parse(*section, text)
         : kind == Way::File     ? Module::load(text)
         : kind == Way::Text     ? Module::parse(text, "<stored program>")
         : kind == Way::Pipeline ? applyPipeline(*kernel.module, text, limit)
                                 : applyCompiler(*kernel.module, text, limit);
}

llvm::Expected<Rival>
makeTransformed(const Kernel &kernel, const Transformation &transformation,
                const EngineOptions &options,
                std::map<std::string, std::string> &sources) {
  auto module = applyTransformation(kernel, transformation, options);
  if (!module)
    return module.takeError();
  return makeTransformed(kernel, transformation, *module, options, sources);
}

llvm::Expected<Rival>
makeTransformed(const Kernel &kernel, const Transformation &transformation,
                const std::shared_ptr<const Module> &module,
                const EngineOptions &options,
                std::map<std::string, std::string> &sources) {
  const auto &[kind, text, section] = transformation;
  TimeLimit limit = options.jit.compileLimit;
  if (kind != Way::Pipeline)
    sources[module->name().str()] = module->source();
  auto engine = makeRunner(kernel, module, options);
  if (!engine)
    return engine.takeError();

  Rival rival{.name = rivalName(transformation).str(),
              .engine = std::move(*engine),
              .leeway = leewayOf(*module, *kernel.module),
              .transformed =
                  kind == Way::File       ? text
                  : kind == Way::Text     ? "the stored transformed program"
                  : kind == Way::Pipeline ? "the program after the pipeline"
                                          : "the compiler's output",
              .module = module,
              .stateCells = stateCells(*module),
              .publicGlobals = publicGlobals(*module)};
  if (kind == Way::Pipeline)
    rival.passes = passesOf(kernel, text, options);
  if (kind == Way::Pipeline)
    rival.remake =
        [=, text = text](
            const Kernel &other) -> llvm::Expected<std::unique_ptr<Engine>> {
      auto passed = applyPipeline(*other.module, text, limit);
      if (!passed)
        return passed.takeError();
      return makeRunner(other, *passed, options);
    };
  return rival;
}

} // namespace bittrue
