#include "check/inputs/SizePlan.h"

#include "llvm/ADT/Sequence.h"

#include <set>

namespace bittrue {
namespace {

using Wishes = SizeSpace::Wishes;

constexpr int64_t largestPlain = 8;

class SizePlanner {
public:
  SizePlanner(const SizeSpace &space, const SizeGoals &goals)
      : space(space), probe(space.probe), goals(goals), random(goals.seed),
        ceilings(space.ways.size(), INT64_MAX), tops(space.ways.size()) {
    // What the kernel only indexes is made larger by `addRandom` alone.
    for (auto [index, way] : llvm::enumerate(space.ways))
      if (goals.isVaried[index] && (!way.isNeeded || way.isActive))
        leaders.push_back(index);
  }

  SizePlan run() {
    allow(goals.nearLimit, goals.nearBudget);
    addPlain();
    for (bool isRising : {true, false})
      add(apart(isRising ? 3 : 2 + 2 * std::ssize(leaders), isRising ? 2 : -2));

    allow(goals.farLimit, goals.farBudget);
    for (int64_t factor : goals.factors)
      for (size_t way : leaders)
        if (!reach(way, 2 * factor + 1))
          reach(way, factor + 1);

    allow(goals.nearLimit, goals.nearBudget);
    // A program may hide its factors, and a narrow counter has none.
    for (int64_t size : {19, 67, 300})
      for (size_t way : leaders)
        reach(way, size);
    addEmpty();
    addBroadcasts();
    for (int64_t factor : goals.factors)
      addAround(factor);
    for (int64_t size = 1; size <= 17; ++size)
      for (size_t way : leaders)
        reach(way, size);
    for (int count = 0; count < 48; ++count)
      addRandom();
    for (int64_t size : {1031, 4099, 65539})
      for (size_t way : leaders)
        reach(way, size);
    if (std::optional<Sizes> faulty = probe.faultPastAllFits(space.base))
      plan.stray = faulty;
    return std::move(plan);
  }

private:
  void allow(uint64_t limit, uint64_t budget) {
    probe.limit = limit;
    probe.budget = static_cast<int64_t>(budget);
    llvm::fill(ceilings, INT64_MAX);
  }
  bool isFull() const {
    return plan.varied.size() >= goals.mostSizes || probe.budget <= 0;
  }

  /// Data files cannot spell the sizes that follow an empty axis.
  bool canBeWritten(const Sizes &sizes) const {
    for (auto [index, variable] : llvm::enumerate(probe.variables))
      if (variable.axis && sizes[index] == 0 &&
          (!goals.allowsEmpty ||
           (index + 1 < sizes.size() && probe.variables[index + 1].axis &&
            probe.variables[index + 1].argument == variable.argument)))
        return false;
    return true;
  }

  bool keep(const std::optional<Sizes> &sizes) {
    if (!sizes || !canBeWritten(*sizes))
      return false;
    if (!isFull() && known.insert(*sizes).second)
      plan.varied.push_back(*sizes);
    return true;
  }
  bool add(const Wishes &wishes) {
    return !isFull() && keep(space.fit(wishes));
  }

  /// The nearest to `size` that the way is known to take.
  int64_t feasible(size_t way, int64_t size) {
    auto [entry, isNew] = floors.try_emplace(way);
    size_t pivot = space.ways[way].pivot;
    if (isNew) {
      int64_t start = space.base[pivot], period = space.ways[way].period;
      entry->second =
          start -
          period * largestCount((start - 1) / period, [&](int64_t less) {
            Wishes wishes = baseWishes();
            wishes[way] = start - less * period;
            return space.fit(wishes).has_value();
          });
    }
    return std::clamp(
        size, entry->second,
        std::max(entry->second,
                 tops[way].value_or(probe.variables[pivot].high)));
  }

  Wishes baseWishes() const {
    Wishes wishes;
    for (const Growth &way : space.ways)
      wishes.push_back(way.isNeeded ? 0 : space.base[way.pivot]);
    return wishes;
  }

  /// The leaders at `first`, and each `gap` further than the one before.
  Wishes apart(int64_t first, int64_t gap) {
    Wishes wishes = baseWishes();
    for (auto [place, way] : llvm::enumerate(leaders))
      wishes[way] = feasible(way, first + gap * static_cast<int64_t>(place));
    return wishes;
  }

  void addPlain() {
    constexpr uint64_t cheapCost = 1 << 15;
    uint64_t most = std::max(cheapCost, 2 * probe.ask(space.base).cost);
    for (int64_t size = 1; size <= largestPlain; ++size) {
      Wishes wishes = apart(size, 0);
      std::optional<Sizes> sizes = space.fit(wishes);
      if (sizes && probe.ask(*sizes).cost > most)
        break;
      if (sizes && !llvm::is_contained(plan.plain, *sizes))
        plan.plain.insert(plan.plain.begin(), *sizes);
    }
    if (plan.plain.empty())
      plan.plain.push_back(space.base);

    for (size_t index : leaders) {
      const Growth &way = space.ways[index];
      Wishes wishes = baseWishes();
      int64_t start = wishes[index];
      int64_t end = way.period > 1 ? start + 1 : largestPlain;
      while (++wishes[index] <= end &&
             probe.ask(space.base).cost < 32 * cheapCost)
        noteStray(way, wishes, /*orOutOfBounds=*/true);
    }
  }

