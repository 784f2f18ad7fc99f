#include "check/cpp/Outgrow.h"

#include "sim/csim/Cells.h"

namespace bittrue {
namespace {

using Overflows = std::vector<std::pair<ConversionPlace, csim::Format>>;

Overflows overflowsIn(const ObservedCpp &program, const Conversions &all,
                      bool withSaturating) {
  Overflows found;
  for (const csim::Conversion &each : all)
    if (each.overflow.count &&
        (withSaturating || each.format.overflow >= csim::Format::Wrap))
      found.emplace_back(program.placeOf(each), each.format);
  return found;
}

Retyping farWider(Retyping types, bool areDistinct) {
  for (int32_t more = 24; auto &[index, format] : types) {
    format.element.width += std::exchange(more, more + 2 * areDistinct);
    format.element.isSigned = true;
  }
  return types;
}

} // namespace

std::optional<Outgrown> outgrow(
    const ObservedCpp &program, const Conversions &seen, bool withSaturating,
    llvm::function_ref<std::optional<Conversions>(const ObservedCpp &)> run) {
  Overflows overflows = overflowsIn(program, seen, withSaturating);
  // The spellings that a place has its type from. They are found by widening
  // all with its format, which is no run to trust: code may slice a type's
  // bits.
  std::map<ConversionPlace, Retyping> owners;
  Retyping chosen;
  auto withOwners = [&] {
    Retyping all = chosen;
    for (const auto &[place, format] : overflows)
      all.merge(owners.contains(place) ? Retyping(owners[place])
                                       : program.having(format));
    return all;
  };
  std::optional<Outgrown> best;
  bool areDistinct = true;
  for (int round = 0; round < 8; ++round) {
    Retyping next = withOwners();
    Retyping types = farWider(next, areDistinct);
    if (next.size() == chosen.size())
      break;
    std::optional<ObservedCpp> wide = program.retyped(types);
    // Two spellings may have to be one type.
    if (!wide && std::exchange(areDistinct, false))
      continue;
    std::optional<Conversions> all = wide ? run(*wide) : std::nullopt;
    if (!all) {
      // The narrowest integer is the likeliest to be an index that must wrap.
      csim::Format kept = std::ranges::min(
          llvm::to_vector(llvm::make_second_range(overflows)), {},
          [](const csim::Format &each) {
            return std::pair(each.element.kind != csim::Element::Integer,
                             each.element.width);
          });
      for (const auto &[place, format] : overflows)
        if (format == kept)
          owners[place].clear();
      std::erase_if(overflows,
                    [&](const auto &each) { return each.second == kept; });
      continue;
    }
    for (const auto &[place, format] : overflows)
      owners[place];
    for (const csim::Conversion &each : *all)
      for (const auto &[index, format] : types)
        if (isSameType(format, each.format))
          owners[wide->placeOf(each)][index] = next[index];
    if (withOwners().size() < next.size())
      continue;
    chosen = std::move(next);
    overflows = overflowsIn(*wide, *all, withSaturating);
    best = {std::move(*wide), std::move(types), std::move(*all)};
  }
  return best;
}

} // namespace bittrue
