// The conditions that must never hold if one call is right, and their deciding.
#pragma once

#include "prove/Ports.h"
#include "prove/run/Run.h"
#include "prove/solve/Decider.h"

namespace bittrue::prove {

/// A side with its program and its state.
struct Runner {
  const Side &side;
  interp::Program program;
  std::unique_ptr<Run> run = nullptr;
};

class Obligations {
public:
  /// With `isHypothetical` the state is not known to be reachable, so that an
  /// input that breaks an obligation is only an obstacle.
  Obligations(const Problem &problem, Terms &terms, Budget &budget,
              Decider &decider, bool isHypothetical)
      : problem(problem), terms(terms), budget(budget), decider(decider),
        isHypothetical(isHypothetical) {}

  /// Makes one more call on every side, and says whether all is proved so far.
  bool call(llvm::MutableArrayRef<Runner> runners);
  /// Whether it cannot hold on the inputs that count.
  bool isNever(const Sum &condition);

  Conclusion conclusion;

private:
  struct Obligation {
    Id condition;
    /// A clause that says what is to be shown, and its place.
    Note claim;
    bool isOfReference = false;
  };
  using Claim = llvm::function_ref<Note()>;

  bool isOver() const;
  void require(const Sum &breach, Claim claim, bool isOfReference = false);
  void settle();
  void conclude(const Obligation &obligation, const Decision &decision);
  std::optional<Results> runSide(Runner &runner, size_t number);
  void requireDefined(const Runner &runner, Results &results, bool isReference);
  Sum differs(Values &values, const Value &ours, ElementType type,
              const Value &theirs, ElementType theirType, double tolerance);
  void compare(Values &values, const Array &ours, const Array &theirs,
               const Runner &other, const std::string &name,
               const Location &location);
  void compareGlobals(Runner &reference, Runner &other);
  void comparePrints(Runner &reference, const Results &ours, Runner &other,
                     const Results &theirs);

  const Problem &problem;
  Terms &terms;
  Budget &budget;
  Decider &decider;
  bool isHypothetical;
  std::vector<Inputs> calls;
  /// Holds for the inputs that count.
  Id assumed = 1;
  bool isSomewhereUndefined = problem.isSomewhereUndefined;
  /// Those that a glance has not decided.
  std::vector<Obligation> open;
  llvm::DenseSet<Id> seen;
  size_t glances = 0, resisting = 0;
};

} // namespace bittrue::prove
