#include "sim/profile/Profiler.h"

#include "sim/data/Json.h"
#include "sim/data/Quantized.h"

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

ValueProfile profileOf(const Metered &value) {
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
    Seen needed = value.values;
    // Of an op, the wrapped numbers would not have been there.
    if (value.exact.count >= needed.count)
      needed = value.exact;
    else
      needed.add(value.exact);
    made.range = intervalOf(value.values.low, value.values.high, type);
    made.typeRange =
        intervalOf(type.isSigned ? -end : BigInt(0), end - 1, type);
    made.exactRange = intervalOf(needed.low, needed.high, type);
    made.narrowest = narrowestFor(needed, type);
  }
  const Seen &errors = value.errors;
  if (errors.count)
    made.rounding = {std::max(-errors.lowReal, errors.highReal),
                     errors.lost / errors.count};
  made.lost = (std::ldexp(value.exact.lost, -type.fraction) + errors.lost) *
              value.scale.value_or(1);
  return made;
}

} // namespace

Profile summarize(const Meter &meter, llvm::StringRef file) {
  Profile profile{.file = file.str(), .coverage = meter.coverage()};
  meter.eachValue([&](const Metered &value) {
    if (value.values.count == 0)
      return;
    if (profile.values.emplace_back(profileOf(value)).lost > 0 &&
        value.kind != Metered::Kind::Buffer)
      profile.ranking.push_back(profile.values.size() - 1);
  });
  std::ranges::sort(profile.ranking, {}, [&](size_t index) {
    return std::pair(-profile.values[index].lost, index);
  });
  return profile;
}

OutputError measureError(const Tensor &output, const Answers &answers,
                         const std::optional<Tolerance> &tolerance) {
  OutputError made{answers.port().name};
  uint64_t outside = 0;
  for (size_t cell = 0; cell < output.size(); ++cell) {
    std::optional<Number> answer = answers.at(cell);
    if (!answer)
      continue;
    std::optional<llvm::json::Value> real =
        realAt(answers.port(), output, cell);
    Number actual = real ? Number::fromDouble(real->getAsNumber().value_or(NAN))
                         : Number::of(output, cell);
    double wanted = answer->toDouble(),
           error = actual == *answer ? 0 : std::abs(actual.toDouble() - wanted);
    if (std::isnan(error) || !output.isWritten(cell))
      error = INFINITY;
    if (made.cells++ == 0 || error > made.largest) {
      made.largest = error;
      made.worstCell = cellName(made.name, output.shape(), cell);
    }
    made.mean += error;
    if (wanted != 0 && error != 0)
      made.largestRelative =
          std::max(made.largestRelative, error / std::abs(wanted));
    outside += tolerance && error != 0 &&
               !(error <=
                 tolerance->absolute + tolerance->relative * std::abs(wanted));
  }
  made.mean /= std::max<uint64_t>(made.cells, 1);
  if (tolerance)
    made.outside = outside;
  return made;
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
