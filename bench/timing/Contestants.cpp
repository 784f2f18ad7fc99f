#include "bench/timing/Contestants.h"

#include "bench/timing/Run.h"
#include "data/Cells.h"

namespace bittrue::timing {
namespace {

/// Lends an engine to a check, which wants to own it.
class LentEngine final : public Engine {
public:
  explicit LentEngine(std::shared_ptr<Engine> engine)
      : engine(std::move(engine)) {}

  llvm::Expected<std::vector<Outcome>>
  run(llvm::ArrayRef<Trial> trials) override {
    return engine->run(trials);
  }
  llvm::Expected<std::vector<Outcome>> runCalls(llvm::ArrayRef<Trial> calls,
                                                bool goesOn) override {
    return engine->runCalls(calls, goesOn);
  }

private:
  std::shared_ptr<Engine> engine;
};

double inSeconds(std::chrono::duration<double> time) { return time.count(); }

/// How many copies of the trial may be held at once.
uint64_t copiesThatFit(const Kernel &kernel, const Trial &trial) {
  uint64_t bytes = 1;
  for (const Tensor &argument : trial)
    bytes += argument.bytes().size();
  for (const Port &port : kernel.declared.results)
    bytes += cellCount(port).value_or(64) * storageBytes(port.type.width);
  return std::max<uint64_t>((uint64_t{32} << 20) / bytes, 1);
}

llvm::Expected<Sample> timeJitCompiles(const Kernel &kernel,
                                       const JitOptions &options,
                                       uint64_t count) {
  Sample sample;
  for (; count; --count) {
    auto jit = makeTimedJit(kernel, options);
    llvm::Expected<CompileTimes> times =
        jit ? (*jit)->compileTimes() : jit.takeError();
    if (!times)
      return times.takeError();
    std::array stages = {times->parse, times->lower, times->optimise,
                         times->codegen};
    for (auto [name, time] : llvm::zip_equal(stageNames, stages)) {
      sample.stages[name.str()] += inSeconds(time);
      sample.total += inSeconds(time);
    }
  }
  return sample;
}

llvm::Error runToEnd(Engine &engine, llvm::ArrayRef<Trial> trials) {
  llvm::Expected<std::vector<Outcome>> outcomes = engine.run(trials);
  if (!outcomes)
    return outcomes.takeError();
  for (const Outcome &outcome : *outcomes)
    if (outcome.finding)
      return breakdown(*outcome.finding);
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Contestants> Contestants::start(const Kernel &kernel,
                                               const CheckOptions &options,
                                               llvm::ArrayRef<unsigned> levels,
                                               const DefinedInput &input) {
  Contestants all(kernel, options, input);
  EngineOptions &engines = all.options.engineOptions;
  engines.interp.threads = 1;
  engines.csim.optimize = true;
  // As in `check`, native code gets time for what the interpreter finishes.
  TimeLimit slowest(trialSteps(input.steps, 0) / 64'000);
  engines.jit.trialLimit += slowest;
  engines.csim.trialLimit += slowest;

  all.compiles.push_back(byCpuTime((compileGroup + "load").str(), [&kernel] {
    return Module::parse(kernel.module->source(), kernel.module->name())
        .takeError();
  }));
  for (EngineKind kind : allEngines())
    if (llvm::is_contained(options.engines, kind))
      if (llvm::Error error = kind == EngineKind::Interp ? all.addInterpreter()
                              : kind == EngineKind::Jit  ? all.addJits(levels)
                              : kind == EngineKind::Csim
                                  ? all.addCsim()
                                  : all.addWithoutClock(kind))
        return error;
  return all;
}

llvm::Error Contestants::addInterpreter() {
  auto compile = [&kernel = kernel, chosen = options.engineOptions.interp] {
    return Interpreter::compile(kernel, chosen);
  };
  llvm::Expected<Interpreter> interpreter = compile();
  if (!interpreter)
    return interpreter.takeError();
  compiles.push_back(byCpuTime((compileGroup + "interp").str(),
                               [=] { return compile().takeError(); }));

  auto addCalls = [&](const char *name, size_t together) {
    Work batches = byCpuTime(
        name,
        [interpreter = *interpreter,
         trials = std::vector(together, input.trial)]() -> llvm::Error {
          interpreter.run(trials);
          return llvm::Error::success();
        });
    calls.push_back({(callGroup + name).str(), [=](uint64_t count) {
                       Sample sample = llvm::cantFail(batches.run(count));
                       return Sample{sample.total / together};
                     }});
  };
  addCalls("interp", 1);
  constexpr uint64_t mostBatchedSteps = uint64_t{1} << 27;
  if (copiesThatFit(kernel, input.trial) >= Interpreter::batchSize &&
      input.steps <= mostBatchedSteps)
    addCalls("interp-batch", Interpreter::batchSize);
  return llvm::Error::success();
}

llvm::Error Contestants::addWithoutClock(EngineKind kind) {
  std::shared_ptr<Engine> engine;
  if (llvm::Error error =
          makeEngine(kind, kernel, options.engineOptions).moveInto(engine))
    return error;
  natives.push_back(
      {toString(kind).str(), kind, options.engineOptions, engine});
  calls.push_back(byCpuTime(
      (callGroup + toString(kind)).str(),
      [engine, &trial = input.trial] { return runToEnd(*engine, trial); }));
  return llvm::Error::success();
}

llvm::Error Contestants::addJits(llvm::ArrayRef<unsigned> levels) {
  for (unsigned level : levels)
    if (llvm::Error error = addJit(level))
      return error;
  return llvm::Error::success();
}

llvm::Error Contestants::addJit(unsigned level) {
  JitOptions chosen = options.engineOptions.jit;
  chosen.optLevel = level;
  std::string name = "jit-O" + std::to_string(level);
  std::shared_ptr<TimedJit> jit;
  if (llvm::Error error = makeTimedJit(kernel, chosen).moveInto(jit))
    return error;
  natives.push_back({name, EngineKind::Jit, {.jit = chosen}, jit});
  compiles.push_back(
      {(compileGroup + name).str(), [&kernel = kernel, chosen](uint64_t count) {
         return timeJitCompiles(kernel, chosen, count);
       }});
  calls.push_back(
      {(callGroup + name).str(),
       [jit, &trial = input.trial](uint64_t count) -> llvm::Expected<Sample> {
         auto time = jit->time(trial, count);
         if (!time)
           return time.takeError();
         return Sample{inSeconds(*time)};
       }});
  return llvm::Error::success();
}

llvm::Error Contestants::addCsim() {
  CsimOptions chosen = options.engineOptions.csim, clocked = chosen;
  clocked.elapsed = std::make_shared<std::chrono::nanoseconds>();
  std::shared_ptr<Engine> csim;
  if (llvm::Error error = makeCsim(kernel, clocked).moveInto(csim))
    return error;
  std::string name = "csim-O2";
  natives.push_back({name, EngineKind::Csim, {.csim = chosen}, csim});
  compiles.push_back(
      byCpuTime((compileGroup + name).str(), [&kernel = kernel, chosen] {
        auto engine = makeCsim(kernel, chosen);
        return engine ? runToEnd(**engine, {}) : engine.takeError();
      }));
  calls.push_back(
      {(callGroup + name).str(),
       [csim, elapsed = clocked.elapsed, &trial = input.trial,
        most = copiesThatFit(kernel, input.trial)](
           uint64_t count) -> llvm::Expected<Sample> {
         *elapsed = {};
         for (; count; count -= std::min(count, most))
           if (llvm::Error error =
                   runToEnd(*csim, std::vector(std::min(count, most), trial)))
             return error;
         return Sample{inSeconds(*elapsed)};
       }});
  return llvm::Error::success();
}

llvm::Expected<Report> Contestants::check() const {
  CheckOptions alone = options;
  alone.engines = {EngineKind::Interp};
  alone.transformations.clear();
  alone.progress = nullptr;
  std::vector<Rival> lent;
  for (const Native &native : natives) {
    Rival &rival = lent.emplace_back(nativeRival(native.kind, native.options));
    rival.name = native.name;
    rival.engine = std::make_unique<LentEngine>(native.engine);
  }
  return bittrue::check(kernel, alone, {.given = DataSet(input.trial)},
                        std::move(lent));
}

std::vector<Work> Contestants::work() const {
  std::vector<Work> all = compiles;
  llvm::append_range(all, calls);
  return all;
}

} // namespace bittrue::timing
