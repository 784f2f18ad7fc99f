#include "check/inputs/Shorten.h"

namespace bittrue {
namespace {

class Shortener {
public:
  Shortener(Trial &trial, const SizeSpace &space,
            const std::vector<bool> &follows,
            TrialSource::FirstFailing firstFailing, size_t attempts)
      : attempts(attempts), best(trial), space(space),
        variables(space.probe.variables), follows(follows),
        firstFailing(firstFailing) {}

  void run() {
    for (Sizes before; std::exchange(before, sizesNow()) != sizesNow();) {
      // A fault may need some sizes to be equal.
      for (int64_t size : {1, 2, 3})
        if (tryWishes(space.alike(size)))
          break;
      for (size_t way = space.ways.size(); way--;)
        shorten(way);
    }
  }

  size_t attempts;

private:
  /// A value that is no size, as in a wild trial, counts as the base's.
  Sizes sizesNow() const {
    Sizes sizes = space.base;
    for (auto [index, variable, size] : llvm::enumerate(variables, sizes)) {
      const Tensor &tensor = best[variable.argument];
      if (variable.axis) {
        size = tensor.shape()[*variable.axis];
        continue;
      }
      BigInt largest = variable.low;
      for (size_t cell = 0; cell < tensor.size(); ++cell)
        largest = std::max(largest, tensor.integer(cell));
      if (follows[index] && largest <= variable.high)
        size = static_cast<int64_t>(largest);
    }
    return sizes;
  }

  /// Whether the fault stays with those sizes, if they are smaller.
  bool tryWishes(const SizeSpace::Wishes &wishes) {
    Sizes now = sizesNow();
    std::optional<Sizes> sizes = attempts ? space.fit(wishes) : std::nullopt;
    if (!sizes)
      return false;
    bool isCut = false;
    for (auto [variable, size, old] : llvm::zip(variables, *sizes, now)) {
      // An axis of 1 may be one that is broadcast.
      if (variable.axis && ((size > old && old != 1) || (size == 0 && old > 0)))
        return false;
      isCut |= variable.axis && size > old;
      size = std::min(size, old);
    }
    if (*sizes == now || (isCut && !space.probe.ask(*sizes)))
      return false;

    std::vector<Trial> candidates(std::min<size_t>(attempts, 2));
    for (auto [keepsEnd, candidate] : llvm::enumerate(candidates)) {
      for (auto [tensor, shape] : llvm::zip(best, space.probe.shapesOf(*sizes)))
        candidate.push_back(crop(tensor, shape, keepsEnd));
      for (auto [variable, size, old] : llvm::zip(variables, *sizes, now)) {
        Tensor &tensor = candidate[variable.argument];
        for (size_t cell = 0;
             !variable.axis && size < old && cell < tensor.size(); ++cell)
          if (tensor.integer(cell) > size && tensor.integer(cell) <= old)
            tensor.setBits(cell, size);
      }
    }
    if (candidates.front() == best)
      return false;
    attempts -= candidates.size();
    std::optional<size_t> failing = firstFailing(candidates);
    if (failing)
      best = std::move(candidates[*failing]);
    return failing.has_value();
  }

  bool trySize(size_t way, int64_t size) {
    SizeSpace::Wishes kept = space.wishesOf(sizesNow());
    kept[way] = size;
    SizeSpace::Wishes tight = kept;
    for (auto [index, other] : llvm::enumerate(space.ways))
      if (other.isNeeded && index != way)
        tight[index] = 0;
    return tryWishes(tight) || (tight != kept && tryWishes(kept));
  }

  /// Whether a fault shows is seldom monotonic in a size, so small ones are
  /// tried in turn, then those just past a power of two, before bisecting.
  void shorten(size_t way) {
    auto size = [&] { return space.wishesOf(sizesNow())[way]; };
    int64_t passes = 0;
    for (int64_t next = 1; next < size(); next += next < 9 ? 1 : next - 1) {
      if (trySize(way, next))
        break;
      passes = next;
    }
    for (int64_t fails = size(); passes + 1 < fails;) {
      int64_t middle = (passes + fails) / 2;
      (trySize(way, middle) ? fails : passes) = middle;
    }
  }

  Trial &best;
  const SizeSpace &space;
  llvm::ArrayRef<SizeVariable> variables;
  const std::vector<bool> &follows;
  TrialSource::FirstFailing firstFailing;
};

} // namespace

Tensor crop(const Tensor &tensor, const Shape &shape, bool keepsEnd) {
  Tensor cropped(tensor.type(), shape);
  for (size_t cell = 0; cell < cropped.size(); ++cell) {
    size_t from = 0, step = 1, rest = cell;
    for (auto [small, large] :
         llvm::reverse(llvm::zip(shape, tensor.shape()))) {
      from += (rest % small + (keepsEnd ? large - small : 0)) * step;
      rest /= small;
      step *= large;
    }
    copyCell(tensor, from, cropped, cell);
  }
  return cropped;
}

size_t shortenTrial(Trial &trial, const SizeSpace &space,
                    const std::vector<bool> &follows,
                    TrialSource::FirstFailing firstFailing, size_t attempts) {
  Shortener shortener(trial, space, follows, firstFailing, attempts);
  shortener.run();
  return attempts - shortener.attempts;
}

} // namespace bittrue
