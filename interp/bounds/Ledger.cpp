#include "interp/bounds/Ledger.h"

#include "interp/machine/Machine.h"
#include "interp/semantics/Word.h"

namespace bittrue::bounds {

using interp::firstTag, interp::isTag, interp::Poison;

Bounded Ledger::read(BigInt bits, unsigned width, Poison poison) const {
  if (isTag(poison))
    return {std::move(bits), width, entries[poison - firstTag]};
  return {std::move(bits), width, std::nullopt, poison != 0};
}

Poison Ledger::enter(Bounded &result, Bound bound, bool isSigned) {
  if (!bound.isFloat() &&
      !(bound.high - bound.low < std::ldexp(1, result.width))) {
    bound.low = -INFINITY;
    bound.high = INFINITY;
  }
  if (isShaken())
    shake(result, bound, isSigned);
  bool isCertain = bound.isFloat() ? !bound.mayBeNan &&
                                         std::bit_cast<uint64_t>(bound.low) ==
                                             std::bit_cast<uint64_t>(bound.high)
                                   : bound.low == bound.high;
  // Whatever comes of an inexact op may then show a higher precision too.
  bool isZero = bound.isFloat() && bound.low == 0 && bound.origin.site;
  if (isCertain && bound.origin.reason < Reason::Order && !isZero)
    return 0;
  ++enteredSinceTidy;
  if (unused.empty()) {
    entries.push_back(bound);
    return firstTag + entries.size() - 1;
  }
  Poison tag = unused.back();
  unused.pop_back();
  entries[tag - firstTag] = bound;
  return tag;
}

void Ledger::settle(Bounded &value) {
  Bound offsets = value.asInteger();
  value.bound.reset();
  if (offsets.origin.reason == Reason::None || offsets.low == offsets.high)
    return;
  if (!std::isfinite(offsets.high - offsets.low)) {
    offsets.low = value.width == 1 ? 0 : -16;
    offsets.high = value.width == 1 ? 1 : 16;
  }
  run.ways = std::min(run.ways * (offsets.high - offsets.low + 1), 1e9);
  ++choices;
  if (course.kind != Course::Kind::Fork)
    return;

  double offset = 0;
  if (course.number < 2) {
    bool goesDown = course.number == 0 ? offsets.low < 0 : offsets.high == 0;
    offset = goesDown ? offsets.low : offsets.high;
  } else if (std::array odds{0.5, 0.2, 0.8, 1.0 / (choices + 1)};
             dice.fraction() < odds[course.number % odds.size()]) {
    offset = offsets.low +
             std::floor(dice.fraction() * (offsets.high - offsets.low));
    offset += offset >= 0;
  }
  if (offset == 0)
    return;
  run.fork.join(offsets.origin);
  value.bits = Width<BigInt>(value.width).wrap(value.bits + BigInt(offset));
}

double Ledger::push(bool isNegative, bool isNarrow) {
  // First all one way, and all toward or away from 0.
  if (course.number < 4)
    return (course.number % 2 == 1) != (course.number >= 2 && isNegative) ? -1
                                                                          : 1;
  // Then at random, and harder, so that a few runs show the rare outcomes too.
  // Narrow floats have no digits to spare for that.
  return (dice.fraction() < 0.5 ? -1 : 1) * (isNarrow ? 1 : 2) *
         (1 + dice.fraction());
}

void Ledger::shake(Bounded &result, Bound &bound, bool isSigned) {
  if (!bound.isFloat()) {
    const Width<BigInt> w(result.width);
    BigInt value = result.integer(isSigned);
    BigInt lowest = isSigned ? -w.sign : BigInt(0);
    double error = std::min(std::max(-bound.low, bound.high), 0x1p62);
    if (error > 0)
      result.bits = w.wrap(std::clamp<BigInt>(
          value + BigInt(std::round(push(value < 0, false) * error)), lowest,
          lowest + w.ones));
    bound.low = bound.high = 0;
    return;
  }
  double value = result.number(bound.type);
  double error = std::max(value - bound.low, bound.high - value);
  if (error > 0 && std::isfinite(error) && !bound.mayBeNan) {
    value += push(value < 0, bound.type.width == 16) * error;
  } else {
    llvm::SmallVector<double, 5> others{value};
    if (bound.hasNumbers())
      others.append({bound.low, bound.high});
    for (double other : {0.0, largestOf(bound.type)})
      if (bound.contains(other))
        others.push_back(other);
    if (bound.mayBeNan)
      others.append({+double{NAN}, -double{NAN}});
    value = others[dice.below(others.size())];
  }
  result.bits = roundToFloat(value, bound.type);
  bound.low = INFINITY;
  bound.high = -INFINITY;
  bound.mayBeNan = false;
  double held = result.number(bound.type);
  bound.include(held);
  // What is fused with the next op neither overflows nor underflows.
  if (std::isinf(held) || std::abs(held) < leastNormalOf(bound.type))
    bound.include(value);
}

void Ledger::tidy(interp::Machine &machine) {
  if (enteredSinceTidy < tidyAfter)
    return;
  std::vector<bool> isHeld(entries.size());
  size_t words = 0;
  machine.eachPossiblePoison([&](Poison poison) {
    ++words;
    if (isTag(poison) && poison - firstTag < isHeld.size())
      isHeld[poison - firstTag] = true;
  });
  unused.clear();
  for (size_t entry = 0; entry < isHeld.size(); ++entry)
    if (!isHeld[entry])
      unused.push_back(firstTag + entry);
  enteredSinceTidy = 0;
  tidyAfter = std::max({tidyAfter, entries.size() - unused.size(), words / 16});
}

} // namespace bittrue::bounds