  /// Keeps sizes on which the kernel fails however its other sizes follow.
  void noteStray(const Growth &way, const Wishes &wishes, bool orOutOfBounds) {
    using Answer = SizeProbe::Answer;
    if (way.isNeeded || !space.movesAxes(way) || plan.stray)
      return;
    Sizes sizes = space.predict(wishes);
    Answer::Kind kind = probe.ask(sizes).kind;
    if ((kind == Answer::Faulty ||
         (orOutOfBounds && kind == Answer::OutOfBounds)) &&
        (way.period > 1 || !space.fit(wishes)))
      plan.stray = sizes;
  }

  /// Adds sizes where one way is at `size` and the others are small.
  bool reach(size_t way, int64_t size) {
    if (isFull() || size >= ceilings[way] || size > tops[way].value_or(size))
      return false;
    Wishes wishes = baseWishes();
    for (size_t other : leaders)
      wishes[other] = feasible(other, 2 + static_cast<int64_t>(random.below(
                                              leaders.size() > 3 ? 2 : 4)));
    wishes[way] = size;
    if (add(wishes))
      return true;
    wishes = apart(1, 0);
    wishes[way] = size;
    if (add(wishes))
      return true;
    noteStray(space.ways[way], wishes, /*orOutOfBounds=*/false);
    int64_t start = space.base[space.ways[way].pivot];
    if (size <= start)
      return false;
    if (probe.ask(space.predict(wishes)).kind == SizeProbe::Answer::TooLarge) {
      ceilings[way] = size;
      return false;
    }
    // It may take powers of two alone, or nothing past some size.
    wishes[way] = static_cast<int64_t>(llvm::PowerOf2Ceil(size));
    if (add(wishes))
      return true;
    int64_t period = space.ways[way].period;
    auto takes = [&](int64_t periods) {
      wishes[way] = start + periods * period;
      return space.fit(wishes).has_value();
    };
    wishes[way] = start + period * largestCount((size - start) / period, takes);
    tops[way] = wishes[way];
    add(wishes);
    return false;
  }

  void addAround(int64_t factor) {
    for (size_t way : leaders)
      for (int64_t size :
           {factor, factor + 1, 3 * factor - 1, 2 * factor, factor - 1})
        reach(way, size);
    if (leaders.size() < 2)
      return;
    // Whole tiles on every axis, and the corner where remainders meet.
    add(apart(factor, 0));
    if (add(apart(factor + 1, 1)))
      add(apart(2 * factor + 1, 1));
    else
      for (size_t place = 0; place < leaders.size(); ++place) {
        Wishes wishes = apart(1, 0);
        wishes[leaders[place]] = factor + 1;
        wishes[leaders[(place + 1) % leaders.size()]] = factor + 2;
        add(wishes);
      }
  }

  void addEmpty() {
    for (size_t way : leaders)
      for (int64_t size : {0, -1}) {
        Wishes wishes = apart(3, 0);
        wishes[way] = size;
        add(wishes);
      }
  }

  /// A size that must equal another may be allowed to be 1 instead.
  void addBroadcasts() {
    std::optional<Sizes> whole = space.fit(apart(3, 1));
    if (!whole)
      return;
    Sizes several = *whole;
    for (auto [index, variable] : llvm::enumerate(probe.variables)) {
      auto moves = [&](const Growth &way) { return way.moves(index); };
      const auto way = llvm::find_if(space.ways, moves);
      if (!variable.axis || way == space.ways.end() || way->isNeeded)
        continue;
      for (Sizes sizes : {*whole, several}) {
        sizes[index] = 1;
        bool hasEqual =
            llvm::any_of(llvm::seq(sizes.size()), [&](size_t other) {
              return other != index &&
                     llvm::find_if(space.ways, [&](auto &each) {
                       return each.moves(other);
                     }) == way;
            });
        if (hasEqual && probe.ask(sizes) && keep(sizes))
          several = sizes;
      }
    }
  }

  void addRandom() {
    Wishes wishes = baseWishes();
    for (auto [index, way] : llvm::enumerate(space.ways)) {
      if (!goals.isVaried[index] || (way.isNeeded && random.oneIn(2)))
        continue;
      int64_t scale = 6;
      if (!goals.factors.empty() && random.below(leaders.size() + 1) < 2)
        scale = goals.factors[random.below(goals.factors.size())];
      auto size = static_cast<int64_t>(
          1 + random.below(3 * std::min<int64_t>(scale, 128)));
      wishes[index] = way.isNeeded ? size : feasible(index, size);
    }
    add(wishes);
  }

  const SizeSpace &space;
  SizeProbe &probe;
  const SizeGoals &goals;
  RandomBits random;
  std::vector<size_t> leaders;
  /// For each way: the least size that it takes, the least that costs too much,
  /// and the largest that it takes.
  std::map<size_t, int64_t> floors;
  std::vector<int64_t> ceilings;
  std::vector<std::optional<int64_t>> tops;
  std::set<Sizes> known;
  SizePlan plan;
};

} // namespace

SizePlan planSizes(const SizeSpace &space, const SizeGoals &goals) {
  return SizePlanner(space, goals).run();
}

} // namespace bittrue
