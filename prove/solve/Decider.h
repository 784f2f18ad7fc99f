// Says whether a condition can hold, by the cheapest means that tells.
#pragma once

#include "prove/solve/Lowering.h"
#include "prove/terms/Budget.h"
#include "sim/worker/Worker.h"

namespace bittrue::prove {

struct Decision {
  using Kind = Answer::Kind;
  Kind kind = Kind::Unknown;
  /// If Found: the condition has been evaluated on it, and holds.
  Assignment witness = Assignment();
  /// If Unknown: a clause.
  std::string obstacle = {};
};

class Decider {
public:
  Decider(Terms &terms, Budget &budget, unsigned threads)
      : terms(terms), budget(budget), threads(threads) {}

  /// Only tries some inputs, for about that many steps.
  Decision glance(const Sum &condition, uint64_t steps);
  /// Takes up to about that many steps.
  Decision decide(const Sum &condition, uint64_t steps);

private:
  struct Attempt;
  bool solve(Attempt &attempt, Abstraction abstraction, uint64_t steps);
  bool enumerate(Attempt &attempt, uint64_t steps);
  bool conclude(Attempt &attempt, const Lowered &lowered, const Answer &answer);
  Answer ask(const Query &query, uint64_t steps);

  Terms &terms;
  Budget &budget;
  unsigned threads;
  std::unique_ptr<Worker> worker;
  /// Why the worker gave no answer, once that has happened.
  std::string breakdown;
  /// By the gates: the answer, and the limit under which it was given.
  std::map<std::vector<Gate>, std::pair<Answer, uint64_t>> answers;
};

} // namespace bittrue::prove
