#include "check/inputs/Domain.h"

#include "data/Number.h"
#include "data/PortFlag.h"
#include "support/Error.h"

namespace bittrue {
namespace {

BigInt floatOrdinal(uint64_t bits, ElementType type) {
  uint64_t sign = FloatFormat::of(type).signBit();
  auto magnitude = static_cast<int64_t>(bits & ~sign);
  return bits & sign ? ~magnitude : magnitude;
}

uint64_t floatBits(const BigInt &ordinal, ElementType type) {
  auto word = static_cast<int64_t>(ordinal);
  return word < 0 ? FloatFormat::of(type).signBit() | ~word : word;
}

/// The ordinal nearest to `bound` on the side that `inward` says.
BigInt ordinalWithin(const Number &bound, ElementType type, Rounding inward) {
  if (type.isFloat())
    return floatOrdinal(bound.toFloat(type, inward), type);
  BigInt floor = bound.floor(type.fraction);
  bool exact = Number::scaled(floor, -type.fraction) == bound;
  return inward == Rounding::Up && !exact ? floor + 1 : floor;
}

/// The ordinal of one end of a range; `open` where it is left out.
std::optional<BigInt> parseEnd(llvm::StringRef text, ElementType type,
                               Rounding inward, const BigInt &open) {
  if (text.trim().empty())
    return open;
  std::optional<Number> bound = Number::parse(text.trim());
  if (!bound || bound->isNan() || !(bound->isFinite() || type.isFloat()))
    return std::nullopt;
  return ordinalWithin(*bound, type, inward);
}

llvm::Expected<Domain> parseRange(llvm::StringRef text, ElementType type,
                                  const std::string &flag) {
  Domain whole = Domain::whole(type), open = whole;
  if (type.isFloat()) {
    open.high = FloatFormat::of(type).infinity() - 1;
    open.low = -open.high - 1;
  }
  auto [lowText, highText] = text.split(':');
  auto low = parseEnd(lowText, type, Rounding::Up, open.low);
  auto high = parseEnd(highText, type, Rounding::Down, open.high);
  if (!text.contains(':') || !low || !high)
    return refuse({}, flag + ": a range is two numbers, as in 0:15");

  Domain domain = {type, *low, *high};
  if (type.kind == ElementType::Kind::Fixed)
    domain = {type, std::max(*low, whole.low), std::min(*high, whole.high)};
  if (domain.low > domain.high)
    return refuse({}, flag + ": no value of " + toString(type) +
                          " lies in this range");
  // As an input may, a range may be written in either sign.
  auto liesIn = [&](bool isSigned) {
    Domain reading = Domain::whole(ElementType::integer(type.width, isSigned));
    return reading.contains(domain.low) && reading.contains(domain.high);
  };
  if (!liesIn(true) && !liesIn(false))
    return refuse({}, flag + ": " + toString(type) + " only goes from " +
                          whole.low.str() + " to " + whole.high.str());
  return domain;
}

} // namespace

Domain Domain::whole(ElementType type) {
  BigInt count = BigInt(1) << type.width;
  BigInt low = type.isSigned || type.isFloat() ? -(count >> 1) : BigInt(0);
  return {type, low, low + count - 1};
}

BigInt Domain::read(const Tensor &tensor, size_t cell) const {
  if (type.isFloat())
    return floatOrdinal(tensor.word(cell), type);
  BigInt bits = tensor.bits(cell);
  if (low < 0 && bit_test(bits, type.width - 1))
    bits -= BigInt(1) << type.width;
  return bits;
}

void Domain::write(Tensor &tensor, size_t cell, const BigInt &ordinal) const {
  if (!type.isFloat())
    return tensor.setBits(cell, ordinal);
  // Some formats have their NaN in the place of -0, which is in no range.
  bool isZero = ordinal == -1 && low != whole(type).low;
  tensor.setWord(cell,
                 isZero ? roundToFloat(-0.0, type) : floatBits(ordinal, type));
}

BigInt Domain::ordinalOf(double value) const {
  return floatOrdinal(roundToFloat(value, type), type);
}

double Domain::valueOf(const BigInt &ordinal) const {
  return floatValue(floatBits(ordinal, type), type);
}

llvm::Expected<std::vector<Domain>>
findDomains(const Signature &signature, llvm::ArrayRef<std::string> ranges) {
  llvm::ArrayRef<Port> ports = signature.arguments;
  std::vector<Domain> domains;
  for (const Port &port : ports)
    domains.push_back(port.quantization
                          ? Domain{port.type, port.quantization->lowest,
                                   port.quantization->highest}
                          : Domain::whole(port.type));
  std::vector<bool> bounded(ports.size());
  for (const std::string &range : ranges) {
    llvm::Expected<PortFlag> flag = parsePortFlag("--range", range, ports);
    if (!flag)
      return flag.takeError();
    const Port &port = ports[flag->port];
    if (bounded[flag->port])
      return refuse({}, "--range gives " + portName(port) + " twice");
    bounded[flag->port] = true;
    if (llvm::Error error =
            parseRange(flag->value, port.type, "--range " + range)
                .moveInto(domains[flag->port]))
      return error;
  }
  return domains;
}

} // namespace bittrue
