// The report as SARIF 2.1.0, for code scanning and editors.
#include "report/Rules.h"
#include "report/formats/Annotations.h"
#include "report/formats/Formats.h"
#include "support/Explanation.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace bittrue {
namespace {

using llvm::json::Array;
using llvm::json::Object;

/// In SARIF, `{0}` is a placeholder and `[a](b)` a link.
Object sarifMessage(llvm::StringRef text) {
  std::string plain;
  for (char c : printable(text)) {
    if (c == '(' && plain.ends_with(']'))
      plain += ' ';
    plain.append(c == '{' || c == '}' ? 2 : 1, c);
  }
  return Object{{"text", std::move(plain)}};
}

Object artifactAt(llvm::StringRef path) {
  std::string uri = path.starts_with("/") ? "file://" : "";
  path.consume_front("./");
  for (char c : path)
    if (llvm::isAlnum(c) || llvm::StringRef("/-._~").contains(c))
      uri += c;
    else
      uri += "%" + llvm::toHex(llvm::StringRef(&c, 1));
  return Object{{"uri", std::move(uri)}};
}

class SarifWriter {
public:
  explicit SarifWriter(const Report &report)
      : report(report), sources(report.sources) {}

  /// Results are written one by one, as a tree of them all would be large.
  void writeRun(llvm::json::OStream &out) {
    out.attributeObject("tool", [&] {
      out.attribute("driver", Object{{"name", "bittrue"},
                                     {"version", BITTRUE_VERSION},
                                     {"rules", rules()}});
    });
    out.attribute("columnKind", "unicodeCodePoints");
    out.attribute("invocations", Array{invocation()});
    out.attributeArray("results", [&] {
      for (const Finding &finding : report.findings)
        out.value(result(finding));
    });
  }

private:
  Array rules() const {
    std::map<llvm::StringRef, Finding::Kind> kinds;
    for (const Finding &finding : report.findings)
      kinds.emplace(ruleName(finding), finding.kind);
    Array list;
    for (auto [id, kind] : kinds)
      list.push_back(
          Object{{"id", printable(id)},
                 {"shortDescription", sarifMessage(meaningOf(id))},
                 {"properties", Object{{"tags", Array{toString(kind)}}}}});
    return list;
  }

  Object invocation() {
    Array notifications;
    for (const Note &note : refusalsOf(report))
      notifications.push_back(located("error", note));
    for (const Note &note : caveatsOf(report))
      notifications.push_back(located("warning", note));
    int status = exitStatus(report);
    return Object{
        {"executionSuccessful", report.skipped.empty() && status != 3},
        {"exitCode", status},
        {"toolExecutionNotifications", std::move(notifications)}};
  }

  Object place(const Location &location, llvm::StringRef message = "") {
    Object object;
    if (!message.empty())
      object["message"] = sarifMessage(message);
    if (location.file.empty())
      return object;
    Object physical{{"artifactLocation", artifactAt(location.file)}};
    if (location.line) {
      Object region{{"startLine", location.line}};
      if (location.column)
        region["startColumn"] = characterColumn(location, sources);
      physical["region"] = std::move(region);
    }
    object["physicalLocation"] = std::move(physical);
    return object;
  }

  Object located(llvm::StringLiteral level, const Note &note) {
    Object object{{"level", level}, {"message", sarifMessage(note.message)}};
    if (!note.location.file.empty())
      object["locations"] = Array{place(note.location)};
    return object;
  }

  Object codeFlow(llvm::ArrayRef<Step> steps) {
    Array locations;
    for (const Step &step : steps) {
      std::string text = step.op;
      for (const std::string &frame : step.context)
        text += ", " + frame;
      llvm::StringRef separator = ": ";
      for (const Reading &result : step.results)
        text +=
            (std::exchange(separator, ", ") + result.name + " " + result.number)
                .str();
      locations.push_back(Object{{"location", place(step.location, text)}});
    }
    return Object{
        {"threadFlows", Array{Object{{"locations", std::move(locations)}}}}};
  }

  /// A region of only a line is all of that line but its ending.
  static Object fix(const Mend &mend, llvm::StringRef file) {
    Object replacement{{"deletedRegion", Object{{"startLine", mend.line}}},
                       {"insertedContent", Object{{"text", mend.text}}}};
    Object change{{"artifactLocation", artifactAt(file)},
                  {"replacements", Array{std::move(replacement)}}};
    return Object{{"description", sarifMessage(mend.description)},
                  {"artifactChanges", Array{std::move(change)}}};
  }

  /// It outlasts moved lines and renumbered values. Equal ones are counted.
  std::string fingerprint(const Finding &finding) {
    std::string hash = llvm::utohexstr(llvm::xxh3_64bits(llvm::join_items(
        '\n', finding.location.file, ruleName(finding), finding.pass,
        llvm::StringRef(
            withoutNames(sources.line(finding.location).value_or("")))
            .trim())));
    return hash + ":" + std::to_string(++occurrences[hash]);
  }

  Object result(const Finding &finding) {
    Object object =
        located(report.isError(finding) ? llvm::StringLiteral("error")
                                        : llvm::StringLiteral("warning"),
                {describeFinding(finding), finding.location});
    object["ruleId"] = printable(ruleName(finding));
    object["partialFingerprints"] =
        Object{{"lineWithoutNames/v1", fingerprint(finding)}};
    Array related, fixes;
    for (const Note &note : finding.notes)
      if (!note.location.file.empty()) {
        Object location = place(note.location, note.message);
        location["id"] = related.size();
        related.push_back(std::move(location));
      }
    if (!related.empty())
      object["relatedLocations"] = std::move(related);
    if (!finding.explanation)
      return object;
    if (!finding.explanation->steps.empty())
      object["codeFlows"] = Array{codeFlow(finding.explanation->steps)};
    // JSON cannot hold a line that is not UTF-8, and a fix must not alter it.
    for (const Mend &mend : finding.explanation->mends)
      if (llvm::json::isUTF8(mend.text))
        fixes.push_back(fix(mend, finding.location.file));
    if (!fixes.empty())
      object["fixes"] = std::move(fixes);
    return object;
  }

  const Report &report;
  Sources sources;
  std::map<std::string, unsigned> occurrences;
};

} // namespace

void writeSarif(const Report &report, llvm::raw_ostream &out) {
  llvm::json::OStream json(out, 2);
  json.object([&] {
    json.attribute("$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/"
                              "errata01/os/schemas/sarif-schema-2.1.0.json");
    json.attribute("version", "2.1.0");
    json.attributeArray("runs", [&] {
      json.object([&] { SarifWriter(report).writeRun(json); });
    });
  });
  out << '\n';
}

} // namespace bittrue
