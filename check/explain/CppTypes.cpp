#include "check/explain/CppTypes.h"

#include "check/cpp/Outgrow.h"
#include "sim/csim/Cells.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

namespace bittrue {
namespace {

using csim::Conversion;
using csim::Format;
using Loss = Conversion::Loss Conversion::*;
using SideRun = CppSide::Run;

std::string digitsOf(long double number, int digits = 12) {
  return llvm::formatv("{0}", llvm::format("%.*Lg", digits, number));
}

Conversions conversionsOf(const SideRun &run) {
  Conversions all;
  for (const auto &[conversion, call] : run.conversions)
    all.push_back(conversion);
  return all;
}

std::vector<Format> formatsWith(const SideRun &run, Loss loss) {
  std::vector<Format> formats;
  for (const auto &[conversion, call] : run.conversions)
    if ((conversion.*loss).count &&
        !llvm::is_contained(formats, conversion.format))
      formats.push_back(conversion.format);
  return formats;
}

const CppSide::Seen *
firstLoss(const SideRun &run, Loss loss,
          llvm::function_ref<bool(const Conversion &)> counts) {
  const CppSide::Seen *first = nullptr;
  for (const CppSide::Seen &each : run.conversions)
    if ((each.conversion.*loss).count && counts(each.conversion) &&
        (!first ||
         (each.conversion.*loss).turn < (first->conversion.*loss).turn))
      first = &each;
  return first;
}

std::string describeLoss(CppSide &side, const CppSide::Seen &seen, Loss loss) {
  const ObservedCpp &program = *side.observed();
  const Conversion &conversion = seen.conversion;
  std::string name = program.nameOf(conversion);
  Location place = program.locate(conversion.site);
  std::string text =
      llvm::formatv("{0} {1} at {2}:{3}",
                    name.empty()                    ? "a conversion"
                    : llvm::is_contained(name, ' ') ? name
                                                    : "'" + name + "'",
                    loss == &Conversion::rounding                ? "is rounded"
                    : conversion.format.overflow >= Format::Wrap ? "wraps"
                                                                 : "saturates",
                    place.file, place.line);
  if (std::get<3>(program.placeOf(conversion)))
    text += ", called from line " + std::to_string(conversion.outer.line);
  if (std::optional<uint64_t> sample = side.seen.calls[seen.call].sample)
    text += ", in sample " + std::to_string(*sample);
  else if (side.seen.areInOrder)
    text += ", in call " + std::to_string(seen.call + 1);
  else if (seen.call)
    text += ", on another failing input";
  return text + llvm::formatv(": {0} becomes {1} in {2}",
                              digitsOf((conversion.*loss).exact),
                              digitsOf((conversion.*loss).stored),
                              spellingOf(conversion.format))
                    .str();
}

/// Types with which a side does better, and how it does then.
struct Remedy {
  Retyping types;
  SideRun run;

  bool helps(const SideRun &before) const {
    return run.agrees || run.error < before.error / 8;
  }

