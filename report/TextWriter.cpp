// The report as a compiler would print it.
#include "report/Excerpt.h"
#include "report/ExplanationWriter.h"
#include "report/ProfileWriter.h"
#include "report/Repeats.h"
#include "report/Summary.h"
#include "report/TuningWriter.h"
#include "report/Values.h"

#include "llvm/Support/Format.h"

namespace bittrue {
namespace {

using Colors = llvm::raw_ostream::Colors;

struct Label {
  llvm::StringLiteral word;
  Colors color;
};
constexpr Label errorLabel = {"error", Colors::RED};
constexpr Label warningLabel = {"warning", Colors::MAGENTA};
constexpr Label mendedLabel = {"fix", Colors::GREEN};
constexpr Label noteLabel = {"note", Colors::CYAN};

size_t longestName(llvm::ArrayRef<NamedValue> values) {
  size_t longest = 0;
  for (const NamedValue &value : values)
    longest = std::max(longest, value.name.size());
  return longest;
}

class TextWriter {
public:
  TextWriter(llvm::raw_ostream &out, Sources sources)
      : out(out), sources(std::move(sources)) {}

  /// The first line is bold; any others are detail, such as a compiler's own.
  void message(const Location &location, Label label, llvm::StringRef text,
               llvm::StringRef rule = "", bool showsLine = true) {
    auto [headline, detail] = text.rtrim('\n').split('\n');
    bold((location.file.empty() ? "bittrue" : toString(location)) + ": ");
    bold(label.word + ": ", label.color);
    bold(headline);
    if (!rule.empty())
      out << " [" << printable(rule) << ']';
    out << '\n';
    if (showsLine)
      sourceLine(location);
    indented(detail);
  }

  void finding(const Finding &finding, bool isError) {
    message(finding.location, isError ? errorLabel : warningLabel,
            finding.message,
            finding.rule.empty() ? toString(finding.kind) : finding.rule);
    Location shown = finding.location;
    for (const Note &note : finding.notes) {
      if (note.location.file.empty()) {
        field("note", note.message, noteLabel.color);
        continue;
      }
      bold(toString(note.location) + ": ");
      bold("note: ", noteLabel.color);
      out << printable(note.message) << '\n';
      if (std::exchange(shown, note.location) != note.location)
        sourceLine(note.location);
    }
    if (finding.example)
      example(*finding.example);
    field("pass", finding.pass);
    if (finding.explanation)
      writeExplanation(*finding.explanation, out);
    field("reproducer", finding.reproducer);
    field("fix", finding.fix, Colors::GREEN);
    out << '\n';
  }

  void outputs(llvm::ArrayRef<NamedValue> values) {
    for (const NamedValue &output : values) {
      bold(output.name);
      out << " = " << showValue(output.value, output.name.size() + 3) << '\n';
      if (output.real)
        out << llvm::right_justify("real", output.name.size()) << " = "
            << showValue(*output.real, output.name.size() + 3) << '\n';
    }
  }

  void summary(const Report &report) {
    int status = exitStatus(report);
    std::string work = describeWork(report);
    bold(verdict(report), status == 0   ? Colors::GREEN
                          : status == 1 ? Colors::RED
                                        : Colors::YELLOW);
    out << (work.empty() ? "" : ": ") << printable(work) << '\n';
  }

private:
  void bold(const llvm::Twine &text, Colors color = Colors::SAVEDCOLOR) {
    out.changeColor(color, /*Bold=*/true) << printable(text.str());
    out.resetColor();
  }

  void sourceLine(const Location &location) {
    std::optional<llvm::StringRef> line = sources.line(location);
    if (!line)
      return;
    Excerpt shown = excerpt(*line, location.column);
    std::string gutter = llvm::formatv("{0,5} | ", location.line);
    out << gutter << shown.line << '\n';
    if (shown.length == 0)
      return;
    out.indent(gutter.size() - 2) << "| ";
    out.indent(shown.indent);
    bold("^" + std::string(shown.length - 1, '~'), Colors::GREEN);
    out << '\n';
  }

