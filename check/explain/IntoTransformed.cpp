#include "check/explain/IntoTransformed.h"

#include "check/explain/Departure.h"
#include "data/Json.h"
#include "sim/garbage/Runs.h"
#include "sim/transform/Adapter.h"
#include "sim/transform/LoweredTop.h"
#include "sim/transform/PortMap.h"
#include "support/Text.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

namespace bittrue {
namespace {

struct Lineages {
  Lineage ours, theirs;
  /// Whether the output is cut into other words, and then the wrong one.
  std::optional<size_t> word;
};

/// The cell of `ports.after` in which two values of `ports.before` differ, when
/// they do so only in `cell`.
std::optional<size_t> cellAfter(const PortPair &ports, const Tensor &right,
                                const Tensor &seen, size_t cell) {
  Tensor wrong = right;
  wrong.setBits(cell,
                seen.isWritten(cell) ? seen.bits(cell) : right.bits(cell) ^ 1);
  Tensor first = ports.forward(right), second = ports.forward(wrong);
  for (size_t at = 0; at < first.size(); ++at)
    if (first.bits(at) != second.bits(at))
      return at;
  return std::nullopt;
}

/// Gives each input the number that it has in the original. The parts of one
/// that was split share it.
void renumberInputs(Lineage &lineage, const PortMap &map,
                    llvm::ArrayRef<Trial> before, llvm::ArrayRef<Trial> after) {
  std::vector<llvm::DenseMap<int64_t, uint32_t>> origins(map.arguments.size());
  for (auto [ports, cells] : llvm::zip(map.arguments, origins))
    for (auto [cell, place] : llvm::enumerate(ports.places))
      cells[place] = cell;
  for (Lineage::Value &value : lineage.values) {
    Lineage::Input input = value.input();
    if (value.kind != Lineage::Value::Argument ||
        input.argument >= origins.size())
      continue;
    input.cell = origins[input.argument].lookup_or(
        input.cell, input.cell * before[input.call][input.argument].size() /
                        after[input.call][input.argument].size());
    value.what = std::bit_cast<uint64_t>(input);
  }
}

llvm::Expected<Lineages> recordBoth(const Session &session, const Rival &rival,
                                    llvm::ArrayRef<Trial> calls,
                                    OutputCell cell) {
  llvm::Expected<Kernel> kernel = findAgain(session.kernel, rival.module);
  llvm::Expected<PortMap> map =
      kernel ? mapPorts(session.kernel, *kernel) : kernel.takeError();
  llvm::Expected<std::vector<Outcome>> seen =
      map ? rival.engine->runCalls(calls, /*goesOn=*/false) : map.takeError();
  if (!seen)
    return seen.takeError();
  Outcome right = session.reference.runCalls(calls).back();
  const PortMap::Output &output = map->outputs[cell.output];
  std::optional<size_t> place =
      right.finished() && seen->back().finished()
          ? cellAfter(output.ports, right.outputs[cell.output],
                      seen->back().outputs[cell.output], cell.cell)
          : std::nullopt;
  if (!place)
    return couldNotRun({}, "the cell does not differ on every run");

  std::vector<Trial> converted;
  for (const Trial &call : calls)
    converted.push_back(adaptTrial(*map, call, garbageFor(call)));
  Lineages both;
  if (output.ports.isRecut)
    both.word = place;
  if (llvm::Error error =
          recordLineage(session.kernel, calls, cell).moveInto(both.ours))
    return error;
  if (llvm::Error error =
          recordLineage(*kernel, converted, {output.position, *place})
              .moveInto(both.theirs))
    return error;
  renumberInputs(both.theirs, *map, calls, converted);
  if (!both.ours.target || !both.theirs.target ||
      both.ours[makerOf(both.ours, both.ours.target)].kind ==
          Lineage::Value::Unknown)
    return couldNotRun({}, "no op on single numbers leads to the cell");
  return both;
}

/// Words the values of one program.
class Narrator {
public:
  using Id = Lineage::Id;

  Narrator(const Lineage &lineage, const Signature &ports,
           llvm::ArrayRef<Trial> calls)
      : lineage(lineage), ports(ports), calls(calls) {}

  bool isSameRun(Id first, Id second) const {
    return lineage[first].op == lineage[second].op &&
           lineage[first].run == lineage[second].run;
  }

