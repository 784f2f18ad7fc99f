// The result of `tune` in the HTML report: bits against error, and each type
// against its numbers.
#include "report/Table.h"
#include "report/Tuning.h"
#include "report/formats/Html.h"

namespace bittrue::html {
namespace {

double leastSqnr(llvm::ArrayRef<OutputScore> scores) {
  double least = INFINITY;
  for (const OutputScore &score : scores)
    least = std::min(least, score.sqnr);
  return least;
}

/// Some five round numbers from `low` to `high`.
std::vector<long> ticksBetween(double low, double high) {
  long step = 1;
  for (int turn = 0; step * 6 < high - low; ++turn)
    step = turn % 3 == 1 ? step / 2 * 5 : step * 2;
  std::vector<long> ticks;
  for (long at = std::lround(std::ceil(low / step)) * step; at <= high;
       at += step)
    ticks.push_back(at);
  return ticks;
}

/// Of the candidates with equal bits, the best stands for all.
Markup searchPlot(const Tuning &tuning) {
  constexpr double left = 50, right = 780, top = 14, bottom = 230;
  std::map<std::pair<uint64_t, bool>, double> best;
  double before = leastSqnr(tuning.before), after = leastSqnr(tuning.after);
  double fewest = tuning.bits, most = std::max(tuning.bitsBefore, tuning.bits);
  double low = std::isfinite(after) ? after : 0, high = low;
  for (const auto &[bits, sqnr, meetsBudget] : tuning.tried) {
    double &known = best.try_emplace({bits, meetsBudget}, sqnr).first->second;
    known = std::max(known, sqnr);
    fewest = std::min<double>(fewest, bits);
    most = std::max<double>(most, bits);
  }
  best.try_emplace({tuning.bitsBefore, before >= after}, before);
  for (double sqnr : llvm::make_second_range(best))
    if (std::isfinite(sqnr)) {
      low = std::min(low, std::max(sqnr, -20.0));
      high = std::max(high, sqnr);
    }
  auto x = [&](double bits) {
    return std::lround(left + (right - left) * (bits - fewest + 2) /
                                  (most - fewest + 4));
  };
  auto y = [&](double sqnr) {
    return std::lround(
        bottom - (bottom - top) * (std::clamp(sqnr, low, high + 5) - low + 3) /
                     (high - low + 9));
  };
  Markup parts;
  for (long sqnr : ticksBetween(low, high))
    parts += markup("<path d='M50 {}H780'/><text x='26' y='{}'>{} dB</text>",
                    y(sqnr), y(sqnr) + 3, sqnr);
  for (long bits : ticksBetween(fewest, most))
    parts += markup("<text x='{}' y='246'>{} bits</text>", x(bits), bits);
  for (const auto &[key, sqnr] : best)
    parts += markup("<circle class='{}' cx='{}' cy='{}' r='3'><title>{} bits, "
                    "{} dB</title></circle>",
                    key.second ? "seen" : "beyond", x(key.first), y(sqnr),
                    key.first, roughly(sqnr));
  for (auto [name, bits, sqnr] :
       {std::tuple("before", tuning.bitsBefore, before),
        {"after", tuning.bits, after}})
    parts += markup("<circle class='ring' cx='{}' cy='{}' r='7'/><text x='{}' "
                    "y='{}'>{}</text>",
                    x(bits), y(sqnr), x(bits), y(sqnr) - 11, name);
  return markup(
      "<p class='legend'><i class='seen'></i>meets the budget <i "
      "class='beyond'></i>misses it <span>The best SQNR that the search found "
      "for each sum of widths.</span></p><figure class='map search'><svg "
      "role='img' viewBox='0 0 800 252'>{}</svg></figure>",
      parts);
}

/// The bits that are worth most stand left, as they do in a number.
Markup histogramPlot(const TunedType &type, int highest, int lowest) {
  constexpr double width = 360, tallest = 28;
  double column = width / (highest - lowest + 1);
  auto x = [&](int bit) { return roughly((highest - bit) * column); };
  Markup parts;
  uint64_t most = 1;
  for (uint64_t count : llvm::make_second_range(type.histogram.byBit))
    most = std::max(most, count);
  auto wholeOf = [](const ElementType &own) {
    return static_cast<int>(own.width) - own.isSigned - own.fraction;
  };
  for (auto [bit, count] : type.histogram.byBit) {
    double height = std::max(tallest * count / most, 1.0);
    if (bit >= lowest && bit <= highest)
      parts += markup(
          "<rect class='{}' x='{}' y='{}' width='{}' height='{}'><title>{} "
          "from 2^{} up</title></rect>",
          bit >= wholeOf(type.after)   ? "beyond"
          : bit < -type.after.fraction ? "type"
                                       : "seen",
          x(bit), roughly(tallest - height), roughly(0.85 * column),
          roughly(height), count, bit);
  }
  for (auto [style, own, y] :
       {std::tuple("type", type.before, 31), {"kept", type.after, 37}})
    parts += markup("<rect class='{}' x='{}' y='{}' width='{}' height='4'/>",
                    style, x(wholeOf(own) - 1), y,
                    roughly((own.width - own.isSigned) * column));
  return markup("<svg class='range bins' role='img' viewBox='0 0 360 42'>{}"
                "<path d='M{} 0v42'/></svg>",
                parts, x(-1));
}

Markup typeTable(const Tuning &tuning, Listings &listings) {
  constexpr size_t mostRows = 300;
  int highest = 0, lowest = -1;
  for (const TunedType &type : tuning.types)
    for (const ElementType &own : {type.before, type.after}) {
      highest = std::max(highest, static_cast<int>(own.width) - own.fraction);
      lowest = std::min(lowest, -own.fraction - 1);
    }
  Markup rows;
  for (const TunedType &type :
       llvm::ArrayRef(tuning.types).take_front(mostRows))
    rows += markup(
        "<tr><th>{} {}</th><td>{}</td><td>{}</td><td>{}</td><td>{}<small>{}"
        "</small></td></tr>\n",
        type.name,
        listings.link(type.location,
                      "line " + std::to_string(type.location.line)),
        type.spelledBefore, type.spelledAfter,
        histogramPlot(type, highest, lowest),
        type.seen ? shortly(*type.seen) : "", type.remark());
  return markup(
      "<p class='legend'><i class='seen'></i>numbers by their highest bit <i "
      "class='type'></i>the bits before <i class='kept'></i>after <span>The "
      "line is the point.</span></p><table class='grid'><thead><tr><th>Name"
      "</th><th>Before</th><th>After</th><th>Numbers against type</th><th>Seen"
      ", and integer bits</th></tr></thead>\n{}</table>{}{}",
      rows, andMore(tuning.types.size(), mostRows),
      markupIfAny("<p class='aside'>Proofs are for {}.</p>",
                  llvm::join(tuning.assumptions, ", ")));
}

Markup scoreTiles(const Tuning &tuning) {
  Markup tiles = markup("<div><strong>{} bits</strong><small>from {}</small>"
                        "</div>",
                        tuning.bits, tuning.bitsBefore);
  for (const OutputScore &score : tuning.after) {
    tiles +=
        markup("<div><strong>{} dB</strong><small>SQNR of {}</small></div>"
               "<div><strong>{}</strong><small>largest error</small></div>",
               roughly(score.sqnr), score.name, roughly(score.largest));
    if (score.sameClass)
      tiles += markup("<div><strong>{}%</strong><small>same top class</small>"
                      "</div>",
                      roughly(100 * *score.sameClass));
  }
  return markup("<div class='tiles'>{}</div>", tiles);
}

} // namespace

Markup tuningSections(const Tuning &tuning, Listings &listings) {
  return section("search", "Bits against error",
                 scoreTiles(tuning) += searchPlot(tuning)) +=
         section("types", "Types", typeTable(tuning, listings));
}

} // namespace bittrue::html
