#include "check/compare/Noise.h"

namespace bittrue {

Reals realsOf(const Tensor &tensor) {
  Reals reals(tensor.size(), NAN);
  for (auto [cell, real] : llvm::enumerate(reals))
    if (tensor.isWritten(cell)) {
      double plain = plainValue(tensor, cell);
      real = std::isnan(plain) ? Number::of(tensor, cell).toDouble() : plain;
    }
  return reals;
}

Reals realsOf(const Answers &answers) {
  Reals reals(answers.size(), NAN);
  for (auto [cell, real] : llvm::enumerate(reals))
    if (std::optional<Number> answer = answers.at(cell))
      real = answer->toDouble();
  return reals;
}

Reals meantBy(const Port &port, const Shape &shape, Reals stored) {
  if (!port.quantization)
    return stored;
  const auto &[scales, zeroPoints, axis, lowest, highest] = *port.quantization;
  size_t run = axis && *axis < shape.size()
                   ? llvm::product_of(
                         llvm::ArrayRef(shape).drop_front(*axis + 1), size_t{1})
                   : stored.size();
  for (size_t first = 0; first < stored.size(); first += run) {
    size_t channel = first / run % scales.size();
    for (size_t cell = first; cell < std::min(first + run, stored.size());
         ++cell)
      stored[cell] = scales[channel] *
                     (stored[cell] - static_cast<double>(zeroPoints[channel]));
  }
  return stored;
}

std::map<size_t, size_t> argumentsOfOutputs(const Signature &signature) {
  std::map<size_t, size_t> arguments;
  for (auto [index, port] : llvm::enumerate(signature.arguments))
    if (port.form == Port::Form::Memref)
      arguments.emplace(signature.results.size() + arguments.size(), index);
  return arguments;
}

void Noise::add(const Reals &right, const Reals &other) {
  for (auto [wanted, got] : llvm::zip(right, other))
    if (std::isfinite(wanted) && std::isfinite(got)) {
      signal += wanted * wanted;
      noise += (wanted - got) * (wanted - got);
    }
}

double Noise::decibels() const {
  return noise == 0 ? INFINITY : 10 * std::log10(signal / noise);
}

NoiseBudget::NoiseBudget(double decibels, const Signature &signature)
    : decibels(decibels), outputs(signature.outputs()),
      arguments(argumentsOfOutputs(signature)) {}

void NoiseBudget::add(const Run &run, const Rival *rival, size_t output,
                      llvm::function_ref<Reals(size_t)> theirs) {
  Excess &all =
      sums.try_emplace({rival ? rival->name : "", output}, Excess{rival})
          .first->second;
  auto callAt = [&](size_t call) {
    Witnessed::Call made{
        run.calls[call], realsOf(run.outcomes[call].outputs[output]),
        theirs(call),
        run.sample ? std::optional(*run.sample + call) : std::nullopt};
    // What both sides leave as it was is no signal.
    if (auto argument = arguments.find(output); argument != arguments.end())
      for (auto [before, ours, other] : llvm::zip(
               realsOf(made.trial[argument->second]), made.ours, made.theirs))
        if (ours == before && other == before)
          ours = other = NAN;
    return made;
  };
  std::optional<size_t> worst;
  for (size_t call = 0;
       call < run.outcomes.size() && run.outcomes[call].finished(); ++call) {
    Witnessed::Call seen = callAt(call);
    Noise own;
    const Shape &shape = run.outcomes[call].outputs[output].shape();
    Reals ours = meantBy(outputs[output], shape, seen.ours),
          others = meantBy(outputs[output], shape, seen.theirs);
    own.add(rival ? ours : others, rival ? others : ours);
    all.sum.signal += own.signal;
    all.sum.noise += own.noise;
    if (run.isWhole && own.noise > all.mostNoise) {
      all.mostNoise = own.noise;
      worst = call;
    }
  }
  if (!worst)
    return;
  all.worst = {output, /*areInOrder=*/*worst > 0};
  for (size_t call = 0; call <= *worst; ++call)
    all.worst.calls.push_back(callAt(call));
}

void NoiseBudget::add(const Run &run, const Rival &rival,
                      llvm::ArrayRef<Outcome> theirs) {
  if (run.outcomes.empty())
    return;
  for (size_t output = 0; output < run.outcomes[0].outputs.size(); ++output)
    add(run, &rival, output, [&](size_t call) {
      return theirs[call].finished() ? realsOf(theirs[call].outputs[output])
                                     : Reals();
    });
}

void NoiseBudget::add(const Run &run,
                      llvm::ArrayRef<std::vector<Answers>> answers) {
  std::set<size_t> answered;
  for (const std::vector<Answers> &ofCall : answers)
    for (const Answers &each : ofCall)
      answered.insert(each.output());
  for (size_t output : answered)
    add(run, nullptr, output, [&](size_t call) {
      auto own = std::ranges::find(answers[call], output, &Answers::output);
      return own == answers[call].end() ? Reals() : realsOf(*own);
    });
}

std::vector<NoiseBudget::Excess> NoiseBudget::excesses() const {
  std::vector<Excess> all;
  for (const auto &[key, each] : sums)
    // Sums that have left the range of a double are no number.
    if (!(each.sum.decibels() >= decibels))
      all.emplace_back(each).worst.output = key.second;
  return all;
}

} // namespace bittrue
