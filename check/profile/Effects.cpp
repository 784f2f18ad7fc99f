#include "check/profile/Effects.h"

#include "check/compare/Noise.h"
#include "data/Fit.h"
#include "interp/observe/Nudge.h"
#include "ir/analysis/State.h"

namespace bittrue {
namespace {

/// Runs the finished trials of a profile again on the kernel and on a changed
/// one.
class Rerun {
public:
  Rerun(const Kernel &kernel, Interpreter plain, const Replay &replay)
      : kernel(kernel), plain(std::move(plain)), replay(replay),
        ports(kernel.declared.outputs()),
        isJudged(kernel.declared.results.size(), true) {
    for (auto [port, isWritten] :
         llvm::zip(kernel.declared.arguments, writtenArguments(kernel)))
      if (port.form == Port::Form::Memref)
        isJudged.push_back(isWritten);
    for (const Replay::Series &series : replay.series)
      total += llvm::count(series.finished, true);
  }

  /// The sum of the changes in all output cells, scaled from the first `most`
  /// trials to all. `wide` is the signature of a widened kernel. None if no
  /// trial finishes there.
  std::optional<double> change(const Interpreter &other, size_t most,
                               const Signature *wide = nullptr) const {
    double sum = 0;
    size_t count = 0, chunk = std::clamp<size_t>(
                          (16 << 20) / trialBytes(kernel.declared), 1, 256);
    for (const auto &[again, finished] : replay.series) {
      std::unique_ptr<TrialSource> source = again();
      Interpreter::State ourState, theirState;
      for (size_t next = 0; next < finished.size() && most;) {
        std::vector<Trial> ours, theirs;
        std::vector<Trial> trials = source->next(std::min(chunk, most));
        if (trials.empty())
          break;
        size_t first = std::exchange(next, next + trials.size());
        for (auto [trial, isFinished] :
             llvm::zip(trials, llvm::drop_begin(finished, first)))
          if (isFinished) {
            ours.push_back(wrapped(trial));
            theirs.push_back(wide ? widenTrial(trial, *wide) : ours.back());
          }
        most -= ours.size();
        for (auto [one, two] : llvm::zip(run(plain, ours, ourState),
                                         run(other, theirs, theirState)))
          if (one.finished() && two.finished()) {
            sum += distance(one, two);
            ++count;
          }
      }
    }
    return count ? std::optional(sum * total / count) : std::nullopt;
  }

  size_t total = 0;

private:
  Trial wrapped(const Trial &trial) const {
    Trial own;
    for (auto [tensor, port] : llvm::zip(trial, kernel.declared.arguments))
      own.push_back(withNumbersIn(tensor, port.type));
    return own;
  }

  std::vector<Outcome> run(const Interpreter &interpreter,
                           llvm::ArrayRef<Trial> trials,
                           Interpreter::State &state) const {
    return replay.isInOrder ? interpreter.runCalls(trials, &state)
                            : interpreter.run(trials);
  }

  double distance(const Outcome &one, const Outcome &two) const {
    double sum = 0;
    for (auto [port, counts, left, right] :
         llvm::zip(ports, isJudged, one.outputs, two.outputs))
      if (counts)
        for (auto [a, b] :
             llvm::zip(meantBy(port, left.shape(), realsOf(left)),
                       meantBy(port, right.shape(), realsOf(right))))
          sum += std::isfinite(a - b) ? std::abs(a - b) : 0;
    return sum;
  }

  const Kernel &kernel;
  Interpreter plain;
  const Replay &replay;
  std::vector<Port> ports;
  std::vector<bool> isJudged;
};

std::optional<double> changeWithoutWrap(const Kernel &kernel,
                                        const Rerun &rerun, ValueId value,
                                        InterpreterOptions options) {
  ValueIds unbounded = dependentsOf(kernel, {value});
  unbounded.insert(value);
  std::optional<WideKernel> wide =
      widen(kernel, {std::max(2 * widestType(kernel), 62U), unbounded, true});
  auto interpreter = wide ? llvm::expectedToOptional(
                                Interpreter::compile(wide->kernel, options))
                          : std::nullopt;
  return interpreter
             ? rerun.change(*interpreter, SIZE_MAX, &wide->kernel.declared)
             : std::nullopt;
}

} // namespace

void measureEffects(const Kernel &kernel, InterpreterOptions options,
                    const Replay &replay, const Losses &losses,
                    Profile &profile) {
  constexpr uint64_t mostSteps = 1 << 28, mostOps = 1 << 19, mostWraps = 8;
  options.maxSteps =
      llvm::SaturatingMultiplyAdd<uint64_t>(32, replay.steps, 1 << 22);
  auto plain = llvm::expectedToOptional(Interpreter::compile(kernel, options));
  if (!plain || losses.empty())
    return;
  Rerun rerun(kernel, *plain, replay);
  uint64_t trials = mostSteps / (replay.steps + 1);
  auto rows = llvm::ArrayRef(profile.ranking)
                  .take_front(std::min(
                      trials, mostOps / (countOps(*kernel.module) + 1)));
  for (size_t wraps = 0; size_t row : rows) {
    const Metered &value = losses.at(row);
    double scale = value.scale.value_or(1),
           step = value.type.isFloat() ? 2 * std::max(value.errors.highReal,
                                                      -value.errors.lowReal)
                                       : std::ldexp(1, -value.type.fraction);
    std::optional<double> effect;
    double left = profile.values[row].lost;
    if (value.exact.outside && !value.saturates && wraps++ < mostWraps)
      effect = changeWithoutWrap(kernel, rerun, value.id, options);
    if (effect)
      left = value.errors.lost * scale;
    // Together these runs take about as long as one of all trials.
    size_t most = std::min(trials / rows.size(),
                           std::max<uint64_t>(rerun.total / rows.size(), 32));
    if (left > 0 && std::isnormal(step * scale * value.values.count))
      withNudged(kernel, value, step, options, [&](Interpreter &nudged) {
        if (std::optional<double> change = rerun.change(nudged, most))
          effect = effect.value_or(0) +
                   *change * left / (step * scale * value.values.count);
      });
    profile.values[row].effect = effect;
  }
}

} // namespace bittrue
