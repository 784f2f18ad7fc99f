// The step of a TOSA operator. The interpreter's own operator says whether it
// is legal and what shape it gives, and where each cell goes if it only moves
// them.
#include "ir/upgrade/Upgrade.h"
#include "prove/run/Memory.h"
#include "prove/run/Tosa.h"

#include <numeric>

namespace bittrue::prove {
namespace {

/// The interpreter's operator on stand-ins for the operands.
struct Rehearsal {
  /// With `numbersCells` each cell is its own number among all operands'; else
  /// it is its bits, or zero where the data decides those.
  Rehearsal(TosaCall &t, const Instr &instr, bool numbersCells) {
    ElementType number = ElementType::integer(32, true);
    uint64_t next = 0;
    std::vector<Tensor> tensors;
    std::vector<spec::Operand> operands;
    tensors.reserve(t.operands.size());
    for (const Array &array : t.operands) {
      Tensor &tensor =
          tensors.emplace_back(numbersCells ? number : array.type, array.shape);
      for (auto [at, cell] : llvm::enumerate(array.cells))
        tensor.setWord(at, numbersCells ? next++ : cell.symbol ? 0 : cell.bits);
      operands.push_back({tensor.type(), array.shape, tensor.bytes().data()});
    }
    ElementType type = numbersCells ? number : t.type;
    auto allocate = [&](spec::Ints shape, int64_t) -> uint8_t * {
      if (!t.run.spend(llvm::product_of(shape, uint64_t{1}), t.site))
        return nullptr;
      result.emplace(type, shape);
      return result->bytes().data();
    };
    spec::Call call(type, t.shape, allocate);
    std::bit_cast<interp::Operator>(instr.k[0])(call, {operands, t.attributes});
    violation = call.violation;
  }

  std::optional<Tensor> result;
  std::optional<spec::Violation> violation;
};

bool isSymbolic(const Array &array) {
  return llvm::any_of(array.cells,
                      [](const Value &cell) { return cell.symbol != nullptr; });
}

/// Whether an ERROR_IF of the operator may look at data: at a zero point of
/// another type than i8, which is an operand of one cell after the first.
bool hasOpenZeroPoint(const TosaCall &t, llvm::StringRef name) {
  size_t first = name.contains("conv") || name == "rescale" ? 3
                 : name == "matmul"                         ? 2
                 : name == "avg_pool2d" || name == "negate" ? 1
                                                            : SIZE_MAX;
  for (size_t at = first; at < t.operands.size(); ++at)
    if (t.operands[at].type.width != 8 && isSymbolic(t.operands[at]))
      return true;
  return false;
}

/// None if the path does not go on.
std::optional<Array> resultOfOperator(TosaCall &t, const Instr &instr) {
  Run &run = t.run;
  std::string whole = upgrade::modernOpName(run.program.sites[t.site].op);
  llvm::StringRef name = llvm::StringRef(whole).split('.').second;
  bool moves = llvm::is_contained(
      {"concat", "pad", "reshape", "reverse", "slice", "tile", "transpose"},
      name);
  bool isConcrete = llvm::none_of(t.operands, isSymbolic);
  TosaOperator symbolic = tosaOperatorNamed(name);
  if (!moves && !isConcrete &&
      (!symbolic || t.type.isFloat() || t.operands[0].type.isFloat() ||
       hasOpenZeroPoint(t, name)))
    return run.giveUp(t.site, "the prover does not know this " + whole),
           std::nullopt;
  for (const Array &operand : t.operands)
    for (const Value &cell : operand.cells)
      if (!moves && !run.forbidFlaws(cell, t.site))
        return std::nullopt;

  Rehearsal real(t, instr, moves);
  if (real.violation &&
      (moves || isConcrete || !real.result ||
       real.violation->kind == spec::Violation::Kind::ErrorIf))
    return run.forbid(Id{1}, t.site), std::nullopt;
  if (!real.result)
    return std::nullopt;
  if (isConcrete && !moves)
    return arrayOf(run.values, *real.result);
  Array result{t.type, t.shape = real.result->shape()};
  if (moves) {
    std::vector<Value> all;
    for (const Array &operand : t.operands)
      llvm::append_range(all, operand.cells);
    for (size_t cell = 0; cell < real.result->size(); ++cell)
      result.cells.push_back(all[real.result->word(cell)]);
    return result;
  }
  symbolic(t);
  if (run.results.obstacle)
    return std::nullopt;
  for (Id breach : t.breaches)
    if (!run.forbid(breach, t.site))
      return std::nullopt;
  for (const Sum &cell : t.cells)
    result.cells.push_back(run.values.make(cell, t.type.width));
  return result;
}

void operatorStep(Run &run, const Instr &instr) {
  const interp::Layout *layout = &run.program.layouts[instr.k[1]];
  std::vector<Array> operands;
  for (; operands.size() < instr.width; ++layout) {
    std::optional<Array> operand = readArray(run, *layout, instr.site);
    if (!operand || !run.forbid(Id{operand->cells.empty()}, instr.site))
      return;
    operands.push_back(std::move(*operand));
  }
  const std::vector<uint64_t> *lists = &run.program.constants[instr.k[2]];
  TosaCall call{run,       instr.site,   std::move(operands),
                lists + 2, layout->type, Shape(lists->begin(), lists->end())};
  std::optional<Array> result = resultOfOperator(call, instr);
  if (!result)
    return;
  for (auto [reg, size] : llvm::zip(layout->sizes, result->shape))
    if (Value bits{static_cast<uint64_t>(size)}; run[reg] != bits)
      run.assign(reg, bits);
  run.set(layout->buffer, Values::handle(newBuffer(run, std::move(*result)),
                                         layout->type.width));
}

void scaleStep(Run &run, const Instr &instr) {
  for (uint32_t reg : {instr.a, instr.b, instr.c})
    if (!run.forbidFlaws(run[reg], instr.site))
      return;
  Terms &terms = run.terms;
  Sum value = run.values.number(run[instr.a], instr.width, true);
  Sum times = run.values.number(run[instr.b], instr.k[1], true);
  Sum by = run.values.number(run[instr.c], 8, true);
  bool doubleRound =
      spec::RoundingMode(instr.k[0]) == spec::RoundingMode::Double;
  // As in the interpreter, the multiplier says whose REQUIREs hold. Where both
  // are met, the two scalings agree.
  TosaCall narrow{run, instr.site, {}, nullptr, {}, {}}, wide = narrow;
  Sum isWide =
      doubleRound ? 1 : terms.outside(times, Interval::ofType(16, true));
  narrow.scale16(value, times, by);
  wide.fitting(value, 32);
  wide.fitting(times, 32);
  Sum result = wide.scale32(value, times, by, doubleRound);
  for (auto [call, holds] : {std::pair(&wide, isWide), {&narrow, 1 - isWide}})
    for (Id breach : call->breaches)
      if (!run.forbid(terms.both(holds, terms[breach]), instr.site))
        return;
  run.set(instr.result, run.values.make(result, instr.k[2]));
}

} // namespace

void addTosaSteps(Steps &steps) {
  steps[interp::handlers::tosaOperator()] = operatorStep;
  steps[interp::handlers::applyScale()] = scaleStep;
}

} // namespace bittrue::prove
