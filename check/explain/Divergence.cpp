#include "check/explain/Divergence.h"

#include "check/compare/Rival.h"
#include "data/Json.h"

#include <deque>

namespace bittrue {
namespace {

using OpKind = TracedOp::Kind;

/// How many events are held at once, and how often that window may move.
constexpr size_t window = 1 << 16, mostWindows = 4;
constexpr size_t mostSteps = 8;

Tensor scalarOf(ElementType type, const std::optional<BigInt> &bits) {
  Tensor tensor(type, {});
  if (bits)
    tensor.setBits(0, *bits);
  else
    tensor.markUnwritten(0);
  return tensor;
}

Step stepOf(const Trace &trace, const Event &event) {
  const TracedOp &op = trace.ops[event.op];
  Step step{op.location, op.source, op.name, op.label};
  for (const Event *level = &event; level; level = level->caller.get()) {
    const TracedOp &around = trace.ops[level->op];
    if (level != &event)
      step.context.push_back("@" + around.label + " called from " +
                             toString(around.location));
    for (auto [name, index] :
         llvm::reverse(llvm::zip(around.counters, level->counters)))
      step.context.push_back(name + " = " + std::to_string(index));
  }
  for (auto [type, bits] : llvm::zip(op.operandTypes, event.operands))
    step.operands.push_back(readingOf("", scalarOf(type, bits), 0));
  if (op.kind != OpKind::View)
    step.results.push_back(
        readingOf("interp", scalarOf(op.type, event.bits), 0));
  return step;
}

/// The trace that ends with event `last`.
std::optional<Trace> traceUpTo(const Kernel &kernel, const Trial &trial,
                               OutputCell cell, uint64_t last) {
  return trace(kernel, trial, cell,
               last + 1 - std::min<uint64_t>(last + 1, window), window);
}

/// A window of the trace beside what the other engine printed.
class Alignment {
public:
  explicit Alignment(Trace whole)
      : trace(std::move(whole)), theirs(trace.events.size()),
        differs(theirs.size()) {}

  llvm::Error compare(const Prober &prober, const Trial &trial) {
    llvm::StringMap<std::deque<size_t>> waiting;
    std::vector<Probe> probes;
    for (auto [index, event] : llvm::enumerate(trace.events))
      if (const TracedOp &op = trace.ops[event.op];
          op.kind <= OpKind::Load && !op.wasPoison)
        waiting["probe " + std::to_string(event.op)].push_back(index);
    for (const auto &[tag, events] : waiting) {
      const Event &first = trace.events[events.front()];
      probes.push_back({tag.str(), trace.ops[first.op].location, first.nth,
                        first.nth + events.size()});
    }
    if (probes.empty())
      return couldNotRun({}, "no scalar op leads to it");
    auto engine = prober(probes, trace);
    if (!engine)
      return engine.takeError();
    Outcome outcome = std::move(runOrSkip(**engine, trial).front());
    if (!outcome.finished())
      return couldNotRun({}, "the program does not run with probes in it");
    for (Printed &printed : outcome.printed)
      if (auto found = waiting.find(printed.format.value_or(""));
          found != waiting.end() && !found->second.empty()) {
        theirs[found->second.front()] = std::move(printed.values.front());
        found->second.pop_front();
      }
    for (auto [index, event] : llvm::enumerate(trace.events))
      differs[index] =
          theirs[index]
              ? !isSame(scalarOf(trace.ops[event.op].type, event.bits),
                        *theirs[index])
              : differingSource(event).has_value();
    return llvm::Error::success();
  }

  /// The first difference. After one that steers the run, the two engines'
  /// events no longer match.
  EventNumber first(bool mustSteer) const {
    for (auto [index, event] : llvm::enumerate(trace.events))
      if (differs[index] && (event.steers || !mustSteer))
        return trace.first + index;
    return std::nullopt;
  }

  bool isDifferent(EventNumber number) const {
    return number && trace.at(*number) && differs[*number - trace.first];
  }

  /// From `last` back along differences, the earliest first.
  std::deque<uint64_t> pathTo(uint64_t last) const {
    std::deque<uint64_t> path;
    for (EventNumber at = last; at; at = differingSource(*trace.at(*at)))
      path.push_front(*at);
    return path;
  }

  /// Whether all that the op was given is known to be the same.
  bool isOrigin(uint64_t number) const {
    const Event &event = *trace.at(number);
    return trace.ops[event.op].kind < OpKind::Load && !event.hasUnknownSource;
  }

  /// An operand with the same bits, which the other engine holds with the other
  /// sign.
  EventNumber resignedSource(uint64_t number) const {
    for (uint64_t source : trace.at(number)->sources)
      if (const Event *event = trace.at(source);
          event && theirs[source - trace.first]) {
        ElementType type = trace.ops[event->op].type;
        if (type.width > 1 && !type.isFloat() &&
            Number::of(scalarOf(type, event->bits), 0) !=
                Number::of(*theirs[source - trace.first], 0))
          return source;
      }
    return std::nullopt;
  }

  Step step(uint64_t number, llvm::StringRef name) const {
    Step made = stepOf(trace, *trace.at(number));
    // A store has no probe, so it shows the value that it was given.
    const Event &event = *trace.at(number);
    if (EventNumber source = differingSource(event);
        source && trace.ops[event.op].kind == OpKind::Store &&
        *source == event.sources.front() &&
        trace.at(*source)->bits == event.bits)
      number = *source;
    if (const std::optional<Tensor> &value = theirs[number - trace.first])
      made.results.push_back(readingOf(name, *value, 0));
    return made;
  }

