#include "sim/check/Spread.h"

#include "sim/data/Json.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace bittrue {

static std::string hashOfTensors(llvm::ArrayRef<Tensor> tensors) {
  std::string parts;
  for (const Tensor &tensor : tensors)
    parts += shapeName(tensor.shape()) + ":" +
             llvm::utohexstr(llvm::xxh3_64bits(tensor.bytes()));
  return llvm::utohexstr(llvm::xxh3_64bits(parts), /*LowerCase=*/true);
}

static void addWrongValue(Spread &spread, const Trial &trial,
                          const std::string &wrong) {
  constexpr uint64_t mostSamples = 32;
  if (spread.failing++ < mostSamples)
    spread.samples[hashOfTensors(trial)] = wrong;
  if (spread.values.size() <= Spread::fewValues ||
      spread.values.contains(wrong))
    ++spread.values[wrong];
}

void addFailure(Spread &spread, const Trial &trial, const Outcome &reference,
                const Outcome &outcome, const Difference &difference) {
  using enum Difference::Kind;
  if (difference.kind == Shape || difference.kind == Failure ||
      difference.output == reference.outputs.size())
    return addWrongValue(spread, trial,
                         outcome.finding ? outcome.finding->rule : "differs");
  auto shown = [&](const Outcome &side) {
    return formatJson(toJson(side.outputs[difference.output], difference.cell));
  };
  addWrongValue(spread, trial, shown(outcome) + " for " + shown(reference));
}

void addFailure(Spread &spread, const Trial &trial, const Tensor &output) {
  addWrongValue(spread, trial, hashOfTensors(output));
}

} // namespace bittrue
