#include "check/profile/Sizing.h"

#include "check/Check.h"
#include "interp/observe/Intent.h"

namespace bittrue {
namespace {

/// The first are the most at which products, then sums, are measured in one
/// word. Values that outgrow the last do so in every step, as a hash does.
std::vector<unsigned> widthsToTry(unsigned widest) {
  std::vector<unsigned> widths = {31, 62, 126,
                                  std::clamp(8 * widest, 512U, 4096U)};
  std::erase_if(widths, [&](unsigned width) { return width < widest + 8; });
  return widths;
}

Trial widenTrial(const Trial &trial, const Signature &signature) {
  Trial made;
  for (auto [tensor, port] : llvm::zip(trial, signature.arguments)) {
    Tensor &wide = made.emplace_back(port.type, tensor.shape());
    const ElementType &type = tensor.type();
    for (size_t cell = 0; cell < tensor.size(); ++cell)
      if (std::max(type.width, port.type.width) > 64)
        wide.setBits(cell, tensor.integer(cell));
      else
        wide.setWord(cell, type.isSigned ? llvm::SignExtend64(tensor.word(cell),
                                                              type.width)
                                         : tensor.word(cell));
  }
  return made;
}

/// How the first trial ends that does not finish, if there is one.
Outcome::Status replayOn(Interpreter &interpreter, const Signature &signature,
                         const Replay &replay) {
  // A loop that waits for a wrap no longer ends. Each op has gained a few.
  interpreter.options.maxSteps = llvm::SaturatingMultiplyAdd<uint64_t>(
      32, std::max(replay.steps, interpreter.estimatedSteps() / 4), 1 << 22);
  size_t chunk = trialsAtOnce(signature, interpreter.options.threads);
  Outcome::Status status = Outcome::Status::Finished;
  auto run = [&](llvm::ArrayRef<Trial> trials) {
    for (; !trials.empty();
         trials = trials.drop_front(std::min(chunk, trials.size()))) {
      std::vector<Trial> wide;
      for (const Trial &trial : trials.take_front(chunk))
        wide.push_back(widenTrial(trial, signature));
      for (const Outcome &outcome : interpreter.run(wide))
        if (status = outcome.status; !outcome.finished())
          return false;
    }
    return true;
  };
  if (replay.given) {
    Trial given;
    for (const FittedInput &input : *replay.given)
      given.push_back(input.unwrapped.value_or(input.held));
    if (!run(given))
      return status;
  }
  if (replay.generated)
    replay.generated(run);
  return status;
}

/// Sets `sizing` if the widened kernel finishes every trial.
Outcome::Status sizeWidened(const Kernel &kernel, const Widening &widening,
                            InterpreterOptions options, const Replay &replay,
                            Sizing &sizing) {
  std::optional<WideKernel> wide = widen(kernel, widening);
  auto meter =
      wide ? llvm::expectedToOptional(Meter::make(wide->kernel, options))
           : std::nullopt;
  if (!meter)
    return Outcome::Status::Skipped;
  Outcome::Status status =
      replayOn((*meter)->interpreter(), wide->kernel.declared, replay);
  if (status != Outcome::Status::Finished)
    return status;
  sizing.numbers.clear();
  sizing.unknown.clear();
  (*meter)->eachValue([&](const Metered &value) {
    auto [origin, isCut] = wide->origins.lookup(value.id);
    if (!widening.unbounded.contains(origin))
      return;
    if (value.exact.outside)
      sizing.unknown.insert(origin);
    else if (!isCut && value.values.count)
      sizing.numbers[origin] = neededBy(value);
  });
  if (!sizing.unknown.empty())
    sizing.unknown.insert_range(dependentsOf(kernel, sizing.unknown));
  return status;
}

} // namespace

size_t trialsAtOnce(const Signature &signature, unsigned threads) {
  return std::clamp<size_t>((uint64_t{64} << 20) / trialBytes(signature), 1,
                            size_t{Interpreter::batchSize} * threads);
}

Seen neededBy(const Metered &value) {
  // Of an op, the wrapped numbers would not have been there.
  if (value.kind != Metered::Kind::Buffer &&
      value.exact.count >= value.values.count)
    return value.exact;
  Seen needed = value.values;
  needed.add(value.exact);
  return needed;
}

Sizing sizeValues(const Kernel &kernel, Meter &meter, const Replay &replay) {
  Sizing sizing;
  ValueIds wrapped, clipped;
  unsigned widest = widestType(kernel);
  meter.eachValue([&](const Metered &value) {
    if (value.exact.outside && !value.saturates)
      wrapped.insert(value.id);
    if (value.exact.outside && value.isExactCapped)
      sizing.unknown.insert(value.id);
    if (value.exact.outside && value.saturates) {
      Clipping clipping = clippingOf(value);
      if (clipping == Clipping::Loss)
        clipped.insert(value.id);
      // A type with room for the negative numbers would undo the activation.
      if (clipping == Clipping::Relu)
        sizing.numbers[value.id] = value.values;
    }
    if (!value.argument || !replay.given)
      return;
    const FittedInput &input = (*replay.given)[*value.argument];
    if (input.unwrapped) {
      wrapped.insert(value.id);
      widest = std::max(widest, input.unwrapped->type().width);
    } else if (value.type.isSigned && !input.held.type().isSigned) {
      // The meter has taken the upper half of these numbers for negative.
      (isReadSigned(kernel, value) ? sizing.givenAsBits : wrapped)
          .insert(value.id);
    }
  });
  if (!clipped.empty())
    sizing.unknown.insert_range(dependentsOf(kernel, clipped));
  if (wrapped.empty())
    return sizing;
  ValueIds unbounded = dependentsOf(kernel, wrapped);
  sizing.unknown.insert_range(unbounded);
  unbounded.insert_range(wrapped);

  InterpreterOptions options = meter.interpreter().options;
  Widening widening{0, unbounded};
  for (unsigned width : widthsToTry(widest)) {
    widening.width = width;
    Outcome::Status status =
        sizeWidened(kernel, widening, options, replay, sizing);
    // An index that is out of bounds unless it wraps, as that of a ring buffer
    // is, wraps on purpose.
    if (status == Outcome::Status::Undefined &&
        !std::exchange(widening.wrapsIndices, true))
      status = sizeWidened(kernel, widening, options, replay, sizing);
    if (status != Outcome::Status::Finished || sizing.unknown.empty())
      break;
  }
  return sizing;
}

} // namespace bittrue
