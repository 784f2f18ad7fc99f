#include "check/profile/Profiler.h"

#include "check/profile/Effects.h"
#include "data/Json.h"
#include "data/Quantized.h"

namespace bittrue {
namespace {

Interval intervalOf(const BigInt &low, const BigInt &high,
                    const ElementType &type) {
  return {Number::scaled(low, -type.fraction),
          Number::scaled(high, -type.fraction)};
}

unsigned bitsFor(const BigInt &number) {
  BigInt magnitude = number < 0 ? BigInt(-number - 1) : number;
  return magnitude == 0 ? 0 : msb(magnitude) + 1;
}

ElementType narrowestFor(const Seen &seen, ElementType type) {
  // Fraction bits that were never set are not needed either.
  int unused =
      seen.ones == 0 ? type.fraction : static_cast<int>(lsb(abs(seen.ones)));
  unused = std::clamp(unused, 0, std::max(type.fraction, 0));
  type.isSigned = seen.low < 0;
  type.fraction -= unused;
  type.width = std::max(
      std::max(bitsFor(seen.low >> unused), bitsFor(seen.high >> unused)) +
          type.isSigned,
      1U);
  return type;
}

double lossOf(const Metered &value) {
  return (std::ldexp(value.exact.lost, -value.type.fraction) +
          value.errors.lost) *
         value.scale.value_or(1);
}

} // namespace

ValueProfile profileOf(const Metered &value,
                       const std::optional<Seen> &needed) {
  constexpr const char *kinds[] = {"buffer", "op", "layer"};
  const ElementType &type = value.type;
  ValueProfile made{.kind = kinds[static_cast<int>(value.kind)],
                    .name = value.name,
                    .location = value.location,
                    .type = type,
                    .count = value.values.count,
                    .wrapped = value.exact.outside,
                    .saturates = value.saturates,
                    .scale = value.scale};
  if (type.isFloat()) {
    double largest = floatValue(FloatFormat::of(type).infinity() - 1, type);
    made.exactRange = made.range = {Number::fromDouble(value.values.lowReal),
                                    Number::fromDouble(value.values.highReal)};
    made.typeRange = {Number::fromDouble(-largest),
                      Number::fromDouble(largest)};
  } else {
    BigInt end = BigInt(1) << (type.width - type.isSigned);
    Seen exact = neededBy(value);
    made.range = intervalOf(value.values.low, value.values.high, type);
    made.typeRange =
        intervalOf(type.isSigned ? -end : BigInt(0), end - 1, type);
    made.exactRange = intervalOf(exact.low, exact.high, type);
    if (needed)
      made.narrowest = narrowestFor(*needed, type);
  }
  const Seen &errors = value.errors;
  if (errors.count)
    made.rounding = {std::max(-errors.lowReal, errors.highReal),
                     errors.lost / errors.count};
  made.lost = lossOf(value);
  return made;
}

Metered addInput(Metered &value, const GivenNumbers &input) {
  Metered own{.kind = value.kind,
              .name = {},
              .location = {},
              .type = value.type,
              .id = value.id,
              .scale = value.scale,
              .values = input.held};
  if (input.unwrappedWidth)
    own.exact = input.written;
  if (input.totalError > 0)
    own.errors = {.count = input.cells,
                  .highReal = input.largestError,
                  .lost = input.totalError};
  value.exact.add(own.exact);
  value.errors.add(own.errors);
  if (value.values.count == 0 && lossOf(own) > 0)
    value.values = input.held;
  return own;
}

void rankLosses(Profile &profile) {
  std::ranges::sort(profile.ranking, {}, [&](size_t index) {
    const ValueProfile &value = profile.values[index];
    // What was not measured goes ahead of what has no effect.
    return std::tuple(value.effect == 0, -value.effect.value_or(0), -value.lost,
                      index);
  });
}

Profile summarize(const Kernel &kernel, Meter &meter, const Replay &replay,
                  const std::map<const void *, prove::Extents> &bounds) {
  Profile profile{.file = kernel.module->name().str(),
                  .coverage = meter.coverage(),
                  .streams = meter.streams()};
  Sizing sizing = sizeValues(kernel, meter, replay);
  Losses losses;
  meter.eachValue([&](Metered value) {
    auto resized = sizing.numbers.find(value.id);
    std::optional<Seen> needed =
        resized == sizing.numbers.end() ? neededBy(value) : resized->second;
    std::optional<Metered> ownLoss;
    if (value.argument && replay.given.contains(*value.argument)) {
      const GivenNumbers &input = replay.given.at(*value.argument);
      const Seen &given = input.written;
      ownLoss = addInput(value, input);
      // A port must hold all that it is given, also what is never read.
      if (sizing.givenAsBits.contains(value.id))
        // They have the top bit, and so need all of them.
        needed->add(
            {.count = 1, .low = -(BigInt(1) << (value.type.width - 1))});
      else if (input.unwrappedWidth || input.heldType == value.type ||
               resized != sizing.numbers.end())
        needed->add(given);
      else if (!input.heldType.isSigned)
        needed = given;
    }
    if (value.values.count == 0)
      return;
    if (sizing.unknown.contains(value.id))
      needed.reset();
    ValueProfile &made = profile.values.emplace_back(profileOf(value, needed));
    if (auto bound = bounds.find(value.id);
        bound != bounds.end() && !value.type.isFloat())
      if (const auto &extent = bound->second[value.type.isSigned])
        made.proved = intervalOf(extent->first, extent->second, value.type);
    // What else a buffer lost is ranked as its ops'.
    if (ownLoss && lossOf(*ownLoss) > 0)
      made.lost = lossOf(value = *ownLoss);
    else if (!(made.lost > 0) || value.kind == Metered::Kind::Buffer)
      return;
    losses.emplace(profile.ranking.emplace_back(profile.values.size() - 1),
                   std::move(value));
  });
  rankLosses(profile);
  measureEffects(kernel, meter.interpreter().options, replay, losses, profile);
  rankLosses(profile);
  return profile;
}

void measureError(const Tensor &output, const Answers &answers,
                  std::optional<uint64_t> sample,
                  const std::optional<Tolerance> &tolerance, OutputError &made,
                  Noise &noise) {
  made.name = answers.port().name;
  uint64_t outside = made.outside.value_or(0);
  double sum = made.mean * made.cells;
  for (size_t cell = 0; cell < output.size(); ++cell) {
    std::optional<Number> answer = answers.at(cell);
    if (!answer)
      continue;
    std::optional<llvm::json::Value> real =
        realAt(answers.port(), output, cell);
    Number actual = real ? Number::fromDouble(real->getAsNumber().value_or(NAN))
                         : Number::of(output, cell);
    answer = answers.asWritten(*answer);
    double wanted = answer->toDouble(),
           error = distance(answers.asWritten(actual), *answer,
                            real ? ElementType::floating(64) : output.type());
    if (std::isnan(error) || !output.isWritten(cell))
      error = INFINITY;
    if (made.cells++ == 0 || error > made.largest) {
      made.largest = error;
      made.worstCell = cellName(made.name, output.shape(), cell) +
                       (sample ? " of sample " + std::to_string(*sample) : "");
    }
    sum += error;
    if (std::isfinite(wanted))
      noise.signal += wanted * wanted;
    noise.noise += error * error;
    if (wanted != 0 && error != 0)
      made.largestRelative =
          std::max(made.largestRelative,
                   std::isinf(error) ? error : error / std::abs(wanted));
    outside +=
        tolerance && error != 0 &&
        (std::isinf(error) ||
         error > tolerance->absolute + tolerance->relative * std::abs(wanted));
  }
  made.sqnr = noise.decibels();
  made.mean = sum / std::max<uint64_t>(made.cells, 1);
  if (tolerance)
    made.outside = outside;
}

std::string toLcov(const Profile &profile) {
  // The format has no escapes.
  auto plain = [](std::string name) {
    std::ranges::replace_if(
        name, [](char each) { return each == '\n' || each == '\r'; }, ' ');
    return name;
  };
  const auto &[lines, functions] = profile.coverage;
  std::string text = "TN:\nSF:" + plain(profile.file) + "\n";
  for (const auto &[name, line, calls] : functions)
    text +=
        llvm::formatv("FN:{0},{1}\nFNDA:{2},{1}\n", line, plain(name), calls);
  text += llvm::formatv(
      "FNF:{0}\nFNH:{1}\n", functions.size(),
      llvm::count_if(functions, std::mem_fn(&Coverage::Function::calls)));
  for (auto [line, count] : lines)
    text += llvm::formatv("DA:{0},{1}\n", line, count);
  return text + llvm::formatv("LF:{0}\nLH:{1}\nend_of_record\n", lines.size(),
                              llvm::count_if(llvm::make_second_range(lines),
                                             std::identity()))
                    .str();
}

} // namespace bittrue
