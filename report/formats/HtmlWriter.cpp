// The report as one page for a browser.
#include "report/Repeats.h"
#include "report/Summary.h"
#include "report/Values.h"
#include "report/formats/Annotations.h"
#include "report/formats/Formats.h"
#include "report/formats/Html.h"

namespace bittrue {
namespace html {
namespace {

/// The errors come first, so that warnings cannot crowd them out.
Markup findingCards(const Report &report, Listings &listings) {
  constexpr size_t mostCards = 200, mostBytes = 4 << 20;
  std::vector<const Finding *> findings;
  std::vector<Finding> folded = foldRepeats(report);
  for (bool isError : {true, false})
    for (const Finding &finding : folded)
      if (report.isError(finding) == isError)
        findings.push_back(&finding);
  Markup index, cards;
  size_t shown = 0;
  for (const Finding *finding :
       llvm::ArrayRef(findings).take_front(mostCards)) {
    if (cards.str().size() > mostBytes)
      break;
    llvm::StringRef tone = report.isError(*finding) ? "error" : "warning";
    cards += findingCard(*finding, tone, ++shown, listings);
    index += markup("<li class='{}'><span class='pill'>{}</span><a "
                    "href='#f{}'>{}</a>{}</li>\n",
                    tone, tone, shown,
                    llvm::StringRef(finding->message).split('\n').first,
                    listings.link(finding->location));
  }
  if (shown < 3 && shown == findings.size())
    return cards;
  return markup("<nav class='card'><ol class='index'>\n{}</ol>{}</nav>\n{}",
                index, andMore(findings.size(), shown), cards);
}

Markup remarkList(llvm::StringRef label, llvm::ArrayRef<Note> notes,
                  Listings &listings) {
  constexpr size_t mostNotes = 200;
  Markup list;
  for (const Note &note : notes.take_front(mostNotes))
    list += markup("<p class='text'><span class='label'>{}</span> {} {}</p>\n",
                   label, note.message, listings.link(note.location));
  return list += andMore(notes.size(), mostNotes);
}

Markup outputList(const Report &report) {
  Markup list = markupIfAny("<pre class='detail'>{}</pre>", report.printed);
  if (report.outputs)
    for (const NamedValue &output : *report.outputs) {
      list += markup("<h4><code>{}</code></h4><pre>{}</pre>\n", output.name,
                     showValue(output.value));
      if (output.real)
        list += markup("<h4>As real numbers</h4><pre>{}</pre>\n",
                       showValue(*output.real));
    }
  return list;
}

} // namespace
} // namespace html

void writeHtml(const Report &report, llvm::raw_ostream &out) {
  html::Listings listings(report);
  Markup body =
      markupIfAny("<section class='card error'>{}</section>\n",
                  html::remarkList("Refused", refusalsOf(report), listings));
  body += markupIfAny("<section class='card warning'>{}</section>\n",
                      html::remarkList("Warning", caveatsOf(report), listings));
  body += html::section("outputs", "Outputs", html::outputList(report));
  body += html::findingCards(report, listings);
  body += html::section("mended", "Mended",
                        html::remarkList("Fix", report.mended, listings));
  if (report.profile)
    body += html::profileSections(*report.profile, listings);
  if (report.tuning)
    body += html::tuningSections(*report.tuning, listings);
  body += listings.render();

  int status = exitStatus(report);
  std::string subject = report.sources.size() == 1 && refusalsOf(report).empty()
                            ? report.sources.begin()->first
                            : "";
  out << markup(R"(<!DOCTYPE html>
<html lang='en'>
<head>
<meta charset='utf-8'>
<meta http-equiv='Content-Security-Policy' content="default-src 'none'; style-src 'unsafe-inline'">
<meta name='viewport' content='width=device-width, initial-scale=1'>
<title>{}{} · bittrue</title>
<style>{}</style>
</head>
<body>
<header class='{}'><p class='brand'>bit<b>true</b>{}</p>
<h1>{}</h1><p class='work'>{}</p></header>
<main>
{}</main>
</body>
</html>
)",
                markupIfAny("{}: ", subject), verdict(report),
                html::styleSheet(),
                status == 0   ? "ok"
                : status == 1 ? "error"
                              : "warning",
                markupIfAny("<code>{}</code>", subject), verdict(report),
                describeWork(report), body)
             .str();
}

} // namespace bittrue