  /// By the type that its op has of that width, else that of its maker.
  ElementType typeOf(Id id) const {
    for (Id each : {id, makerOf(lineage, id)})
      for (ElementType type : lineage.ops[lineage[each].op].operandTypes)
        if (type.width == lineage[id].width)
          return withPlainTruth(type);
    return withPlainTruth({.width = lineage[id].width});
  }

  Reading read(llvm::StringRef name, Id id, ElementType type) const {
    Tensor number(type, {});
    number.setBits(0, lineage.bitsOf(id));
    if (lineage[id].isPoison)
      number.markUnwritten(0);
    return readingOf(name, number, 0);
  }

  /// Empty unless it is a cell of an argument.
  std::string inputName(Id id) const {
    const Lineage::Value &value = lineage[makerOf(lineage, id)];
    auto [call, argument, cell] = value.input();
    if (value.kind != Lineage::Value::Argument)
      return "";
    if (argument >= ports.arguments.size())
      return "what a result held before";
    return cellName(ports.arguments[argument].name,
                    calls[call][argument].shape(), cell) +
           (calls.size() > 1 ? " of call " + std::to_string(call + 1) : "");
  }

  /// What the op that made it was given, if that is no more than a few numbers.
  std::optional<std::vector<Id>> operandsOf(Id id) const {
    std::vector<Id> inner{id}, outer, given;
    for (size_t next = 0; next < inner.size() && next < 64; ++next)
      for (Id source : lineage[inner[next]].sources) {
        Id maker = makerOf(lineage, source);
        std::vector<Id> &kept =
            lineage[maker].kind == Lineage::Value::Computed &&
                    isSameRun(maker, id)
                ? inner
            : lineage[source].kind == Lineage::Value::Given ? given
                                                            : outer;
        if (source && !llvm::is_contained(kept, source))
          kept.push_back(&kept == &inner ? maker : source);
      }
    if (inner.size() == 1)
      return sourcesOf(id);
    return outer.size() > 3 || inner.size() > 64 ? std::nullopt
                                                 : std::optional(outer);
  }

  /// Without results.
  Step stepOf(Id id) const {
    const Lineage::Value &value = lineage[id];
    const TracedOp &op = lineage.ops[value.op];
    Step step{op.location, op.source, op.name, op.label};
    if (std::string input = inputName(id); !input.empty())
      step.label = input;
    for (Id at = value.scope; at; at = lineage.scopes[at].outer) {
      const Lineage::Scope &scope = lineage.scopes[at];
      step.context.push_back(
          lineage.names[scope.name] +
          (scope.counter ? " = " + std::to_string(*scope.counter) : ""));
    }
    if (value.kind == Lineage::Value::Computed)
      for (Id operand : operandsOf(id).value_or(sourcesOf(id)))
        step.operands.push_back(
            read("", operand,
                 typeOf(lineage[operand].kind == Lineage::Value::Given &&
                                lineage[operand].width == value.width
                            ? id
                            : operand)));
    return step;
  }

  const Lineage &lineage;

private:
  static ElementType withPlainTruth(ElementType type) {
    type.isSigned &= type.width > 1;
    return type;
  }
  std::vector<Id> sourcesOf(Id id) const {
    return {lineage[id].sources.begin(), llvm::find(lineage[id].sources, 0)};
  }

