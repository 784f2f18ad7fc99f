// The report as JUnit XML: a test case for each file.
#include "report/Summary.h"
#include "report/formats/Annotations.h"
#include "report/formats/Formats.h"
#include "report/formats/Markup.h"

#include "llvm/Support/FileSystem.h"

namespace bittrue {
namespace {

/// Such as `<stored program>`: a version of a file, and not one to check.
bool isDerived(llvm::StringRef name) {
  return name.starts_with("<") && name.ends_with(">") &&
         !llvm::sys::fs::exists(name);
}

/// A report for each file. Where one file was checked, it has every finding,
/// also those that stand in its C++ or its transformed version.
std::map<std::string, Report> splitByFile(const Report &report) {
  std::map<std::string, Report> parts;
  for (const std::string &name : llvm::make_first_range(report.sources))
    if (!isDerived(name))
      parts[name];
  bool isOneFile = parts.size() == 1;
  std::string whole = report.programs ? "campaign" : "bittrue";
  for (const Finding &finding : report.findings) {
    const std::string &name =
        finding.reproducer.empty() ? finding.location.file : finding.reproducer;
    Report &part =
        isOneFile ? parts.begin()->second : parts[name.empty() ? whole : name];
    part.strict = report.strict;
    part.findings.push_back(finding);
    auto keepText = [&](const Location &location) {
      if (auto source = report.sources.find(location.file);
          source != report.sources.end() &&
          !part.sources.contains(location.file))
        part.sources.insert(*source);
    };
    keepText(finding.location);
    for (const Note &note : finding.notes)
      keepText(note.location);
  }
  if (parts.empty() && refusalsOf(report).empty())
    parts[whole];
  return parts;
}

std::string asText(const Report &report) {
  std::string text;
  llvm::raw_string_ostream out(text);
  writeText(report, out);
  return text;
}

} // namespace

void writeJunit(const Report &report, llvm::raw_ostream &out) {
  Markup cases;
  size_t tests = 0, failures = 0, errors = 0;
  auto addCase = [&](llvm::StringRef name, const Markup &content) {
    ++tests;
    cases += markup(
        "    <testcase classname=\"bittrue\" name=\"{}\">{}</testcase>\n", name,
        content);
  };
  // Most viewers show a run with skipped cases as one that passed.
  auto unfinished = [&](llvm::StringRef reason) {
    ++errors;
    return markup(R"(<error type="incomplete" message="{}"/>)", reason);
  };
  bool isUntested = exitStatus(report) == 3 && report.skipped.empty();

  for (const auto &[name, part] : splitByFile(report)) {
    auto error = llvm::find_if(part.findings, [&](const Finding &finding) {
      return report.isError(finding);
    });
    if (error != part.findings.end()) {
      ++failures;
      addCase(name, markup(R"(<failure type="{}" message="{}">{}</failure>)",
                           ruleName(*error), error->message, asText(part)));
      continue;
    }
    Markup content = isUntested ? unfinished(describeWork(report)) : Markup();
    if (!part.findings.empty())
      content += markup("<system-out>{}</system-out>", asText(part));
    addCase(name, content);
  }
  for (const auto &[engine, reason, location, isRefusal] : report.skipped) {
    errors += isRefusal;
    if (isRefusal)
      addCase(engine, markup(R"(<error message="{}">{}: {}</error>)", reason,
                             toString(location), reason));
    else
      addCase(location.file.empty() ? engine : engine + " on " + location.file,
              unfinished(reason));
  }

  std::string closing, work = describeWork(report);
  for (const Note &warning : report.warnings)
    closing += (warning.location.file.empty() ? "bittrue"
                                              : toString(warning.location)) +
               ": warning: " + warning.message + "\n";
  closing += verdict(report) + (work.empty() ? "" : ": " + work);
  out << markup(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="bittrue" tests="{}" failures="{}" errors="{}">
  <testsuite name="bittrue" tests="{}" failures="{}" errors="{}" skipped="0">
{}    <system-out>{}</system-out>
  </testsuite>
</testsuites>
)",
                tests, failures, errors, tests, failures, errors, cases,
                closing)
             .str();
}

} // namespace bittrue
