#include "check/inputs/Sampler.h"

#include "data/Float.h"

#include <cmath>

namespace bittrue {
namespace {

/// The largest magnitude among small values.
constexpr int smallLimit = 8;
/// Of a moderate float's edges and powers.
constexpr int moderateExponent = 7;

void addWithNeighbours(std::vector<BigInt> &ordinals, const BigInt &ordinal) {
  llvm::append_values(ordinals, ordinal - 1, ordinal, ordinal, ordinal + 1);
}

BigInt randomBits(RandomBits &random, unsigned count) {
  BigInt bits = count % 64 ? random.next() >> (64 - count % 64) : 0;
  for (unsigned word = 0; word < count / 64; ++word) {
    bits <<= 64;
    bits |= random.next();
  }
  return bits;
}

} // namespace

void copyCell(const Tensor &from, size_t fromCell, Tensor &to, size_t toCell) {
  unsigned stride = to.stride();
  std::memmove(&to.bytes()[toCell * stride], &from.bytes()[fromCell * stride],
               stride);
}

Sampler::Sampler(Domain domain, bool moderate)
    : values(std::move(domain)), moderate(moderate), isWhole(values.isWhole()) {
  pools.push_back(pool(values.clamp(0)));
  if (values.type.isFloat())
    poolFloats();
  else
    poolIntegers();
}

Tensor Sampler::pool(llvm::ArrayRef<BigInt> ordinals) const {
  auto inside = llvm::make_filter_range(ordinals, [&](const BigInt &ordinal) {
    return values.contains(ordinal);
  });
  Tensor tensor(values.type, {std::distance(inside.begin(), inside.end())});
  for (auto [cell, ordinal] : llvm::enumerate(inside))
    values.write(tensor, cell, ordinal);
  return tensor;
}

void Sampler::poolIntegers() {
  unsigned width = values.type.width;
  BigInt zero = values.clamp(0);
  BigInt one = BigInt(1) << std::clamp<int>(values.type.fraction, 0, width);
  std::vector<BigInt> edges = {zero, 1, -1, one, -one}, powers, small;
  for (const BigInt &edge : {zero, values.low, values.high})
    addWithNeighbours(edges, edge);
  addWithNeighbours(edges, BigInt(1) << (width - 1));

  // Of a very wide type, only every few bits.
  for (unsigned bit = 0; bit < width; bit += width / 512 + 1) {
    addWithNeighbours(powers, BigInt(1) << bit);
    addWithNeighbours(powers, -(BigInt(1) << bit));
  }
  for (int step = -smallLimit; step <= smallLimit; ++step)
    llvm::append_values(small, zero + step, zero + step * one,
                        zero + step * std::max<BigInt>(one / 4, 1));
  llvm::append_values(pools, pool(values.low), pool(values.high), pool(edges),
                      pool(powers), pool(small), pool(values.clamp(one)));
}

void Sampler::poolFloats() {
  FloatFormat format = FloatFormat::of(values.type);
  auto ordinal = [&](double value) { return values.ordinalOf(value); };
  BigInt low = values.low, high = values.high;
  if (isWhole) {
    high = moderate ? ordinal(1 << moderateExponent) : format.infinity() - 1;
    low = -high - 1;
  }
  std::vector<BigInt> edges = {low, high, 0}, powers, small;
  auto addBothSigns = [](std::vector<BigInt> &ordinals,
                         const BigInt &positive) {
    llvm::append_values(ordinals, positive, -positive - 1);
  };
  for (double value : {0.0, 0.5, 1.0, 2.0})
    addBothSigns(edges, ordinal(value));
  uint64_t leastNormal = uint64_t{1} << format.fractionBits;
  if (!moderate) {
    for (uint64_t bits :
         {uint64_t{1}, leastNormal - 1, leastNormal, format.infinity()})
      addBothSigns(edges, bits);
    edges.insert(edges.end(), 2, format.quietNan());
  }

  // Beyond 2^64, no conversion to an integer has an edge.
  int reach = moderate ? moderateExponent : std::min(format.bias(), 64);
  for (int exponent = -reach; exponent <= reach; ++exponent) {
    addWithNeighbours(powers, ordinal(std::ldexp(1, exponent)));
    addWithNeighbours(powers, ordinal(std::ldexp(-1, exponent)));
  }
  for (int step = -smallLimit; step <= smallLimit; ++step)
    llvm::append_values(small, ordinal(step), ordinal(step / 4.0));
  llvm::append_values(pools, pool(low), pool(high), pool(edges), pool(powers),
                      pool(small), pool(values.clamp(ordinal(1))));
}

BigInt Sampler::uniformOrdinal(RandomBits &random) const {
  BigInt size = values.size();
  if (size <= UINT64_MAX)
    return values.low + random.below(static_cast<uint64_t>(size));
  return values.low + randomBits(random, values.type.width + 32) % size;
}

BigInt Sampler::anyLengthOrdinal(RandomBits &random) const {
  BigInt ordinal = randomBits(random, 1 + random.below(values.type.width));
  if (values.low < 0 && random.oneIn(2))
    ordinal = -ordinal;
  return values.contains(ordinal) ? ordinal : uniformOrdinal(random);
}

BigInt Sampler::floatOrdinal(RandomBits &random) const {
  if (!moderate) {
    // Reports cannot spell any other NaN, so an example could not be run again.
    BigInt ordinal = uniformOrdinal(random);
    return std::isnan(values.valueOf(ordinal)) ? values.ordinalOf(NAN)
                                               : ordinal;
  }
  if (!isWhole) {
    double low = values.valueOf(values.low), high = values.valueOf(values.high);
    if (std::isfinite(high - low))
      return values.clamp(
          values.ordinalOf(low + random.fraction() * (high - low)));
  }
  double unit = 2 * random.fraction() - 1;
  double scale = 1 << random.below(moderateExponent);
  return values.clamp(values.ordinalOf(unit * scale));
}

void Sampler::draw(Style style, RandomBits &random, Tensor &tensor,
                   size_t cell) const {
  auto index = static_cast<size_t>(style);
  if (index < pools.size() && pools[index].size() != 0) {
    copyCell(pools[index], random.below(pools[index].size()), tensor, cell);
  } else if (values.type.isFloat()) {
    values.write(tensor, cell, floatOrdinal(random));
  } else if (style == Style::AnyLength) {
    values.write(tensor, cell, anyLengthOrdinal(random));
  } else if (isWhole && values.type.width <= 64) {
    tensor.setWord(cell, random.next());
  } else {
    values.write(tensor, cell,
                 isWhole ? randomBits(random, values.type.width)
                         : uniformOrdinal(random));
  }
}

} // namespace bittrue
