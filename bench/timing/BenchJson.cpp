// The report of `bench` as JSON: that of the check and that of Google Benchmark
// in one object, so that the readers of either can read it.
#include "bench/timing/Bench.h"
#include "support/ReplaceFile.h"

namespace bittrue::timing {

static llvm::json::Object describe(const Comparison &comparison) {
  llvm::json::Array changes;
  for (const auto &[name, change] : comparison.changes)
    changes.push_back(llvm::json::Object{
        {"name", name},
        {"saved", change.saved},
        {"now", change.now},
        {"verdict", change.verdict == Verdict::Slower   ? "slower"
                    : change.verdict == Verdict::Unsure ? "unsure"
                    : change.verdict == Verdict::Faster ? "faster"
                                                        : "same"}});
  return llvm::json::Object{{"threshold", comparison.allowance.threshold},
                            {"drift", comparison.allowance.greatestDrift},
                            {"measurements", comparison.measurements},
                            {"regressions", comparison.count(Verdict::Slower)},
                            {"changes", std::move(changes)}};
}

void writeJson(const BenchReport &report, llvm::raw_ostream &out) {
  llvm::json::Object more;
  if (report.measured) {
    more = report.measured->json;
    llvm::json::Object setting;
    for (auto [key, member] : settingKeys)
      setting[key] = report.measured->setting.*member;
    more["setting"] = std::move(setting);
  }
  if (report.comparison)
    more["comparison"] = describe(*report.comparison);
  more["status"] = exitStatus(report);
  writeJsonWith(report.check, std::move(more), out);
}

llvm::Error saveRun(const BenchReport &report, llvm::StringRef path) {
  if (!report.measured)
    return llvm::Error::success();
  std::string text;
  llvm::raw_string_ostream out(text);
  writeJson(report, out);
  return replaceFile(path, text);
}

} // namespace bittrue::timing