  /// Leaves out the types that make no difference, many at a time first.
  void trim(const CppSide &side) {
    unsigned tries = 6;
    for (size_t size = types.size() / 2; size && tries; size /= 2)
      for (size_t kept = 0; kept < types.size() && size < types.size() && tries;
           --tries) {
        Retyping fewer = types;
        auto first = std::next(fewer.begin(), kept);
        fewer.erase(first,
                    std::next(first, std::min(size, fewer.size() - kept)));
        if (SideRun other = side.runWith(fewer);
            run.agrees ? other.agrees : other.error <= run.error * 1.25)
          *this = {std::move(fewer), std::move(other)};
        else
          kept += size;
      }
  }
};

/// `loser` is the side that has the `culprit`.
void report(CppSide &side, const Remedy &remedy, CppSide &loser,
            const CppSide::Seen *culprit, Loss loss, Finding &finding) {
  const ObservedCpp &program = *side.observed();
  constexpr size_t most = 4;
  std::vector<std::string> changes;
  for (const auto &[index, format] : remedy.types) {
    const csim::Declared::Spelling &spelling = program.spellings[index];
    Location place = program.locate(spelling.span.first);
    std::string name = spelling.owner.empty()
                           ? "the type at line " + std::to_string(place.line)
                           : spelling.owner;
    if (changes.size() < most)
      finding.notes.push_back(
          {name + " is " + spellingOf(spelling.format) + " here", place});
    changes.push_back(name + " as " + spellingOf(format));
  }
  if (changes.size() > most) {
    changes.resize(most + 1);
    changes.back() = std::to_string(remedy.types.size() - most) + " more";
  }
  std::string &cause = explanationOf(finding).cause;
  if (culprit) {
    cause = describeLoss(loser, *culprit, loss) + "; ";
    finding.location = loser.observed()->locate(culprit->conversion.site);
  }
  cause += "with " + llvm::join(changes, " and ") + ", " +
           (remedy.run.agrees ? side.name() + " agrees with " + side.other
                              : "the largest error falls from " +
                                    digitsOf(side.asItIs().error, 4) + " to " +
                                    digitsOf(remedy.run.error, 4));
  if (side.seen.calls.size() > 1 && !side.seen.areInOrder)
    cause += " on the " + std::to_string(side.seen.calls.size()) +
             " inputs that were tried";
}

/// What a run with far other types has shown of each of those spellings.
class Usage {
public:
  Usage(const ObservedCpp &program, const Retyping &types,
        const Conversions &all) {
    for (const Conversion &conversion : all)
      for (const auto &[index, format] : types) {
        if (!isSameType(format, conversion.format))
          continue;
        Use &use = uses[index];
        use.low = std::min(use.low, conversion.low);
        use.high = std::max(use.high, conversion.high);
        use.overflows |= conversion.overflow.count > 0;
        use.places.insert(program.placeOf(conversion));
      }
  }

  /// The first loss at a place that has one of the types.
  const CppSide::Seen *culprit(CppSide &side, const Retyping &types,
                               Loss loss) const {
    return firstLoss(side.asItIs(), loss, [&](const Conversion &conversion) {
      return llvm::any_of(llvm::make_first_range(types), [&](size_t index) {
        return uses.contains(index) &&
               uses.at(index).places.contains(
                   side.observed()->placeOf(conversion));
      });
    });
  }

