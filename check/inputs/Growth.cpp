#include "check/inputs/Growth.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"

#include <cmath>

namespace bittrue {
namespace {

/// Variables by their numbers.
using Group = llvm::SmallVector<size_t, 8>;

/// Groups of the variables that may belong together, the smallest first: all of
/// them where they are few, and else the likely ones.
std::vector<Group> groupsOf(const Group &among,
                            llvm::ArrayRef<SizeVariable> variables,
                            size_t most) {
  std::vector<Group> groups;
  for (size_t variable : among)
    groups.push_back({variable});
  for (size_t index = 0; index < groups.size() && groups.size() < most; ++index)
    for (size_t variable : among)
      if (variable > groups[index].back()) {
        Group larger = groups[index];
        larger.push_back(variable);
        groups.push_back(std::move(larger));
      }
  if (groups.empty() || groups.back().size() == among.size())
    return groups;

  std::map<unsigned, Group> byArgument;
  for (size_t variable : among)
    if (variables[variable].axis)
      byArgument[variables[variable].argument].push_back(variable);
  std::map<int64_t, Group> byPlace;
  std::vector<Group> oneOfEach(1);
  for (const auto &[argument, axes] : byArgument) {
    groups.push_back(axes);
    std::vector<Group> longer;
    for (auto [place, variable] : llvm::enumerate(axes)) {
      byPlace[static_cast<int64_t>(place)].push_back(variable);
      byPlace[static_cast<int64_t>(place - axes.size())].push_back(variable);
      for (const Group &group : llvm::ArrayRef(oneOfEach).take_front(most / 4))
        longer.emplace_back(group).push_back(variable);
    }
    oneOfEach = std::move(longer);
  }
  llvm::append_range(groups, llvm::make_second_range(byPlace));
  if (!byArgument.empty())
    llvm::append_range(groups, oneOfEach);
  groups.push_back(among);
  return groups;
}

class GrowthFinder {
public:
  explicit GrowthFinder(SizeProbe &probe)
      : probe(probe), variables(probe.variables),
        all(llvm::to_vector<8>(llvm::seq(variables.size()))) {}

  std::optional<Growths> run(llvm::ArrayRef<int64_t> hints) {
    if (!findBase(hints))
      return std::nullopt;
    for (size_t variable : all) {
      Sizes &base = found.base;
      base[variable] -= largestCount(base[variable] - 2, [&](int64_t less) {
        Sizes smaller = base;
        smaller[variable] -= less;
        return static_cast<bool>(probe.ask(smaller));
      });
    }
    // A long stride shows needs that the loops of a small base hide. Doubling
    // suits a size that must be a multiple.
    constexpr uint64_t cheapCost = 1 << 22;
    bool isCheap = probe.ask(found.base).cost < cheapCost;
    for (int64_t stride : {isCheap ? 6 : 1, 0, 1})
      while (findOne(stride, false) || findOne(stride, true))
        ;
    return found;
  }

private:
  /// `large` for the variables of the group, and `small` for the rest.
  bool tryBase(const Group &group, int64_t large, int64_t small, size_t kinds) {
    found.base.clear();
    for (auto [index, variable] : llvm::enumerate(variables))
      found.base.push_back(
          std::clamp(llvm::is_contained(group, index) ? large : small,
                     variable.low, variable.high));
    return probe.adopt(found.base, kinds);
  }

  bool findBase(llvm::ArrayRef<int64_t> hints) {
    // With 1 it could not be told which sizes are broadcast.
    for (int64_t size : {2, 3, 4, 5, 6, 7, 8})
      if (tryBase(all, size, 0, SIZE_MAX))
        return true;
    std::vector<int64_t> larger = {16, 4, 3, 5, 6};
    size_t lastSmall = larger.size() - 1;
    for (int64_t hint : hints.take_back(16))
      llvm::append_values(larger, hint, hint + 1, hint + 2, 2 * hint);
    for (const SizeVariable &variable : variables)
      if (variable.low > 2)
        larger.push_back(variable.low + 1);
    llvm::append_values(larger, 64, 1024, 1 << 16);

    Group axes = llvm::filter_to_vector<8>(
        all, [&](size_t index) { return variables[index].axis.has_value(); });
    for (int64_t size : larger)
      if (tryBase(all, size, 0, 3) || tryBase(axes, size, 2, 3))
        return true;
    std::vector<Group> groups = groupsOf(all, variables, 256);
    for (const int64_t &size : larger) {
      for (const Group &group : groups)
        if (tryBase(group, size, 2, 2))
          return true;
      if (&size == &larger[lastSmall] &&
          (tryBase(all, 1, 0, SIZE_MAX) || guessBase(hints)))
        return true;
    }
    return false;
  }

  /// For sizes of three levels or more, such as an index, the size of a view
  /// and that of its buffer.
  bool guessBase(llvm::ArrayRef<int64_t> hints) {
    RandomBits random(0);
    size_t tries = size_t{8} << std::min<size_t>(2 * variables.size(), 10);
    for (; tries && probe.budget > 0; --tries) {
      int64_t palette[] = {1, 2, 0, 0};
      for (int64_t &size : llvm::drop_begin(palette, 2))
        size = hints.empty() || random.oneIn(2)
                   ? 3 + static_cast<int64_t>(random.below(6))
                   : hints[random.below(hints.size())];
      for (auto [size, variable] : llvm::zip(found.base, variables))
        size = std::clamp(palette[random.below(std::size(palette))],
                          variable.low, variable.high);
      if (probe.adopt(found.base, 2))
        return true;
    }
    return false;
  }

