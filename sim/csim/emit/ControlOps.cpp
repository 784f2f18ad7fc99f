// The `scf` and `cf` dialects. Parallel loops run in order.
#include "sim/csim/emit/Emitter.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace bittrue::emit {
namespace {

void emitFor(Emitter &out, scf::ForOp op) {
  out.defineAll(op.getRegionIterArgs(), op.getInitArgs());
  Value index = op.getInductionVar();
  bool isSigned = !op.getUnsignedCmp();
  if (index.getType().isIndex() && isSigned) {
    openLoop(out, out.nameAs(index, "i"), out.name(op.getLowerBound()),
             out.name(op.getUpperBound()), out.mixed(op.getStep()));
  } else {
    // Two more bits keep the counter from wrapping.
    std::string counter = out.fresh("counter");
    out.open(spell("for (ap_int<$0> $1 = $2; $1 < ap_int<$0>($3); $1 += $4)",
                   out.element(index).width + 2, counter,
                   out.as(op.getLowerBound(), isSigned),
                   out.as(op.getUpperBound(), isSigned),
                   out.as(op.getStep(), isSigned)));
    out.define(index, counter);
  }
  out.assign(op.getRegionIterArgs(), out.emitBody(*op.getBody()));
  out.close();
  out.defineAll(op.getResults(), op.getRegionIterArgs());
}

void emitWhile(Emitter &out, scf::WhileOp op) {
  out.defineAll(op.getBeforeArguments(), op.getInits());
  out.declare(op.getResults());
  out.open("while (true)");
  ValueRange condition = out.emitBody(*op.getBeforeBody());
  out.open(spell("if (!$0)", out.name(condition.front())));
  out.assign(op.getResults(), condition.drop_front());
  out.line("break;");
  out.close();
  out.defineAll(op.getAfterArguments(), condition.drop_front());
  out.assign(op.getBeforeArguments(), out.emitBody(*op.getAfterBody()));
  out.close();
}

void emitNest(Emitter &out, LoopLikeOpInterface op, function_ref<void()> body) {
  SmallVector<Value> indices = *op.getLoopInductionVars();
  SmallVector<OpFoldResult> lower = *op.getLoopLowerBounds(),
                            upper = *op.getLoopUpperBounds(),
                            steps = *op.getLoopSteps();
  for (auto [axis, index] : llvm::enumerate(indices))
    openLoop(out, out.nameAs(index, "i"), out.mixed(lower[axis]),
             out.mixed(upper[axis]), out.mixed(steps[axis]));
  body();
  for (size_t axis = 0; axis < indices.size(); ++axis)
    out.close();
}

void emitParallel(Emitter &out, scf::ParallelOp op) {
  out.defineAll(op.getResults(), op.getInitVals());
  emitNest(out, op, [&] {
    ValueRange terms = out.emitBody(*op.getBody());
    for (auto [sum, term, region] :
         llvm::zip(op.getResults(), terms, op.getBody()->back().getRegions())) {
      out.defineAll(region.getArguments(), ValueRange{sum, term});
      out.assign(sum, out.emitBody(region.front()));
    }
  });
}

void emitIndexSwitch(Emitter &out, scf::IndexSwitchOp op) {
  out.declare(op.getResults());
  auto emitCase = [&](const std::string &head, Region &region) {
    out.open(head);
    out.assign(op.getResults(), out.emitBody(region.front()));
    out.line("break;");
    out.close();
  };
  out.open(spell("switch ($0)", out.name(op.getArg())));
  for (auto [value, region] : llvm::zip(op.getCases(), op.getCaseRegions()))
    emitCase(spell("case $0:", literal(value)), region);
  emitCase("default:", op.getDefaultRegion());
  out.close();
}

/// For an op that runs its one region once.
void emitScope(Emitter &out, Operation *op) {
  out.declare(op->getResults());
  Region &region = op->getRegion(0);
  std::string end = region.hasOneBlock() ? "" : out.fresh("end");
  out.open("");
  out.emitRegion(region, [&](Operation *yield) {
    out.assign(op->getResults(), yield->getOperands());
    if (!end.empty())
      out.line("goto $0;", end);
  });
  out.close();
  if (!end.empty())
    out.line("$0:;", end);
}

void jump(Emitter &out, Block *target, ValueRange operands) {
  out.assign(target->getArguments(), operands);
  out.line("goto $0;", out.label(target));
}

void jumpIf(Emitter &out, StringRef test, Block *target, ValueRange operands) {
  out.open(spell("if ($0)", test));
  jump(out, target, operands);
  out.close();
}

void emitConditionalBranch(Emitter &out, cf::CondBranchOp op) {
  jumpIf(out, out.name(op.getCondition()), op.getTrueDest(),
         op.getTrueDestOperands());
  jump(out, op.getFalseDest(), op.getFalseDestOperands());
}

void emitSwitch(Emitter &out, cf::SwitchOp op) {
  Value flag = op.getFlag();
  if (std::optional<DenseIntElementsAttr> values = op.getCaseValues())
    for (auto [index, value] : llvm::enumerate(*values))
      jumpIf(out,
             spell("$0 == $1($2)", out.name(flag), out.type(flag),
                   literal(out.element(flag), value)),
             op.getCaseDestinations()[index], op.getCaseOperands(index));
  jump(out, op.getDefaultDestination(), op.getDefaultOperands());
}

} // namespace

void openLoop(Emitter &out, StringRef index, StringRef lower, StringRef upper,
              StringRef step) {
  const char *advance = step == "1" ? "++$0" : "$0 = csim::next($0, $1, $2)";
  out.open(spell("for (int64_t $0 = $1; $0 < $2; $3)", index, lower, upper,
                 spell(advance, index, step, upper)));
}

void emitBranches(Emitter &out, Operation *op, StringRef condition) {
  out.declare(op->getResults());
  out.open(spell("if ($0)", condition));
  out.assign(op->getResults(), out.emitBody(op->getRegion(0).front()));
  if (!op->getRegion(1).empty()) {
    out.reopen("else");
    out.assign(op->getResults(), out.emitBody(op->getRegion(1).front()));
  }
  out.close();
}

void addControlOps(OpTable &table) {
  table.add(emitFor);
  table.add(emitWhile);
  table.add(emitParallel);
  table.add(emitIndexSwitch);
  table.add(+[](Emitter &out, scf::IfOp op) {
    emitBranches(out, op, out.name(op.getCondition()));
  });
  table.add(+[](Emitter &out, scf::ForallOp op) {
    emitNest(out, op, [&] { out.emitBody(*op.getBody()); });
  });
  table.add("scf.execute_region", emitScope);
  table.add("memref.alloca_scope", emitScope);
  table.ignore({"scf.yield", "scf.condition", "scf.reduce", "scf.reduce.return",
                "scf.forall.in_parallel", "memref.alloca_scope.return"});

  table.add(+[](Emitter &out, cf::BranchOp op) {
    jump(out, op.getDest(), op.getDestOperands());
  });
  table.add(emitConditionalBranch);
  table.add(emitSwitch);
  table.add(+[](Emitter &out, cf::AssertOp op) {
    out.line("if (!$0) csim::host::fail($1);", out.name(op.getArg()),
             stringLiteral("assertion failed: " + op.getMsg().str()));
  });
}

} // namespace bittrue::emit
