#include "check/tune/Search.h"

#include "sim/csim/Cells.h"

namespace bittrue::tune {

namespace {

/// The type with the fewest bits before the point that holds the numbers; none
/// if the slot can have no such type.
std::optional<Format> fittedTo(const Spread &spread, Format type,
                               const Slot &slot) {
  csim::Element &element = type.element;
  if (spread.isEmpty())
    return std::nullopt;
  if (!slot.keepsSign && type.overflow <= Format::Wrap)
    element.isSigned = spread.low < 0;
  if (spread.low < 0 && (!element.isSigned || slot.hasOtherReader))
    return std::nullopt;
  element.width =
      std::max(element.fraction + std::min(wholeOf(slot.given), 0), 1);
  type = holding(type, spread.low, spread.high);
  element.width += slot.hasOtherReader && !element.isSigned;
  if (slot.hasOtherReader && element.width > slot.given.element.width)
    return std::nullopt;
  return wholeOf(type) <= slot.mostWhole ? std::optional(type) : std::nullopt;
}

class Search {
public:
  Search(Design &design, const Judge &judge, llvm::raw_ostream *progress)
      : design(design), slots(design.slots), judge(judge), progress(progress),
        types(design.given()), isExactAsGiven(scoreOf(types).noise == 0) {
    for (auto [index, slot] : llvm::enumerate(slots))
      if (!slot.kept)
        open.push_back(index);
    // Integers that give the reference's numbers wrap where it does.
    for (size_t index : open)
      if (isExactAsGiven && !judge.hasAnswers && !hasFraction(index))
        slots[index].mostWhole = wholeOf(slots[index].given);
  }

  Found run() {
    makeRoom();
    addPrecision();
    Types roomy = types;
    if (!meets(types))
      return {types, scoreOf(types), roomy, tried};
    fitWholes(/*spare=*/1);
    startLow();
    descend();
    exchange();
    fitWholes(/*spare=*/0);
    saturate();
    dropModes();
    Score real = confirm(roomy);
    return {types, real, roomy, tried};
  }

private:
  const Score &scoreOf(const Types &some) {
    std::string key;
    for (const Format &type : some)
      key.append(reinterpret_cast<const char *>(&type), sizeof type);
    auto [entry, isNew] = scores.try_emplace(std::move(key));
    Score &score = entry->second;
    if (!isNew)
      return score;
    score = judge.score([&](Visitor visit) { return design.run(some, visit); });
    double sqnr = std::isfinite(score.noise) ? INFINITY : -INFINITY;
    for (const OutputScore &output : score.outputs)
      sqnr = std::min(sqnr, output.sqnr);
    tried.push_back({design.bitsOf(some), sqnr, score.meetsBudget});
    if (auto now = std::chrono::steady_clock::now();
        progress && now - spoke > std::chrono::seconds(3)) {
      *progress << llvm::formatv(
          "bittrue: {0} choices of types are tried; now at {1} bits\n",
          tried.size(), design.bitsOf(types));
      spoke = now;
    }
    return score;
  }
  bool meets(const Types &some) { return scoreOf(some).meetsBudget; }
  double noiseOf(const Types &some) { return scoreOf(some).noise; }

  Types with(size_t index, const Format &type) const {
    Types some = types;
    some[index] = type;
    return some;
  }
  /// Takes them if they meet the budget.
  bool attempt(const Types &some) {
    bool isMet = meets(some);
    if (isMet)
      types = some;
    return isMet;
  }

  bool hasFraction(size_t index) const {
    return slots[index].given.element.kind == csim::Element::Fixed;
  }
  int fractionOf(size_t index) const { return types[index].element.fraction; }
  int leastFraction(size_t index) const {
    return std::max(std::min(slots[index].given.element.fraction, 0),
                    1 - wholeOf(types[index]));
  }
  /// A type that would truncate rounds, where it can. But it is only as given
  /// that it gives the reference's numbers to the last bit.
  Format withFraction(size_t index, int fraction) const {
    Format type = types[index];
    const Format &given = slots[index].given;
    fraction = std::min(fraction, slots[index].mostFraction);
    type.element.width +=
        fraction - std::exchange(type.element.fraction, fraction);
    if (design.hasModes && given.rounding == Format::Truncate)
      type.rounding = isExactAsGiven && fraction == given.element.fraction
                          ? Format::Truncate
                          : Format::Round;
    return type;
  }
  Types withMoreFraction(int more) const {
    Types some = types;
    for (size_t index : open)
      if (hasFraction(index))
        some[index] = withFraction(index, fractionOf(index) + more);
    return some;
  }

