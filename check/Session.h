// What one check has running, and what its trials have shown.
#pragma once

#include "check/Check.h"
#include "ir/lint/Lint.h"

namespace bittrue {

struct Session {
  const Kernel &kernel;
  Interpreter interpreter;
  Comparer comparer;
  std::vector<Rival> rivals = {};
  /// Null where no trial is generated, or none is to be shrunk.
  TrialSource *shrinker = nullptr;
  const Trial *given = nullptr;
  bool explains = true;
  /// The mean of the trials so far.
  uint64_t stepsPerTrial = 1;

  /// Trials that the interpreter did not finish, for one reason in one place.
  struct SetAside {
    Outcome::Status status;
    Finding finding;
    Evidence evidence;
  };
  std::vector<SetAside> setAside = {};

  /// Of the trials that it did finish.
  std::set<std::vector<Shape>> definedShapes = {};

  bool isGiven(const Trial &trial) const { return given && trial == *given; }
};

std::vector<Shape> shapesOf(const Trial &trial);

/// Turns what the session has seen into findings. Suspicions that a trial
/// proves become errors with an example; all come first in the result.
std::vector<Finding> explain(Session &session,
                             std::vector<Suspicion> suspicions,
                             const TrialCounts &counts);

/// The user's answers to the given input against the interpreter's `outcome`.
std::vector<Finding> checkAnswers(Session &session, const Outcome &outcome,
                                  llvm::ArrayRef<Answers> answers);

/// Says which of several trials show something.
using TrialTest = std::function<std::vector<bool>(llvm::ArrayRef<Trial>)>;

/// Holds where the interpreter finishes, the rival runs, and `holds` of the
/// trial, the interpreter's outcome and the rival's.
TrialTest whereDefined(
    const Session &session, const Rival &rival,
    std::function<bool(const Trial &, const Outcome &, const Outcome &)> holds);

/// The smallest trial found that shows the symptom, starting from the first of
/// `trials` that does. The user's own input stays as it is.
std::optional<Trial> smallest(const Session &session,
                              llvm::ArrayRef<Trial> trials,
                              const TrialTest &symptom);

/// That the rival differs in the port or, without one, in what is printed.
Finding mismatchIn(const Session &session, const Rival &rival,
                   const Port *port);
/// What an example calls the place of a difference, and an answer there.
std::string cellOf(const Port *port, const Outcome &reference,
                   const Difference &at);
llvm::json::Value answerAt(const Outcome &outcome, const Difference &at);

/// The trial's inputs and, with `at`, every engine's answer there.
Example makeExample(const Session &session, const Trial &trial,
                    const std::optional<Difference> &at = {});

} // namespace bittrue
