#include "check/explain/GuiltyPass.h"

#include "check/explain/Probe.h"
#include "sim/jit/LowerTosa.h"
#include "sim/transform/Adapter.h"

namespace bittrue {

std::optional<Passes> tosaLoweringOf(const Kernel &kernel) {
  if (!usesTosa(kernel))
    return std::nullopt;
  EngineOptions options{.interp = {.maxSteps = 1 << 28, .useLanes = false}};
  Passes passes{{},
                [=](size_t index, const Module &) {
                  return lowerTosaInWorker(kernel, options.jit.compileLimit,
                                           index + 1);
                },
                [=](std::shared_ptr<const Module> module) {
                  return adaptTransformed(
                      kernel, std::move(module), [&](const Kernel &lowered) {
                        return makeEngine(EngineKind::Interp, lowered, options);
                      });
                }};
  for (llvm::StringRef pass : tosaPasses())
    passes.names.emplace_back(pass.split('{').first);
  return passes;
}

void blamePass(const Session &session, const Rival &rival, IsWrong isWrong,
               Finding &finding) {
  if (!rival.passes)
    return;
  const auto &[names, apply, run] = *rival.passes;
  std::shared_ptr<const Module> module = session.kernel.module;
  std::string after = module->print();
  bool wasJudged = true;
  for (auto [index, name] : llvm::enumerate(names)) {
    if (llvm::errorToBool(apply(index, *module).moveInto(module)))
      return;
    std::string before = std::exchange(after, module->print());
    std::optional<bool> verdict = true;
    if (names.size() > 1) {
      if (before == after)
        continue;
      auto engine = llvm::expectedToOptional(run(module));
      verdict = engine && !llvm::errorToBool((*engine)->run({}).takeError())
                    ? isWrong(**engine)
                    : std::nullopt;
    }
    if (verdict != true) {
      wasJudged = verdict.has_value();
      continue;
    }
    if (!wasJudged)
      return;
    finding.pass = name;
    // The lowering is not the user's, so its text would tell them little.
    if (session.explains && !rival.transformed.empty()) {
      Explanation &explanation = explanationOf(finding);
      explanation.before = std::move(before);
      explanation.after = std::move(after);
    }
    return;
  }
}

} // namespace bittrue
