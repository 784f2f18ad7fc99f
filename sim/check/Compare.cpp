#include "sim/check/Compare.h"

#include "sim/data/Number.h"

#include <cstring>

namespace bittrue {

using Kind = Difference::Kind;

static bool isWithin(const Tolerance &tolerance, const Number &reference,
                     const Number &other) {
  return reference.isFinite() && other.isFinite() &&
         std::abs(reference.toDouble() - other.toDouble()) <=
             tolerance.absolute +
                 tolerance.relative * std::abs(reference.toDouble());
}

/// How two numbers that are not equal count; none if they pass.
static std::optional<Kind> judge(const Number &reference, const Number &other,
                                 const ElementType &type,
                                 const Latitude &latitude, MathLibrary library,
                                 const std::optional<Tolerance> &tolerance) {
  bool isInexact =
      latitude.loose || (latitude.math && library != MathLibrary::Same);
  if (tolerance && (type.isFloat() || isInexact))
    return isWithin(*tolerance, reference, other) ? std::nullopt
                                                  : std::optional(Kind::Value);
  // Another precision explains only what is close, so a gross error still
  // counts.
  if (!latitude.loose && library == MathLibrary::Promoted && type.isFloat()) {
    double slack = std::ldexp(1.0, -FloatFormat::of(type).fractionBits / 2);
    isInexact &= isWithin({slack, slack}, reference, other);
  }
  return isInexact ? Kind::Excused : Kind::Value;
}

static std::optional<Kind>
compareCell(const Tensor &reference, const Tensor &other, size_t cell,
            const Latitude &latitude, MathLibrary library,
            const std::optional<Tolerance> &tolerance) {
  if (!reference.isWritten(cell))
    return std::nullopt;
  if (!other.isWritten(cell))
    return Kind::Value;
  ElementType type = reference.type(), otherType = other.type();
  bool isSameSign = type.isSigned == otherType.isSigned;
  otherType.isSigned = type.isSigned;
  size_t stride = reference.stride();
  if (type == otherType &&
      !std::memcmp(&reference.bytes()[cell * stride],
                   &other.bytes()[cell * stride], stride)) {
    unsigned top = type.width - 1;
    bool isTopSet = reference.bytes()[cell * stride + top / 8] >> top % 8 & 1;
    return isSameSign || !isTopSet ? std::nullopt : std::optional(Kind::Sign);
  }

  Number expected = Number::of(reference, cell),
         actual = Number::of(other, cell);
  if (expected == actual && (expected.isNan() || latitude.zeroSign ||
                             expected.isNegative() == actual.isNegative()))
    return std::nullopt;
  return judge(expected, actual, type, latitude, library, tolerance);
}

std::vector<Difference> Comparer::compare(const Outcome &reference,
                                          const Outcome &other,
                                          MathLibrary library) const {
  if (!other.finished())
    return {{Kind::Failure}};
  auto compareTensors = [&](const Tensor &expected, const Tensor &actual,
                            size_t output, std::vector<Difference> &found) {
    if (expected.shape() != actual.shape())
      return found.push_back({Kind::Shape, output});
    if (expected == actual)
      return;
    for (size_t cell = 0; cell < expected.size(); ++cell) {
      std::optional<Kind> kind = compareCell(
          expected, actual, cell, latitudes[output], library, tolerance);
      if (kind && llvm::none_of(found, [&](const Difference &known) {
            return known.isLike({*kind, output});
          }))
        found.push_back({*kind, output, cell});
      if (kind == Kind::Value)
        return;
    }
  };

  std::vector<Difference> found;
  for (auto [output, expected, actual] :
       llvm::enumerate(reference.outputs, other.outputs))
    compareTensors(expected, actual, output, found);

  size_t prints = reference.outputs.size(), at = 0;
  for (; at < std::min(reference.printed.size(), other.printed.size()); ++at) {
    const Printed &expected = reference.printed[at],
                  &actual = other.printed[at];
    std::vector<Difference> inPrint;
    for (auto [first, second] : llvm::zip(expected.values, actual.values))
      compareTensors(first, second, prints, inPrint);
    if (expected.format != actual.format ||
        llvm::any_of(inPrint,
                     [](auto &each) { return each.kind != Kind::Excused; }))
      break;
  }
  if (at < std::max(reference.printed.size(), other.printed.size()))
    found.push_back({Kind::Print, prints, at});
  return found;
}

std::optional<Difference> Comparer::compare(const Outcome &reference,
                                            const Answers &answers) const {
  size_t output = answers.output();
  const Tensor &tensor = reference.outputs[output];
  if (!answers.fits(tensor))
    return Difference{Kind::Shape, output};
  std::optional<Difference> excused;
  for (size_t cell = 0; cell < tensor.size(); ++cell) {
    if (answers.matches(cell, tensor))
      continue;
    // Answers to fixed point are often a float model's.
    if (tolerance && tensor.type().fraction != 0 && tensor.isWritten(cell) &&
        isWithin(*tolerance, *answers.at(cell), Number::of(tensor, cell)))
      continue;
    std::optional<Kind> kind =
        tensor.isWritten(cell)
            ? judge(*answers.at(cell), Number::of(tensor, cell), tensor.type(),
                    latitudes[output], MathLibrary::Promoted, tolerance)
            : Kind::Value;
    if (kind == Kind::Value)
      return Difference{*kind, output, cell};
    if (kind && !excused)
      excused = {*kind, output, cell};
  }
  return excused;
}

} // namespace bittrue