  void indented(llvm::StringRef text) {
    while (!text.empty()) {
      auto [line, rest] = text.split('\n');
      out.indent(4) << printable(line) << '\n';
      text = rest;
    }
  }

  void field(llvm::StringRef name, llvm::StringRef text,
             Colors color = Colors::SAVEDCOLOR) {
    if (text.empty())
      return;
    auto [first, rest] = text.split('\n');
    bold("  " + name + ": ", color);
    out << printable(first) << '\n';
    indented(rest);
  }

  void example(const Example &example) {
    if (!example.inputs.empty()) {
      bold("  on the input");
      out << '\n';
    }
    size_t width = longestName(example.inputs);
    for (const NamedValue &input : example.inputs) {
      out.indent(4) << llvm::left_justify(printable(input.name), width) << " = "
                    << abbreviateValue(input.value, width + 7) << '\n';
      if (input.real)
        out.indent(4) << llvm::right_justify("real", width) << " = "
                      << abbreviateValue(*input.real, width + 7) << '\n';
    }
    if (!example.answers.empty())
      answers(example.cell, example.answers);
  }

  /// Numbers line up on the right. Those unlike the first stand out.
  void answers(llvm::StringRef cell, llvm::ArrayRef<NamedValue> answers) {
    bold("  " + (cell.empty() ? "the answer" : cell) + " is");
    out << '\n';
    size_t nameWidth = longestName(answers), width = 0;
    std::vector<std::string> texts;
    for (const NamedValue &answer : answers) {
      texts.push_back(abbreviateValue(answer.value, nameWidth + 6));
      width = std::max(width, texts.back().size());
    }
    auto isInteger = [](llvm::StringRef text) {
      return text.ltrim("-?0123456789").empty();
    };
    bool aligned = llvm::all_of(texts, isInteger);
    for (auto [answer, text] : llvm::zip_equal(answers, texts)) {
      out.indent(4) << llvm::left_justify(printable(answer.name),
                                          nameWidth + 2);
      out.indent(aligned ? width - text.size() : 0);
      if (text == texts.front())
        out << text;
      else
        bold(text, Colors::RED);
      if (answer.real)
        out << "  (real " << showValue(*answer.real) << ')';
      out << '\n';
    }
  }

  llvm::raw_ostream &out;
  Sources sources;
};

} // namespace

void writeText(const Report &report, llvm::raw_ostream &out) {
  TextWriter writer(out, Sources(report.sources));
  if (!report.quiet)
    for (const Note &warning : report.warnings)
      writer.message(warning.location, warningLabel, warning.message);
  out << printable(report.printed);
  if (!report.printed.empty() && report.printed.back() != '\n')
    out << '\n';
  if (report.outputs)
    writer.outputs(*report.outputs);
  if (report.profile)
    writeProfile(*report.profile, out);
  if (report.tuning)
    writeTuning(*report.tuning, out);
  for (const Finding &finding : foldRepeats(report))
    if (!report.quiet || report.isError(finding))
      writer.finding(finding, report.isError(finding));
  for (const SkippedEngine &engine : report.skipped)
    if (engine.isRefusal)
      writer.message(engine.location, errorLabel, engine.reason);
    else
      writer.message(engine.location, warningLabel,
                     engine.engine + " could not run: " + engine.reason);
  if (report.proof && report.proof->isDemanded)
    for (const Note &note : report.proof->obstacles)
      writer.message(note.location, warningLabel, note.message);
  for (const Note &note : report.mended)
    writer.message(note.location, mendedLabel, note.message, "",
                   /*showsLine=*/false);
  // The outputs of a clean run need no comment.
  if (report.quiet ? exitStatus(report) != 0
                   : !report.outputs || !report.findings.empty() ||
                         !report.skipped.empty())
    writer.summary(report);
}

void writeError(const LocatedError &error, llvm::raw_ostream &out) {
  TextWriter(out, Sources()).message(error.location, errorLabel, error.text);
}

} // namespace bittrue
