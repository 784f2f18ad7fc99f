#include "report/formats/Annotations.h"

#include "report/Values.h"
#include "support/Explanation.h"

#include "llvm/ADT/StringExtras.h"

namespace bittrue {

llvm::StringRef ruleName(const Finding &finding) {
  return finding.rule.empty() ? toString(finding.kind) : finding.rule;
}

std::string describeFinding(const Finding &finding) {
  std::string text = llvm::StringRef(finding.message).rtrim('\n').str();
  auto add = [&](const std::string &label, const std::string &value) {
    if (!value.empty())
      text += "\n" + label + ": " + value;
  };
  if (finding.explanation)
    add("cause", finding.explanation->cause);
  for (const Note &note : finding.notes)
    add(note.location.file.empty() ? "note"
                                   : "note at " + toString(note.location),
        note.message);
  if (finding.example) {
    for (const NamedValue &input : finding.example->inputs)
      add("input " + input.name,
          abbreviateValue(input.value, input.name.size() + 8));
    std::vector<std::string> answers;
    for (const NamedValue &answer : finding.example->answers)
      answers.push_back(answer.name + " " + abbreviateValue(answer.value));
    const std::string &cell = finding.example->cell;
    add(cell.empty() ? "answers" : cell, llvm::join(answers, ", "));
  }
  add("pass", finding.pass);
  add("reproducer", finding.reproducer);
  add("fix", finding.fix);
  return text;
}

std::vector<Note> refusalsOf(const Report &report) {
  std::vector<Note> notes;
  for (const SkippedEngine &file : report.skipped)
    if (file.isRefusal)
      notes.push_back({file.reason, file.location});
  return notes;
}

std::vector<Note> caveatsOf(const Report &report) {
  std::vector<Note> notes;
  for (const SkippedEngine &engine : report.skipped)
    if (!engine.isRefusal)
      notes.push_back({engine.engine + " could not run: " + engine.reason,
                       engine.location});
  llvm::append_range(notes, report.warnings);
  return notes;
}

unsigned characterColumn(const Location &location, Sources &sources) {
  if (location.column == 0)
    return 0;
  llvm::StringRef before =
      sources.line(location).value_or("").take_front(location.column - 1);
  return location.column -
         llvm::count_if(before, [](char c) { return (c & 0xC0) == 0x80; });
}

} // namespace bittrue
