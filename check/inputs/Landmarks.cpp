#include "check/inputs/Landmarks.h"

#include "data/Float.h"

#include <cmath>
#include <set>

namespace bittrue {
namespace {

/// What a constant may mean for the port. A program that was lowered speaks of
/// the bits of a fixed-point number, and C++ may test those of a float.
llvm::SmallVector<BigInt, 2> readingsOf(const Dyadic &number, const Port &port,
                                        const Domain &domain) {
  ElementType type = port.type;
  llvm::SmallVector<BigInt, 2> ordinals;
  if (type.isFloat()) {
    ordinals.push_back(
        domain.ordinalOf(floatValue(number.toFloat(type), type)));
    if (BigInt bits = number.floor(); number.isInteger() && bits > 0 &&
                                      bits >> (type.width - 8) > 0 &&
                                      bits >> type.width == 0)
      ordinals.push_back(
          domain.ordinalOf(floatValue(static_cast<uint64_t>(bits), type)));
    return ordinals;
  }
  ordinals.push_back(number.scaled(type.fraction).floor());
  if (type.fraction != 0 && number.isInteger())
    ordinals.push_back(number.floor());
  // A signless constant stands for its bits.
  BigInt count = BigInt(1) << type.width;
  for (BigInt &ordinal : ordinals)
    if (!domain.contains(ordinal) && abs(ordinal) < count &&
        domain.contains(ordinal < 0 ? ordinal + count : ordinal - count))
      ordinal += ordinal < 0 ? count : -count;
  return ordinals;
}

const BigInt &anyOf(const std::vector<BigInt> &ordinals, RandomBits &random) {
  return ordinals[random.below(ordinals.size())];
}

void fillWith(const Domain &domain, const BigInt &ordinal, Tensor &tensor) {
  if (tensor.size() != 0)
    domain.write(tensor, 0, ordinal);
  for (size_t cell = 1; cell < tensor.size(); ++cell)
    copyCell(tensor, 0, tensor, cell);
}

/// Reports can spell only one NaN, so no other is drawn.
bool isDrawable(const Domain &domain, const BigInt &ordinal) {
  return domain.contains(ordinal) &&
         (!domain.type.isFloat() || !std::isnan(domain.valueOf(ordinal)) ||
          ordinal == domain.ordinalOf(NAN));
}

} // namespace

Landmarks::Argument Landmarks::collect(unsigned index, const Port &port,
                                       Argument argument,
                                       const Thresholds &thresholds,
                                       size_t most) {
  const Domain &domain = argument.domain;
  std::set<BigInt> known;
  auto add = [&](const BigInt &middle) {
    for (const BigInt &ordinal : {middle, middle + 1, middle - 1})
      if (isDrawable(domain, ordinal) && known.insert(ordinal).second &&
          !(port.likelyNonzero && ordinal == 0))
        argument.all.push_back(ordinal);
  };
  for (bool isAimed : {true, false}) {
    bool isFirst = argument.aimed.empty();
    for (const Landmark &landmark : thresholds.landmarks) {
      if (argument.all.size() >= most)
        break;
      if (isAimed ? landmark.argument != index : landmark.argument.has_value())
        continue;
      for (const BigInt &ordinal : readingsOf(landmark.value, port, domain)) {
        // Ordinary trials are full of these.
        bool isCommon =
            abs(ordinal) <= (isAimed || port.type.isFloat() ? 1 : 4);
        if (!isCommon)
          add(ordinal);
        if (!isDrawable(domain, ordinal) || ordinal == 0)
          continue;
        if (isFirst && (isAimed || !isCommon))
          argument.aimed.push_back(ordinal);
        if (landmark.cell)
          argument.byCell[*landmark.cell].push_back(ordinal);
      }
    }
  }
  // Each number of the C++ is followed by its negative.
  for (auto [number, next] :
       llvm::zip(thresholds.landmarks,
                 llvm::drop_begin(thresholds.landmarks,
                                  !thresholds.landmarks.empty())))
    if (!number.argument && next.value == -number.value)
      if (BigInt ordinal = readingsOf(number.value, port, domain).front();
          known.contains(ordinal) && isDrawable(argument.likely, ordinal) &&
          ordinal != 0)
        argument.written.push_back(ordinal);
  if (port.type.isFloat() && thresholds.comparesFloats)
    for (double value : {0.0F, -0.0F, NAN, INFINITY, -INFINITY})
      add(domain.ordinalOf(value));
  return argument;
}

Landmarks::Landmarks(llvm::ArrayRef<Port> ports, llvm::ArrayRef<Domain> domains,
                     llvm::ArrayRef<Domain> likely,
                     const Thresholds &thresholds) {
  constexpr size_t mostInAll = 1 << 16;
  for (auto [index, port, domain, part] :
       llvm::enumerate(ports, domains, likely)) {
    bool isFree = !port.likelyNonzero && part.size() == domain.size();
    arguments.push_back(collect(index, port, {domain, part, isFree}, thresholds,
                                mostInAll / ports.size()));
    total += arguments.back().all.size();
  }
}

void Landmarks::pack(size_t turn, RandomBits &random, Trial &trial) const {
  for (auto [argument, tensor] : llvm::zip(arguments, trial)) {
    size_t count = argument.all.size(), cells = tensor.size();
    if (count == 0 || cells == 0 || (!argument.isFree && random.oneIn(2)))
      continue;
    size_t share = std::min(count, cells), first = random.below(cells);
    for (size_t cell = 0; cell < share; ++cell) {
      const BigInt &ordinal = argument.all[(turn * share + cell) % count];
      // One NaN or infinity can hide what all the other cells do.
      if (turn % 2 == 1 || cells == 1 || !argument.domain.type.isFloat() ||
          std::abs(argument.domain.valueOf(ordinal)) < 1e30)
        argument.domain.write(tensor, (first + cell) % cells, ordinal);
    }
  }
}

bool Landmarks::sweep(size_t turn, size_t turns, RandomBits &random,
                      Trial &trial) const {
  if (turns < total) {
    pack(turn, random, trial);
    return true;
  }
  size_t index = 0, place = turn % total;
  while (place >= arguments[index].all.size())
    place -= arguments[index++].all.size();
  const Domain &domain = arguments[index].domain;
  const BigInt &ordinal = arguments[index].all[place];
  Tensor &tensor = trial[index];
  // What is unlikely to be defined is worth two rounds and no more.
  if (tensor.size() == 0 ||
      (turn >= 2 * total && !arguments[index].likely.contains(ordinal)))
    return false;

  // The first round leaves the other arguments as they are. The next two set
  // them so that a sum, or a sum of products, is the landmark itself.
  size_t round = turn / total % 5;
  if (round == 0)
    fillWith(domain, ordinal, tensor);
  if (round == 1 || round == 2)
    for (auto [other, cells] : llvm::zip(arguments, trial)) {
      const Domain &its = other.domain;
      BigInt one = its.type.isFloat() ? its.ordinalOf(1)
                                      : Dyadic(1, its.type.fraction).floor();
      if (other.isFree)
        fillWith(its, its.clamp(round == 2 && &cells != &tensor ? one : 0),
                 cells);
    }
  if (round == 3)
    scatter(random, trial);
  for (size_t count = round == 3 ? tensor.size() / 2 + 1 : 1; count; --count)
    domain.write(tensor, random.below(tensor.size()), ordinal);
  return true;
}

/// Conditions that must hold together stand together. So the cells get a run of
/// the C++'s numbers in order, or two that are neighbours in any order.
void Landmarks::placeNeighbours(RandomBits &random, Trial &trial) const {
  // What is compared comes first, so early numbers are favoured.
  size_t first = random.below(size_t{4} << 2 * random.below(4)), next = first;
  bool isInOrder = random.oneIn(2);
  for (auto [argument, tensor] : llvm::zip(arguments, trial))
    for (size_t cell = 0; cell < tensor.size() && !argument.written.empty();
         ++cell) {
      size_t place = isInOrder ? next++ : first + random.below(2);
      argument.domain.write(tensor, cell,
                            argument.written[place % argument.written.size()]);
    }
}

void Landmarks::scatter(RandomBits &random, Trial &trial) const {
  auto hasSeveral = [](const Argument &each) {
    return each.written.size() > 1;
  };
  if (llvm::any_of(arguments, hasSeveral) && random.oneIn(2))
    return placeNeighbours(random, trial);
  for (auto [each, tensor] : llvm::zip(arguments, trial)) {
    const Argument &argument = each;
    if (argument.aimed.empty() || random.oneIn(8))
      continue;
    auto place = [&](Tensor &cells, size_t cell, const Ordinals &ordinals) {
      BigInt ordinal = anyOf(ordinals, random);
      if (random.oneIn(4))
        ordinal += random.oneIn(2) ? 1 : -1;
      if (isDrawable(argument.likely, ordinal) && ordinal != 0)
        argument.domain.write(cells, cell, ordinal);
    };
    for (size_t cell = 0; cell < tensor.size(); ++cell)
      if (auto own = argument.byCell.find(cell); own != argument.byCell.end())
        place(tensor, cell, own->second);
      else if (tensor.size() == 1 || random.oneIn(2))
        place(tensor, cell, argument.aimed);
  }
}

} // namespace bittrue