  bool isMoved(size_t variable) const {
    return llvm::any_of(found.ways,
                        [&](const Growth &way) { return way.moves(variable); });
  }

  /// With `mayShare`, a size may grow with two others, as their sum does.
  bool findOne(int64_t stride, bool mayShare) {
    Group open = llvm::filter_to_vector<8>(
        all, [&](size_t variable) { return !isMoved(variable); });
    if (open.empty())
      return false;
    for (const Group &group :
         groupsOf(mayShare ? all : open, variables, 1024)) {
      const size_t *pivot = llvm::find_if(
          group, [&](size_t variable) { return !isMoved(variable); });
      if (pivot != group.end() && probe.budget > 0 &&
          tryGroup(group, *pivot, stride))
        return true;
    }
    return false;
  }

  struct Grown {
    Sizes sizes;
    /// How far it went each of the known ways.
    std::vector<int64_t> amounts;
  };

  Sizes go(Sizes sizes, llvm::ArrayRef<int64_t> amounts) const {
    for (auto [way, amount] : llvm::zip(found.ways, amounts))
      sizes = way.along(std::move(sizes), amount);
    return sizes;
  }

  /// `sizes`, gone no further along the known ways than the kernel needs.
  std::optional<Grown> support(const Sizes &sizes, int64_t stride,
                               bool isAlone) {
    std::vector<int64_t> amounts(found.ways.size());
    auto fits = [&] {
      return static_cast<bool>(probe.ask(go(sizes, amounts)));
    };
    auto fitsWith = [&](int64_t times, bool alsoActive) {
      for (auto [way, amount] : llvm::zip(found.ways, amounts))
        amount = alsoActive || !way.isActive
                     ? llvm::alignTo(times * stride, way.period)
                     : 0;
      return fits();
    };
    if (!fits() && !fitsWith(1, false) && !fitsWith(4, false) &&
        !fitsWith(1, true) &&
        !(isAlone &&
          (fitsWith(4, true) || fitsWith(32, false) || fitsWith(4096, false))))
      return std::nullopt;
    for (size_t index = amounts.size(); index--;) {
      int64_t period = found.ways[index].period, most = amounts[index];
      amounts[index] = 0;
      if (fits())
        continue;
      int64_t spare = largestCount(most / period, [&](int64_t less) {
        amounts[index] = most - less * period;
        return fits();
      });
      amounts[index] = most - spare * period;
    }
    return Grown{go(sizes, amounts), amounts};
  }

  /// A stride of 0 doubles each size of the group.
  bool tryGroup(const Group &group, size_t pivot, int64_t stride) {
    const Sizes &base = found.base;
    int64_t step = stride ? stride : base[pivot];
    auto grow = [&](int64_t times) {
      Sizes sizes = base;
      for (size_t variable : group)
        sizes[variable] += times * (stride ? stride : base[variable]);
      return support(sizes, times * step, group.size() == 1);
    };
    std::optional<Grown> once = step > 0 ? grow(1) : std::nullopt;
    if (!once)
      return false;
    std::optional<Grown> twice = grow(2);
    Growth way{pivot};
    for (size_t variable : all) {
      auto first = static_cast<double>(once->sizes[variable] - base[variable]);
      double second =
          twice ? static_cast<double>(twice->sizes[variable] - base[variable])
                : 0;
      double rise = second > first ? second - first : first;
      way.slopes.push_back(rise / static_cast<double>(step));
      way.offsets.push_back(first - rise);
    }
    const Grown &far = twice ? *twice : *once;
    for (auto [needed, amount] : llvm::zip(found.ways, far.amounts)) {
      needed.isNeeded |= amount > 0;
      needed.isNeededByValue |= amount > 0 && !variables[pivot].axis;
    }
    way.isActive =
        probe.ask(far.sizes).steps != probe.ask(go(base, far.amounts)).steps;

    Sizes roomy = go(base, once->amounts);
    for (; way.period < step; ++way.period) {
      Sizes sizes = roomy;
      for (size_t variable : group)
        sizes[variable] = way.along(base, way.period)[variable];
      if (step % way.period == 0 && probe.ask(sizes))
        break;
    }
    found.ways.push_back(std::move(way));
    return true;
  }

  SizeProbe &probe;
  llvm::ArrayRef<SizeVariable> variables;
  Group all;
  Growths found;
};

} // namespace

Sizes Growth::along(Sizes sizes, int64_t amount) const {
  for (auto [size, slope] : llvm::zip(sizes, slopes))
    size += static_cast<int64_t>(
        std::ceil(slope * static_cast<double>(amount) - 1e-6));
  return sizes;
}

int64_t largestCount(int64_t most, llvm::function_ref<bool(int64_t)> holds) {
  int64_t good = 0, bad = most + 1;
  for (bool isRising = true; good + 1 < bad;) {
    int64_t count = isRising ? std::min(2 * good + 1, most) : (good + bad) / 2;
    bool isGood = holds(count);
    (isGood ? good : bad) = count;
    isRising &= isGood;
  }
  return good;
}

std::optional<Growths> findGrowths(SizeProbe &probe,
                                   llvm::ArrayRef<int64_t> hints) {
  return GrowthFinder(probe).run(hints);
}

} // namespace bittrue
