// The parts of the HTML report.
#pragma once

#include "report/formats/Listings.h"

namespace bittrue {
struct Distance;
struct Explanation;
struct Profile;
struct SampleErrors;
struct Tuning;
} // namespace bittrue

namespace bittrue::html {

Markup styleSheet();

/// All that is known of one finding. `tone` is `error` or `warning`, and the
/// card's id is `f` and its number.
Markup findingCard(const Finding &finding, llvm::StringRef tone, size_t number,
                   Listings &listings);

/// Two versions of a program side by side, around the lines that differ in more
/// than the names of their values.
Markup sideBySide(llvm::StringRef before, llvm::StringRef after);

/// A bar for each sample that differs, or for each run of them.
Markup errorPlot(const SampleErrors &errors);

/// The figures of one output, and its cells by their difference.
Markup distanceFigures(const Distance &distance);
/// A bar for the SQNR of each of the explanation's layers.
Markup layerPlot(const Explanation &explanation, Listings &listings);

Markup profileSections(const Profile &profile, Listings &listings);
Markup tuningSections(const Tuning &tuning, Listings &listings);

/// A card with a heading, or nothing if the body is empty.
inline Markup section(llvm::StringRef id, llvm::StringRef heading,
                      const Markup &body) {
  if (body.empty())
    return {};
  return markup("<h2 id='{}'>{}</h2>\n<section class='card'>{}</section>\n", id,
                heading, body);
}

/// Says that a list was cut short, if it was.
inline Markup andMore(size_t total, size_t shown) {
  if (total <= shown)
    return {};
  return markup("<p class='aside'>{} more are not shown. <code>--format "
                "json</code> has them all.</p>\n",
                total - shown);
}

} // namespace bittrue::html
