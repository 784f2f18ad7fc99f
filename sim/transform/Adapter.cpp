#include "sim/transform/Adapter.h"

#include "sim/transform/LoweredTop.h"
#include "sim/transform/PortMap.h"

#include "llvm/ADT/STLExtras.h"

namespace bittrue {
namespace {

class Adapter final : public Engine {
public:
  Adapter(std::unique_ptr<Engine> engine, PortMap map)
      : engine(std::move(engine)), map(std::move(map)) {}

  llvm::StringRef name() const override { return engine->name(); }

  llvm::Expected<std::vector<Outcome>>
  run(llvm::ArrayRef<Trial> trials) override {
    std::vector<Trial> converted;
    converted.reserve(trials.size());
    for (const Trial &trial : trials)
      converted.push_back(forward(trial));
    llvm::Expected<std::vector<Outcome>> outcomes = engine->run(converted);
    if (outcomes)
      for (Outcome &outcome : *outcomes)
        if (outcome.finished())
          outcome.outputs = backward(outcome.outputs);
    return outcomes;
  }

private:
  Trial forward(const Trial &trial) const {
    Trial converted;
    for (auto [ports, value] : llvm::zip(map.arguments, trial))
      converted.push_back(ports.forward(value));
    for (const Port &port : map.added)
      converted.emplace_back(port.type, port.shape);
    return converted;
  }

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
