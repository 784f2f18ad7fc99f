#include "check/tune/Design.h"

#include "sim/csim/Cells.h"

namespace bittrue::tune {

std::vector<Spread> Design::observe(const Types &types, bool withHistograms) {
  std::vector<Spread> spreads = observeInside(types, withHistograms);
  if (spreads.empty())
    return spreads;
  for (auto [argument, slot] : llvm::zip(samples.arguments, ofArguments)) {
    if (!slot || argument.isScratch ||
        !std::isfinite(argument.high - argument.low))
      continue;
    const Format &type = types[*slot];
    auto rounded = [&](long double number) {
      int fraction = type.element.fraction;
      return std::ldexp(
          std::floor(std::ldexp(number, fraction) +
                     (type.rounding == Format::Truncate ? 0 : 0.5)),
          -fraction);
    };
    long double low = rounded(argument.low), high = rounded(argument.high);
    Spread &spread = spreads[*slot];
    spread.add(low, high);
    spread.overflows |= holding(type, low, high) != type;
    if (!withHistograms)
      continue;
    spread.histogram = {};
    for (const Tensor &tensor : argument.values)
      for (double number : realsOf(tensor))
        spread.histogram.add(number);
  }
  return spreads;
}

std::vector<Spread> Design::bounds(const Types &types) {
  // With so many more bits before the point, hardly any sum overflows.
  constexpr int ampleSpare = 24;
  std::vector<Spread> own = prove(types, /*spare=*/0);
  for (auto [slot, bound] : llvm::zip(slots, own))
    if (!slot.kept && bound.isEmpty())
      return prove(types, ampleSpare);
  return own;
}

Types Design::given() const {
  Types types;
  for (const Slot &slot : slots)
    types.push_back(slot.given);
  return types;
}

uint64_t Design::bitsOf(const Types &types) const {
  uint64_t bits = 0;
  for (auto [slot, type] : llvm::zip(slots, types))
    bits += uint64_t{slot.copies} * type.element.width;
  return bits;
}

llvm::Error Design::pin(llvm::ArrayRef<std::string> names) {
  for (llvm::StringRef name : names) {
    bool isKnown = false;
    for (Slot &slot : slots)
      if (llvm::is_contained(slot.names, name.ltrim('!'))) {
        slot.kept = TunedType::Basis::Pinned;
        isKnown = true;
      }
    if (!isKnown)
      return refuse(
          {}, "--pin knows no '" + name + "'; the types are those of " +
                  llvm::join(llvm::map_range(slots, std::mem_fn(&Slot::name)),
                             ", "));
  }
  return llvm::Error::success();
}

std::vector<Port> Design::argumentsWith(const Kernel &kernel,
                                        const Types &types) const {
  std::vector<Port> ports = kernel.declared.arguments;
  for (auto [port, slot] : llvm::zip(ports, ofArguments))
    if (slot) {
      port.type = elementOf(types[*slot]);
      port.fitting = fittingOf(types[*slot]);
    }
  return ports;
}

} // namespace bittrue::tune
