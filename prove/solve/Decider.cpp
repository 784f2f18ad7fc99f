#include "prove/solve/Decider.h"

#include "prove/solve/Parities.h"
#include "prove/solve/Search.h"

#include "llvm/ADT/STLExtras.h"

namespace bittrue::prove {

// A step is about 20 ns. In those: a unit of Z3's, the start of a query, a gate
// given to Z3 for each of its bits, and a native compile.
constexpr uint64_t stepsPerUnit = 12, querySteps = 1 << 16, stepsPerBit = 16;
constexpr uint64_t compileSteps = 1 << 21, compileStepsPerGate = 1 << 13;
/// So many gates run natively in a step.
constexpr uint64_t gatesPerStep = 2048;
constexpr unsigned mostEnumeratedBits = 40;

struct Decider::Attempt {
  const Sum &condition;
  Cone cone;
  uint64_t end;
  Decision decision = {};

  uint64_t left() const { return end - std::min(stepsTaken, end); }
};

Answer Decider::ask(const Query &query, uint64_t steps) {
  auto known = answers.find(query.gates);
  if (known != answers.end() &&
      (known->second.first.kind != Answer::Kind::Unknown ||
       known->second.second >= query.limit))
    return known->second.first;
  if (!worker)
    if (llvm::Error error = Worker::start("solver").moveInto(worker)) {
      breakdown = toString(std::move(error));
      return {};
    }
  worker->send(protocol::Kind::Solve, wire::encode(query));
  // Z3 counts some of its work too lightly.
  auto reply = worker->receive(TimeLimit(1500 + steps / 10'000));
  Answer answer;
  if (!reply || reply->kind != protocol::Kind::Done ||
      !wire::Reader(reply->payload).read(answer)) {
    breakdown = "the solver " + toString(worker->stop());
    worker.reset();
    stepsTaken += steps;
    answer = {};
  }
  stepsTaken += query.threads ? steps : querySteps + answer.used * stepsPerUnit;
  answers[query.gates] = {answer, query.limit};
  return answer;
}

bool Decider::conclude(Attempt &attempt, const Lowered &lowered,
                       const Answer &answer) {
  if (answer.kind == Answer::Kind::Never)
    attempt.decision.kind = answer.kind;
  if (answer.kind != Answer::Kind::Found)
    return answer.kind == Answer::Kind::Never;
  std::vector<std::pair<Sum, Int>> targets;
  for (auto [meaning, words] : llvm::zip(lowered.meanings, answer.inputs)) {
    Int value;
    for (uint64_t word : llvm::reverse(words))
      value = (value << 64) + word;
    targets.emplace_back(meaning, value + meaning.range.low);
  }
  // What is an input itself has the first say.
  Assignment witness;
  for (bool isAtom : {true, false})
    for (const auto &[meaning, value] : targets)
      if ((meaning.atom() != 0) == isAtom)
        steerToward(terms, meaning, value, witness);
  attempt.cone.evaluate(witness);
  if (!attempt.cone.isComputable ||
      attempt.cone.valueOf(attempt.condition) == 0)
    return false;
  attempt.decision = {Answer::Kind::Found, std::move(witness)};
  return true;
}

bool Decider::solve(Attempt &attempt, Abstraction abstraction, uint64_t steps) {
  steps = std::min(steps, attempt.left());
  if (steps < 4 * attempt.cone.size && !abstraction.depth)
    return false;
  Lowered lowered = lower(terms, attempt.condition, abstraction, false);
  uint64_t bits = 0;
  for (const Gate &gate : lowered.gates)
    bits += gate.width * (gate.op == Gate::Op::Multiply ? gate.width / 4 + 1
                          : gate.op == Gate::Op::Pick   ? gate.operands.size()
                                                        : 1);
  if (steps < querySteps + bits * stepsPerBit &&
      !answers.contains(lowered.gates))
    return false;
  return conclude(attempt, lowered,
                  ask({lowered.gates, 0, steps / stepsPerUnit}, steps));
}

bool Decider::enumerate(Attempt &attempt, uint64_t steps) {
  unsigned bits = 0;
  for (AtomId id : attempt.cone.inputs)
    bits += terms.atom(id).range.span().length();
  if (bits > mostEnumeratedBits)
    return false;
  steps = std::min(steps, attempt.left());
  Lowered lowered = lower(terms, attempt.condition, {}, true);
  uint64_t each = 0;
  for (const Gate &gate : lowered.gates) {
    using enum Gate::Op;
    bool isSlow = (gate.op == Divide || gate.op == Remainder) &&
                  lowered.gates[gate.operands[1]].op != Constant;
    if (gate.op != Constant)
      each += (gate.width > 64 ? gate.width : (gate.width + 31) / 32) *
              (isSlow || gate.op == Pick ? 16 : 1);
  }
  uint64_t cost =
      compileSteps + compileStepsPerGate * lowered.gates.size() +
      llvm::SaturatingMultiply(each, uint64_t{1} << bits) / gatesPerStep;
  if (lowered.isExact && cost <= steps)
    return conclude(attempt, lowered,
                    ask({lowered.gates, threads, UINT64_MAX}, cost));
  auto found = tryEveryInput(terms, attempt.condition, attempt.cone, steps);
  if (found)
    attempt.decision = *found ? Decision{Answer::Kind::Found, **found}
                              : Decision{Answer::Kind::Never};
  return found.has_value();
}

Decision Decider::glance(const Sum &condition, uint64_t steps) {
  if (condition.isConstant())
    return {condition.is(0) ? Answer::Kind::Never : Answer::Kind::Found};
  Cone cone(terms, condition);
  if (auto all = tryEveryInput(terms, condition, cone, steps))
    return *all ? Decision{Answer::Kind::Found, **all}
                : Decision{Answer::Kind::Never};
  if (std::optional<Assignment> found = search(terms, condition, cone, steps))
    return {Answer::Kind::Found, std::move(*found)};
  return {};
}

Decision Decider::decide(const Sum &condition, uint64_t steps) {
  if (condition.isConstant())
    return glance(condition, 0);
  steps = std::min(steps, budget.left());
  Attempt attempt{condition, Cone(terms, condition), stepsTaken + steps};
  if (steps > 64 * attempt.cone.size &&
      isZeroByParities(lower(terms, condition, {}, false).gates,
                       std::min<uint64_t>(steps / 4, 1 << 25)))
    return {Answer::Kind::Never};
  const Abstraction ladder[] = {
      {0, true}, {2, true}, {6, true}, {{}, true}, {}};
  // Each round gives every way eight times the steps of the one before.
  for (uint64_t share = 1 << 19;; share *= 8) {
    bool isLast = 8 * share > attempt.left();
    if (enumerate(attempt, isLast ? steps : 64 * share))
      return attempt.decision;
    for (auto [at, abstraction] : llvm::enumerate(ladder))
      if (solve(attempt, abstraction,
                isLast ? attempt.left() /
                             std::min<size_t>(std::size(ladder) - at, 3)
                       : share))
        return attempt.decision;
    if (isLast)
      break;
  }
  return {.obstacle = breakdown.empty() ? budget.reason() : breakdown};
}

} // namespace bittrue::prove
