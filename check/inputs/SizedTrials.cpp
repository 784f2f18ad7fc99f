#include "check/inputs/SizedTrials.h"

#include "check/inputs/Shorten.h"
#include "check/inputs/Shrink.h"
#include "ir/analysis/Constants.h"
#include "ir/tosa/Values.h"
#include "sim/Engines.h"
#include "sim/transform/Adapter.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/SetVector.h"

namespace bittrue {
namespace {

/// The factors of all sides, then what sizing arguments are compared with, then
/// the numbers of the C++.
std::vector<int64_t> factorsOf(const Kernel &kernel,
                               const InputOptions &options,
                               llvm::ArrayRef<SizeVariable> variables,
                               llvm::ArrayRef<Landmark> landmarks) {
  constexpr size_t mostEach = 24;
  constexpr int largest = 1 << 20;
  llvm::SetVector<int64_t> factors;
  auto addSome = [&](auto &&numbers) {
    size_t end = factors.size() + mostEach;
    for (int64_t number : numbers)
      if (number >= 2 && number <= largest && factors.size() < end)
        factors.insert(number);
  };
  // Of too many, the small and the large ones are kept.
  auto addModule = [&](const Module &module) {
    std::vector<int64_t> all = sizeFactors(module);
    std::erase_if(all, [&](int64_t each) {
      return each > largest || factors.contains(each);
    });
    if (all.size() > mostEach)
      all.erase(all.begin() + mostEach / 2, all.end() - mostEach / 2);
    addSome(all);
  };
  addModule(*kernel.module);
  for (const OtherProgram &other : options.others)
    addModule(*other.module);

  std::vector<int64_t> compared, written;
  for (const Landmark &landmark : landmarks)
    if (llvm::any_of(variables, [&](const SizeVariable &variable) {
          return !variable.axis && variable.isSizing &&
                 landmark.argument == variable.argument;
        }))
      compared.push_back(landmark.value.count(largest).value_or(0));
  for (const Dyadic &number : options.landmarks)
    written.push_back(number.count(largest).value_or(0));
  addSome(compared);
  addSome(written);
  return {factors.begin(), factors.end()};
}

} // namespace

std::unique_ptr<SizedTrials>
SizedTrials::make(const Kernel &kernel, llvm::ArrayRef<Port> ports,
                  llvm::ArrayRef<Domain> domains, const Generator &generator,
                  const InputOptions &options,
                  llvm::ArrayRef<Landmark> landmarks) {
  std::vector<SizeVariable> variables = sizeVariables(kernel, domains);
  auto interpreter =
      variables.empty()
          ? std::nullopt
          : llvm::expectedToOptional(Interpreter::compile(kernel));
  if (!interpreter)
    return nullptr;
  uint64_t estimate =
      std::min(interpreter->estimatedSteps(), uint64_t{1} << 32);
  std::unique_ptr<SizedTrials> sized(
      new SizedTrials({std::move(*interpreter), ports, generator, variables},
                      ports, domains, generator, options.seed));
  if (!sized->isDynamic() && estimate > 1 << 24)
    return nullptr;

  // Fewer trials get less of everything.
  uint64_t share = std::clamp<uint64_t>(options.trials, 64, 1024);
  uint64_t allowed = sized->mostSteps = options.maxSteps.value_or(UINT64_MAX);
  SizeGoals goals{
      .factors = factorsOf(kernel, options, variables, landmarks),
      .isVaried = {},
      .allowsEmpty = !usesTosaOrQuant(kernel.module->op()),
      .mostSizes = std::max<uint64_t>(options.trials / 2, 1),
      .farLimit = std::min(
          (1 << 25) + std::min<uint64_t>(160 * estimate, 1 << 27), allowed),
      .farBudget = (share << 17) + std::min<uint64_t>(512 * estimate, 1 << 28),
      .nearLimit = std::min((1 << 22) + 8 * estimate, allowed),
      .nearBudget = (share << 15) + std::min<uint64_t>(64 * estimate, 1 << 27),
      .seed = options.seed};
  SizeProbe &probe = sized->probe;
  probe.limit = std::min((1 << 23) + 16 * estimate, allowed);
  probe.budget = static_cast<int64_t>((1 << 27) + 16 * estimate);
  std::optional<Growths> growths = findGrowths(probe, goals.factors);
  if (!growths)
    return nullptr;
  sized->space.emplace(probe, std::move(*growths));
  Sizes roomy =
      sized->space->fit(sized->space->alike(estimate < 1 << 20 ? 5 : 2))
          .value_or(sized->space->base);
  sized->findTies(roomy);
  goals.isVaried = sized->variedWays(kernel, options, roomy);
  sized->plan = planSizes(*sized->space, goals);

  uint64_t cheapCost =
      std::max<uint64_t>(1 << 15, 2 * probe.ask(sized->space->base).cost);
  for (const Sizes &sizes : sized->plan.varied)
    if (probe.ask(sizes).cost <= cheapCost &&
        (!sized->isDynamic() || *llvm::min_element(sizes) > 0))
      sized->cheap.push_back(sizes);
  if (cheapCost > 1 << 15)
    sized->runLength = Interpreter::batchSize;
  probe.limit = goals.farLimit;
  return sized;
}

void SizedTrials::findTies(const Sizes &roomy) {
  for (auto [index, variable] : llvm::enumerate(probe.variables)) {
    bool hasAxes = false, isActive = false, isMoved = false;
    for (const Growth &way : space->ways)
      if (way.moves(index)) {
        isMoved = true;
        hasAxes |= space->movesAxes(way);
        isActive |= way.isActive;
      }
    Tie kind = variable.isSizing || isActive ? Tie::Sometimes : Tie::Never;
    if (variable.axis) {
      kind = Tie::Never;
    } else if (hasAxes || (isDynamic() && !isMoved && variable.isSizing)) {
      Sizes less = roomy;
      less[index] = std::max<int64_t>(variable.low,
                                      ports[variable.argument].likelyNonzero);
      bool isLength = ports[variable.argument].shape.empty() &&
                      (isActive || !probe.ask(less));
      kind = isLength ? Tie::Length : Tie::Index;
    }
    ties.push_back(kind);
  }
}

/// An array that the kernel indexes by another's size can be longer than that.
/// A compiler must keep the meaning of that, but whoever wrote a twin by hand
/// may have taken the two to be equal.
std::vector<bool> SizedTrials::variedWays(const Kernel &kernel,
                                          const InputOptions &options,
                                          const Sizes &roomy) {
  std::vector<std::unique_ptr<Engine>> twins;
  for (const OtherProgram &other : options.others)
    if (other.isTwin &&
        llvm::any_of(space->ways, std::mem_fn(&Growth::isNeeded)))
      if (auto engine = llvm::expectedToOptional(
              adaptTransformed(kernel, other.module, [&](const Kernel &twin) {
                return makeEngine(EngineKind::Interp, twin,
                                  {.interp = {.maxSteps = probe.limit}});
              })))
        twins.push_back(std::move(*engine));
  auto takes = [&](Engine &twin, const Sizes &sizes) {
    auto outcomes = llvm::expectedToOptional(twin.run(probe.witness(sizes)));
    return outcomes && outcomes->front().finished();
  };

  std::vector<bool> isVaried;
  for (const Growth &way : space->ways) {
    const SizeVariable &pivot = probe.variables[way.pivot];
    if (!way.isNeeded)
      isVaried.push_back(pivot.axis || ties[way.pivot] != Tie::Never);
    else if (way.isActive || !pivot.axis)
      isVaried.push_back(true);
    else if (options.hasCppTwin)
      // C++ is not told the length of a row.
      isVaried.push_back(way.isNeededByValue && *pivot.axis == 0);
    else
      isVaried.push_back(llvm::all_of(twins, [&](const auto &twin) {
        return way.isNeededByValue ||
               takes(*twin, way.along(roomy, 4 * way.period));
      }));
  }
  return isVaried;
}

void SizedTrials::tie(const Sizes &sizes, Tie least, uint64_t salt,
                      Trial &trial) const {
  RandomBits random(seed + salt * 0xD1B54A32D192ED03);
  for (auto [variable, size, kind] : llvm::zip(probe.variables, sizes, ties)) {
    Tensor &tensor = trial[variable.argument];
    int64_t low = std::min(
        size, std::max<int64_t>(variable.low,
                                ports[variable.argument].likelyNonzero));
    bool isExact = kind != Tie::Index && tensor.shape().empty();
    for (size_t cell = 0; kind >= least && cell < tensor.size(); ++cell)
      tensor.setBits(
          cell, isExact || random.oneIn(4)
                    ? size
                    : low + static_cast<int64_t>(random.below(size - low + 1)));
  }
}

uint64_t SizedTrials::stepLimit(const Sizes &sizes) {
  uint64_t steps = probe.ask(sizes).steps;
  return std::min(mostSteps,
                  steps + std::min<uint64_t>(3 * steps, 1 << 22) + (1 << 14));
}

Trial SizedTrials::pioneer(size_t number) {
  if (number == plan.varied.size())
    return probe.witness(*plan.stray);
  // It may be the only trial of its sizes, so its cells should all differ.
  const Sizes &sizes = plan.varied[number];
  for (auto style : {Sampler::Style::Uniform, Sampler::Style::Small}) {
    Trial trial = generator.filled(style, probe.shapesOf(sizes), number);
    tie(sizes, Tie::Sometimes, number, trial);
    probe.interpreter.options.maxSteps = stepLimit(sizes);
    if (probe.accepts(probe.interpreter.run(trial).front()))
      return trial;
  }
  return probe.witness(sizes);
}

uint64_t SizedTrials::runOf(uint64_t index) const {
  // The pioneers go first, and a run should not straddle two batches.
  return (index + pioneers() % runLength) / runLength;
}

const Sizes *SizedTrials::variedSizes(uint64_t index) const {
  uint64_t run = runOf(index);
  if (cheap.empty() ||
      (isDynamic() ? run % 4 == 0 : index < 8 || index % 4 != 1))
    return nullptr;
  uint64_t turn = isDynamic() ? run - run / 4 - 1 : index / 4;
  // The prime spreads even a few turns over all of them.
  return &cheap[turn * 7919 % cheap.size()];
}

Trial SizedTrials::draw(uint64_t index, const Sizes &sizes, bool isPlain,
                        Finish finish) const {
  Trial trial = generator.trial(index, probe.shapesOf(sizes));
  Tie least = generator.isWild(index)      ? Tie::Length
              : !isPlain && index % 4 == 1 ? Tie::Sometimes
                                           : Tie::Index;
  tie(sizes, least, index, trial);
  bool isAimed = finish(index, trial);
  tie(sizes, isAimed ? Tie::Length : least, index, trial);
  return trial;
}

std::vector<Trial> SizedTrials::ordinary(uint64_t first, size_t count,
                                         Finish finish) {
  auto plain = [&](uint64_t index) {
    return draw(index, plan.plain[runOf(index) / 4 % plan.plain.size()], true,
                finish);
  };
  std::vector<Trial> trials;
  while (trials.size() < count) {
    size_t start = trials.size();
    const Sizes *sizes = variedSizes(first + start);
    if (!sizes) {
      trials.push_back(plain(first + start));
      continue;
    }
    while (trials.size() < count && variedSizes(first + trials.size()) == sizes)
      trials.push_back(draw(first + trials.size(), *sizes, false, finish));
    probe.interpreter.options.maxSteps = stepLimit(*sizes);
    for (auto [offset, outcome] : llvm::enumerate(
             probe.interpreter.run(llvm::ArrayRef(trials).drop_front(start))))
      if (!probe.accepts(outcome))
        trials[start + offset] = plain(first + start + offset);
  }
  return trials;
}

TrialSource::Cost SizedTrials::cost(uint64_t trials) {
  TrialSource::Cost cost;
  for (const Sizes &sizes : plan.varied) {
    cost.longest = std::max(cost.longest, stepLimit(sizes));
    cost.total += probe.ask(sizes).steps;
  }
  for (const Sizes &sizes : cheap)
    cost.total +=
        llvm::SaturatingMultiply(probe.ask(sizes).steps, trials / cheap.size());
  return cost;
}

Trial SizedTrials::shrink(Trial trial, TrialSource::FirstFailing firstFailing,
                          size_t attempts) {
  constexpr uint64_t shrinkCost = 1 << 28;
  std::vector<bool> follows;
  for (Tie kind : ties)
    follows.push_back(kind != Tie::Never);
  auto shorten = [&](size_t most) {
    probe.budget = shrinkCost / 2;
    attempts -= shortenTrial(trial, *space, follows, firstFailing, most);
  };
  shorten(attempts / 2);

  // The shapes stay, and no length may outgrow them.
  std::vector<Port> fixed = ports;
  for (auto [port, tensor] : llvm::zip(fixed, trial))
    port.shape = tensor.shape();
  std::vector<Domain> within = domains;
  for (auto [variable, kind] : llvm::zip(probe.variables, ties))
    if (Domain &domain = within[variable.argument]; kind == Tie::Length) {
      BigInt length = domain.read(trial[variable.argument], 0);
      domain.low = domain.high = length;
    }
  probe.interpreter.options.maxSteps = probe.limit;
  uint64_t steps = probe.interpreter.run(trial).front().steps + 1;
  size_t most =
      std::min<size_t>(attempts - attempts / 8, 2 * shrinkCost / steps);
  Trial before = trial;
  trial = shrinkTrial(std::move(trial), fixed, within, firstFailing, most);
  attempts -= most;
  if (trial != before && most > 64)
    shorten(attempts);
  return trial;
}

} // namespace bittrue