  Format widened(size_t index, Format type, const Spread &spread) const {
    const Slot &slot = slots[index];
    type.element.width += std::min(16, slot.mostWhole - wholeOf(type));
    type.element.isSigned |= spread.low < 0 && !slot.keepsSign;
    return type;
  }

  /// Widens the types that overflow, unless the reference does so too.
  void makeRoom() {
    Types wide = types;
    std::vector<Spread> seen = design.observe(types);
    for (size_t index = 0; index < seen.size(); ++index)
      if (!slots[index].kept && seen[index].isEmpty()) {
        slots[index].kept = TunedType::Basis::Unused;
        llvm::erase(open, index);
      }
    for (int round = 0; round < 6 && !seen.empty(); ++round) {
      Types before = wide;
      for (size_t index : open)
        if (seen[index].overflows)
          wide[index] = widened(index, wide[index], seen[index]);
      seen = wide == before ? std::vector<Spread>() : design.observe(wide);
    }
    auto isNoWorse = [&](const Types &some) {
      return meets(some) || (!meets(types) && noiseOf(some) <= noiseOf(types));
    };
    if (isNoWorse(wide))
      types = wide;
    for (size_t index : open)
      if (isNoWorse(with(index, wide[index])))
        types[index] = wide[index];
  }

  /// Adds bits after the point for as long as that lowers the noise.
  void addPrecision() {
    for (int spare = 0; spare < 2; spare += meets(types)) {
      Types finer = withMoreFraction(4);
      if (!(noiseOf(finer) < 0.9 * noiseOf(types)) ||
          (meets(types) && !meets(finer)))
        return;
      types = finer;
    }
  }

  /// What each slot must hold: what was seen, and its bound within the ranges.
  std::vector<Spread> needs() {
    std::vector<Spread> all = design.observe(types);
    if (design.samples.hasRanges())
      for (auto [spread, bound] : llvm::zip(all, design.bounds(types)))
        spread.add(bound.low, bound.high);
    return all;
  }

  /// Rounding may take a number past an end, so fixed point has `spare` bits
  /// more until its fraction is settled.
  void fitWholes(int spare) {
    std::vector<Spread> spreads = needs();
    Types fitted = types;
    for (size_t index = 0; index < spreads.size(); ++index)
      if (auto type = fittedTo(spreads[index], types[index], slots[index]);
          type && !slots[index].kept) {
        if (hasFraction(index) && wholeOf(*type) < slots[index].mostWhole)
          type->element.width += spare;
        fitted[index] = *type;
      }
    auto keepsNumbers = [&](const Types &some) {
      return noiseOf(some) <= noiseOf(types) && attempt(some);
    };
    if (keepsNumbers(fitted))
      return;
    // An op may read the top bit as a sign, or a cast may need a wider operand.
    for (int round = 0; round < 2; ++round)
      for (size_t index : open) {
        Format type = fitted[index];
        int widest =
            std::min(types[index].element.width - 1, type.element.width + 32);
        while (!keepsNumbers(with(index, type)) &&
               type.element.width < widest) {
          ++type.element.width;
          type.element.isSigned = types[index].element.isSigned;
        }
      }
  }

  /// Finds the least fraction of each slot while the others are roomy, and then
  /// how many more bits all need together.
  void startLow() {
    std::map<size_t, int> least;
    for (size_t index : llvm::make_filter_range(
             open, [&](size_t each) { return hasFraction(each); })) {
      int fails = leastFraction(index) - 1, holds = fractionOf(index);
      while (holds - fails > 1) {
        int middle = fails + (holds - fails) / 2;
        (meets(with(index, withFraction(index, middle))) ? holds : fails) =
            middle;
      }
      least[index] = holds;
    }
    for (int more = 0;; ++more) {
      Types some = types;
      for (auto [index, fraction] : least)
        if (fraction + more < fractionOf(index))
          some[index] = withFraction(index, fraction + more);
      if (attempt(some))
        return;
    }
  }

