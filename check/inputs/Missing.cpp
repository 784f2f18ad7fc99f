#include "check/inputs/Missing.h"

#include "check/TrialLoop.h"
#include "check/inputs/SampleSource.h"
#include "data/PortFlag.h"
#include "ir/analysis/State.h"

namespace bittrue {
namespace {

/// Whether the two differ where the user has an answer.
bool differInAnswered(const Outcome &left, const Outcome &right,
                      llvm::ArrayRef<Answers> all) {
  if (!left.finished() || !right.finished())
    return left.finished() != right.finished();
  for (const Answers &answers : all) {
    const Tensor &one = left.outputs[answers.output()],
                 &other = right.outputs[answers.output()];
    if (one == other)
      continue;
    if (!answers.fits(one) || !answers.fits(other))
      return one.shape() != other.shape();
    for (size_t cell = 0; cell < one.size(); ++cell)
      if (one.bits(cell) != other.bits(cell) && answers.at(cell))
        return true;
  }
  return false;
}

/// Runs the first samples again with other values for each missing argument.
llvm::Error refuseDependence(const DataSet &data, const Kernel &kernel) {
  auto interpreter = Interpreter::compile(kernel, {.maxSteps = 1 << 30});
  if (!interpreter)
    return interpreter.takeError();
  uint64_t affordable = std::clamp<uint64_t>(
      std::min(totalSteps / 8 / (interpreter->estimatedSteps() + 1),
               (uint64_t{16} << 20) / trialBytes(kernel.declared)),
      1, 256);
  SampleSource source(data);
  std::vector<Trial> calls = source.next(affordable);
  if (llvm::Error error = source.failure())
    return error;
  auto run = [&, isInOrder = keepsState(kernel)](llvm::ArrayRef<Trial> trials) {
    return isInOrder ? interpreter->runCalls(trials) : interpreter->run(trials);
  };
  std::vector<Outcome> before = run(calls);
  size_t rounds = std::clamp<size_t>(affordable / calls.size(), 2, 64);
  for (size_t argument : data.missing())
    for (size_t round = 1; round <= rounds; ++round) {
      std::vector<Trial> others = calls;
      for (auto [sample, call] : llvm::enumerate(others))
        call[argument] =
            data.fills[(sample + round) % data.fills.size()][argument];
      for (auto [sample, outcome] : llvm::enumerate(run(others))) {
        auto answers = data.answers(sample);
        if (!answers)
          return answers.takeError();
        if (differInAnswered(before[sample], outcome, *answers))
          return data.lacks(argument, ", and on which the answers depend");
      }
    }
  return llvm::Error::success();
}

} // namespace

llvm::Error fillMissing(DataSet &data, const Kernel &kernel,
                        InputOptions options) {
  llvm::ArrayRef<Port> ports = kernel.declared.arguments;
  options.pinned.assign(ports.size(), Tensor());
  uint64_t bytes = 1;
  for (size_t argument : data.missing()) {
    std::optional<size_t> cells = cellCount(ports[argument]);
    if (!cells)
      return data.lacks(argument, ", of a size that only you know");
    bytes += *cells * storageBytes(ports[argument].type.width);
    options.pinned[argument].reset();
  }
  for (const std::string &range : options.ranges) {
    llvm::Expected<PortFlag> flag = parsePortFlag("--range", range, ports);
    if (!flag)
      return flag.takeError();
    if (options.pinned[flag->port])
      return refuse({}, "--range bounds generated inputs, and " +
                            portName(ports[flag->port]) + " is given");
  }
  options.trials =
      std::clamp<uint64_t>((uint64_t{32} << 20) / bytes, 3,
                           std::clamp<size_t>(data.size(), 65, 4096));
  auto source = generateInputs(kernel, options);
  if (!source)
    return source.takeError();
  data.fills = (*source)->next(options.trials);
  return data.hasAnswers() ? refuseDependence(data, kernel)
                           : llvm::Error::success();
}

} // namespace bittrue
