// Small inputs that show a fault, and each engine's answer to them.
#include "check/Session.h"

#include "data/Json.h"
#include "data/PortFlag.h"
#include "data/Print.h"
#include "data/Quantized.h"

namespace bittrue {

using Kind = Difference::Kind;

std::vector<Shape> shapesOf(const Trial &trial) {
  std::vector<Shape> shapes;
  for (const Tensor &argument : trial)
    shapes.push_back(argument.shape());
  return shapes;
}

TrialTest whereDefined(
    const Session &session, const Rival &rival,
    std::function<bool(const Trial &, const Outcome &, const Outcome &)>
        holds) {
  return [&session, &rival, holds](llvm::ArrayRef<Trial> trials) {
    std::vector<Outcome> expected = session.reference.run(trials);
    std::vector<Trial> defined;
    for (auto [trial, reference] : llvm::zip(trials, expected))
      if (reference.finished())
        defined.push_back(trial);
    std::vector<Outcome> outcomes = runOrSkip(*rival.engine, defined);
    std::vector<bool> shows;
    const Outcome *outcome = outcomes.data();
    for (auto [trial, reference] : llvm::zip(trials, expected)) {
      shows.push_back(reference.finished() &&
                      outcome->status != Outcome::Status::Skipped &&
                      holds(trial, reference, *outcome));
      outcome += reference.finished();
    }
    return shows;
  };
}

std::vector<bool> finishedElsewhere(const Session &session,
                                    llvm::ArrayRef<Trial> trials) {
  std::vector<bool> finishes(trials.size());
  if (!session.kernel.foreign || session.rivals.empty() ||
      session.rivals.front().hasFailed)
    return finishes;
  auto &engine = static_cast<CsimEngine &>(*session.rivals.front().engine);
  engine.limitSteps(session.reference.options.maxSteps / 64);
  for (auto [index, trial] : llvm::enumerate(trials))
    finishes[index] = runOrSkip(engine, trial).front().finished();
  engine.limitSteps(UINT64_MAX);
  return finishes;
}

std::optional<Trial> smallest(const Session &session,
                              llvm::ArrayRef<Trial> trials,
                              const TrialTest &symptom) {
  auto firstFailing =
      [&](llvm::ArrayRef<Trial> candidates) -> std::optional<size_t> {
    std::vector<bool> shows = symptom(candidates);
    auto first = llvm::find(shows, true);
    return first == shows.end() ? std::nullopt
                                : std::optional<size_t>(first - shows.begin());
  };
  std::optional<size_t> first = firstFailing(trials);
  if (!first)
    return std::nullopt;
  const Trial &trial = trials[*first];
  if (!session.shrinker || session.sampleOf(trial))
    return trial;
  constexpr uint64_t shrinkSteps = uint64_t{1} << 28;
  return session.shrinker->shrink(
      trial, firstFailing,
      std::min<uint64_t>(shrinkSteps / session.stepsPerTrial, 4000));
}

Finding mismatchIn(const Session &session, const Rival &rival,
                   const Port *port) {
  std::string what = port ? portName(*port) : "what is printed";
  if (session.kernel.foreign)
    return {.kind = Finding::Kind::Mismatch,
            .rule = "transformation-differs",
            .message = rival.usersCpp->cpp.files.front() + " and " +
                       session.kernel.location.file + " differ in " +
                       (port && port->isFed ? "how much they read of " : "") +
                       what,
            .location = port ? port->location : session.kernel.location};
  bool isEngine = rival.transformed.empty();
  return {.kind = Finding::Kind::Mismatch,
          .rule = isEngine ? "engines-differ" : "transformation-differs",
          .message = isEngine ? rival.name + " and interp differ in " + what
                              : rival.transformed + " changes " + what,
          .location = port ? port->location : session.kernel.location};
}

std::string cellOf(const Port *port, const Outcome &reference,
                   const Difference &at) {
  if (!port)
    return "print " + std::to_string(at.cell + 1);
  if (port->isFed)
    return "the items left in " + port->name;
  return at.kind == Kind::Shape
             ? "the shape of " + port->name
             : cellName(port->name, reference.outputs[at.output].shape(),
                        at.cell);
}

/// With the number itself where the text has too few digits to tell it.
static std::string shownAs(const Printed &printed) {
  std::string text = llvm::StringRef(formatPrinted(printed)).trim().str();
  if (printed.values.size() != 1 || printed.values[0].size() != 1 ||
      !printed.values[0].isWritten(0))
    return text;
  const Tensor &value = printed.values[0];
  std::optional<Number> read = Number::parse(text);
  if (read && value.type().isFloat() && !read->isNan() &&
      read->toFloat(value.type()) != value.bits(0))
    text += llvm::formatv(" (from {0})", toJson(value, 0));
  return text;
}

llvm::json::Value answerAt(const Outcome &outcome, const Difference &at) {
  if (!outcome.finished())
    return outcome.finding ? toString(outcome.finding->kind) : "not run";
  if (at.output == outcome.outputs.size())
    return at.cell < outcome.printed.size() ? shownAs(outcome.printed[at.cell])
                                            : "nothing";
  const Tensor &tensor = outcome.outputs[at.output];
  if (at.kind == Kind::Shape || at.cell >= tensor.size())
    return shapeName(tensor.shape());
  return toJson(tensor, at.cell);
}

static std::vector<NamedValue> inputsOf(const Session &session,
                                        const Trial &trial) {
  std::vector<NamedValue> inputs;
  for (auto [port, argument] :
       llvm::zip(session.kernel.declared.arguments, trial))
    inputs.push_back(showTensor(port, argument));
  return inputs;
}

Example makeExample(const Session &session, const Trial &trial,
                    const std::optional<Difference> &at) {
  Example example{inputsOf(session, trial)};
  if (session.samples > 1)
    example.sample = session.sampleOf(trial);
  if (!at || at->kind == Kind::Failure)
    return example;

  Outcome reference = std::move(session.reference.run(trial).front());
  bool isPrint = at->output == reference.outputs.size();
  std::vector<Port> outputs = session.kernel.declared.outputs();
  example.cell =
      cellOf(isPrint ? nullptr : &outputs[at->output], reference, *at);
  auto addAnswer = [&](llvm::StringRef engine, const Outcome &outcome) {
    example.answers.push_back({engine.str(), answerAt(outcome, *at)});
    if (outcome.finished() && !isPrint && at->kind != Kind::Shape)
      example.answers.back().real =
          realAt(outputs[at->output], outcome.outputs[at->output], at->cell);
  };
  addAnswer(session.reference.name(), reference);
  for (const Rival &rival : session.rivals)
    if (rival.compared && !rival.hasFailed)
      addAnswer(rival.name, runOrSkip(*rival.engine, trial).front());
  return example;
}

void addEarlier(const Session &session, llvm::ArrayRef<Trial> calls,
                Example &example) {
  constexpr size_t mostCells = 1 << 18;
  size_t cells = 0;
  for (const Trial &call : calls)
    for (const Tensor &argument : call)
      cells += argument.size() + 1;
  if (cells <= mostCells)
    for (const Trial &call : calls)
      example.earlier.push_back(inputsOf(session, call));
}

} // namespace bittrue
