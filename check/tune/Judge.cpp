#include "check/tune/Judge.h"

#include "data/Fit.h"
#include "ir/analysis/State.h"
#include "report/Table.h"
#include "support/Text.h"

namespace bittrue::tune {

namespace {

bool isWide(const ElementType &type) {
  return !type.isFloat() && type.width > std::numeric_limits<double>::digits;
}

/// What else a call shows, by name: the public globals, and what IR prints.
std::map<std::string, Reals> sideOutputsOf(const Outcome &outcome) {
  std::map<std::string, Reals> all;
  for (const auto &[name, tensor] : outcome.globals)
    all["@" + name] = realsOf(tensor);
  for (const auto &[format, values] : outcome.printed)
    for (const Tensor &value : values)
      llvm::append_range(all["what is printed"], realsOf(value));
  return all;
}

Tensor tensorOf(const Reals &reals) {
  Tensor tensor(ElementType::floating(64),
                {static_cast<int64_t>(reals.size())});
  llvm::copy(llvm::ArrayRef(reinterpret_cast<const uint8_t *>(reals.data()),
                            reals.size() * sizeof(double)),
             tensor.bytes().begin());
  return tensor;
}

} // namespace

struct Judge::Sums {
  double noise = 0, total = 0, largest = 0;
  uint64_t outside = 0, rows = 0, sameRows = 0;
};

Judge::Judge(const Kernel &kernel, const Samples &samples, Budget budget)
    : kernel(kernel), samples(samples), budget(budget),
      ports(kernel.declared.outputs()),
      arguments(argumentsOfOutputs(kernel.declared)) {}

void Judge::addRight(size_t output, size_t sample, Reals right,
                     llvm::function_ref<Number(size_t)> exactly) {
  const Port &port = ports[output];
  auto [entry, isNew] = targets.try_emplace(output, Target{port});
  Target &target = entry->second;
  if (isNew) {
    target.right.resize(samples.judged);
    target.isExact = port.isFed || (kernel.foreign &&
                                    cppOf(kernel).flags.contains(port.name));
    if (budget.sameClass && !target.isExact && !port.shape.empty() &&
        port.shape.back() > 1)
      target.classes = port.shape.back();
  }
  // What a call leaves as it was is no signal.
  Reals before;
  if (auto argument = arguments.find(output); argument != arguments.end())
    before =
        realsOf(withNumbersIn(samples.arguments[argument->second].at(sample),
                              port.type, port.fitting));
  for (auto [cell, number] : llvm::enumerate(right))
    if (std::isfinite(number) &&
        (cell >= before.size() || before[cell] != number))
      target.signal += number * number;
  if (isWide(port.type))
    for (auto [cell, number] : llvm::enumerate(right))
      if (std::abs(std::ldexp(number, port.type.fraction)) >= 0x1p53)
        target.wide[{sample, cell}] = exactly(cell);
  target.right[sample] = std::move(right);
}

llvm::Error Judge::refuseEmptyBudget() const {
  auto all = llvm::make_second_range(targets);
  if (llvm::none_of(all, [](const Target &target) {
        return llvm::any_of(target.right, [](const Reals &right) {
          return llvm::any_of(right, [](double x) { return !std::isnan(x); });
        });
      }))
    return refuse(kernel.location, "the kernel has no output to measure");
  if (budget.sameClass && llvm::none_of(all, std::mem_fn(&Target::classes)))
    return refuse(kernel.location, "--same-class needs an output whose last "
                                   "axis has two cells or more");
  return llvm::Error::success();
}

llvm::Error Judge::takeAnswers(const DataSet &data) {
  hasAnswers = true;
  for (size_t sample = 0; sample < data.size(); ++sample) {
    auto all = data.answers(sample);
    if (!all)
      return all.takeError();
    for (const Answers &answers : *all) {
      Reals right(answers.size(), NAN);
      for (auto [cell, real] : llvm::enumerate(right))
        if (std::optional<Number> answer = answers.at(cell))
          real = answers.asWritten(*answer).toDouble();
      addRight(answers.output(), sample, std::move(right), [&](size_t cell) {
        return answers.asWritten(*answers.at(cell));
      });
      targets.at(answers.output()).isUnsigned =
          !answers.asWritten(Number(-1)).isNegative();
    }
  }
  return refuseEmptyBudget();
}

llvm::Error Judge::takeOutcomes(Running run) {
  std::vector<bool> isWritten = writtenArguments(kernel);
  if (llvm::Error error = run([&](size_t sample, const Outcome &outcome) {
        for (auto [output, tensor] : llvm::enumerate(outcome.outputs))
          if (!arguments.contains(output) || isWritten[arguments.at(output)] ||
              ports[output].isFed)
            addRight(output, sample, realsOf(tensor),
                     [&](size_t cell) { return Number::of(tensor, cell); });
        if (kernel.foreign)
          return;
        for (auto &[name, reals] : sideOutputsOf(outcome)) {
          size_t at =
              std::ranges::find(ports, name, &Port::name) - ports.begin();
          if (at == ports.size())
            ports.push_back({.name = name,
                             .type = ElementType::floating(64),
                             .location = kernel.location});
          addRight(at, sample, std::move(reals), nullptr);
        }
      }))
    return error;
  return refuseEmptyBudget();
}

void Judge::add(const Target &target, size_t sample, Tensor output,
                Sums &sums) const {
  const Reals &right = target.right[sample];
  if (target.isUnsigned)
    output.reinterpret(ElementType::integer(output.type().width, false));
  Reals got = realsOf(output);
  if (got.size() != right.size()) {
    sums.noise = sums.largest = INFINITY;
    return;
  }
  // Of a stream that is read, only the number of items that are left counts.
  if (target.port.isFed)
    return;
  std::optional<Tolerance> tolerance =
      target.isExact ? Tolerance() : budget.tolerance;
  for (auto [cell, wanted, own] : llvm::enumerate(right, got)) {
    auto wide = target.wide.find({sample, cell});
    if (std::isnan(wanted) || (wanted == own && wide == target.wide.end()))
      continue;
    double error = std::isnan(own - wanted) ? INFINITY
                   : wide == target.wide.end()
                       ? std::abs(own - wanted)
                       : distance(Number::of(output, cell), wide->second,
                                  target.port.type);
    sums.noise += error * error;
    sums.total += error;
    sums.largest = std::max(sums.largest, error);
    sums.outside +=
        tolerance &&
        error > tolerance->absolute + tolerance->relative * std::abs(wanted);
  }
  for (size_t first = 0, size = target.classes;
       size && first + size <= right.size(); first += size) {
    if (llvm::any_of(llvm::ArrayRef(right).slice(first, size),
                     [](double cell) { return std::isnan(cell); }))
      continue;
    auto topOf = [&](llvm::ArrayRef<double> cells) {
      return llvm::max_element(cells.slice(first, size)) - cells.begin();
    };
    ++sums.rows;
    sums.sameRows += topOf(right) == topOf(got);
  }
}

Score Judge::score(Running run) const {
  Score score;
  std::map<size_t, Sums> all;
  llvm::handleAllErrors(
      run([&](size_t sample, const Outcome &outcome) {
        if (sample >= samples.judged)
          return;
        std::map<std::string, Reals> side;
        if (ports.size() > outcome.outputs.size())
          side = sideOutputsOf(outcome);
        for (const auto &[output, target] : targets)
          if (output >= outcome.outputs.size())
            add(target, sample, tensorOf(side[target.port.name]), all[output]);
          else if (!target.right[sample].empty() || kernel.foreign)
            add(target, sample, outcome.outputs[output], all[output]);
      }),
      [&](const LocatedError &error) {
        score.failure = {error.text, error.location};
      });
  if (!score.failure.message.empty())
    return score;
  score.noise = 0;
  for (const auto &[output, target] : targets) {
    const Sums &sums = all[output];
    OutputScore own{target.port.name,
                    Noise{target.signal, sums.noise}.decibels(), sums.largest,
                    sums.outside};
    if (target.classes)
      own.sameClass = double(sums.sameRows) / std::max<uint64_t>(sums.rows, 1);
    score.noise += sums.noise / (target.signal > 0 ? target.signal : 1);
    score.totalError += sums.total;
    std::string miss;
    if (!std::isfinite(sums.noise))
      miss = "has other cells than the reference, or ones without a number";
    else if (own.outside)
      miss = llvm::formatv("is beyond the tolerance in {0}, by up to {1}",
                           counted(own.outside, "cell"), roughly(own.largest));
    else if (budget.sqnr && own.sqnr < *budget.sqnr)
      miss = llvm::formatv("has an SQNR of {0} dB, and needs {1}",
                           roughly(own.sqnr), roughly(*budget.sqnr));
    else if (own.sameClass && own.sameClass < budget.sameClass)
      miss = llvm::formatv("keeps {0}% of its top classes, and needs {1}%",
                           roughly(100 * *own.sameClass),
                           roughly(100 * *budget.sameClass));
    if (!miss.empty())
      score.failure = {own.name + " " + miss, target.port.location};
    if (!target.isExact)
      score.outputs.push_back(std::move(own));
  }
  score.meetsBudget = score.failure.message.empty();
  return score;
}

} // namespace bittrue::tune
