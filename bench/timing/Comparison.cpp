#include "bench/timing/Comparison.h"

namespace bittrue::timing {

static llvm::StringRef stageThatGrewMost(const Timing &now,
                                         const Timing &saved) {
  llvm::StringRef name;
  double most = 0;
  for (const auto &[stage, times] : now.stages) {
    if (!saved.stages.contains(stage))
      continue;
    double growth = median(times) - median(saved.stages.at(stage));
    if (growth > most)
      std::tie(name, most) = std::pair(stage, growth);
  }
  return name;
}

size_t Comparison::count(Verdict verdict) const {
  return llvm::count_if(changes, [&](const auto &each) {
    return each.second.verdict == verdict;
  });
}

llvm::Error checkComparable(const Setting &now, const Setting &saved,
                            llvm::StringRef file) {
  auto differs = [&](const char *what, const std::string &then,
                     const std::string &instead, const char *advice) {
    return refuse({file.str()}, llvm::Twine("the saved run is of another ") +
                                    what + "; " + advice + "\nsaved: " + then +
                                    "\nnow:   " + instead);
  };
  if (now.kernel != saved.kernel)
    return differs("kernel", saved.kernel, now.kernel,
                   "save a run of this one");
  if (now.input != saved.input)
    return differs("input", saved.origin + ", hash " + saved.input,
                   now.origin + ", hash " + now.input,
                   "give the same --input, or the same --seed and --range");
  if (now.processor != saved.processor)
    return differs("processor", saved.processor, now.processor,
                   "save a run on this machine");
  if (now.csim != saved.csim && !now.csim.empty() && !saved.csim.empty())
    return differs("C-sim", saved.csim, now.csim,
                   "give the same --hls-source and --hls-include");
  return llvm::Error::success();
}

llvm::Expected<Comparison> compareRuns(const Timings &now, const Timings &saved,
                                       llvm::StringRef file, double threshold) {
  std::vector<double> drifts;
  std::map<std::string, std::pair<const Timing *, const Timing *>> common;
  for (const auto &[name, timing] : now) {
    const auto *before = saved.find(name);
    if (before == saved.end())
      continue;
    if (name.starts_with(yardstickGroup))
      drifts.push_back(median(timing.total) / median(before->second.total));
    else
      common[name] = {&timing, &before->second};
  }
  if (drifts.empty())
    return refuse({file.str()}, "the saved run has lost its yardsticks, which "
                                "tell how fast the machine was; save it anew");
  if (llvm::none_of(llvm::make_first_range(common), [](llvm::StringRef name) {
        return name.starts_with(callGroup);
      }))
    return refuse({file.str()},
                  "the saved run has timed none of these engines "
                  "and levels; give the same --engines and --opt");

  auto [least, greatest] = std::ranges::minmax(drifts);
  Comparison comparison{file.str(), {threshold, least, greatest}};
  for (const auto &[name, pair] : common) {
    auto [after, before] = pair;
    comparison.changes[name] = {
        median(before->total), median(after->total),
        judge(after->total, before->total, comparison.allowance),
        stageThatGrewMost(*after, *before)};
  }
  return comparison;
}

Comparison confirm(const Comparison &earlier, Comparison later) {
  later.measurements = earlier.measurements + 1;
  auto isSuspect = [](const Change &change) {
    return change.verdict == Verdict::Slower ||
           change.verdict == Verdict::Unsure;
  };
  for (auto &[name, change] : later.changes) {
    auto found = earlier.changes.find(name);
    Change before = found == earlier.changes.end() ? Change() : found->second;
    change.timesSlower += before.timesSlower;
    if (isSuspect(before) && isSuspect(change))
      change.verdict = 2 * change.timesSlower > later.measurements
                           ? Verdict::Slower
                           : Verdict::Unsure;
    else if (before.verdict != change.verdict)
      change.verdict = Verdict::Same;
  }
  return later;
}

} // namespace bittrue::timing