  const Signature &ports;
  llvm::ArrayRef<Trial> calls;
};

/// Keeps one step for each op, where its first execution on the way ends.
std::vector<Departure::Pair> shownOf(llvm::ArrayRef<Departure::Pair> path,
                                     const Narrator &theirs) {
  std::vector<Departure::Pair> shown;
  std::set<uint32_t> ops;
  for (Departure::Pair each : path) {
    const Lineage::Value &value = theirs.lineage[each.theirs];
    if (!shown.empty() && value.kind == Lineage::Value::Passed)
      continue;
    if (ops.insert(value.op).second)
      shown.push_back(each);
    else if (value.kind == Lineage::Value::Computed &&
             theirs.isSameRun(each.theirs, shown.back().theirs) &&
             (shown.size() > 1 ||
              (theirs.lineage[shown[0].theirs].kind == value.kind &&
               each.ours && theirs.operandsOf(each.theirs))))
      shown.back() = each;
  }
  return shown;
}

std::string remarkOn(const Departure &departure, const Narrator &ours,
                     const Narrator &theirs) {
  if (departure.twin) {
    Step step = ours.stepOf(departure.twin);
    return "the original has this value too, from the " + step.op +
           " in line " + std::to_string(step.location.line) +
           (step.context.empty() ? ""
                                 : " with " + llvm::join(step.context, ", "));
  }
  std::vector<std::string> parts;
  std::set<unsigned> lines;
  for (Lineage::Id id : departure.suspects)
    lines.insert(theirs.lineage.ops[theirs.lineage[id].op].location.line);
  if (lines.size() > 1)
    parts.push_back("the two compute it in different ways, so the fault may "
                    "lie in any op that leads to it in lines " +
                    std::to_string(*lines.begin()) + " to " +
                    std::to_string(*lines.rbegin()));
  if (Lineage::Id input = departure.ownInputs.ours)
    parts.push_back("only the original's value depends on " +
                    ours.inputName(input));
  if (Lineage::Id input = departure.ownInputs.theirs)
    parts.push_back("only this one depends on " + theirs.inputName(input));
  return llvm::join(parts, "; ");
}

void narrate(const Departure &departure, const Narrator &ours,
             const Narrator &theirs, llvm::StringRef name,
             Explanation &explanation) {
  constexpr size_t most = 8;
  std::vector<Departure::Pair> shown = shownOf(departure.path, theirs);
  explanation.omitted = shown.size() - std::min(shown.size(), most);
  if (explanation.omitted)
    shown.erase(shown.begin() + 2, shown.begin() + 2 + explanation.omitted);
  explanation.steps.clear();
  for (auto [own, other] : shown) {
    Step &step = explanation.steps.emplace_back(theirs.stepOf(other));
    ElementType type = theirs.typeOf(other);
    if (own) {
      ElementType ownType = ours.typeOf(own);
      step.results.push_back(ours.read("interp", own, ownType));
      type = ownType.width == type.width ? ownType : type;
    }
    step.results.push_back(theirs.read(name, other, type));
  }
  explanation.counterpart = ours.stepOf(shown.front().ours);
  explanation.counterpart->results = {explanation.steps[0].results[0]};
  explanation.diverges = true;
  explanation.remark = remarkOn(departure, ours, theirs);
}

} // namespace

void followTransformed(const Session &session, const Rival &rival,
                       const CellOfCalls &wrong, Finding &finding) {
  if (!session.explains || !rival.module)
    return;
  Explanation &explanation = explanationOf(finding);
  OutputCell cell = wrong.cell;
  size_t results = session.kernel.declared.results.size();
  bool isGlobal = cell.output - results < wrong.globals.size();
  if (cell.output >= results)
    cell.output -= wrong.globals.size();
  llvm::Expected<Lineages> both =
      isGlobal ? couldNotRun({}, "the cell is a global's")
               : recordBoth(session, rival, wrong.calls, cell);
  if (!both)
    return llvm::handleAllErrors(
        both.takeError(), [&](const LocatedError &reason) {
          if (!rival.passes && !explanation.diverges)
            explanation.remark =
                "only the outputs can be compared: " + reason.text;
        });
  Explanation told = explanation;
  narrate(findDeparture(both->ours, both->theirs),
          {both->ours, session.kernel.declared, wrong.calls},
          {both->theirs, session.kernel.declared, wrong.calls}, rival.name,
          told);
  // Where the programs match op by op, the place is known and no guess.
  if (explanation.diverges &&
      told.counterpart->location != explanation.steps.front().location)
    return;
  explanation = std::move(told);
  if (both->word) {
    for (Step &step : explanation.steps)
      if (step.results.size() > 1 &&
          step.results[0].bits.size() != step.results[1].bits.size())
        step.results.erase(step.results.begin());
    explanation.remark = "the two cut their numbers into other words, so the "
                         "fault may lie in any op that leads to word " +
                         std::to_string(*both->word) + " of the output";
  }
  explanation.program = rival.transformed;
  // Passes leave each op the place of the one that it was made of.
  if (const Step &first = explanation.steps.front(); !rival.passes)
    finding.notes.push_back(
        {"its values leave the original's at this " + first.op,
         first.location});
}

} // namespace bittrue
