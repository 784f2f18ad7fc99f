// A profile in the HTML report: errors, losses, ranges and coverage.
#include "report/Profile.h"
#include "report/formats/Html.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>

namespace bittrue::html {
namespace {

std::string fewDigits(double value, int digits = 3) {
  std::string text;
  // Thousands read better without an exponent.
  if (std::abs(value) >= std::pow(10, digits) - 1 && std::abs(value) < 1e9)
    return std::to_string(std::lround(value));
  llvm::raw_string_ostream(text) << llvm::format("%.*g", digits, value);
  return text;
}

/// Exact if that is short.
std::string briefly(const Number &number) {
  std::string exact = toString(number);
  if (exact.size() <= 11)
    return exact;
  double nearest = number.toDouble();
  if (std::isfinite(nearest))
    return fewDigits(nearest, 5);
  return llvm::formatv("{0}2^{1}", number.isNegative() ? "-" : "",
                       msb(BigInt(abs(number.floor()))));
}

Markup span(const Interval &interval) {
  if (interval.low == interval.high)
    return briefly(interval.low);
  return markup("{} … {}", briefly(interval.low), briefly(interval.high));
}

/// How many bits the number lies from zero, with its sign.
double bitsFromZero(const Number &number, const ElementType &type) {
  if (number.isNan())
    return 0;
  double bits =
      std::log2(1 + std::ldexp(std::abs(number.toDouble()), type.fraction));
  if (std::isinf(bits) && number.isFinite())
    bits = msb(BigInt(abs(number.floor(type.fraction)) + 1));
  return number.isNegative() ? -bits : bits;
}

/// The axis counts bits, so an accumulator's few thousands still show in an
/// i32. Types are drawn equally wide unless an overflow needs the room.
Markup rangePlot(const ValueProfile &value) {
  constexpr double centre = 130, typeShare = 0.7;
  auto reachOf = [&](const Interval &interval) {
    double reach = 1;
    for (const Number &end : {interval.low, interval.high})
      if (end.isFinite())
        reach = std::max(reach, std::abs(bitsFromZero(end, value.type)));
    return reach;
  };
  double reach =
      std::max(reachOf(value.typeRange) / typeShare, reachOf(value.exactRange));
  auto bar = [&](llvm::StringRef style, const Interval &interval, int height) {
    auto x = [&](const Number &end) {
      return centre +
             (centre - 2) *
                 std::clamp(bitsFromZero(end, value.type) / reach, -1.0, 1.0);
    };
    double left = x(interval.low) - 1, right = x(interval.high) + 1;
    return markup(
        "<rect class='{}' x='{}' y='{}' width='{}' height='{}' rx='2'/>", style,
        fewDigits(left, 4), 9 - height / 2,
        fewDigits(std::max(right - left, 2.0), 4), height);
  };
  bool overflows = value.exactRange.low < value.typeRange.low ||
                   value.exactRange.high > value.typeRange.high;
  return markup("<svg class='range' role='img' viewBox='0 0 260 18'><title>the "
                "type holds {}; the exact values were {}</title>{}{}{}<path "
                "d='M130 0v18'/></svg>",
                span(value.typeRange), span(value.exactRange),
                bar("type", value.typeRange, 16),
                overflows ? bar("beyond", value.exactRange, 4) : Markup(),
                bar("seen", value.range, 8));
}

Markup nameCell(const ValueProfile &value, Listings &listings) {
  return markup(
      "<th>{} {}</th>", value.name,
      value.location.line
          ? listings.link(value.location,
                          (value.format ? "" : "line ") + value.line(""))
          : Markup());
}

Markup overflowCell(const ValueProfile &value) {
  if (!value.wrapped)
    return markup("<td></td>");
  return markup("<td class='differs'>{}% {}<small>{} of {}</small></td>",
                fewDigits(100.0 * value.wrapped / value.count),
                value.saturates ? "saturated" : "wrapped", value.wrapped,
                value.count);
}

Markup roundingCell(const ValueProfile &value) {
  if (!value.rounding || value.rounding->largest == 0)
    return markup("<td></td>");
  return markup("<td>up to {}<small>mean {}</small></td>",
                fewDigits(value.rounding->largest),
                fewDigits(value.rounding->mean));
}

Markup rangeRow(const ValueProfile &value, Listings &listings) {
  Markup needs, exact;
  if (value.narrowest) {
    int spare = int(value.type.width) - int(value.narrowest->width);
    needs = markup("<span class='{}'>{}</span>", spare < 0 ? "differs" : "",
                   value.spell(*value.narrowest));
    if (spare)
      needs += markup("<small>{} {}</small>", counted(std::abs(spare), "bit"),
                      spare < 0 ? "more" : "to spare");
  } else if (!value.type.isFloat()) {
    needs = markup("unknown");
  }
  if (value.exactRange.low != value.range.low ||
      value.exactRange.high != value.range.high)
    exact = markup("<small>exact {}</small>", span(value.exactRange));
  if (value.proved)
    exact += markup("<small>proved {}</small>", span(*value.proved));
  return markup(
      "<tr>{}<td>{}{}</td><td>{}</td><td>{}{}</td><td>{}</td>{}{}</tr>\n",
      nameCell(value, listings), value.spell(value.type),
      value.scale ? markup("<small>scale {}</small>", fewDigits(*value.scale))
                  : Markup(),
      rangePlot(value), span(value.range), exact, needs, overflowCell(value),
      roundingCell(value));
}

/// Of too many values, those that lost most are kept.
std::vector<const ValueProfile *> worstOfKind(const Profile &profile,
                                              llvm::StringRef kind) {
  constexpr size_t mostRows = 300;
  std::vector<const ValueProfile *> values;
  for (const ValueProfile &value : profile.values)
    if (value.kind == kind)
      values.push_back(&value);
  llvm::sort(values, [](const ValueProfile *a, const ValueProfile *b) {
    return std::tuple(a->wrapped > 0, std::fmax(a->lost, 0), b) >
           std::tuple(b->wrapped > 0, std::fmax(b->lost, 0), a);
  });
  values.resize(std::min(values.size(), mostRows));
  llvm::sort(values);
  return values;
}

Markup rangeTable(const Profile &profile, Listings &listings) {
  Markup groups;
  size_t shown = 0;
  for (llvm::StringRef kind : valueKinds) {
    Markup rows;
    for (const ValueProfile *value : worstOfKind(profile, kind)) {
      rows += rangeRow(*value, listings);
      ++shown;
    }
    if (!rows.empty())
      groups += markup("<thead><tr><th>{}</th><th>Type</th><th>Range against "
                       "type</th><th>Seen</th><th>Needs</th><th>Overflow</"
                       "th><th>Rounding</th></tr></thead>\n<tbody>{}</tbody>",
                       kind, rows);
  }
  if (groups.empty())
    return {};
  return markup(
      "<p class='legend'><i class='type'></i>the type <i class='seen'></i>seen "
      "<i class='beyond'></i>did not fit <span>The axis counts bits from "
      "zero.</span></p><table class='grid'>{}</table>{}",
      groups, andMore(profile.values.size(), shown));
}

Markup meter(llvm::StringRef tone, double part, double whole) {
  double share = part >= whole ? 1 : part > 0 ? part / whole : 0;
  return markup("<span class='meter {}'><i style='width:{}%'></i></span>", tone,
                std::lround(100 * share));
}

Markup lossTable(const Profile &profile, Listings &listings) {
  constexpr size_t mostRows = 20;
  Markup rows;
  for (size_t index : llvm::ArrayRef(profile.ranking).take_front(mostRows)) {
    const ValueProfile &value = profile.values[index];
    double greatest = std::max(
        profile.values[profile.ranking.front()].effect.value_or(0), 1e-300);
    rows +=
        markup("<tr>{}<td>{}</td><td>{}</td><td>{}</td>{}{}</tr>\n",
               nameCell(value, listings), value.spell(value.type),
               value.effect ? markup("{} {}",
                                     meter(value.wrapped ? "error" : "warning",
                                           *value.effect, greatest),
                                     fewDigits(*value.effect))
                            : Markup(),
               fewDigits(value.lost), overflowCell(value), roundingCell(value));
    if (value.wrapped)
      listings.annotate(value.location, "warning",
                        markup("{} {} {} of {}", value.name,
                               value.saturates ? "saturated" : "wrapped",
                               value.wrapped, counted(value.count, "time")));
  }
  if (rows.empty())
    return {};
  return markup(
      "<table class='grid'><thead><tr><th>Name</th><th>Type</th><th>At the "
      "outputs</th><th>Lost in "
      "all</th><th>Overflow</th><th>Rounding</th></tr></thead>\n{}</table>{}",
      rows, andMore(profile.ranking.size(), mostRows));
}

Markup errorTable(llvm::ArrayRef<OutputError> outputs) {
  Markup rows;
  for (const OutputError &output : outputs)
    rows += markup("<tr><th>{}</th><td>{}</td><td>{}</td><td>{}</td><td>{}</"
                   "td><td>{} dB</td><td class='{}'>{}</td></tr>\n",
                   output.name, fewDigits(output.largest), output.worstCell,
                   fewDigits(output.mean), fewDigits(output.largestRelative),
                   fewDigits(output.sqnr),
                   output.outside.value_or(0) ? "differs" : "",
                   output.outside ? markup("{} of {}", *output.outside,
                                           counted(output.cells, "cell"))
                                  : "none given");
  return markupIfAny(
      "<table class='grid'><thead><tr><th>Output</th><th>Largest "
      "error</th><th>At</th><th>Mean error</th><th>Largest "
      "relative</th><th>SQNR</th><th>Beyond "
      "tolerance</th></tr></thead>\n{}</table>",
      rows);
}

Markup streamTable(const Profile &profile, Listings &listings) {
  Markup rows;
  for (const StreamProfile &stream : profile.streams)
    rows += markup("<tr><th>{}</th><td>{}</td><td class='{}'>{}</td></tr>\n",
                   listings.link(stream.location, stream.name), stream.depth,
                   stream.needs > stream.depth ? "differs" : "", stream.needs);
  return markupIfAny("<table "
                     "class='grid'><thead><tr><th>Stream</th><th>Depth</"
                     "th><th>Needs</th></tr></thead>\n{}</table>",
                     rows);
}

Markup coverageSummary(const Profile &profile, Listings &listings) {
  constexpr size_t mostLinks = 100;
  const Coverage &coverage = profile.coverage;
  if (coverage.lines.empty())
    return {};
  std::vector<std::pair<unsigned, unsigned>> gaps;
  size_t reached = 0;
  bool inGap = false;
  for (auto [line, runs] : coverage.lines) {
    if (runs)
      ++reached;
    else if (inGap)
      gaps.back().second = line;
    else
      gaps.emplace_back(line, line);
    inGap = !runs;
  }
  Markup lines, functions;
  for (auto [first, last] : llvm::ArrayRef(gaps).take_front(mostLinks))
    lines += markup(
        "{}{}", lines.empty() ? "" : ", ",
        listings.link({profile.file, first},
                      std::to_string(first) +
                          (first == last ? "" : "–" + std::to_string(last))));
  size_t uncalled = 0;
  for (const Coverage::Function &function : coverage.functions)
    if (!function.calls && uncalled++ < mostLinks)
      functions += markup(
          "{}{}", functions.empty() ? "" : ", ",
          listings.link({profile.file, function.line}, "@" + function.name));
  return markup(
      "<p class='text'>{} The trials reached <strong>{} of {}</strong> with "
      "ops.</p>{}{}{}{}",
      meter("ok", reached, coverage.lines.size()), reached,
      counted(coverage.lines.size(), "line"),
      markupIfAny(
          "<p class='text'><span class='label'>Never reached</span> {}</p>",
          lines),
      andMore(gaps.size(), mostLinks),
      markupIfAny(
          "<p class='text'><span class='label'>Never called</span> {}</p>",
          functions),
      andMore(uncalled, mostLinks));
}

} // namespace

Markup profileSections(const Profile &profile, Listings &listings) {
  Markup all = section("errors", "Outputs against the expected answers",
                       errorTable(profile.outputs));
  all += section("losses", "Where most was lost", lossTable(profile, listings));
  all += section("ranges", "Ranges", rangeTable(profile, listings));
  all += section("streams", "Streams", streamTable(profile, listings));
  all += section("coverage", "Coverage", coverageSummary(profile, listings));
  return all;
}

} // namespace bittrue::html
