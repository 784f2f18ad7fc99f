#include "check/inputs/Shrink.h"

#include "check/inputs/Generator.h"
#include "check/inputs/Shorten.h"

#include <cmath>
#include <map>

namespace bittrue {
namespace {

struct Place {
  uint32_t argument;
  uint32_t cell;
};
using Places = llvm::ArrayRef<Place>;

/// The longest that a dynamic size is cut to.
constexpr int64_t mostCrops = 64;

/// The plainest ordinals of the domain, in order of preference.
std::vector<BigInt> plainValues(const Domain &domain, int reach) {
  BigInt zero = domain.clamp(0);
  std::vector<BigInt> ordinals = {zero};
  auto add = [&](const BigInt &ordinal) {
    if (domain.contains(ordinal))
      ordinals.push_back(ordinal);
  };
  if (domain.type.isFloat()) {
    for (double value : {1.0, 2.0, 3.0, 0.5, 1.5, 2.5, 0.25}) {
      add(domain.ordinalOf(value));
      add(domain.ordinalOf(-value));
    }
    return ordinals;
  }
  for (int step = 1; step <= reach; ++step) {
    add(zero + step);
    add(zero - step);
  }
  return ordinals;
}

class Shrinker {
public:
  Shrinker(Trial trial, llvm::ArrayRef<Port> ports,
           llvm::ArrayRef<Domain> domains,
           TrialSource::FirstFailing firstFailing, size_t attempts)
      : best(std::move(trial)), ports(ports), domains(domains),
        firstFailing(firstFailing), attempts(attempts) {
    for (const Domain &domain : domains)
      domain.write(zeros.emplace_back(domain.type, Shape()), 0,
                   domain.clamp(0));
  }

  Trial run() {
    constexpr int firstReach = 4, lastReach = 64;
    constexpr size_t fewCells = 4;
    cropSizes();
    zeroCells();
    concentrate();
    while (shrinkValues(firstReach) ||
           (liveCells().size() <= fewCells && shrinkValues(lastReach)))
      zeroCells();
    cropSizes();
    return std::move(best);
  }

private:
  using Edit = llvm::function_ref<void(size_t, Trial &)>;

  /// Keeps the first of `count` edits that still fails. Batches start small and
  /// grow, since what follows the first failure in a batch is wasted.
  std::optional<size_t> tryEdits(size_t count, Edit edit) {
    constexpr size_t batchBytes = 32 << 20;
    size_t bytes = 1;
    for (const Tensor &tensor : best)
      bytes += tensor.bytes().size();
    size_t largest = std::clamp<size_t>(batchBytes / bytes, 1, 32);
    for (size_t start = 0; start < count && attempts;) {
      std::vector<Trial> batch(
          std::min({start + 1, largest, count - start, attempts}), best);
      for (auto [offset, candidate] : llvm::enumerate(batch))
        edit(start + offset, candidate);
      attempts -= batch.size();
      if (std::optional<size_t> failing = firstFailing(batch)) {
        best = std::move(batch[*failing]);
        return start + *failing;
      }
      start += batch.size();
    }
    return std::nullopt;
  }

  /// Gives all the places the first of the ordinals with which the trial fails.
  bool tryValues(Places places, llvm::ArrayRef<BigInt> ordinals) {
    return tryEdits(ordinals.size(),
                    [&](size_t index, Trial &trial) {
                      for (auto [argument, cell] : places)
                        domains[argument].write(trial[argument], cell,
                                                ordinals[index]);
                    })
        .has_value();
  }

  /// Drops runs of `items`, ever shorter ones, wherever
  /// the trial fails without them. It takes O(kept * log(items)) attempts.
  template <typename T, typename Remove>
  void dropRuns(std::vector<T> items, Remove remove) {
    for (size_t length = items.size(); length && attempts; length /= 2) {
      std::vector<T> kept;
      llvm::ArrayRef<T> rest = items;
      auto run = [&](size_t index) {
        return rest.drop_front(index * length).take_front(length);
      };
      while (std::optional<size_t> dropped =
                 tryEdits(llvm::divideCeil(rest.size(), length),
                          [&](size_t index, Trial &trial) {
                            remove(run(index), trial);
                          })) {
        llvm::append_range(kept, rest.take_front(*dropped * length));
        rest = {run(*dropped).end(), rest.end()};
      }
      llvm::append_range(kept, rest);
      items = std::move(kept);
    }
  }

  void cropSizes() {
    int64_t size = 0;
    for (auto [port, tensor] : llvm::zip(ports, best))
      for (auto [declared, actual] : llvm::zip(port.shape, tensor.shape()))
        size = std::max(size, declared == dynamicSize ? actual : 0);
    tryEdits(std::clamp<int64_t>(size - 1, 0, mostCrops),
             [&](size_t index, Trial &trial) {
               for (auto [port, tensor] : llvm::zip(ports, trial)) {
                 Shape shape = withDynamicSize(port.shape,
                                               static_cast<int64_t>(index) + 1);
                 for (auto [wanted, actual] : llvm::zip(shape, tensor.shape()))
                   wanted = std::min(wanted, actual);
                 tensor = crop(tensor, shape);
               }
             });
    for (size_t argument = 0; argument < ports.size(); ++argument)
      for (size_t axis = 0; axis < ports[argument].shape.size(); ++axis)
        if (ports[argument].shape[axis] == dynamicSize)
          cropAxis(argument, axis);
  }

