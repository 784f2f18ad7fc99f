#include "sim/transform/Adapter.h"

#include "sim/garbage/Runs.h"
#include "sim/transform/LoweredTop.h"
#include "sim/transform/PortMap.h"

#include "llvm/ADT/STLExtras.h"

namespace bittrue {
namespace {

class Adapter final : public Engine {
public:
  Adapter(std::unique_ptr<Engine> engine, PortMap map)
      : engine(std::move(engine)), map(std::move(map)) {}

  llvm::Expected<std::vector<Outcome>>
  run(llvm::ArrayRef<Trial> trials) override {
    std::vector<Trial> converted;
    // The position in `trials` of each of them.
    std::vector<size_t> origins;
    for (auto [position, trial] : llvm::enumerate(trials)) {
      if (map.added.empty())
        converted.push_back(adaptTrial(map, trial, {}));
      else
        for (const Garbage &garbage : garbageOfRuns(trial, position))
          converted.push_back(adaptTrial(map, trial, garbage));
      origins.resize(converted.size(), position);
    }
    llvm::Expected<std::vector<Outcome>> runs = engine->run(converted);
    if (!runs)
      return runs;
    std::vector<std::optional<Outcome>> merged(trials.size());
    for (auto [origin, run] : llvm::zip_equal(origins, *runs)) {
      if (run.finished() ||
          (run.status == Outcome::Status::Undefined && !run.outputs.empty()))
        run.outputs = backward(run.outputs);
      mergeRun(merged[origin], std::move(run));
    }
    std::vector<Outcome> outcomes;
    outcomes.reserve(trials.size());
    for (std::optional<Outcome> &outcome : merged)
      outcomes.push_back(std::move(*outcome));
    return outcomes;
  }

  llvm::Expected<std::vector<Outcome>> runCalls(llvm::ArrayRef<Trial> calls,
                                                bool goesOn) override {
    std::vector<Trial> converted;
    for (const Trial &call : calls)
      converted.push_back(adaptTrial(map, call, garbageFor(call)));
    llvm::Expected<std::vector<Outcome>> runs =
        engine->runCalls(converted, goesOn);
    if (runs)
      for (Outcome &run : *runs)
        if (!run.outputs.empty() || run.finished())
          run.outputs = backward(run.outputs);
    return runs;
  }

private:
  std::vector<Tensor> backward(llvm::ArrayRef<Tensor> outputs) const {
    std::vector<Tensor> converted;
    converted.reserve(map.outputs.size());
    for (const PortMap::Output &output : map.outputs)
      converted.push_back(output.ports.backward(outputs[output.position]));
    return converted;
  }

  std::unique_ptr<Engine> engine;
  PortMap map;
};

} // namespace

Trial adaptTrial(const PortMap &map, const Trial &trial,
                 const Garbage &garbage) {
  Trial converted;
  for (auto [ports, value] : llvm::zip(map.arguments, trial))
    converted.push_back(ports.forward(value));
  for (auto [number, port] : llvm::enumerate(map.added))
    converted.push_back(tensorOfGarbage(port, garbage.forBuffer(number)));
  return converted;
}

llvm::Expected<std::unique_ptr<Engine>>
adaptTransformed(const Kernel &original,
                 std::shared_ptr<const Module> transformed,
                 const MakeEngine &makeEngine) {
  llvm::Expected<Kernel> kernel = findAgain(original, std::move(transformed));
  if (!kernel)
    return kernel.takeError();
  llvm::Expected<PortMap> map = mapPorts(original, *kernel);
  if (!map)
    return map.takeError();
  llvm::Expected<std::unique_ptr<Engine>> engine = makeEngine(*kernel);
  if (!engine)
    return engine.takeError();
  return std::make_unique<Adapter>(std::move(*engine), std::move(*map));
}

} // namespace bittrue
