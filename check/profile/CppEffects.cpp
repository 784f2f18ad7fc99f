#include "check/profile/Effects.h"
#include "check/tune/Design.h"
#include "sim/csim/Cells.h"

namespace bittrue {

llvm::Error measureCppEffects(const Kernel &kernel, const CheckRequest &request,
                              const CheckInputs &inputs, uint64_t calls,
                              Profile &profile) {
  if (profile.ranking.size() < 2)
    return llvm::Error::success();
  TrialCounts counts;
  std::vector<Note> warnings;
  auto samples = tune::takeSamples(kernel, request, inputs, counts);
  auto design = samples ? tune::makeCppDesign(kernel, *samples, {}, warnings)
                        : samples.takeError();
  if (!design)
    return design.takeError();
  tune::Types types = (*design)->given();
  auto run = [&](tune::Visitor visit) { return (*design)->run(types, visit); };
  tune::Judge judge(kernel, *samples, {});
  if (llvm::Error error = judge.takeOutcomes(run))
    return error;
  for (auto [slot, type] : llvm::zip((*design)->slots, types)) {
    std::vector<ValueProfile *> rows;
    double lost = 0;
    for (size_t row : profile.ranking)
      if (ValueProfile &value = profile.values[row];
          value.format && isSameType(*value.format, slot.given))
        lost += rows.emplace_back(&value)->lost;
    if (rows.empty() || slot.kept)
      continue;
    type.element.width = slot.mostWhole + slot.mostFraction;
    type.element.fraction = slot.mostFraction;
    type.element.isSigned = true;
    tune::Score score = judge.score(run);
    type = slot.given;
    if (std::isfinite(score.noise))
      for (ValueProfile *value : rows)
        value->effect =
            score.totalError * value->lost / lost * calls / samples->judged;
  }
  return llvm::Error::success();
}

} // namespace bittrue
