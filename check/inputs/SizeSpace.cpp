#include "check/inputs/SizeSpace.h"

#include <cmath>

namespace bittrue {

SizeSpace::SizeSpace(SizeProbe &probe, Growths growths)
    : probe(probe), base(std::move(growths.base)),
      ways(std::move(growths.ways)) {
  for (size_t variable = 0; variable < base.size(); ++variable) {
    isShared |= llvm::count_if(ways, [&](const Growth &way) {
                  return !way.isNeeded && way.moves(variable);
                }) > 1;
    for (const Growth &way : ways)
      isLinear &= way.slopes[variable] == 0 || way.slopes[variable] == 1;
  }
}

SizeSpace::Wishes SizeSpace::alike(int64_t size) const {
  Wishes wishes;
  for (const Growth &way : ways)
    wishes.push_back(way.isNeeded ? 0 : size);
  return wishes;
}

SizeSpace::Wishes SizeSpace::wishesOf(const Sizes &sizes) const {
  // A later way may have moved the pivot of an earlier one.
  Wishes wishes(ways.size());
  Sizes rest = sizes;
  bool hasNeeds = llvm::any_of(ways, std::mem_fn(&Growth::isNeeded));
  for (size_t index = ways.size(); index--;) {
    const Growth &way = ways[index];
    wishes[index] = (way.isNeeded ? sizes : rest)[way.pivot];
    if (way.isNeeded)
      continue;
    // Where the pivot is broadcast, one of its equals has the size.
    for (auto [size, start, slope] : llvm::zip(rest, base, way.slopes))
      if (rest[way.pivot] == 1 && isLinear && !isShared && slope == 1 &&
          start == base[way.pivot] && !hasNeeds)
        wishes[index] = std::max(wishes[index], size);
    rest = way.along(rest, base[way.pivot] - rest[way.pivot]);
  }
  return wishes;
}

bool SizeSpace::movesAxes(const Growth &way) const {
  return llvm::any_of(llvm::enumerate(probe.variables), [&](const auto &each) {
    return each.value().axis && way.moves(each.index());
  });
}

Sizes SizeSpace::predict(const Wishes &wishes) const {
  return predict(wishes, Rule::Sum);
}

Sizes SizeSpace::predict(const Wishes &wishes, Rule rule) const {
  Sizes sizes;
  for (auto [index, variable] : llvm::enumerate(probe.variables)) {
    auto start = static_cast<double>(base[index]);
    std::optional<double> size;
    bool isWished = false, mayBeEmpty = false;
    for (auto [way, wish] : llvm::zip(ways, wishes)) {
      if (way.isNeeded || !way.moves(index))
        continue;
      double need =
          start + way.offsets[index] +
          way.slopes[index] * static_cast<double>(wish - base[way.pivot]);
      size = !size                   ? need
             : rule == Rule::Largest ? std::max(*size, need)
             : rule == Rule::Sum     ? *size + need - start
                                     : *size * need / std::max(start, 1.0);
      isWished |= way.pivot == index;
      mayBeEmpty |= wish == 0 && variable.axis;
    }
    auto whole = static_cast<int64_t>(
        std::ceil(std::min(size.value_or(start), 0x1p40) - 1e-6));
    sizes.push_back(isWished || !size ? whole
                                      : std::max<int64_t>(whole, !mayBeEmpty));
  }
  return sizes;
}

/// Makes room in whatever the kernel only indexes, for needs that grow faster
/// than was seen or did not show on small sizes.
std::optional<Sizes> SizeSpace::loosen(const Sizes &sizes) const {
  int64_t largest = *llvm::max_element(sizes) + 1;
  for (int64_t amount = 1; amount <= 4 * largest * largest; amount *= 4) {
    Sizes loose = sizes;
    for (const Growth &way : ways)
      if ((way.isNeeded || !way.isActive) && probe.variables[way.pivot].axis)
        loose = way.along(loose, amount * way.period);
    SizeProbe::Answer answer = probe.ask(loose);
    if (answer)
      return loose;
    if (loose == sizes || answer.kind != SizeProbe::Answer::OutOfBounds)
      break;
  }
  return std::nullopt;
}

Sizes SizeSpace::tighten(Sizes sizes) const {
  for (const Growth &way : llvm::reverse(ways)) {
    if (!way.isNeeded)
      continue;
    auto less = [&](int64_t periods) {
      return way.along(sizes, -periods * way.period);
    };
    sizes = less(
        largestCount((sizes[way.pivot] - 1) / way.period, [&](int64_t periods) {
          return static_cast<bool>(probe.ask(less(periods)));
        }));
  }
  return sizes;
}

std::optional<Sizes> SizeSpace::fit(Wishes wishes) const {
  for (auto [way, wish] : llvm::zip(ways, wishes))
    if (!way.isNeeded)
      wish += llvm::mod(base[way.pivot] - wish, way.period);

  std::optional<Sizes> sizes;
  for (Rule rule : {Rule::Largest, Rule::Sum, Rule::Product}) {
    Sizes guess = predict(wishes, rule);
    SizeProbe::Answer answer = probe.ask(guess);
    if (answer.kind == SizeProbe::Answer::TooLarge)
      return std::nullopt;
    if (answer) {
      sizes = isLinear && !isShared ? guess : tighten(guess);
      break;
    }
  }
  if (!sizes)
    if (std::optional<Sizes> loose = loosen(predict(wishes)))
      sizes = tighten(*loose);
  if (!sizes)
    return std::nullopt;

  Sizes roomy = *sizes;
  for (auto [way, wish] : llvm::reverse(llvm::zip(ways, wishes)))
    if (way.isNeeded && wish > roomy[way.pivot])
      roomy =
          way.along(roomy, llvm::alignTo(wish - roomy[way.pivot], way.period));
  return probe.ask(roomy) ? std::optional(roomy) : std::nullopt;
}

} // namespace bittrue
