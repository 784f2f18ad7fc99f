#include "interp/compile/Strips.h"

#include "ir/analysis/Iterations.h"

using namespace mlir;
using namespace mlir::affine;

namespace bittrue::interp {

static std::optional<Accesses> accessesForStrips(AffineForOp loop) {
  // Fewer iterations run faster one by one.
  constexpr int64_t shortest = 8;
  return tripsOf(loop) < shortest ? std::nullopt : independentAccesses(loop);
}

bool compileStrips(Compiler &c, AffineForOp loop, Reg lower, Reg upper) {
  constexpr size_t mostBuffers = 16;
  Builder &b = c.builder;
  if (!c.unit.wantsStrips || b.strip || !lower.range || !upper.range ||
      !llvm::isInt<62>(upper.range->greatest))
    return false;
  std::optional<Accesses> all = accessesForStrips(loop);
  auto isIndependent = [](AffineForOp inner) {
    return accessesForStrips(inner) ? WalkResult::interrupt()
                                    : WalkResult::advance();
  };
  if (!all || all->size() > mostBuffers ||
      loop.getBody()->walk(isIndependent).wasInterrupted())
    return false;
  for (const auto &[written, accesses] : *all)
    for (Value other : llvm::make_first_range(*all))
      if (other != written && isWrittenBy(accesses))
        b.require(b.integer<semantics::NotEqual>(c.array(written).buffer,
                                                 c.array(other).buffer),
                  "", "has two names for one buffer");
  b.loopInStrips(lower, upper, loop.getStepAsInt(), tripsOf(loop),
                 [&](Reg counter) {
                   c.define(loop.getInductionVar(), counter);
                   c.compileBlock(*loop.getBody());
                 });
  return true;
}

bool compilePrivateCell(Compiler &c, Operation *op) {
  Builder &b = c.builder;
  if (isPrivateCell(op)) {
    Reg cell = b.variable(widthOf(op->getResult(0)));
    b.assign(cell, b.poison(cell.width, b.site()));
    c.define(op->getResult(0), cell);
    return true;
  }
  if (!isAffineAccess(op) || !c.hasRegister(accessedBuffer(op)))
    return false;
  Reg cell = c.scalar(accessedBuffer(op));
  if (isa<AffineStoreOp>(op)) {
    b.assign(cell, c.scalar(op->getOperand(0)));
    return true;
  }
  Reg copy = b.variable(cell.width);
  b.assign(copy, cell);
  c.define(op->getResult(0), copy);
  return true;
}

} // namespace bittrue::interp
