#include "interp/compile/Indices.h"

#include "interp/machine/Guards.h"

namespace bittrue::interp {

/// Emits `instr` on one to three operands. Missing ones repeat the first.
static Reg emitExact(Builder &builder, Handler (*handler)(bool), Regs operands,
                     Instr instr) {
  bool isVarying =
      llvm::any_of(operands, [](Reg reg) { return reg.isVarying; });
  if (isVarying)
    for (Reg &operand : operands)
      operand = builder.spread(operand);
  for (const Reg &operand : operands) {
    builder.settle(operand);
    builder.program.isSpoilt |= builder.laneStepOf(operand) != 0;
  }
  operands.resize(3, operands.front());
  Reg result = builder.fresh(64, isVarying);
  instr.run = handler(isVarying);
  instr.result = result.offset;
  instr.a = operands[0].offset;
  instr.b = operands[1].offset;
  instr.c = operands[2].offset;
  instr.width = 64;
  instr.site = builder.site("index-overflow", "overflows the index type");
  builder.emit(instr);
  return result;
}

Sum checkedSum(Builder &builder, const Sum &sum) {
  Sum rest = sum;
  while (!rest.range() && (rest.constant != 0 || rest.terms.size() > 1 ||
                           rest.terms.front().second != 1)) {
    Instr instr{.k = {std::exchange(rest.constant, 0)}};
    Regs operands;
    while (operands.size() < 3 && !rest.terms.empty()) {
      auto [reg, factor] = rest.terms.pop_back_val();
      operands.push_back(reg);
      instr.k[operands.size()] = factor;
    }
    rest.terms.emplace_back(
        emitExact(builder, handlers::exactSum, operands, instr), 1);
  }
  return rest;
}

/// Whether Sum's own arithmetic, which wraps, is exact on two such sums.
static bool hasSmallNumbers(const Sum &sum) {
  return llvm::isInt<32>(sum.constant) &&
         llvm::all_of(sum.terms,
                      [](auto &term) { return llvm::isInt<32>(term.second); });
}

Sum exactAdd(Builder &builder, const Sum &a, const Sum &b) {
  if (hasSmallNumbers(a) && hasSmallNumbers(b))
    return a + b;
  Sum sum;
  sum.terms = {{exactValue(builder, a), 1}, {exactValue(builder, b), 1}};
  return exactValue(builder, sum);
}

Sum exactMultiply(Builder &builder, const Sum &a, const Sum &b) {
  if (a.terms.empty() && !b.terms.empty())
    return exactMultiply(builder, b, a);
  if (!b.terms.empty())
    return emitExact(builder, handlers::exactProduct,
                     {exactValue(builder, a), exactValue(builder, b)}, {});
  if (hasSmallNumbers(a) && hasSmallNumbers(b))
    return a * b.constant;
  Sum product;
  product.terms = {{exactValue(builder, a), b.constant}};
  if (std::optional<Range> range = product.range();
      range && range->least == range->greatest)
    return range->least;
  return exactValue(builder, product);
}

} // namespace bittrue::interp
