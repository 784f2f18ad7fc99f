#include "sim/garbage/Runs.h"

#include "data/Float.h"

#include "llvm/Support/xxhash.h"

namespace bittrue {

Garbage garbageFor(const Trial &trial) {
  uint64_t hash = 0;
  for (const Tensor &argument : trial)
    hash = 31 * hash + llvm::xxh3_64bits(argument.bytes());
  return {Garbage::Mixed, static_cast<uint32_t>(hash)};
}

llvm::SmallVector<Garbage, 3> garbageOfRuns(const Trial &trial,
                                            size_t position) {
  constexpr size_t trialsOnExtremes = 32;
  Garbage mixed = garbageFor(trial);
  if (position >= trialsOnExtremes)
    return {mixed};
  return {mixed, {Garbage::Highest}, {Garbage::Lowest}};
}

Tensor tensorOfGarbage(const Port &port, const Garbage &garbage) {
  Tensor tensor(port.type, port.shape);
  unsigned fractionBits =
      port.type.isFloat() ? FloatFormat::of(port.type).fractionBits : 0;
  garbage.fillCells(
      tensor.bytes().data(), tensor.size(),
      {tensor.stride(), port.type.width, port.type.isSigned, fractionBits});
  tensor.clearPadding();
  return tensor;
}

void mergeRun(std::optional<Outcome> &outcome, Outcome run) {
  if (!outcome || (outcome->finished() && !run.finished())) {
    outcome = std::move(run);
    return;
  }
  for (auto [first, other] : llvm::zip(outcome->outputs, run.outputs)) {
    if (first.shape() != other.shape() || first == other)
      continue;
    size_t stride = first.stride();
    for (size_t cell = 0; cell < first.size(); ++cell)
      if (std::memcmp(&first.bytes()[cell * stride],
                      &other.bytes()[cell * stride], stride) != 0)
        first.markUnwritten(cell);
  }
}

} // namespace bittrue
