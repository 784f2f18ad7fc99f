#include "prove/Obligations.h"

#include "data/Float.h"
#include "data/Json.h"
#include "data/Number.h"
#include "data/PortFlag.h"
#include "prove/run/Cells.h"

namespace bittrue::prove {

/// After so many, the others are not worth their steps.
constexpr size_t mostResisting = 3;
/// The first few get a long look, since others are mostly of their kind.
constexpr size_t longGlances = 6;

bool Obligations::isOver() const {
  return !conclusion.counterexample.empty() ||
         resisting >= (isHypothetical ? 1 : mostResisting);
}

void Obligations::conclude(const Obligation &obligation,
                           const Decision &decision) {
  if (decision.kind == Answer::Kind::Never)
    return;
  std::string why = decision.obstacle;
  if (decision.kind == Answer::Kind::Found && !isHypothetical) {
    std::vector<Trial> trials;
    for (const Inputs &inputs : calls)
      trials.push_back(inputs.trialOf(decision.witness));
    Replay replay = problem.replay(trials);
    if (replay == Replay::Differs ||
        (replay == Replay::IsUndefined && problem.mustBeDefined)) {
      conclusion.counterexample = std::move(trials);
      return;
    }
    why = "the input that the prover found shows no error on the engines";
    if (replay == Replay::IsUndefined) {
      why = "there are inputs on which it is not; see --range";
      if (trials.size() == 1)
        conclusion.worthTrying.push_back(trials.front());
    }
    // Other inputs may still show a difference.
    if (obligation.isOfReference) {
      isSomewhereUndefined = true;
      assumed = terms.both(assumed, terms.negation(obligation.condition));
    }
  }
  ++resisting;
  conclusion.obstacles.push_back(
      {"cannot show that " + obligation.claim.message + ": " + why,
       obligation.claim.location});
}

void Obligations::require(const Sum &breach, Claim claim, bool isOfReference) {
  if (breach.is(0) || isOver())
    return;
  if (isOfReference && isSomewhereUndefined) {
    assumed = terms.both(assumed, terms.intern(1 - breach));
    return;
  }
  Id condition = terms.both(terms.intern(breach), assumed);
  if (!condition || !seen.insert(condition).second)
    return;
  Obligation obligation{condition, claim(), isOfReference};
  if (budget.isSpent())
    return conclude(obligation, {.obstacle = budget.reason()});
  uint64_t steps = ++glances <= longGlances ? 1 << 22 : 1 << 12;
  Decision decision =
      decider.glance(terms[condition], std::min(steps, budget.left() / 8));
  if (decision.kind == Answer::Kind::Unknown)
    open.push_back(std::move(obligation));
  else
    conclude(obligation, decision);
}

void Obligations::settle() {
  for (auto [at, obligation] : llvm::enumerate(open))
    if (!isOver())
      conclude(obligation,
               decider.decide(terms[obligation.condition],
                              at + 1 == open.size() ? budget.left()
                                                    : budget.left() / 3 * 2));
  open.clear();
}

bool Obligations::isNever(const Sum &condition) {
  Sum breach = terms.both(condition, terms[assumed]);
  Decision decision = decider.glance(breach, 1 << 12);
  if (decision.kind == Answer::Kind::Unknown)
    decision = decider.decide(breach, budget.left() / 8);
  return decision.kind == Answer::Kind::Never;
}

std::optional<Results> Obligations::runSide(Runner &runner, size_t number) {
  terms.side = 1 << std::min<size_t>(number, 7);
  Values &values = runner.run->values;
  Results results =
      runner.run->call(argumentsFor(values, runner.side, calls.back()));
  if (!results.obstacle)
    requireDefined(runner, results, number == 0);
  if (results.obstacle || results.isDoomed) {
    settle();
    Note why = results.obstacle.value_or(
        Note{"no input takes it to its end", runner.side.kernel.location});
    conclusion.obstacles.push_back(
        {"cannot follow " + runner.side.name + ": " + why.message,
         why.location});
    return std::nullopt;
  }
  results.outputs = outputsOf(values, runner.side, problem.outputs,
                              std::move(results.outputs));
  return results;
}

void Obligations::requireDefined(const Runner &runner, Results &results,
                                 bool isReference) {
  auto claimAt = [&](const Location &location) {
    return Note{runner.side.name + " is always defined here", location};
  };
  for (const Hazard &hazard : results.hazards) {
    const interp::Site &site = runner.program.sites[hazard.site];
    // An assertion of the reference's says which inputs it is for.
    if (isReference && site.rule == "assertion" && !hazard.isOfFlaw) {
      assumed = terms.both(assumed, terms.negation(hazard.condition));
      conclusion.assumesAssertions = true;
    } else {
      require(
          terms[hazard.condition], [&] { return claimAt(site.location); },
          isReference);
    }
  }
  auto requireValues = [&](const Array &array, const Location &location) {
    for (const Value &cell : array.cells)
      if (const Flaws &flaws = Values::flawsOf(cell); flaws.any())
        require(
            terms[terms.either(flaws.poison, flaws.vague)],
            [&] { return claimAt(location); }, isReference);
  };
  if (isReference)
    for (auto [array, port] : llvm::zip(results.outputs, problem.outputs))
      requireValues(array, port.location);
  for (const auto &[format, arrays] : results.prints)
    for (const Array &array : arrays)
      requireValues(array, runner.side.kernel.location);
}

Sum Obligations::differs(Values &values, const Value &ours, ElementType type,
                         const Value &theirs, ElementType theirType,
                         double tolerance) {
  if (ours == theirs && type == theirType)
    return 0;
  bool goesByBits =
      type.isFloat() || (type.width == theirType.width &&
                         type.fraction == theirType.fraction && tolerance == 0);
  int fraction = std::max(type.fraction, theirType.fraction);
  auto scaled = [&](const Value &value, ElementType own) {
    return goesByBits ? values.low(value, type.width)
                      : values.number(value, own.width, own.isSigned) *
                            Int::power(fraction - own.fraction);
  };
  Sum first = scaled(ours, type);
  Sum gap = (first - scaled(theirs, theirType)).tidy();
  auto isOther = [&](const Sum &difference) {
    if (goesByBits)
      return 1 - terms.isCongruent(difference, 0, type.width);
    Int allowed(Number::fromDouble(tolerance).floor(fraction));
    return allowed == 0 ? 1 - terms.isZero(difference)
                        : terms.outside(difference, {-allowed, allowed});
  };
  Sum result = isOther(gap);
  if (!result.isConstant())
    if (auto plain =
            terms.expand(goesByBits ? terms.modulo(gap, type.width) : gap);
        plain && isOther(*plain).is(0))
      return 0;
  if (!type.isFloat() || result.is(0))
    return result;
  auto isNan = [&](const Value &value) {
    return terms.less(
        FloatFormat::of(type).infinity(),
        terms.wrap(values.low(value, type.width), type.width - 1, false));
  };
  Sum isFirstNan = isNan(ours);
  return terms.both(result, 1 - terms.both(isFirstNan, isNan(theirs)));
}

void Obligations::compare(Values &values, const Array &ours,
                          const Array &theirs, const Runner &other,
                          const std::string &name, const Location &location) {
  bool isCpp = other.side.isCpp || problem.sides.front().isCpp;
  if ((isCpp ? ours.cells.size() != theirs.cells.size()
             : ours.shape != theirs.shape) ||
      ((ours.type.isFloat() || theirs.type.isFloat()) &&
       (ours.type.kind != theirs.type.kind ||
        ours.type.width != theirs.type.width))) {
    ++resisting;
    return conclusion.obstacles.push_back(
        {"cannot compare " + name +
             ", which has another shape or another kind of number in " +
             other.side.name,
         location});
  }
  // Only a port says what its sign is.
  bool hasOtherSign =
      llvm::is_contained(
          llvm::map_range(problem.outputs, std::mem_fn(&Port::name)), name) &&
      !ours.type.isFloat() && ours.type.width == theirs.type.width &&
      ours.type.isSigned != theirs.type.isSigned;
  double tolerance = problem.exact.contains(name) ? 0 : problem.tolerance;
  for (size_t at = 0; at < ours.cells.size() && !isOver(); ++at) {
    const Value &our = ours.cells[at], &their = theirs.cells[at];
    Id blank = Values::flawsOf(our).blank;
    if (blank == 1)
      continue;
    Sum breach = terms.either(
        differs(values, our, ours.type, their, theirs.type, tolerance),
        terms[values.isFlawed(their)]);
    require(terms.both(breach, 1 - terms[blank]), [&] {
      return Note{cellName(name, ours.shape, at) + " is the same in " +
                      other.side.name,
                  location};
    });
    if (hasOtherSign)
      require(
          terms.both(terms.less(values.number(our, ours.type.width, true), 0),
                     1 - terms[blank]),
          [&] {
            return Note{cellName(name, ours.shape, at) + " means the same in " +
                            other.side.name + ", where it has the other sign",
                        location};
          });
  }
}

void Obligations::compareGlobals(Runner &reference, Runner &other) {
  Values &values = reference.run->values;
  for (auto [ours, global] : llvm::enumerate(reference.program.globals)) {
    const auto &all = other.program.globals;
    auto theirs =
        std::ranges::find(all, global.publicName, &interp::Global::publicName);
    if (global.publicName.empty() || theirs == all.end())
      continue;
    ElementType type = global.contents.type();
    auto cellsOf = [&](const Store &store) {
      Array array{type, {int64_t(store.bytes() / storageBytes(type.width))}};
      for (int64_t at = 0; at < array.shape[0]; ++at)
        array.cells.push_back(
            readBits(values, store, at * storageBytes(type.width), type.width));
      return array;
    };
    compare(values, cellsOf(reference.run->global(ours)),
            cellsOf(other.run->global(theirs - all.begin())), other,
            "@" + global.publicName, reference.side.kernel.location);
  }
}

void Obligations::comparePrints(Runner &reference, const Results &ours,
                                Runner &other, const Results &theirs) {
  if (reference.side.isCpp || other.side.isCpp)
    return;
  const Location &location = reference.side.kernel.location;
  auto formatOf = [](const Runner &runner, int64_t index) {
    return index < 0 ? "" : runner.program.formats[index];
  };
  bool areAlike =
      llvm::equal(ours.prints, theirs.prints, [&](auto &a, auto &b) {
        return formatOf(reference, a.first) == formatOf(other, b.first) &&
               a.second.size() == b.second.size();
      });
  if (!areAlike)
    return require(1, [&] {
      return Note{other.side.name + " prints the same", location};
    });
  for (auto [our, their] : llvm::zip(ours.prints, theirs.prints))
    for (auto [a, b] : llvm::zip(our.second, their.second))
      compare(reference.run->values, a, b, other, "a print", location);
}

bool Obligations::call(llvm::MutableArrayRef<Runner> runners) {
  Runner &reference = runners.front();
  Values &values = reference.run->values;
  calls.emplace_back(values, problem.arguments);
  std::optional<Results> ours = runSide(reference, 0);
  for (size_t number = 1; ours && number < runners.size() && !isOver();
       ++number) {
    Runner &other = runners[number];
    if (std::optional<Results> theirs = runSide(other, number)) {
      for (auto [our, their, port] :
           llvm::zip(ours->outputs, theirs->outputs, problem.outputs))
        compare(values, our, their, other, port.name, port.location);
      compareGlobals(reference, other);
      comparePrints(reference, *ours, other, *theirs);
    }
    settle();
  }
  settle();
  if (values.isConfused && conclusion.isProved())
    conclusion.obstacles.push_back({"an output has no value where paths meet",
                                    reference.side.kernel.location});
  return conclusion.isProved();
}

} // namespace bittrue::prove
