#include "fuzz/programs/SourceEngine.h"

#include "llvm/ADT/STLExtras.h"

namespace bittrue {
namespace {

Tensor toTensor(const ast::Cells &cells, const Port &port, const Shape &shape) {
  Tensor tensor(port.type, shape);
  for (auto [index, cell] : llvm::enumerate(cells)) {
    if (port.type.width > 64) {
      tensor.setBits(index, cell);
      continue;
    }
    uint64_t magnitude = cell.backend().limbs()[0];
    tensor.setWord(index, cell.backend().sign() ? -magnitude : magnitude);
  }
  return tensor;
}

class SourceEngine : public Engine {
public:
  SourceEngine(ast::Evaluator evaluator, std::vector<Port> outputs)
      : evaluator(std::move(evaluator)), outputs(std::move(outputs)) {}

  llvm::Expected<std::vector<Outcome>>
  run(llvm::ArrayRef<Trial> trials) override {
    return runAll(trials, /*isInOrder=*/false, /*goesOn=*/false);
  }
  llvm::Expected<std::vector<Outcome>> runCalls(llvm::ArrayRef<Trial> calls,
                                                bool goesOn) override {
    return runAll(calls, /*isInOrder=*/true, goesOn);
  }

private:
  llvm::Expected<std::vector<Outcome>> runAll(llvm::ArrayRef<Trial> trials,
                                              bool isInOrder, bool goesOn) {
    std::vector<Outcome> outcomes;
    for (const Trial &trial : trials) {
      llvm::Expected<ast::Evaluation> evaluation =
          evaluate(evaluator, trial, ast::Evaluator::defaultTrips,
                   std::exchange(goesOn, isInOrder));
      if (!evaluation)
        return evaluation.takeError();
      outcomes.push_back(toOutcome(*evaluation, trial));
    }
    return outcomes;
  }

  Outcome toOutcome(const ast::Evaluation &evaluation,
                    const Trial &trial) const {
    using enum ast::Evaluation::Status;
    Outcome outcome;
    const ast::Operation &top = evaluator.module().top();
    llvm::SmallVector<const Shape *> shapes;
    for (const ast::Declaration &result : top.results)
      shapes.push_back(&result.shape);
    for (auto [parameter, given] : llvm::zip(top.parameters, trial))
      if (parameter.isTensor())
        shapes.push_back(parameter.isDynamic() ? &given.shape()
                                               : &parameter.shape);
    for (auto [cells, port, shape] :
         llvm::zip(evaluation.outputs, outputs, shapes))
      outcome.outputs.push_back(toTensor(cells, port, *shape));
    if (evaluation.status == Finished)
      return outcome;
    bool isUndefined = evaluation.status == Undefined;
    outcome.status =
        isUndefined ? Outcome::Status::Undefined : Outcome::Status::OverBudget;
    outcome.finding = Finding{.kind = isUndefined ? Finding::Kind::Undefined
                                                  : Finding::Kind::Timeout,
                              .rule = "source",
                              .message = "in the source, " + evaluation.reason};
    return outcome;
  }

  ast::Evaluator evaluator;
  std::vector<Port> outputs;
};

} // namespace

llvm::Expected<ast::Evaluation> evaluate(ast::Evaluator &evaluator,
                                         const Trial &trial, uint64_t trips,
                                         bool goesOn) {
  std::vector<ast::Cells> arguments;
  llvm::SmallVector<Shape, 8> shapes;
  for (const Tensor &tensor : trial) {
    shapes.push_back(tensor.shape());
    ast::Cells &cells = arguments.emplace_back(tensor.size());
    for (auto [index, cell] : llvm::enumerate(cells))
      cell = tensor.bits(index);
  }
  return evaluator.run(std::move(arguments), trips, shapes, goesOn);
}

llvm::Expected<std::unique_ptr<Engine>>
makeSourceEngine(const Program &program) {
  llvm::Expected<ast::Evaluator> evaluator =
      ast::Evaluator::create(program.source);
  if (!evaluator)
    return evaluator.takeError();
  Signature signature = signatureOf({evaluator->module(), program.manner});
  return std::make_unique<SourceEngine>(std::move(*evaluator),
                                        signature.outputs());
}

} // namespace bittrue
