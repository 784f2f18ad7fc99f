// `func`, `scf` and `cf`. Compiler::compileRegion follows the branches of `cf`.
#include "interp/rules/Rules.h"
#include "interp/rules/llvm/Llvm.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace bittrue::interp {

void compileIf(Compiler &c, Operation *op, Reg condition) {
  Regs results = c.declare(op->getResultTypes());
  auto otherwise = [&] { c.compileInto(op->getRegion(1), results); };
  c.builder.branch(
      c.deciding(op->getResultTypes(), condition),
      [&] { c.compileInto(op->getRegion(0), results); },
      op->getRegion(1).empty() ? Builder::Body() : otherwise);
  c.bind(op->getResults(), results);
}

static void nestLoops(Compiler &c, ValueRange counters, ArrayRef<Reg> lower,
                      ArrayRef<Reg> upper, ArrayRef<Reg> strides,
                      Builder::Body body) {
  if (counters.empty())
    return body();
  c.builder.loop(lower.front(), upper.front(), strides.front(),
                 [&](Reg counter) {
                   c.define(counters.front(), counter);
                   nestLoops(c, counters.drop_front(), lower.drop_front(),
                             upper.drop_front(), strides.drop_front(), body);
                 });
}

/// The iterations run in order. Unless they race, any order gives the same.
void compileNest(Compiler &c, ValueRange counters, ArrayRef<Reg> lower,
                 ArrayRef<Reg> upper, ArrayRef<Reg> strides,
                 Builder::Body body) {
  if (counters.empty())
    return body();
  Operation *loop = counters.front().getParentBlock()->getParentOp();
  ParallelScope scope(c.builder,
                      c.unit.sharing.mayRace(loop) ||
                          (isa<scf::ForallOp>(loop) && loop->getNumResults()));
  nestLoops(c, counters, lower, upper, strides, [&] {
    scope.beginIteration(c.scalars(counters));
    body();
  });
}

