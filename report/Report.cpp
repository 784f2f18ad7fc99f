#include "report/Report.h"

namespace bittrue {

llvm::StringRef toString(Proof::Verdict verdict) {
  constexpr llvm::StringLiteral names[] = {"proved", "refuted", "unknown"};
  return names[static_cast<int>(verdict)];
}

int exitStatus(const Report &report) {
  if (llvm::any_of(report.findings, [&](const Finding &finding) {
        return report.isError(finding);
      }))
    return 1;
  if (llvm::any_of(report.skipped, std::mem_fn(&SkippedEngine::isRefusal)))
    return 2;
  bool allOverBudget =
      report.trials && report.trials->overBudget && !report.trials->compared;
  // A campaign warns of an engine that could not run some of its programs.
  bool hasGaps = report.strict && report.programs && !report.warnings.empty();
  hasGaps |= report.proof && report.proof->isDemanded &&
             report.proof->verdict != Proof::Verdict::Proved;
  return !report.skipped.empty() || allOverBudget || hasGaps ? 3 : 0;
}

} // namespace bittrue
