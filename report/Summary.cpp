#include "report/Summary.h"

#include "report/Tuning.h"
#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace bittrue {
namespace {

/// `a`, `a and b`, `a, b and c`.
std::string listed(llvm::ArrayRef<std::string> items) {
  if (items.size() < 2)
    return llvm::join(items, "");
  return llvm::join(items.drop_back(), ", ") + " and " + items.back();
}

bool castsDoubt(const Finding &finding) {
  return finding.isError() || finding.kind == Finding::Kind::Mismatch ||
         (finding.example && finding.example->answers.size() > 1);
}

std::string describeComparison(const Report &report) {
  const TrialCounts &trials = *report.trials;
  if (trials.compared == 0 || report.engines.empty())
    return "nothing was compared";
  std::string engines = listed(report.engines);
  std::string inputs = " on " + counted(trials.compared, "input");
  if (trials.exhaustive && !trials.overBudget)
    inputs +=
        trials.isBounded ? " (exhaustive within --range)" : " (exhaustive)";
  else if (trials.seed)
    inputs += " (seed " + std::to_string(*trials.seed) + ")";
  if (report.profile)
    return "profiled" + inputs.substr(3);
  if (const auto &tuning = report.tuning)
    return tuning->written.empty()
               ? "nothing is written; tuned" + inputs
               : llvm::formatv("{0} has {1} bits, from {2}, and meets the "
                               "budget on {3}{4}",
                               tuning->written, tuning->bits,
                               tuning->bitsBefore, engines,
                               " with" + inputs.substr(3));
  if (report.engines.size() == 1)
    return "only " + engines + " ran" + inputs + ", so nothing was compared";
  if (llvm::any_of(report.findings, castsDoubt) || report.known ||
      llvm::any_of(report.skipped, [&](const SkippedEngine &each) {
        return report.filesChecked || report.functionsChecked ||
               llvm::is_contained(report.engines, each.engine);
      }))
    return "compared " + engines + inputs;
  return engines + " agree" + inputs;
}

std::string describeUntried(const TrialCounts &trials) {
  if (trials.isFirstCallAlone)
    return "there is state, and no second call was made; see --calls";
  if (trials.answered && trials.answered < trials.compared)
    return std::to_string(trials.answered) + " of them had answers";
  return "";
}

std::string describeProof(const Proof &proof) {
  std::vector<std::string> parts = {
      (proof.isDemanded ? "for all inputs " : "proved for all inputs: ") +
      listed(proof.claims)};
  llvm::append_range(parts, proof.assumptions);
  return llvm::join(parts, ", ");
}

std::string describeSetAside(const TrialCounts &trials) {
  std::vector<std::string> groups;
  if (trials.undefined)
    groups.push_back(counted(trials.undefined, "undefined input"));
  if (trials.overBudget)
    groups.push_back(counted(trials.overBudget, "input") + " over budget");
  return groups.empty() ? "" : "set aside " + listed(groups);
}

} // namespace

std::string verdict(const Report &report) {
  size_t errors = llvm::count_if(report.findings, [&](const Finding &finding) {
    return report.isError(finding);
  });
  size_t warnings = report.findings.size() - errors + report.warnings.size();
  std::vector<std::string> parts;
  if (report.proof && report.proof->isDemanded)
    parts.push_back(toString(report.proof->verdict).str());
  if (errors)
    parts.push_back(counted(errors, "error"));
  else if (parts.empty())
    parts.emplace_back(exitStatus(report) == 0 ? "ok" : "incomplete");
  if (warnings)
    parts.push_back(counted(warnings, "warning"));
  return llvm::join(parts, ", ");
}

std::string describeWork(const Report &report) {
  std::vector<std::string> parts;
  if (report.filesLinted)
    parts.push_back("linted " + counted(*report.filesLinted, "file"));
  if (report.filesChecked)
    parts.push_back("checked " + counted(*report.filesChecked, "file"));
  if (report.functionsChecked)
    parts.push_back("checked " + counted(*report.functionsChecked, "function"));
  if (report.programs)
    parts.push_back(
        "checked " + counted(*report.programs, "program") +
        (report.engines.empty() ? "" : " on ") + listed(report.engines) +
        (report.engines.size() == 1 ? " alone, so nothing was compared" : ""));
  if (report.trials)
    llvm::append_values(parts, describeComparison(report),
                        describeUntried(*report.trials),
                        describeSetAside(*report.trials));
  if (report.proof && report.proof->verdict == Proof::Verdict::Proved)
    parts.insert(report.proof->isDemanded ? parts.begin() : parts.end(),
                 describeProof(*report.proof));
  llvm::SmallVector<std::string> skipped;
  for (const SkippedEngine &engine : report.skipped)
    if (!llvm::is_contained(skipped, engine.engine))
      skipped.push_back(engine.engine);
  if (!skipped.empty())
    parts.push_back(listed(skipped) + " could not run");
  if (report.known)
    parts.push_back(counted(report.known, "known finding") + " left out");
  llvm::erase(parts, "");
  return llvm::join(parts, "; ");
}

} // namespace bittrue