namespace {

void call(Compiler &c, func::CallOp op) {
  auto callee = c.unit.symbols.lookup<func::FuncOp>(op.getCallee());
  if (callee->hasAttr("llvm.readnone") && callee.isExternal() &&
      callExternal(c, op, op.getCallee()))
    return;
  size_t function = c.unit.function(callee, op);
  if (op.getNumResults() == 0 && c.unit.streamUsers.contains(callee) &&
      op->getParentOfType<func::FuncOp>()->hasAttr("dataflow"))
    return c.spawn(op, function);
  Regs arguments = c.flatten(op.getOperands());
  Regs results = c.declare(op.getResultTypes());
  c.builder.call(function, arguments, results);
  c.bind(op.getResults(), results);
}

void whileLoop(Compiler &c, scf::WhileOp op) {
  Regs before = c.declare(op.getOperandTypes());
  Regs after = c.declare(op.getResultTypes());
  c.builder.assign(before, c.flatten(op.getInits()));
  c.builder.loopWhile(
      [&] {
        c.bind(op.getBeforeArguments(), before);
        auto test = cast<scf::ConditionOp>(c.compileBlock(*op.getBeforeBody()));
        c.builder.assign(after, c.flatten(test.getArgs()));
        return c.deciding(
            op.getOperandTypes(),
            c.deciding(op.getResultTypes(), c.scalar(test.getCondition())));
      },
      [&] {
        c.bind(op.getAfterArguments(), after);
        c.compileInto(op.getAfter(), before);
      });
  c.bind(op.getResults(), after);
}

void scfParallel(Compiler &c, scf::ParallelOp op) {
  if (llvm::any_of(op.getResultTypes(), llvm::IsaPred<ShapedType>))
    return c.unit.reject(op, "only scalars can be reduced");
  Regs totals = c.declare(op.getResultTypes());
  c.builder.assign(totals, c.flatten(op.getInitVals()));
  compileNest(c, op.getInductionVars(), c.scalars(op.getLowerBound()),
              c.scalars(op.getUpperBound()), c.scalars(op.getStep()), [&] {
                Operation *reduce = c.compileBlock(*op.getBody());
                for (auto [total, value, region] : llvm::zip(
                         totals, reduce->getOperands(), reduce->getRegions())) {
                  c.bind(region.getArguments(), {total, c.scalar(value)});
                  c.compileInto(region, total);
                }
              });
  c.bind(op.getResults(), totals);
}

/// The updates of one iteration are no more ordered than those of two.
void insertSlices(Compiler &c, scf::InParallelOp op,
                  const llvm::DenseMap<Value, Array> &shared) {
  auto updates = op.getYieldingOps();
  for (Operation &update : updates)
    c.describing(&update, [&] { c.followHomes(&update); });
  c.describing(op, [&] {
    ParallelScope scope(c.builder, llvm::hasNItemsOrMore(updates, 2), "update");
    for (auto [number, update] : llvm::enumerate(updates)) {
      auto insert = cast<tensor::ParallelInsertSliceOp>(update);
      scope.beginIteration(c.builder.index(number));
      c.describing(insert, [&] {
        copy(c.builder, c.array(insert.getSource()),
             sliceOf(c, insert, shared.at(insert.getDest()),
                     insert.getDroppedDims()));
      });
    }
  });
}

void forall(Compiler &c, scf::ForallOp op) {
  llvm::DenseMap<Value, Array> shared;
  for (auto [argument, init] :
       llvm::zip(op.getRegionOutArgs(), op.getOutputs())) {
    c.alias(argument, init);
    Array &result = shared[argument] = clone(c.builder, c.array(init));
    result.name = "the shared tensor";
    result.isWatched = true;
    c.setHome(argument, result);
  }
  compileNest(c, op.getInductionVars(), c.indices(op.getMixedLowerBound()),
              c.indices(op.getMixedUpperBound()), c.indices(op.getMixedStep()),
              [&] {
                c.compileBlock(*op.getBody());
                insertSlices(c, op.getTerminator(), shared);
              });
  for (auto [result, argument] :
       llvm::zip(op.getResults(), op.getRegionOutArgs()))
    c.defineOwned(result, shared[argument]);
}

void indexSwitch(Compiler &c, scf::IndexSwitchOp op) {
  Builder &b = c.builder;
  Regs results = c.declare(op.getResultTypes());
  Reg choice = c.deciding(op.getResultTypes(), c.scalar(op.getArg()));
  Reg isUnmatched = b.constant(1, 1);
  for (auto [value, region] : llvm::zip(op.getCases(), op.getCaseRegions())) {
    Reg matches = b.integer<semantics::Equal>(choice, value);
    b.branch(matches, [&] { c.compileInto(region, results); });
    isUnmatched = b.integer<semantics::Xor>(isUnmatched, matches);
  }
  b.branch(isUnmatched, [&] { c.compileInto(op.getDefaultRegion(), results); });
  c.bind(op.getResults(), results);
}

} // namespace

void compileScope(Compiler &c, Operation *op) {
  Regs results = c.declare(op->getResultTypes());
  c.compileInto(op->getRegion(0), results);
  c.bind(op->getResults(), results);
}

void addControlRules(Rules &rules) {
  rules.add<func::CallOp>(call);
  rules.add<scf::IfOp>([](Compiler &c, scf::IfOp op) {
    compileIf(c, op, c.scalar(op.getCondition()));
  });
  rules.add<scf::ForOp>([](Compiler &c, scf::ForOp op) {
    c.compileLoop(op, c.scalar(op.getLowerBound()),
                  c.scalar(op.getUpperBound()), c.scalar(op.getStep()),
                  op.getInitArgsMutable(), !op.getUnsignedCmp());
  });
  rules.add<scf::WhileOp>(whileLoop);
  rules.add<scf::ParallelOp>(scfParallel);
  rules.add<scf::ForallOp>(forall);
  rules.add<scf::IndexSwitchOp>(indexSwitch);
  rules.add<scf::ExecuteRegionOp>(compileScope);
  rules.add<cf::AssertOp>([](Compiler &c, cf::AssertOp op) {
    c.builder.require(c.scalar(op.getArg()), "assertion",
                      "fails: " + op.getMsg());
  });
  rules.addEmpty<func::FuncOp, func::ReturnOp, scf::YieldOp, scf::ConditionOp,
                 scf::ReduceOp, scf::ReduceReturnOp, scf::InParallelOp,
                 tensor::ParallelInsertSliceOp, cf::BranchOp, cf::CondBranchOp,
                 cf::SwitchOp>();
}

} // namespace bittrue::interp