  /// Takes bits where they add the least noise. Each bit costs four times as
  /// much as the one before, so a round takes all within that of the best.
  void descend(std::optional<size_t> spared = {}) {
    auto lessOne = [&](size_t index) {
      return with(index, withFraction(index, fractionOf(index) - 1));
    };
    for (std::vector<size_t> left = open; !left.empty();) {
      std::erase_if(left, [&](size_t index) {
        return index == spared || !hasFraction(index) ||
               fractionOf(index) <= leastFraction(index) ||
               !meets(lessOne(index));
      });
      std::vector<std::pair<double, size_t>> prices;
      for (size_t index : left)
        prices.emplace_back((noiseOf(lessOne(index)) - noiseOf(types)) /
                                std::max(slots[index].copies, 1U),
                            index);
      llvm::sort(prices);
      for (auto [price, index] : prices)
        if (price <= std::max(3 * prices.front().first, 0.0))
          attempt(lessOne(index));
    }
  }

  /// Gives one slot a bit back, if others can then spare more.
  void exchange() {
    constexpr uint64_t mostSteps = uint64_t{1} << 31, mostTries = 600;
    const Samples &samples = design.samples;
    uint64_t end =
        tried.size() +
        std::min(mostTries, mostSteps / samples.steps / samples.judged);
    auto rank = [&] { return std::pair(design.bitsOf(types), noiseOf(types)); };
    for (bool hasGained = true; std::exchange(hasGained, false);)
      for (size_t index : open) {
        if (!hasFraction(index) || tried.size() >= end)
          continue;
        Types before = types;
        auto rankBefore = rank();
        if (attempt(with(index, withFraction(index, fractionOf(index) + 1)))) {
          descend(index);
          descend();
        }
        if (rank() < rankBefore)
          hasGained = true;
        else
          types = before;
      }
  }

  /// Clips numbers if that hardly adds noise, and the data is all that is to be
  /// held.
  void saturate() {
    if (!design.hasModes || design.samples.hasRanges())
      return;
    for (size_t index : open)
      for (Format type = types[index];
           hasFraction(index) && wholeOf(type) > 0 && type.element.width > 2;) {
        --type.element.width;
        if (type.overflow == Format::Wrap)
          type.overflow = Format::Saturate;
        if (noiseOf(with(index, type)) > 1.02 * noiseOf(types) ||
            !attempt(with(index, type)))
          break;
      }
  }

  /// Rounding and saturating cost logic, so they stay only where needed.
  void dropModes() {
    for (size_t index : open)
      for (int32_t Format::*mode : {&Format::rounding, &Format::overflow}) {
        Types plain = types;
        plain[index].*mode = slots[index].given.*mode;
        if (plain != types && meets(plain) && wrapsIn(plain) <= wrapsIn(types))
          types = plain;
      }
  }
  size_t wrapsIn(const Types &some) {
    return llvm::count_if(llvm::zip(design.observe(some), some),
                          [](const auto &both) {
                            return std::get<0>(both).overflows &&
                                   std::get<1>(both).overflow >= Format::Wrap;
                          });
  }

  /// If the real run misses the budget, ever safer types take their place.
  Score confirm(const Types &roomy) {
    std::vector<Types> choices = {types};
    for (size_t index : open)
      if (!hasFraction(index) && wholeOf(types[index]) < wholeOf(roomy[index]))
        types[index] = roomy[index];
    llvm::append_values(choices, types, withMoreFraction(1),
                        withMoreFraction(3), roomy, design.given());
    choices.erase(llvm::unique(choices), choices.end());
    Score best;
    for (const Types &some : choices) {
      Score real = judge.score(
          [&](Visitor visit) { return design.runForReal(some, visit); });
      if (real.meetsBudget || &some == choices.data() ||
          real.noise < best.noise)
        std::tie(best, types) = std::tie(real, some);
      if (best.meetsBudget)
        break;
    }
    return best;
  }

  Design &design;
  std::vector<Slot> &slots;
  const Judge &judge;
  llvm::raw_ostream *progress;
  std::chrono::steady_clock::time_point spoke =
      std::chrono::steady_clock::now();
  std::map<std::string, Score> scores;
  std::vector<Tuning::Candidate> tried;

  Types types;
  bool isExactAsGiven;
  /// The slots that may change.
  std::vector<size_t> open;
};

} // namespace

Found findTypes(Design &design, const Judge &judge,
                llvm::raw_ostream *progress) {
  return Search(design, judge, progress).run();
}

} // namespace bittrue::tune
