#include "check/Files.h"

#include "check/baseline/Gaps.h"
#include "report/Summary.h"

#include <filesystem>
#include <thread>

namespace bittrue {

llvm::Expected<std::vector<std::string>>
expandFolders(llvm::ArrayRef<std::string> paths) {
  namespace fs = std::filesystem;
  std::vector<std::string> files;
  std::set<fs::path> seen;
  for (const std::string &path : paths) {
    std::set<std::string> found;
    std::error_code failure;
    if (!llvm::sys::fs::is_directory(path))
      found = {path};
    else
      for (fs::recursive_directory_iterator entry(path, failure), end;
           !failure && entry != end; entry.increment(failure))
        if (llvm::is_contained(
                {".mlir", ".tflite", ".onnx"},
                llvm::StringRef(entry->path().extension().native())) &&
            !llvm::sys::fs::is_directory(entry->path().string()))
          found.insert(entry->path());
    if (failure)
      return refuse({path}, "cannot read the folder: " + failure.message());
    if (found.empty())
      return refuse({path}, "the folder has no .mlir, .tflite or .onnx file");
    for (const std::string &file : found)
      if (seen.insert(fs::absolute(file, failure).lexically_normal()).second)
        files.push_back(file);
  }
  return files;
}

/// All is proved only if each is.
static void addProof(Report &all, const Proof &one) {
  using enum Proof::Verdict;
  if (!all.proof)
    all.proof = {all.filesChecked || !all.skipped.empty() ? Unknown : Proved,
                 one.isDemanded};
  Proof &proof = *all.proof;
  if (proof.verdict != Refuted && one.verdict != Proved)
    proof.verdict = one.verdict;
  llvm::append_range(proof.obstacles, one.obstacles);
  for (auto part : {&Proof::claims, &Proof::assumptions})
    for (const std::string &words : one.*part)
      if (!llvm::is_contained(proof.*part, words))
        (proof.*part).push_back(words);
}

static void absorb(Report &all, Report one, const std::string &file) {
  llvm::append_range(all.findings, one.findings);
  llvm::append_range(all.warnings, one.warnings);
  noteUndefinedKernel(one, file);
  if (exitStatus(one) == 3 && one.skipped.empty() &&
      !(one.proof && one.proof->isDemanded))
    one.skipped.push_back(
        {"interp", one.trials && one.trials->overBudget && !one.trials->compared
                       ? "every input is over budget"
                       : describeWork(one)});
  for (SkippedEngine &engine : one.skipped) {
    if (engine.location.file.empty())
      engine.location.file = file;
    all.skipped.push_back(std::move(engine));
  }
  if (one.proof || (all.proof && !one.filesLinted))
    addProof(all, one.proof.value_or(Proof()));
  llvm::append_range(all.cutShort, one.cutShort);
  all.sources.merge(one.sources);
  if (one.filesLinted)
    all.filesLinted = all.filesLinted.value_or(0) + 1;
  if (!one.trials)
    return;
  // Only what ran on every file is said to have run.
  if (!all.trials)
    all.engines = one.engines;
  std::erase_if(all.engines, [&](const std::string &name) {
    return !llvm::is_contained(one.engines, name);
  });
  TrialCounts sum = all.trials.value_or(TrialCounts());
  all.trials = {.compared = sum.compared + one.trials->compared,
                .undefined = sum.undefined + one.trials->undefined,
                .overBudget = sum.overBudget + one.trials->overBudget,
                .seed = sum.seed ? sum.seed : one.trials->seed};
  all.filesChecked = all.filesChecked.value_or(0) + 1;
}

static Report reportOf(llvm::Expected<Report> result, const std::string &file) {
  Report report;
  llvm::handleAllErrors(
      std::move(result).moveInto(report), [&](const LocatedError &error) {
        report.skipped.push_back(
            {file, error.text, error.location, /*isRefusal=*/true});
      });
  return report;
}

void addToReport(Report &all, llvm::Expected<Report> one,
                 const std::string &file) {
  absorb(all, reportOf(std::move(one), file), file);
}

Report reportOnAll(
    llvm::ArrayRef<std::string> files, unsigned jobs,
    llvm::function_ref<llvm::Expected<Report>(const std::string &)> examine) {
  std::vector<Report> reports(files.size());
  std::atomic<size_t> next = 0;
  auto work = [&] {
    for (size_t index; (index = next++) < files.size();)
      reports[index] = reportOf(examine(files[index]), files[index]);
  };
  {
    std::vector<std::jthread> threads;
    while (threads.size() + 1 < std::min<size_t>(jobs, files.size()))
      threads.emplace_back(work);
    work();
  }
  Report all;
  for (auto [report, file] : llvm::zip(reports, files))
    absorb(all, std::move(report), file);
  return all;
}

} // namespace bittrue
