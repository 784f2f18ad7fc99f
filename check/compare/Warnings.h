// Collects the warnings of trials that finished.
#pragma once

#include "check/Session.h"

namespace bittrue {

class Warnings {
public:
  /// Keeps the first of each rule at each place.
  void add(const Session &session, const Trial &trial,
           std::optional<uint64_t> sample, const Outcome &outcome) {
    for (const Finding &warning : outcome.warnings) {
      if (!known.emplace(warning.location, warning.rule).second)
        continue;
      Finding &finding = findings.emplace_back(warning);
      // A systolic array has hundreds, on an input of many cells.
      if (findings.size() > 8)
        continue;
      finding.example = makeExample(session, trial);
      finding.example->sample = session.samples > 1 ? sample : std::nullopt;
    }
  }

  std::vector<Finding> findings;

private:
  std::set<std::pair<Location, std::string>> known;
};

} // namespace bittrue
