// The prover's terms as an engine: one symbolic run, whose results are then
// worked out for each trial. So all that tests an engine can test the terms.
#pragma once

#include "check/Session.h"
#include "interp/compile/Compile.h"
#include "prove/run/Memory.h"
#include "prove/run/Run.h"
#include "prove/solve/Decider.h"
#include "sim/Engine.h"

#include "llvm/ADT/Sequence.h"

namespace bittrue::prove {

class SymbolicEngine : public Engine {
public:
  struct Options {
    /// How many arguments, from the first on, are plain numbers in the run.
    size_t pinned = 0;
    /// Whether the solvers must also find each output, and no other value.
    bool solves = false;
  };
  SymbolicEngine(Kernel kernel, Options options)
      : kernel(std::move(kernel)), options(options) {}

  /// What the run cannot follow is an Unsupported.
  llvm::Expected<std::vector<Outcome>>
  run(llvm::ArrayRef<Trial> trials) override {
    auto programs = interp::compile(kernel, /*withLanes=*/false, nullptr);
    if (!programs)
      return programs.takeError();
    std::vector<Outcome> outcomes;
    while (!trials.empty()) {
      auto alike = trials.take_while([&](const Trial &trial) {
        return shapesOf(trial) == shapesOf(trials.front()) &&
               llvm::all_of(llvm::seq(options.pinned), [&](size_t at) {
                 return trial[at].bytes() == trials.front()[at].bytes();
               });
      });
      if (llvm::Error error = runAlike(programs->single, alike, outcomes))
        return error;
      trials = trials.drop_front(alike.size());
    }
    return outcomes;
  }

private:
  llvm::Error runAlike(const interp::Program &program,
                       llvm::ArrayRef<Trial> trials,
                       std::vector<Outcome> &outcomes) {
    Terms terms;
    Budget budget(options.solves ? UINT64_MAX : 1 << 22);
    Decider decider(terms, budget, 1);
    Run run(terms, program, budget, [](Id) { return true; });
    std::vector<Array> arguments;
    std::vector<Sum> inputs;
    for (auto [at, tensor] : llvm::enumerate(trials.front())) {
      Array &array = arguments.emplace_back(arrayOf(run.values, tensor));
      ElementType type = tensor.type();
      if (at >= options.pinned)
        for (Value &cell : array.cells)
          cell = run.values.make(
              inputs.emplace_back(terms.input(Interval::ofType(
                  type.width, type.isSigned && !type.isFloat()))),
              type.width);
    }
    Results results = run.call(arguments);
    if (results.obstacle)
      return unsupported({}, results.obstacle->message);

    // The first root says whether it is undefined. Then each cell has its
    // number, and whether it is blank.
    std::vector<Sum> roots = {0};
    Id undefined = results.isDoomed;
    for (const Hazard &hazard : results.hazards)
      undefined = terms.either(undefined, hazard.condition);
    for (const Array &array : results.outputs)
      for (const Value &cell : array.cells) {
        const Flaws &flaws = Values::flawsOf(cell);
        undefined =
            terms.either(undefined, terms.either(flaws.poison, flaws.vague));
        roots.push_back(run.values.number(cell, array.type.width, false));
        roots.push_back(terms[flaws.blank]);
      }
    roots[0] = terms[undefined];
    Cone cone(terms, roots);
    for (const Trial &trial : trials) {
      Assignment given = assign(trial, inputs);
      cone.evaluate(given);
      if (!cone.isComputable)
        return unsupported({}, "a call has no known value");
      Outcome &outcome = outcomes.emplace_back(read(results, roots, cone));
      if (options.solves && outcome.finished() &&
          !isSolved(terms, decider, given, roots[1], cone.valueOf(roots[1])))
        outcome.status = Outcome::Status::Failed;
    }
    return llvm::Error::success();
  }

  Assignment assign(const Trial &trial, llvm::ArrayRef<Sum> inputs) const {
    Assignment given;
    for (const Tensor &tensor : llvm::drop_begin(trial, options.pinned))
      for (size_t cell = 0; cell < tensor.size(); ++cell)
        given[inputs.consume_front().atom()] = Int(
            tensor.type().isFloat() ? tensor.bits(cell) : tensor.integer(cell));
    return given;
  }

  static Outcome read(const Results &results, llvm::ArrayRef<Sum> roots,
                      const Cone &cone) {
    if (cone.valueOf(roots.consume_front()) != 0)
      return {Outcome::Status::Undefined};
    Outcome outcome;
    for (const Array &array : results.outputs) {
      Tensor &tensor = outcome.outputs.emplace_back(array.type, array.shape);
      for (size_t cell = 0; cell < tensor.size(); ++cell) {
        tensor.setBits(cell, cone.valueOf(roots.consume_front()).big());
        if (cone.valueOf(roots.consume_front()) != 0)
          tensor.markUnwritten(cell);
      }
    }
    return outcome;
  }

  static bool isSolved(Terms &terms, Decider &decider, const Assignment &given,
                       const Sum &output, const Int &value) {
    Sum isGiven = 1;
    for (const auto &[input, number] : given)
      isGiven = terms.both(isGiven, terms.isZero(terms.sumOf(input) - number));
    auto answer = [&](const Sum &condition) {
      return decider.decide(terms.both(isGiven, condition), 1 << 28).kind;
    };
    Sum isRight = terms.isZero(output - value);
    return answer(isRight) == Answer::Kind::Found &&
           answer(1 - isRight) == Answer::Kind::Never;
  }

  Kernel kernel;
  Options options;
};

} // namespace bittrue::prove
