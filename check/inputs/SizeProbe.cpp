#include "check/inputs/SizeProbe.h"

#include "interp/Misuse.h"
#include "ir/analysis/InputUse.h"

namespace bittrue {
namespace {

/// A branch on data can hide what a kernel needs, so it is run on several
/// kinds.
constexpr Sampler::Style probeStyles[] = {
    Sampler::Style::One,     Sampler::Style::Zero,   Sampler::Style::Small,
    Sampler::Style::Highest, Sampler::Style::Lowest, Sampler::Style::Uniform,
    Sampler::Style::Edge};

constexpr int64_t largestSize = 1 << 22;
constexpr double mostTrialBytes = 32 << 20;
/// What starting a run is worth in steps.
constexpr uint64_t startingCost = 1 << 11;

bool writesAll(const Outcome &outcome) {
  return llvm::all_of(outcome.outputs, std::mem_fn(&Tensor::isFullyWritten));
}

} // namespace

std::vector<SizeVariable> sizeVariables(const Kernel &kernel,
                                        llvm::ArrayRef<Domain> domains) {
  llvm::ArrayRef<Port> ports = kernel.declared.arguments;
  std::vector<SizeVariable> variables;
  for (unsigned argument = 0; argument < ports.size(); ++argument)
    for (auto [axis, size] : llvm::enumerate(ports[argument].shape))
      if (size == dynamicSize)
        variables.push_back({argument, axis, 0, largestSize});

  bool isDynamic = !variables.empty();
  std::vector<bool> sizing = sizingArguments(kernel);
  for (unsigned argument = 0; argument < ports.size(); ++argument) {
    const Domain &domain = domains[argument];
    bool isScalar = ports[argument].shape.empty();
    if (domain.type.kind != ElementType::Kind::Integer ||
        domain.type.width == 1 || domain.high < 0 || domain.low > largestSize ||
        !(sizing[argument] || (isDynamic && isScalar)))
      continue;
    variables.push_back(
        {argument, std::nullopt,
         static_cast<int64_t>(std::max<BigInt>(domain.low, isScalar ? -1 : 0)),
         static_cast<int64_t>(std::min<BigInt>(domain.high, largestSize)),
         sizing[argument]});
  }
  return variables;
}

SizeProbe::SizeProbe(Interpreter interpreter, llvm::ArrayRef<Port> ports,
                     const Generator &generator,
                     std::vector<SizeVariable> variables)
    : variables(std::move(variables)), interpreter(std::move(interpreter)),
      ports(ports), generator(generator) {}

std::vector<Shape> SizeProbe::shapesOf(const Sizes &sizes) const {
  std::vector<Shape> shapes;
  for (const Port &port : ports)
    shapes.push_back(port.shape);
  for (auto [variable, size] : llvm::zip(variables, sizes))
    if (variable.axis)
      shapes[variable.argument][*variable.axis] = size;
  return shapes;
}

Trial SizeProbe::makeTrial(const Sizes &sizes, size_t kind) const {
  Trial trial = generator.filled(probeStyles[kind], shapesOf(sizes), kind);
  // The value takes turns with the least, as the two bounds of a loop would.
  for (auto [variable, size] : llvm::zip(variables, sizes)) {
    Tensor &tensor = trial[variable.argument];
    int64_t least = std::clamp<int64_t>(ports[variable.argument].likelyNonzero,
                                        variable.low, variable.high);
    for (size_t cell = 0; !variable.axis && cell < tensor.size(); ++cell)
      tensor.setBits(cell, (tensor.size() - cell) % 2 ? size : least);
  }
  return trial;
}

Trial SizeProbe::witness(const Sizes &sizes) const {
  auto proof = proofs.find(sizes);
  return makeTrial(sizes,
                   proof == proofs.end() ? witnesses.front() : proof->second);
}

bool SizeProbe::accepts(const Outcome &outcome) const {
  return outcome.finished() && (!mustWriteAll || writesAll(outcome));
}

SizeProbe::Answer SizeProbe::run(const Sizes &sizes, size_t kind,
                                 bool *isWhole) {
  for (auto [variable, size] : llvm::zip(variables, sizes))
    if (size < variable.low || size > variable.high)
      return {};
  double bytes = 0;
  for (auto [port, shape] : llvm::zip(ports, shapesOf(sizes)))
    if (llvm::is_contained(port.shape, dynamicSize))
      bytes += llvm::product_of(shape, 1.0) * storageBytes(port.type.width);
  if (budget <= 0 || bytes > std::min<double>(mostTrialBytes, limit))
    return {Answer::TooLarge};

  Trial trial = makeTrial(sizes, kind);
  interpreter.options.maxSteps = limit;
  Outcome outcome = std::move(interpreter.run(trial).front());
  Answer answer{Answer::Misfit, outcome.steps, outcome.steps};
  for (const Tensor &tensor : llvm::concat<Tensor>(trial, outcome.outputs))
    answer.cost += tensor.bytes().size();
  budget -= static_cast<int64_t>(answer.cost + startingCost);
  if (isWhole)
    *isWhole = writesAll(outcome);
  if (accepts(outcome))
    answer.kind = Answer::Fits;
  else if (outcome.status == Outcome::Status::OverBudget)
    answer.kind = Answer::TooLarge;
  else if (outcome.finding && outcome.finding->rule == "out-of-bounds")
    answer.kind = Answer::OutOfBounds;
  else if (outcome.finding && (outcome.finding->rule == "data-race" ||
                               misusesMemory(outcome.finding->rule)))
    answer.kind = Answer::Faulty;
  return answer;
}

bool SizeProbe::adopt(const Sizes &sizes, size_t kinds) {
  // A large kernel is run on one kind of data alone.
  constexpr uint64_t cheapCost = 1 << 20;
  std::vector<uint64_t> lengths;
  bool isAlwaysWhole = true;
  for (size_t kind = 0; kind < std::size(probeStyles); ++kind) {
    if (kind >= kinds && witnesses.empty())
      break;
    bool isWhole = false;
    Answer answer = run(sizes, kind, &isWhole);
    if (!answer)
      continue;
    isAlwaysWhole &= isWhole;
    bool isNewPath = !llvm::is_contained(lengths, answer.steps);
    witnesses.insert(isNewPath ? witnesses.begin() + paths++ : witnesses.end(),
                     kind);
    lengths.push_back(answer.steps);
    if (answer.cost > cheapCost)
      break;
  }
  mustWriteAll = !witnesses.empty() && isAlwaysWhole;
  return !witnesses.empty();
}

std::optional<Sizes> SizeProbe::faultPastAllFits(const Sizes &base) const {
  for (auto [index, variable] : llvm::enumerate(variables)) {
    std::optional<Sizes> faulty;
    bool hasGrown = false;
    for (const auto &[sizes, answer] : answers) {
      if (!variable.axis || sizes[index] <= base[index])
        continue;
      hasGrown |= answer.kind == Answer::Fits;
      if (!faulty && answer.kind == Answer::Faulty)
        faulty = sizes;
    }
    if (faulty && !hasGrown)
      return faulty;
  }
  return std::nullopt;
}

SizeProbe::Answer SizeProbe::ask(const Sizes &sizes) {
  if (auto known = answers.find(sizes); known != answers.end())
    return known->second;
  // A path may be undefined for its data's sake, as when a longer sum
  // overflows. Only one that leaves an array speaks against the sizes.
  Answer best;
  for (auto [index, kind] : llvm::enumerate(witnesses)) {
    if (index >= paths && (best || index > paths))
      break;
    Answer answer = run(sizes, kind);
    if (answer.kind == Answer::TooLarge)
      return answer;
    if (answer.kind == Answer::OutOfBounds)
      return answers[sizes] = answer;
    if (answer ? !best || answer.steps > best.steps
               : !best && answer.kind == Answer::Faulty) {
      best = answer;
      proofs[sizes] = kind;
    }
  }
  return answers[sizes] = best;
}

} // namespace bittrue
