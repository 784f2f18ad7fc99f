// The report as workflow commands of GitHub Actions.
#include "report/formats/Annotations.h"
#include "report/formats/Formats.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SHA256.h"

namespace bittrue {
namespace {

/// A property's value ends at a colon or a comma too.
std::string commandText(llvm::StringRef text, bool isProperty) {
  std::string escaped;
  for (char c : printable(text))
    if (c == '%' || c == '\n' || (isProperty && (c == ':' || c == ',')))
      escaped += "%" + llvm::toHex(llvm::StringRef(&c, 1));
    else
      escaped += c;
  return escaped;
}

} // namespace

void writeGithub(const Report &report, llvm::raw_ostream &out) {
  Sources sources(report.sources);
  auto annotate = [&](bool isError, const Location &location,
                      const std::string &title, llvm::StringRef message) {
    out << (isError ? "::error " : "::warning ");
    if (!location.file.empty()) {
      out << "file=" << commandText(location.file, true) << ',';
      if (location.line)
        out << "line=" << location.line << ',';
      if (location.line && location.column)
        out << "col=" << characterColumn(location, sources) << ',';
    }
    out << "title=" << commandText(title, true)
        << "::" << commandText(message, false) << '\n';
  };
  for (const Finding &finding : report.findings)
    annotate(report.isError(finding), finding.location,
             "bittrue " + ruleName(finding).str(), describeFinding(finding));
  for (const Note &note : refusalsOf(report))
    annotate(true, note.location, "bittrue", note.message);
  for (const Note &note : caveatsOf(report))
    annotate(false, note.location, "bittrue", note.message);

  // The text quotes users' files, which the runner must not take for commands.
  // No text holds its own hash, so none can turn them on again.
  std::string text;
  llvm::raw_string_ostream stream(text);
  writeText(report, stream);
  std::string token =
      llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(text)));
  out << "::stop-commands::" << token << '\n'
      << text << "::" << token << "::\n";
}

} // namespace bittrue