  void cropAxis(size_t argument, size_t axis) {
    Shape shape = best[argument].shape();
    tryEdits(std::clamp<int64_t>(shape[axis] - 1, 0, mostCrops),
             [&](size_t index, Trial &trial) {
               shape[axis] = static_cast<int64_t>(index) + 1;
               trial[argument] = crop(trial[argument], shape);
             });
  }

  std::vector<Place> liveCells() const {
    std::vector<Place> places;
    for (uint32_t argument = 0; argument < best.size(); ++argument) {
      llvm::ArrayRef<uint8_t> zero = zeros[argument].bytes();
      llvm::ArrayRef<uint8_t> bytes = best[argument].bytes();
      for (uint32_t cell = 0; cell * zero.size() < bytes.size(); ++cell)
        if (bytes.slice(cell * zero.size(), zero.size()) != zero)
          places.push_back({argument, cell});
    }
    return places;
  }

  BigInt valueAt(Place place) const {
    return domains[place.argument].read(best[place.argument], place.cell);
  }

  void zeroCells() {
    dropRuns(liveCells(), [&](Places places, Trial &trial) {
      for (auto [argument, cell] : places)
        copyCell(zeros[argument], 0, trial[argument], cell);
    });
  }

  /// A sum that overflows through many middling cells does so through a few
  /// extreme ones too.
  void concentrate() {
    std::vector<Place> live = liveCells();
    Trial before = best;
    auto exaggerate = [&](size_t way, Trial &trial) {
      for (Place place : live) {
        const Domain &domain = domains[place.argument];
        if (!domain.type.isFloat())
          domain.write(trial[place.argument], place.cell,
                       way == 0 && valueAt(place) < 0 ? domain.low
                                                      : domain.high);
      }
    };
    if (live.size() < 2 || !tryEdits(2, exaggerate))
      return;
    if (best != before)
      zeroCells();
    if (liveCells().size() == live.size())
      best = std::move(before);
  }

  /// First moves equal cells together, as a fault may need them equal.
  bool shrinkValues(int reach) {
    Trial before = best;
    std::map<BigInt, std::vector<Place>> equalCells;
    for (Place place : liveCells())
      equalCells[valueAt(place)].push_back(place);
    for (auto &[value, places] : equalCells) {
      bool isFloat = domains[places.front().argument].type.isFloat();
      llvm::erase_if(places, [&](Place place) {
        return domains[place.argument].type.isFloat() != isFloat;
      });
      if (places.size() > 1)
        shrinkTogether(places, reach);
    }
    for (Place place : liveCells())
      shrinkTogether(place, reach);
    return best != before;
  }

  void shrinkTogether(Places places, int reach) {
    if (!attempts)
      return;
    Domain domain = domains[places.front().argument];
    for (Place place : places) {
      domain.low = std::max(domain.low, domains[place.argument].low);
      domain.high = std::min(domain.high, domains[place.argument].high);
    }
    BigInt value = valueAt(places.front());
    if (!domain.contains(value))
      return;
    std::vector<BigInt> plain = plainValues(domain, reach);
    size_t rank = llvm::find(plain, value) - plain.begin();
    if (tryValues(places, llvm::ArrayRef(plain).take_front(rank)) ||
        rank < plain.size())
      return;

    bool isFloat = domain.type.isFloat();
    if (isFloat && std::isnan(domain.valueOf(value)))
      return;
    BigInt mirrored = isFloat ? -value - 1 : -value;
    if (value < 0 && domain.contains(mirrored) && tryValues(places, mirrored))
      value = mirrored;
    approach(places,
             domain.clamp(isFloat ? domain.ordinalOf(value < 0 ? -1 : 1) : 0));
  }

  /// Clearing bits finds the smallest value where a fault depends on bits, and
  /// bisecting finds it where a fault depends on a threshold.
  void approach(Places places, const BigInt &target) {
    BigInt start = valueAt(places.front());
    auto distance = [&] { return abs(valueAt(places.front()) - target); };
    auto at = [&](const BigInt &away) {
      return start < target ? target - away : target + away;
    };
    std::vector<unsigned> bits;
    for (BigInt rest = distance(); rest != 0; bit_unset(rest, bits.back()))
      bits.push_back(msb(rest));
    dropRuns(bits, [&](llvm::ArrayRef<unsigned> run, Trial &trial) {
      BigInt away = distance();
      for (unsigned bit : run)
        bit_unset(away, bit);
      for (auto [argument, cell] : places)
        domains[argument].write(trial[argument], cell, at(away));
    });

    if (distance() == 0 || !tryValues(places, at(distance() - 1)))
      return;
    for (BigInt passes = 0; attempts && passes + 1 < distance();) {
      unsigned lowBit = msb(passes + 1), highBit = msb(distance());
      BigInt middle = highBit > lowBit + 1 ? BigInt(1) << (lowBit + highBit) / 2
                                           : (passes + distance()) / 2;
      if (!tryValues(places, at(middle)))
        passes = middle;
    }
  }

  Trial best;
  llvm::ArrayRef<Port> ports;
  llvm::ArrayRef<Domain> domains;
  TrialSource::FirstFailing firstFailing;
  size_t attempts;
  /// Per argument, a scalar.
  std::vector<Tensor> zeros;
};

} // namespace

Trial shrinkTrial(Trial trial, llvm::ArrayRef<Port> ports,
                  llvm::ArrayRef<Domain> domains,
                  TrialSource::FirstFailing firstFailing, size_t attempts) {
  return Shrinker(std::move(trial), ports, domains, firstFailing, attempts)
      .run();
}

} // namespace bittrue
