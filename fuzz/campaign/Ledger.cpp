#include "fuzz/campaign/Ledger.h"

#include "fuzz/reduce/Experiment.h"
#include "sim/data/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace bittrue {

void Tally::add(const Tally &other) {
  programs += other.programs;
  ops += other.ops;
  trials += other.trials;
  for (const auto &[name, more] : other.engines) {
    Attendance &attendance = engines[name];
    if (more.skipped && (!attendance.skipped || more.index < attendance.index))
      std::tie(attendance.index, attendance.reason) =
          std::tie(more.index, more.reason);
    attendance.ran += more.ran;
    attendance.skipped += more.skipped;
  }
  for (const auto &[key, more] : other.failures) {
    Failures &known = failures[key];
    known.programs += more.programs;
    known.wanted = more.wanted;
    llvm::append_range(known.samples, more.samples);
    std::ranges::sort(known.samples, {}, &Sample::index);
    known.samples.resize(std::min<size_t>(known.samples.size(), known.wanted));
  }
}

std::vector<const Sample *> causesAmong(const Failures &failures) {
  std::vector<const Sample *> samples, causes;
  for (const Sample &sample : failures.samples)
    samples.push_back(&sample);
  std::ranges::sort(samples, {}, [](const Sample *sample) {
    return std::tuple(!sample->isReduced, sample->ops, sample->index);
  });
  for (const Sample *sample : samples) {
    auto isAlike = [&](const Sample *cause) {
      return !sample->isReduced || sample->tellingOps == cause->tellingOps ||
             std::ranges::find_first_of(sample->tellingOps,
                                        cause->tellingOps) !=
                 sample->tellingOps.end();
    };
    if (llvm::none_of(causes, isAlike))
      causes.push_back(sample);
  }
  return causes;
}

std::string fileStem(const Sample &sample) {
  const Finding &finding = sample.finding;
  std::string stem = finding.pass.empty()
                         ? finding.rule
                         : finding.pass + "-" + toString(finding.kind).str();
  llvm::erase_if(stem,
                 [](char each) { return !llvm::isAlnum(each) && each != '-'; });
  return stem + "-" + std::to_string(sample.index);
}

static void reportAttendance(const Tally &tally, Report &report) {
  for (const auto &[name, attendance] : tally.engines) {
    if (attendance.ran && name != "generator")
      report.engines.push_back(name);
    if (!attendance.ran)
      report.skipped.push_back({name, attendance.reason});
    else if (attendance.skipped)
      report.warnings.push_back({llvm::formatv(
          "{0} could not run {1} of {2} times, first on program {3}: {4}", name,
          attendance.skipped, attendance.ran + attendance.skipped,
          attendance.index, attendance.reason)});
  }
  std::ranges::sort(report.engines, {}, [](const std::string &name) {
    constexpr std::array order = {"source", "frontend", "interp", "jit",
                                  "csim"};
    return std::pair(llvm::find(order, name) - order.begin(), name);
  });
}

Report reportOf(const Tally &tally, llvm::StringRef reproducers) {
  Report report{.programs = tally.programs};
  reportAttendance(tally, report);
  for (const auto &[key, failures] : tally.failures) {
    std::vector<const Sample *> causes = causesAmong(failures);
    for (const Sample *sample : causes) {
      Finding &finding = report.findings.emplace_back(sample->finding);
      pointAtReproducer(
          finding, (reproducers + "/" + fileStem(*sample) + ".mlir").str());
      std::string origin = llvm::formatv(
          "{0} program {1}; {2} failed like this",
          sample->isReduced ? "reduced from" : "not yet reduced, this is",
          sample->index, counted(failures.programs, "program"));
      if (causes.size() > 1)
        origin += llvm::formatv(", perhaps from {0} causes", causes.size());
      finding.notes.push_back({origin});
    }
  }
  return report;
}

} // namespace bittrue
