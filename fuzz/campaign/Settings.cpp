#include "fuzz/campaign/Settings.h"

#include "fuzz/campaign/Pipelines.h"
#include "fuzz/campaign/ProgramSource.h"
#include "fuzz/dialects/DialectSource.h"
#include "fuzz/tosa/GraphSource.h"
#include "support/Stored.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

namespace bittrue {

/// Far more than any generated program takes.
constexpr uint64_t stepsPerTrial = 1 << 20;

static llvm::Expected<CaseSource> makeDialectSource(const Settings &settings) {
  if (!llvm::is_contained(generatedDialects(), settings.dialect))
    return refuse({}, "--dialect is one of " +
                          llvm::join(generatedDialects(), ", "));
  if (settings.tosa || !settings.frontend.empty() || !settings.fault.empty())
    return refuse({},
                  "--dialect goes with none of --tosa, --frontend and --fault");
  return [dialect = settings.dialect,
          seed = settings.seed](uint64_t index) -> llvm::Expected<Case> {
    return generateInDialect(dialect, seed, index);
  };
}

llvm::Expected<CaseSource> makeSource(const Settings &settings) {
  for (const std::string &text : {settings.pipeline, settings.compiler,
                                  settings.frontend, settings.hlsInclude})
    if (!llvm::json::isUTF8(text))
      return refuse({}, "a flag's value is not UTF-8 text");
  if (!settings.hlsInclude.empty() && !settings.runs(EngineKind::Csim))
    return refuse({},
                  "--hls-include is for csim, which --engines does not name");
  if (!settings.hlsInclude.empty() &&
      !llvm::sys::fs::is_directory(settings.hlsInclude))
    return refuse({settings.hlsInclude}, "there is no such folder of headers");
  if (settings.effort && settings.pipeline.empty() && settings.compiler.empty())
    return refuse({}, "--effort is for --pipeline or --compiler");
  bool isGraphFault = llvm::is_contained(graphFaults(), settings.fault);
  if (!settings.fault.empty() && !isGraphFault && !findFault(settings.fault))
    return refuse({}, "no fault is named '" + settings.fault + "'; there are " +
                          llvm::join(llvm::map_range(allFaults(),
                                                     std::mem_fn(&Fault::name)),
                                     ", ") +
                          ", " + llvm::join(graphFaults(), ", "));
  if (!settings.dialect.empty())
    return makeDialectSource(settings);
  if (!settings.tosa && !isGraphFault)
    return makeProgramSource(settings);
  if (!settings.frontend.empty() || (!settings.fault.empty() && !isGraphFault))
    return refuse({}, "TOSA graphs go with neither --frontend nor a fault of "
                      "bittrue's own frontend");
  if (settings.pipeline == "random")
    return refuse(
        {},
        "--pipeline random draws no pass that works on TOSA; name the passes");
  return makeGraphSource(settings.seed, settings.fault);
}

llvm::Expected<std::string> fingerprintOf(Settings settings) {
  if (llvm::Error error = makeSource(settings).takeError())
    return error;
  std::string text;
  // A frontend is too slow to ask, and gets programs of its own.
  if (!std::exchange(settings.frontend, {}).empty())
    text = stored::toText(std::exchange(settings.avoided, {}));
  CaseSource source = llvm::cantFail(makeSource(settings));
  for (uint64_t index = 0; index < 48; ++index)
    if (auto made = llvm::expectedToOptional(source(index))) {
      text += made->subject.interp;
      for (const Transformation &each :
           optionsFor(settings, index, made->subject.interp).transformations)
        text += each.text;
    }
  return llvm::utohexstr(llvm::xxh3_64bits(text), /*LowerCase=*/true);
}

CheckOptions optionsFor(const Settings &settings, uint64_t index,
                        llvm::StringRef ir) {
  using Kind = Transformation::Kind;
  CheckOptions options{.engines = settings.engines,
                       .maxSteps = stepsPerTrial,
                       .explains = false};
  JitOptions &jit = options.engineOptions.jit;
  CsimOptions &csim = options.engineOptions.csim;
  // Not by the index alone, or some shards would get all the slow ones.
  jit.optLevel = settings.opt.value_or(
      llvm::xxh3_64bits(std::to_string(index)) % 4 == 0 ? 2 : 0);
  jit.compileLimit = jit.trialLimit = csim.trialLimit =
      std::chrono::seconds(settings.timeout);
  csim.hlsInclude = settings.hlsInclude;

  if (settings.pipeline == "random")
    for (std::string &drawn : drawPipelines(settings.seed, index, ir))
      options.transformations.push_back({Kind::Pipeline, std::move(drawn)});
  else if (settings.pipeline == "llvm")
    options.transformations.push_back({Kind::Pipeline, loweringToLlvm(ir)});
  else if (!settings.pipeline.empty())
    options.transformations.push_back({Kind::Pipeline, settings.pipeline});
  if (!settings.compiler.empty())
    options.transformations.push_back({Kind::Command, settings.compiler});
  return options;
}

} // namespace bittrue