  Trace trace;

private:
  /// C++ may hold a value in a wider type, and only an extension shows a sign.
  static bool isSame(const Tensor &ours, const Tensor &other) {
    ElementType left = ours.type(), right = other.type();
    if (left.isFloat() || right.isFloat() || left.fraction != right.fraction)
      return Number::of(ours, 0) == Number::of(other, 0);
    BigInt mask = (BigInt(1) << left.width) - 1;
    return (other.integer(0) & mask) == ours.bits(0);
  }

  EventNumber differingSource(const Event &event) const {
    for (uint64_t source : event.sources)
      if (isDifferent(source))
        return source;
    return std::nullopt;
  }

  std::vector<std::optional<Tensor>> theirs;
  std::vector<bool> differs;
};

llvm::Expected<std::vector<Step>>
stepsOfDivergence(const Kernel &kernel, const Trial &trial, OutputCell cell,
                  llvm::StringRef name, const Prober &prober,
                  uint64_t &omitted) {
  std::optional<Trace> traced = trace(kernel, trial, cell, 0, window);
  // Where nothing computed steers a long run, any part of it lines up.
  if (traced && !traced->isWhole && !traced->isSteered &&
      traced->target >= window)
    traced = traceUpTo(kernel, trial, cell, *traced->target);
  std::vector<Step> steps;
  EventNumber end = traced ? traced->target : std::nullopt;
  for (size_t round = 0; traced && round <= mostWindows; ++round) {
    Alignment both(std::move(*traced));
    if (llvm::Error error = both.compare(prober, trial))
      return error;
    // The op that was thought to be first is so.
    if (!steps.empty() && !both.isDifferent(end))
      return steps;
    if (EventNumber split = both.first(/*mustSteer=*/true);
        split && (split < end || !both.isDifferent(end)))
      end = split;
    if (!both.isDifferent(end))
      end = both.first(/*mustSteer=*/false);
    if (!end)
      return couldNotRun(
          {}, both.trace.isWhole
                  ? "every op that can be watched gives the same value"
                  : "the run is too long to follow");
    std::deque<uint64_t> path = both.pathTo(*end);
    end = both.trace.at(path.front())->unseenSource;
    if (!end && !both.isOrigin(path.front()) &&
        both.first(false) < path.front())
      path.push_front(*both.first(false));
    if (EventNumber source = both.resignedSource(path.front()); source && !end)
      path.push_front(*source);
    // Only the two ends of a long way are shown.
    for (auto [index, number] : llvm::enumerate(llvm::reverse(path)))
      if (steps.size() < mostSteps - 2 || index + 2 >= path.size())
        steps.insert(steps.begin(), both.step(number, name));
      else
        ++omitted;
    for (; steps.size() > mostSteps; ++omitted)
      steps.erase(steps.begin() + 2);
    if (!end)
      return steps;
    // The way back is too long, but the first difference may be near the start.
    if (round + 1 == mostWindows) {
      steps.clear();
      omitted = 0;
      end.reset();
    }
    traced = traceUpTo(kernel, trial, cell, end.value_or(window - 1));
  }
  return couldNotRun({}, "the run is too long to follow");
}

} // namespace

Reading readingOf(llvm::StringRef name, const Tensor &tensor, size_t cell) {
  if (!tensor.isWritten(cell))
    return {name.str(), "?", "?"};
  llvm::json::Value number = toJson(tensor, cell);
  Reading reading{name.str(), number.getAsString() ? number.getAsString()->str()
                                                   : formatJson(number)};
  BigInt bits = tensor.bits(cell);
  for (unsigned bit = tensor.type().width; bit--;)
    reading.bits += bit_test(bits, bit) ? '1' : '0';
  return reading;
}

void findDivergence(const Kernel &kernel, const Trial &trial, OutputCell cell,
                    llvm::StringRef name, const Prober &prober,
                    Explanation &explanation) {
  uint64_t omitted = 0;
  llvm::Expected<std::vector<Step>> steps =
      stepsOfDivergence(kernel, trial, cell, name, prober, omitted);
  if (!steps)
    return llvm::handleAllErrors(
        steps.takeError(), [&](const LocatedError &reason) {
          explanation.remark =
              "only the outputs can be compared: " + reason.text;
        });
  explanation.steps = std::move(*steps);
  explanation.omitted = omitted;
  explanation.diverges = true;
  explanation.remark.clear();
}

void findOrigins(const Kernel &kernel, const Trial &trial, OutputCell cell,
                 Explanation &explanation) {
  std::optional<Trace> traced = trace(kernel, trial, cell, 0, window);
  if (traced && traced->target >= window)
    traced = traceUpTo(kernel, trial, cell, *traced->target);
  if (!traced || !traced->target)
    return;
  // The nearest first, and each op once.
  std::vector<uint64_t> found = {*traced->target};
  std::set<unsigned> ops = {traced->at(found[0])->op};
  for (size_t next = 0; next < found.size(); ++next)
    for (uint64_t source : traced->at(found[next])->sources)
      if (traced->at(source) && found.size() < mostSteps &&
          ops.insert(traced->at(source)->op).second)
        found.push_back(source);
  llvm::sort(found);
  for (uint64_t number : found)
    explanation.steps.push_back(stepOf(*traced, *traced->at(number)));
}

} // namespace bittrue
