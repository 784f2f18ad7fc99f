// A finding's card: its place, its proof, its cause and its mend.
#include "report/Values.h"
#include "report/formats/Html.h"
#include "support/Explanation.h"

#include "llvm/ADT/StringExtras.h"

namespace bittrue::html {
namespace {

Markup block(const Markup &heading, const Markup &body) {
  return body.empty() ? Markup()
                      : markup("<div class='block'><h4>{}</h4>{}</div>\n",
                               heading, body);
}

/// The bits in fours from the lowest. Those that differ from the same bit of
/// any of `others` are marked.
Markup markedBits(llvm::StringRef bits, llvm::ArrayRef<Reading> others) {
  Markup all, group;
  for (size_t left = bits.size(); left > 0; --left) {
    llvm::StringRef bit = bits.take_back(left).take_front();
    bool differs =
        bit != "?" && llvm::any_of(others, [&](const Reading &other) {
          return other.bits != "?" && other.bits.size() >= left &&
                 other.bits[other.bits.size() - left] != bit.front();
        });
    group += differs ? markup("<mark>{}</mark>", bit) : bit;
    if (left % 4 == 1)
      all += markup("<span>{}</span>", std::exchange(group, {}));
  }
  return all;
}

Markup readingRow(llvm::StringRef tone, const Markup &name,
                  llvm::StringRef number, const Markup &bits) {
  constexpr size_t mostUnbroken = 24;
  return markup("<tr class='{}'><th>{}</th><td class='number{}'>{}</td>"
                "<td class='bits'>{}</td></tr>\n",
                tone, name, number.size() > mostUnbroken ? " long" : "", number,
                bits);
}

/// Each is held against the first.
Markup resultRows(llvm::ArrayRef<Reading> results) {
  Markup rows;
  for (const Reading &result : results) {
    const Reading &first = results.front();
    bool differs = result.number != first.number;
    rows += readingRow(
        differs             ? "differs"
        : &result == &first ? "first"
                            : "",
        result.name.empty() ? "result" : result.name, result.number,
        markedBits(result.bits, &result == &first ? results : first));
  }
  return rows;
}

Markup readingTable(const Markup &rows) {
  return markupIfAny("<table class='readings'>\n{}</table>", rows);
}

Markup stepItem(const Step &step, bool diverges, Listings &listings) {
  Markup context, rows;
  for (const std::string &frame : step.context)
    context += markup(" <span class='chip'>{}</span>", frame);
  for (auto [index, operand] : llvm::enumerate(step.operands))
    rows += readingRow("operand",
                       operand.name.empty() ? markup("operand {}", index)
                                            : operand.name,
                       operand.number, markedBits(operand.bits, {}));
  rows += resultRows(step.results);
  Markup head =
      markup("<code class='op'>{}</code>{}{} {}{}", step.op,
             markupIfAny(" <strong>{}</strong>", step.label), context,
             listings.link(step.location),
             step.source ? markup(" <span class='place'>from {}</span>",
                                  toString(*step.source))
                         : Markup());
  if (diverges)
    return markup("<li class='parts'><p>{}</p>{}</li>\n", head,
                  readingTable(rows));

  // A link of the chain takes one line until it is opened.
  Markup values;
  for (const Reading &result : step.results)
    values +=
        markup(" <span class='{}'>{} <code>{}</code></span>",
               result.number == step.results.front().number ? "" : "differs",
               result.name, result.number);
  return markup("<li><details><summary>{}<span "
                "class='values'>{}</span></summary>{}{}</details></li>\n",
                head, values, listings.quote(step.location, ""),
                readingTable(rows));
}

Markup chain(const Explanation &explanation, Listings &listings) {
  // The finding stands at the op, and there is no more to show of it.
  if (explanation.isSure && explanation.steps.size() == 1 &&
      explanation.steps[0].results.empty())
    return {};
  Markup items;
  for (auto [index, step] : llvm::enumerate(explanation.steps)) {
    items += stepItem(step, explanation.diverges && index == 0, listings);
    if (index == 1 && explanation.omitted)
      items += markup("<li class='aside'>{} not shown</li>\n",
                      counted(explanation.omitted, "step"));
  }
  Markup blocks =
      block(explanation.diverges ? "Where they part, and the way to the output"
                                 : "How the interpreter computed it",
            markupIfAny("<ol class='chain'>\n{}</ol>", items));
  if (const std::optional<Step> &original = explanation.counterpart)
    blocks += block("What the original has where they part",
                    markup("<ol class='chain'>\n{}</ol>",
                           stepItem(*original, /*diverges=*/true, listings)));
  return blocks;
}

Markup differenceMap(const DifferenceMap &map) {
  size_t columns = 0;
  // One path for each shade.
  std::map<int, Markup> paths;
  for (auto [y, row] : llvm::enumerate(map.rows)) {
    columns = std::max(columns, row.size());
    for (auto [x, digit] : llvm::enumerate(row))
      paths[digit - '0'] += markup("M{} {}h7v7h-7z", x * 8, y * 8);
  }
  if (columns == 0)
    return {};
  Markup cells, shape;
  for (const auto &[shade, path] : paths)
    cells += shade ? markup("<path class='differs' opacity='{}%' d='{}'/>",
                            37 + 7 * shade, path)
                   : markup("<path d='{}'/>", path);
  uint64_t total = 1;
  for (int64_t size : map.shape) {
    total *= size;
    shape += markup("{}{}", shape.empty() ? "" : "×", size);
  }
  size_t rows = map.rows.size();
  size_t pixels =
      std::clamp<size_t>(std::min(320 / columns, 144 / rows), 4, 18);
  return markup(
      "<figure class='map'><svg role='img' aria-label='Where the cells differ' "
      "width='{}' viewBox='0 0 {} {}'>{}</svg><figcaption>{} of {} "
      "cells{}{}</figcaption></figure>",
      columns * pixels, columns * 8, rows * 8, cells, map.differing, shape,
      map.shape.size() > 2 ? "; the last axis runs across" : "",
      total > columns * rows ? "; a square is a block of cells" : "");
}

Markup inputTable(llvm::ArrayRef<NamedValue> inputs) {
  Markup rows;
  for (const NamedValue &input : inputs) {
    rows += markup("<tr><th>{}</th><td><pre>{}</pre></td></tr>\n", input.name,
                   abbreviateValue(input.value));
    if (input.real)
      rows += markup(
          "<tr class='operand'><th>real</th><td><pre>{}</pre></td></tr>\n",
          abbreviateValue(*input.real));
  }
  return markupIfAny("<table class='inputs'>\n{}</table>", rows);
}

/// With their bits where the explanation has them.
Markup answerTable(const Example &example, const Explanation &explanation) {
  std::vector<Reading> readings;
  for (const NamedValue &answer : example.answers) {
    auto known = llvm::find_if(explanation.output, [&](const Reading &reading) {
      return reading.name == answer.name;
    });
    readings.push_back(
        known != explanation.output.end()
            ? *known
            : Reading{answer.name, abbreviateValue(answer.value)});
    if (answer.real)
      readings.back().number += " (real " + abbreviateValue(*answer.real) + ")";
  }
  return readingTable(
      resultRows(readings.empty() ? explanation.output : readings));
}

Markup evidence(const Finding &finding, const Explanation &explanation) {
  const Example none, &example = finding.example ? *finding.example : none;
  Markup blocks =
      block(example.cell.empty()
                ? "The answers"
                : markup("The answers for <code>{}</code>", example.cell),
            answerTable(example, explanation));
  if (explanation.map &&
      llvm::product_of(explanation.map->shape, int64_t{1}) > 1)
    blocks += block("Where they differ", differenceMap(*explanation.map));
  blocks += block("On the input", inputTable(example.inputs));
  return markupIfAny("<div class='evidence'>{}</div>\n", blocks);
}

Markup noteList(const Finding &finding, Listings &listings) {
  Markup notes;
  Location shown = finding.location;
  for (const Note &note : finding.notes) {
    notes +=
        markup("<p class='text'><span class='label'>Note</span> {} {}</p>\n",
               note.message, listings.link(note.location));
    if (std::exchange(shown, note.location) != note.location)
      notes += listings.quote(note.location, "note");
  }
  return notes;
}

Markup causeOf(const Explanation &explanation) {
  if (explanation.cause.empty())
    return {};
  Markup more = markupIfAny("\n<code>--rounding {}</code> gives your answers.",
                            explanation.rounding);
  for (const std::string &other : explanation.otherCauses)
    more += markup("\n<span class='label'>Or</span> {}", other);
  return markup(
      "<p class='text cause'><span class='label'>{}</span> {}{}</p>\n",
      explanation.isSure == false ? "Possible cause" : "Cause",
      explanation.cause, more);
}

Markup mendList(const Finding &finding, const Explanation &explanation,
                Listings &listings) {
  Markup mends;
  // The mends mostly say the same, and show it.
  if (explanation.mends.empty() ||
      !llvm::StringRef(finding.fix)
           .contains(explanation.mends.front().description))
    mends = markupIfAny("<p class='text'>{}</p>", finding.fix);
  for (auto [index, mend] : llvm::enumerate(explanation.mends)) {
    mends += markup("<p class='text'>{}{}</p>", index ? "or " : "",
                    mend.description);
    mends +=
        listings.replacement({finding.location.file, mend.line}, mend.text);
  }
  return block("Fix", mends);
}

} // namespace

Markup findingCard(const Finding &finding, llvm::StringRef tone, size_t number,
                   Listings &listings) {
  const Explanation none,
      &explanation = finding.explanation ? *finding.explanation : none;
  auto [headline, detail] =
      llvm::StringRef(finding.message).rtrim('\n').split('\n');
  listings.annotate(finding.location, tone,
                    markup("<a href='#f{}'>{}</a> {}", number, tone, headline));

  Markup body = markupIfAny("<pre class='detail'>{}</pre>", detail);
  body += listings.quote(finding.location, tone, 1);
  body += causeOf(explanation);
  body += noteList(finding, listings);
  body +=
      markupIfAny("<p class='text'><span class='label'>Note</span> {}</p>\n",
                  explanation.remark);
  body += markupIfAny(
      "<p class='text'><span class='label'>Pass</span> <code>{}</code></p>\n",
      finding.pass);
  body += markupIfAny("<p class='text'><span class='label'>Reproducer</span> "
                      "<code>{}</code></p>\n",
                      finding.reproducer);
  if (explanation.distance)
    body += block("How bad it is", distanceFigures(*explanation.distance));
  if (explanation.layers.size() > 1)
    body += block("Noise by layer", layerPlot(explanation, listings));
  if (explanation.samples)
    body += block("Error by sample", errorPlot(*explanation.samples));
  body += evidence(finding, explanation);
  body += chain(explanation, listings);
  if (!explanation.before.empty() && !explanation.after.empty())
    body += block("What the pass did",
                  sideBySide(explanation.before, explanation.after));
  body += mendList(finding, explanation, listings);
  return markup("<article class='card {}' id='f{}'>\n<p class='meta'><span "
                "class='pill'>{}</span> <span class='chip'>{}</span>{} "
                "{}</p>\n<h3>{}</h3>\n{}</article>\n",
                tone, number, tone, toString(finding.kind),
                markupIfAny(" <span class='chip'>{}</span>", finding.rule),
                listings.link(finding.location), headline, body);
}

} // namespace bittrue::html
