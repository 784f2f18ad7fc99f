// Gathers the undefined behaviour that the user's C++ shows on inputs where the
// IR has none, and makes a finding of each rule at each place.
#pragma once

#include "check/Session.h"

namespace bittrue {

class CppFaults {
public:
  /// Takes any outcome of the user's C++ on a trial that the interpreter
  /// finished. True if that is all there is to say of the trial.
  bool add(Session &session, const Trial &trial, std::optional<uint64_t> sample,
           const Outcome &outcome);

  /// Each with its smallest input. A signed overflow is a warning, unless the
  /// C++ needs it to give a wrong answer.
  std::vector<Finding> explain(const Session &session) const;

private:
  struct Group {
    Finding finding;
    Evidence evidence;
  };
  std::vector<Group> groups;
};

} // namespace bittrue
