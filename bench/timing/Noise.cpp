#include "bench/timing/Noise.h"

#include <algorithm>
#include <cmath>

namespace bittrue::timing {
namespace {

std::vector<double> inOrder(Times times) {
  std::vector<double> ordered = times;
  std::ranges::sort(ordered);
  return ordered;
}

double quantile(Times times, double fraction) {
  std::vector<double> ordered = inOrder(times);
  double place = fraction * (ordered.size() - 1), below = std::floor(place);
  return std::lerp(ordered[below], ordered[std::ceil(place)], place - below);
}

} // namespace

double median(Times times) { return quantile(times, 0.5); }

double spread(Times times) {
  return (quantile(times, 0.75) - quantile(times, 0.25)) / 2 / median(times);
}

bool exceeds(Times times, Times others, double factor) {
  // The normal distribution leaves 1% beyond this many deviations.
  constexpr double sure = 2.326;
  std::vector<double> ordered = inOrder(others);
  double wins = 0;
  for (double time : times) {
    auto ties = std::ranges::equal_range(ordered, time / factor);
    wins += (ties.begin() - ordered.begin()) + ties.size() / 2.0;
  }
  double pairs = static_cast<double>(times.size()) * others.size();
  double deviation = std::sqrt(pairs * (times.size() + others.size() + 1) / 12);
  return wins - 0.5 > pairs / 2 + sure * deviation;
}

Verdict judge(Times now, Times saved, const Allowance &allowance) {
  double margin = 1 + allowance.threshold;
  if (exceeds(now, saved, margin * std::max(allowance.greatestDrift, 1.0)))
    return Verdict::Slower;
  if (exceeds(now, saved, margin))
    return Verdict::Unsure;
  if (exceeds(saved, now, margin / std::min(allowance.leastDrift, 1.0)))
    return Verdict::Faster;
  return Verdict::Same;
}

} // namespace bittrue::timing
