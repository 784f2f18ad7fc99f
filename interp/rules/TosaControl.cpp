// `tosa.cond_if` and `tosa.while_loop`.
#include "interp/rules/Rules.h"
#include "interp/rules/Tosa.h"
#include "ir/tosa/Values.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;

namespace bittrue::interp {
namespace {

/// The one element of a condition.
Reg truthOf(Compiler &c, Value condition) {
  return load(c.builder, reshape(c.builder, c.array(condition), {}), {});
}

/// Tensors cross into and out of a graph by their types, which MLIR allows to
/// differ in how much they say of the sizes.
bool haveSameTypes(Compiler &c, Operation *op, TypeRange a, TypeRange b) {
  if (!llvm::equal(a, b))
    c.unit.reject(op, "the interpreter needs " + userOpName(op) +
                          " and its regions to have exactly the same types");
  return !c.unit.rejection;
}

TypeRange yielded(Region &region) {
  return region.front().getTerminator()->getOperandTypes();
}

void condIf(Compiler &c, tosa::IfOp op) {
  for (Region &region : op->getRegions()) {
    if (!haveSameTypes(c, op, yielded(region), op.getResultTypes()))
      return;
    for (auto [argument, input] :
         llvm::zip(region.getArguments(), op.getInputList()))
      c.alias(argument, input);
  }
  compileIf(c, op, truthOf(c, op.getCondition()));
}

void tosaWhile(Compiler &c, tosa::WhileOp op) {
  Region &condition = op.getCondGraph(), &body = op.getBodyGraph();
  for (TypeRange types :
       {TypeRange(op.getResultTypes()), TypeRange(condition.getArgumentTypes()),
        TypeRange(body.getArgumentTypes()), yielded(body)})
    if (!haveSameTypes(c, op, types, op.getOperandTypes()))
      return;
  Regs state = c.declare(op.getOperandTypes());
  c.builder.assign(state, c.flatten(op.getOperands()));
  c.builder.loopWhile(
      [&] {
        c.bind(condition.getArguments(), state);
        return truthOf(c, c.compileBlock(condition.front())->getOperand(0));
      },
      [&] {
        c.bind(body.getArguments(), state);
        c.compileInto(body, state);
      });
  c.bind(op.getResults(), state);
}

} // namespace

void addTosaControlRules(Rules &rules) {
  rules.add<tosa::IfOp>(condIf);
  rules.add<tosa::WhileOp>(tosaWhile);
  rules.addEmpty<tosa::YieldOp>();
}

} // namespace bittrue::interp
