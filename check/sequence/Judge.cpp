#include "check/sequence/Judge.h"

#include "ir/Repeat.h"

namespace bittrue {

SequenceJudge::SequenceJudge(const Session &session)
    : outputs(session.kernel.declared.outputs()), session(session),
      firstGlobals(session.interpreter.publicGlobals()),
      results(session.kernel.declared.results.size() + firstGlobals.size()) {
  for (const auto &[name, tensor] : firstGlobals)
    globals.push_back({.name = "@" + name,
                       .form = Port::Form::Memref,
                       .type = tensor.type(),
                       .shape = tensor.shape(),
                       .location = session.kernel.location});
  outputs.insert(outputs.begin() + (results - globals.size()), globals.begin(),
                 globals.end());
}

/// What a program shows of a global, in the kernel's type if it has room for
/// that. None for native memory that cannot be such a global.
static std::optional<Tensor> readGlobal(const Tensor &shown,
                                        const Tensor &like) {
  Tensor alike(like.type(), like.shape());
  bool isAlike =
      shown.type().width == like.type().width && shown.size() == like.size();
  bool isMemory = shown.type() == ElementType::integer(8, false) &&
                  shown.shape().size() == 1;
  if (!isAlike && !isMemory)
    return shown;
  size_t step = shown.bytes().size() / std::max<size_t>(like.size(), 1);
  if (step * like.size() != shown.bytes().size() ||
      8 * step < like.type().width ||
      (like.type().isFloat() && step != like.stride()))
    return std::nullopt;
  for (size_t cell = 0; cell < like.size(); ++cell) {
    std::copy_n(&shown.bytes()[cell * step],
                std::min<size_t>(step, like.stride()),
                &alike.bytes()[cell * like.stride()]);
    if (isAlike && !shown.isWritten(cell))
      alike.markUnwritten(cell);
  }
  alike.clearPadding();
  return alike;
}

/// A program that does not use a global leaves it as it was. One that it does
/// not show tells nothing, and takes the reference's value.
void SequenceJudge::addGlobals(Outcome &outcome, const Outcome &reference,
                               const Rival *rival) const {
  if (!outcome.finished())
    return;
  auto place = outcome.outputs.begin() + (results - globals.size());
  for (const auto &[name, first] : firstGlobals) {
    std::optional<Tensor> held;
    if (auto own = outcome.globals.find(name); own != outcome.globals.end())
      held = readGlobal(own->second, first);
    else if (rival && rival->publicGlobals.contains(name))
      held = first;
    place = outcome.outputs.insert(place, held ? std::move(*held)
                                               : reference.globals.at(name)) +
            1;
  }
}

Outcome SequenceJudge::joined(llvm::ArrayRef<Outcome> outcomes) const {
  Outcome all;
  for (const Outcome &call : outcomes) {
    llvm::append_range(all.outputs,
                       llvm::ArrayRef(call.outputs).take_front(results));
    llvm::append_range(all.printed, call.printed);
    all.steps += call.steps + call.outputs.size();
    for (const Tensor &output :
         llvm::ArrayRef(call.outputs).take_front(results))
      all.steps += output.size();
  }
  for (const Outcome &call : outcomes)
    llvm::append_range(all.outputs, llvm::drop_begin(call.outputs, results));
  return all;
}

size_t SequenceJudge::split(Difference &difference,
                            llvm::ArrayRef<Outcome> expected) const {
  size_t calls = expected.size(), &output = difference.output;
  if (output < calls * results)
    return std::exchange(output, output % results) / results;
  if (output < calls * outputs.size()) {
    size_t arguments = outputs.size() - results;
    size_t argument = output - calls * results;
    output = results + argument % arguments;
    return argument / arguments;
  }
  output = outputs.size();
  size_t call = 0;
  while (call + 1 < calls && difference.cell >= expected[call].printed.size())
    difference.cell -= expected[call++].printed.size();
  return call;
}

std::optional<SequenceJudge::Parting>
SequenceJudge::judge(const Sequence &calls, std::vector<Outcome> expected,
                     std::vector<Outcome> outcomes, const Rival &rival) const {
  using Kind = Difference::Kind;
  bool isSame = true;
  size_t finished = 0;
  for (auto [reference, outcome] : llvm::zip(expected, outcomes)) {
    // Poison may stand in a cell that has no value in the reference either.
    if (!outcome.finished() &&
        session.comparer.differences(reference, outcome).empty())
      outcome.status = Outcome::Status::Finished;
    addGlobals(outcome, reference, &rival);
    addGlobals(reference, reference, nullptr);
    if (!outcome.finished())
      break;
    ++finished;
    isSame = isSame && session.comparer.differences(reference, outcome).empty();
  }

  std::optional<Parting> first;
  auto consider = [&](size_t call, const Difference &difference) {
    if (!first ||
        std::pair(difference.kind == Kind::Excused, call) <
            std::pair(first->difference.kind == Kind::Excused, first->call))
      first = {call, difference, expected[call], outcomes[call]};
  };
  if (finished < calls.size() && outcomes[finished].finding)
    consider(finished, {Kind::Failure});
  if (isSame)
    return first;

  // Rounding in one call may excuse a difference in a later one, so the bounds
  // are those of all calls as one program.
  Comparer comparer(repeatCalls(session.kernel, finished, globals),
                    session.comparer.tolerance);
  Trial arguments;
  for (const Trial &call : llvm::ArrayRef(calls).take_front(finished))
    llvm::append_range(arguments, call);
  auto ours = llvm::ArrayRef(expected).take_front(finished);
  for (Difference &difference :
       comparer.compare(arguments, joined(ours),
                        joined(llvm::ArrayRef(outcomes).take_front(finished)),
                        rival.leeway)) {
    size_t call = split(difference, ours);
    consider(call, difference);
  }
  return first;
}

} // namespace bittrue
