// The `affine` dialect. Its division floors, unlike that of C++.
#include "sim/csim/emit/Emitter.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/IntegerSet.h"

using namespace mlir;
using namespace mlir::affine;

namespace bittrue::emit {
namespace {

/// `operands` are the dimensions, then the symbols.
std::string text(AffineExpr expression, unsigned dimensions,
                 ArrayRef<std::string> operands) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expression))
    return literal(constant.getValue());
  if (auto dimension = dyn_cast<AffineDimExpr>(expression))
    return operands[dimension.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expression))
    return operands[dimensions + symbol.getPosition()];
  auto binary = cast<AffineBinaryOpExpr>(expression);
  auto side = [&](AffineExpr part) {
    bool needsBrackets = binary.getKind() == AffineExprKind::Mul &&
                         part.getKind() == AffineExprKind::Add;
    return spell(needsBrackets ? "($0)" : "$0",
                 text(part, dimensions, operands));
  };
  static const std::map<AffineExprKind, const char *> patterns = {
      {AffineExprKind::Add, "$0 + $1"},
      {AffineExprKind::Mul, "$0 * $1"},
      {AffineExprKind::Mod, "csim::floorMod($0, $1)"},
      {AffineExprKind::FloorDiv, "csim::floorDiv($0, $1)"},
      {AffineExprKind::CeilDiv, "csim::ceilDiv($0, $1)"}};
  return spell(patterns.at(binary.getKind()), side(binary.getLHS()),
               side(binary.getRHS()));
}

/// The `min` or `max` of the map's results.
std::string extreme(Emitter &out, StringRef which, AffineMap map,
                    ValueRange operands) {
  Texts results = applyMap(map, out.names(operands));
  if (results.empty()) {
    out.fail("needs a map with a result here");
    return "";
  }
  std::string all = results.front();
  for (const std::string &result : llvm::drop_begin(results))
    all = spell("csim::$0($1, $2)", which, all, result);
  return all;
}

void emitAffineFor(Emitter &out, AffineForOp op) {
  auto name = op->getAttrOfType<StringAttr>("loop_name");
  out.defineAll(op.getRegionIterArgs(), op.getInits());
  openLoop(
      out, out.nameAs(op.getInductionVar(), name ? name.getValue() : "i"),
      extreme(out, "max", op.getLowerBoundMap(), op.getLowerBoundOperands()),
      extreme(out, "min", op.getUpperBoundMap(), op.getUpperBoundOperands()),
      literal(op.getStepAsInt()));
  out.assign(op.getRegionIterArgs(), out.emitBody(*op.getBody()));
  out.close();
  out.defineAll(op.getResults(), op.getRegionIterArgs());
}

void emitAffineParallel(Emitter &out, AffineParallelOp op) {
  SmallVector<arith::AtomicRMWKind> kinds;
  OpBuilder builder(op.getContext());
  for (auto [attribute, result] :
       llvm::zip(op.getReductions(), op.getResults())) {
    kinds.push_back(
        *arith::symbolizeAtomicRMWKind(cast<IntegerAttr>(attribute).getInt()));
    if (kinds.back() == arith::AtomicRMWKind::assign) {
      out.declare(result);
      continue;
    }
    out.define(result, literal(out, out.element(result),
                               arith::getIdentityValueAttr(
                                   kinds.back(), result.getType(), builder,
                                   op.getLoc())));
  }
  for (auto [axis, index, step] : llvm::enumerate(op.getIVs(), op.getSteps()))
    openLoop(out, out.nameAs(index, "i"),
             extreme(out, "max", op.getLowerBoundMap(axis),
                     op.getLowerBoundsOperands()),
             extreme(out, "min", op.getUpperBoundMap(axis),
                     op.getUpperBoundsOperands()),
             literal(step));
  for (auto [kind, sum, term] :
       llvm::zip(kinds, op.getResults(), out.emitBody(*op.getBody())))
    out.line("$0 = $1;", out.name(sum),
             reduction(out, stringifyEnum(kind), sum, term));
  for (size_t axis = 0; axis < op.getNumDims(); ++axis)
    out.close();
}

void emitIf(Emitter &out, AffineIfOp op) {
  IntegerSet set = op.getIntegerSet();
  Texts operands = out.names(op.getOperands()), tests;
  for (auto [constraint, isEquality] :
       llvm::zip(set.getConstraints(), set.getEqFlags()))
    tests.push_back(text(constraint, set.getNumDims(), operands) +
                    (isEquality ? " == 0" : " >= 0"));
  emitBranches(out, op, tests.empty() ? "true" : llvm::join(tests, " && "));
}

template <typename Access>
std::string affineCell(Emitter &out, Access op) {
  return out.cell(op.getMemRef(),
                  applyMap(op.getAffineMap(), out.names(op.getMapOperands())));
}

void emitDelinearize(Emitter &out, AffineDelinearizeIndexOp op) {
  SmallVector<OpFoldResult> basis = op.getPaddedBasis();
  std::string rest = out.fresh("rest");
  out.line("int64_t $0 = $1;", rest, out.name(op.getLinearIndex()));
  for (size_t axis = basis.size() - 1; axis > 0; --axis) {
    std::string size = out.mixed(basis[axis]);
    out.define(op.getResult(axis), spell("csim::floorMod($0, $1)", rest, size));
    out.line("$0 = csim::floorDiv($0, $1);", rest, size);
  }
  out.define(op.getResult(0), rest);
}

void emitLinearize(Emitter &out, AffineLinearizeIndexOp op) {
  Texts indices = out.names(op.getMultiIndex());
  SmallVector<OpFoldResult> basis = op.getPaddedBasis();
  std::string sum = indices.empty() ? "0" : indices.front();
  for (size_t axis = 1; axis < indices.size(); ++axis)
    sum = spell("($0) * $1 + $2", sum, out.mixed(basis[axis]), indices[axis]);
  out.define(op.getResult(), sum);
}

} // namespace

Texts applyMap(AffineMap map, ArrayRef<std::string> operands) {
  return llvm::map_to_vector<4>(map.getResults(), [&](AffineExpr result) {
    return text(result, map.getNumDims(), operands);
  });
}

std::string reduction(Emitter &out, StringRef kind, Value sum, Value term) {
  if (kind == "assign")
    return out.name(term);
  // `maxs` is `arith.maxsi`; most kinds are named as their op is.
  bool lacksEnding = kind.ends_with("s") || kind.ends_with("u");
  std::string name = spell("arith.$0$1", kind, lacksEnding ? "i" : "");
  return isa<FloatType>(sum.getType())
             ? floatExpression(out, name, {sum, term})
             : integerExpression(out, name, {sum, term}, sum);
}

void addAffineOps(OpTable &table) {
  table.add(emitAffineFor);
  table.add(emitAffineParallel);
  table.add(emitIf);
  table.add(emitDelinearize);
  table.add(emitLinearize);
  table.add(+[](Emitter &out, AffineLoadOp op) {
    out.define(op.getResult(), affineCell(out, op));
  });
  table.add(+[](Emitter &out, AffineStoreOp op) {
    out.line("$0 = $1;", affineCell(out, op), out.name(op.getValue()));
  });
  for (StringRef which : {"apply", "min", "max"})
    table.add("affine." + which.str(), [which](Emitter &out, Operation *op) {
      AffineMap map = op->getAttrOfType<AffineMapAttr>("map").getValue();
      out.define(op->getResult(0), extreme(out, which, map, op->getOperands()));
    });
  table.ignore({"affine.yield", "affine.prefetch"});
}

} // namespace bittrue::emit
