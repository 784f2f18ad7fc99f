#include "fuzz/many/Baseline.h"

#include "fuzz/campaign/Stored.h"
#include "ir/TextFile.h"
#include "sim/data/ReplaceFile.h"
#include "sim/report/Excerpt.h"

#include "llvm/Support/Regex.h"

#include <filesystem>

namespace bittrue {
namespace {

constexpr int baselineVersion = 1;

/// What stays the same of a finding when lines move and values are renumbered.
struct Known {
  std::string file, rule, severity, pass, code;
  auto operator<=>(const Known &) const = default;
};

void fields(Known &known, auto &&field) {
  field("file", known.file);
  field("rule", known.rule);
  field("severity", known.severity);
  field("pass", known.pass);
  field("code", known.code);
}

struct Baseline {
  int version = 0;
  std::multiset<Known> findings;
};

void fields(Baseline &baseline, auto &&field) {
  field("version", baseline.version);
  field("findings", baseline.findings);
}

Known identify(const Finding &finding, llvm::StringRef baseline,
               Sources &sources) {
  namespace fs = std::filesystem;
  static const llvm::Regex unstable(
      "%[A-Za-z0-9_$.#-]+|#(map|set)[0-9]*|loc[(].*|//.*|[[:space:]]+");
  std::string code;
  llvm::StringRef rest =
      sources.line(finding.location).value_or("").take_front(1000);
  for (llvm::SmallVector<llvm::StringRef> parts; unstable.match(rest, &parts);
       rest = {parts[0].end(), size_t(rest.end() - parts[0].end())})
    code.append(rest.begin(), parts[0].begin())
        .append(code.ends_with(' ') ? "" : " ");
  code += rest;
  std::error_code ignored;
  std::string file = fs::proximate(
      finding.location.file,
      fs::absolute(baseline.str(), ignored).parent_path(), ignored);
  auto valid = [](llvm::StringRef text) {
    return stored::encode(text.trim().str()).getAsString()->str();
  };
  return {valid(file), finding.rule, toString(finding.severity).str(),
          finding.pass, valid(code)};
}

} // namespace

llvm::Error writeBaseline(llvm::StringRef path, const Report &report) {
  for (const auto &[name, text] : report.sources)
    if (llvm::sys::fs::equivalent(name, path))
      return refuse(
          {name}, "--write-baseline would write over this file, which is read");
  Sources sources(report.sources);
  Baseline baseline{baselineVersion, {}};
  for (const Finding &finding : report.findings)
    baseline.findings.insert(identify(finding, path, sources));
  return replaceFile(path,
                     llvm::formatv("{0:2}\n", stored::encode(baseline)).str());
}

llvm::Error applyBaseline(llvm::StringRef path, Report &report) {
  llvm::Expected<std::string> bytes = readFile(path);
  llvm::Expected<llvm::StringRef> text =
      bytes ? asText(*bytes, path) : bytes.takeError();
  if (!text)
    return text.takeError();
  Baseline baseline;
  if (!stored::fromText(*text, baseline) || baseline.version != baselineVersion)
    return refuse(
        {path.str()},
        "this is not a baseline of version 1; --write-baseline makes one");
  Sources sources(report.sources);
  report.known = std::erase_if(report.findings, [&](const Finding &finding) {
    return !baseline.findings.extract(identify(finding, path, sources)).empty();
  });
  return llvm::Error::success();
}

} // namespace bittrue