  struct Use {
    long double low = 0, high = 0;
    bool overflows = false;
    std::set<ConversionPlace> places;
  };
  std::map<size_t, Use> uses;
};

/// Runs with room to spare.
std::optional<Usage> runWide(CppSide &side) {
  std::optional<Outgrown> wide = outgrow(
      *side.observed(), conversionsOf(side.asItIs()), /*withSaturating=*/true,
      [&](const ObservedCpp &program) {
        SideRun run = side.run(program);
        return run.isWhole ? std::optional(conversionsOf(run)) : std::nullopt;
      });
  if (!wide)
    return std::nullopt;
  return Usage(wide->program, wide->types, wide->conversions);
}

Retyping withFinerSteps(const ObservedCpp &program, Retyping types, int bits,
                        bool areDistinct) {
  for (auto &[index, format] : types) {
    format = program.spellings[index].format;
    format.element.kind = csim::Element::Fixed;
    format.element.width += bits;
    format.element.fraction += bits;
    bits += areDistinct;
  }
  return types;
}

} // namespace

bool blameOverflow(CppSide &side, Finding &finding) {
  std::optional<Usage> usage = side.observed() ? runWide(side) : std::nullopt;
  if (!usage)
    return false;
  Retyping needed;
  for (const auto &[index, use] : usage->uses) {
    const Format &own = side.observed()->spellings[index].format;
    // What outgrows any type, as a hash does, wraps on purpose.
    if (Format wide = holding(own, use.low, use.high);
        wide != own && !use.overflows)
      needed[index] = wide;
  }
  Remedy remedy{needed, side.runWith(needed)};
  if (remedy.helps(side.asItIs()))
    remedy.trim(side);
  // A counter among them may be meant to wrap.
  for (auto next = needed.begin();
       needed.size() > 1 && needed.size() <= 4 && next != needed.end() &&
       !remedy.helps(side.asItIs());
       ++next) {
    remedy.types = needed;
    remedy.types.erase(next->first);
    remedy.run = side.runWith(remedy.types);
  }
  const CppSide::Seen *culprit =
      usage->culprit(side, remedy.types, &Conversion::overflow);
  if (!culprit || !remedy.helps(side.asItIs()))
    return false;
  report(side, remedy, side, culprit, &Conversion::overflow, finding);
  finding.fix = "widen the type; `profile` gives the widths that all your "
                "inputs need";
  return true;
}

bool blameRounding(CppSide &side, Finding &finding) {
  if (!side.observed())
    return false;
  std::vector<Format> formats =
      formatsWith(side.asItIs(), &Conversion::rounding);
  const ObservedCpp &program = *side.observed();
  std::erase_if(formats, [](const Format &each) {
    return each.element.kind != csim::Element::Fixed;
  });
  std::optional<ObservedCpp> fine;
  Remedy remedy;
  for (bool areDistinct : {true, false})
    if (!fine) {
      remedy.types =
          withFinerSteps(program, program.having(formats), 16, areDistinct);
      remedy.run = side.runWith(remedy.types, &fine);
    }
  if (!fine || !remedy.helps(side.asItIs()))
    return false;
  if (!remedy.run.agrees) {
    explanationOf(finding).cause = llvm::formatv(
        "{0} rounds: with 16 more bits after the point in each type that does, "
        "the largest error falls from {1} to {2}",
        side.name(), digitsOf(side.asItIs().error, 4),
        digitsOf(remedy.run.error, 4));
    return true;
  }
  Usage usage(*fine, remedy.types, conversionsOf(remedy.run));
  remedy.trim(side);
  for (int bits : {1, 2, 4, 8}) {
    Retyping fewer = withFinerSteps(program, remedy.types, bits, false);
    if (SideRun run = side.runWith(fewer); run.agrees) {
      remedy = {std::move(fewer), std::move(run)};
      break;
    }
  }
  report(side, remedy, side,
         usage.culprit(side, remedy.types, &Conversion::rounding),
         &Conversion::rounding, finding);
  return true;
}

bool blameOtherTypes(CppSide &side, CppSide &model, Finding &finding) {
  if (!side.observed() || !model.observed())
    return false;
  // Variables of one name pair off in the order of the text.
  std::map<std::string, std::vector<Format>> theirs;
  for (const auto &[span, format, owner, isTypedef] :
       llvm::reverse(model.observed()->spellings))
    theirs[owner].push_back(format);
  Remedy remedy;
  for (auto [index, own] : llvm::enumerate(side.observed()->spellings))
    if (std::vector<Format> &left = theirs[own.owner]; !left.empty()) {
      if (left.back() != own.format)
        remedy.types[index] = left.back();
      left.pop_back();
    }
  remedy.run = side.runWith(remedy.types);
  if (!remedy.run.agrees)
    return false;
  remedy.trim(side);
  for (Loss loss : {&Conversion::overflow, &Conversion::rounding})
    for (CppSide *loser : {&side, &model})
      if (const CppSide::Seen *culprit =
              firstLoss(loser->asItIs(), loss, [&](const Conversion &each) {
                return llvm::any_of(remedy.types, [&](const auto &change) {
                  return each.format == (loser == &model
                                             ? change.second
                                             : side.observed()
                                                   ->spellings[change.first]
                                                   .format);
                });
              })) {
        report(side, remedy, *loser, culprit, loss, finding);
        return true;
      }
  report(side, remedy, side, nullptr, nullptr, finding);
  return true;
}

void mentionOverflow(CppSide &side, Finding &finding) {
  if (const CppSide::Seen *first =
          side.observed() ? firstLoss(side.asItIs(), &Conversion::overflow,
                                      [](const Conversion &each) {
                                        // That is how all bits are set.
                                        return each.exactLow != -1;
                                      })
                          : nullptr)
    explanationOf(finding).remark =
        describeLoss(side, *first, &Conversion::overflow) +
        "; no rerun has shown that this is the cause";
}

} // namespace bittrue
