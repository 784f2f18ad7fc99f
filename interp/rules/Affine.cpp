// `affine`, and the meaning of affine maps.
#include "interp/compile/Indices.h"
#include "interp/compile/Strips.h"
#include "interp/rules/Reduction.h"
#include "interp/rules/Rules.h"
#include "interp/rules/Vector.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IntegerSet.h"

using namespace mlir;
using namespace mlir::affine;
using namespace bittrue::semantics;

namespace bittrue::interp {

static Reg positiveDivisor(Builder &b, const Sum &sum) {
  Reg divisor = exactValue(b, sum);
  if (!divisor.range || divisor.range->least <= 0)
    b.require(b.integer<LessS>(b.index(0), divisor), "bad-divisor",
              "divides by a number that is not positive");
  return divisor;
}

static Sum quotient(Builder &b, const Sum &dividend, Reg divisor,
                    bool roundsUp) {
  Reg value = b.evaluate(dividend);
  // Rounding up is lowered as a division of the negated number.
  if (roundsUp && (!value.range || value.range->least == INT64_MIN))
    value = b.poisonIf(value, b.integer<Equal>(value, INT64_MIN),
                       b.site("index-overflow", "overflows the index type"));
  Reg result = roundsUp ? b.integer<CeilDivS>(value, divisor)
                        : b.integer<FloorDivS>(value, divisor);
  if (value.range && divisor.constant() > 0)
    result.range = {
        llvm::divideFloorSigned(value.range->least, *divisor.constant()),
        llvm::divideCeilSigned(value.range->greatest, *divisor.constant())};
  return result;
}

static Sum modulo(Builder &b, const Sum &dividend, Reg divisor) {
  Reg result = b.evaluate(
      dividend - b.multiply(quotient(b, dividend, divisor, false), divisor));
  if (result.range && divisor.constant() > 0)
    result.range = {0, *divisor.constant() - 1};
  return result;
}

static Sum evaluate(Builder &b, AffineExpr expr, ArrayRef<Reg> dims,
                    ArrayRef<Reg> symbols) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return constant.getValue();
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return dims[dim.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return symbols[symbol.getPosition()];
  auto binary = cast<AffineBinaryOpExpr>(expr);
  Sum lhs = evaluate(b, binary.getLHS(), dims, symbols);
  Sum rhs = evaluate(b, binary.getRHS(), dims, symbols);
  switch (expr.getKind()) {
  case AffineExprKind::Add:
    return exactAdd(b, lhs, rhs);
  case AffineExprKind::Mul:
    return exactMultiply(b, lhs, rhs);
  case AffineExprKind::Mod:
    return modulo(b, checkedSum(b, lhs), positiveDivisor(b, rhs));
  default:
    return quotient(b, checkedSum(b, lhs), positiveDivisor(b, rhs),
                    expr.getKind() == AffineExprKind::CeilDiv);
  }
}

SmallVector<Sum, 4> Compiler::apply(AffineMap map, ArrayRef<Reg> operands) {
  return llvm::map_to_vector<4>(map.getResults(), [&](AffineExpr expr) {
    return checkedSum(builder, evaluate(builder, expr, operands,
                                        operands.drop_front(map.getNumDims())));
  });
}

namespace {

/// The least or the greatest of the map's results.
Reg extreme(Compiler &c, AffineMap map, ValueRange operands, bool isGreatest) {
  Builder &b = c.builder;
  auto pick = [&](int64_t x, int64_t y) {
    return isGreatest ? std::max(x, y) : std::min(x, y);
  };
  SmallVector<Sum, 4> results = c.apply(map, c.scalars(operands));
  Reg best = b.evaluate(results.front());
  for (const Sum &result : llvm::drop_begin(results)) {
    Reg other = b.evaluate(result);
    Reg next = isGreatest ? b.integer<MaxS>(best, other)
                          : b.integer<MinS>(best, other);
    if (best.range && other.range)
      next.range = {pick(best.range->least, other.range->least),
                    pick(best.range->greatest, other.range->greatest)};
    best = next;
  }
  return best;
}

void forLoop(Compiler &c, AffineForOp op) {
  Reg lower =
      extreme(c, op.getLowerBoundMap(), op.getLowerBoundOperands(), true);
  Reg upper =
      extreme(c, op.getUpperBoundMap(), op.getUpperBoundOperands(), false);
  if (!compileStrips(c, op, lower, upper))
    c.compileLoop(op, lower, upper, c.builder.index(op.getStepAsInt()),
                  op.getInitsMutable());
}

void ifElse(Compiler &c, AffineIfOp op) {
  Builder &b = c.builder;
  IntegerSet set = op.getIntegerSet();
  auto map = AffineMap::get(set.getNumDims(), set.getNumSymbols(),
                            set.getConstraints(), op.getContext());
  Reg holds = b.constant(1, 1);
  for (auto [isEquality, sum] :
       llvm::zip(set.getEqFlags(), c.apply(map, c.scalars(op.getOperands()))))
    holds = b.integer<And>(holds, compareIntegers(b, isEquality ? "eq" : "sge",
                                                  b.evaluate(sum), b.index(0)));
  compileIf(c, op, holds);
}

/// It is here because it shares its kinds with `affine.parallel`.
void readModifyWrite(Compiler &c, memref::AtomicRMWOp op) {
  Array array = c.array(op.getMemref());
  auto indices = asSums(c.scalars(op.getIndices()));
  touch(c.builder, array, indices, Use::Atomic);
  array.isWatched = false;
  Reg old = load(c.builder, array, indices), value = c.scalar(op.getValue());
  if (auto reduction = reductionOf(c.builder, op.getKind(), typeOf(op)))
    value = reduction->combine(old, value);
  store(c.builder, array, indices, value);
  c.define(op, old);
}

void parallelLoop(Compiler &c, AffineParallelOp op) {
  Builder &b = c.builder;
  SmallVector<Reduction> reductions;
  Regs totals = c.declare(op.getResultTypes());
  for (auto [kind, result, total] :
       llvm::zip(op.getReductions(), op.getResults(), totals)) {
    auto reduction = reductionOf(
        b, cast<arith::AtomicRMWKindAttr>(kind).getValue(), typeOf(result));
    if (!reduction || isa<ShapedType>(result.getType()))
      return c.unit.reject(op, "this kind of reduction is not supported");
    b.assign(total, b.constant(total.width, reduction->identity));
    reductions.push_back(*reduction);
  }
  Regs lower, upper, strides;
  for (auto [axis, stride] : llvm::enumerate(op.getSteps())) {
    lower.push_back(extreme(c, op.getLowerBoundMap(axis),
                            op.getLowerBoundsOperands(), true));
    upper.push_back(extreme(c, op.getUpperBoundMap(axis),
                            op.getUpperBoundsOperands(), false));
    strides.push_back(b.index(stride));
  }
  compileNest(c, op.getIVs(), lower, upper, strides, [&] {
    Operation *yield = c.compileBlock(*op.getBody());
    for (auto [total, reduction, value] :
         llvm::zip(totals, reductions, yield->getOperands()))
      b.assign(total, reduction.combine(total, c.scalar(value)));
  });
  c.bind(op.getResults(), totals);
}

/// `value`, but poison unless `index` is one of `size` places or, if it may be,
/// negative.
Reg poisonOutside(Builder &b, Reg value, Reg index, Reg size,
                  bool mayBeNegative, const llvm::Twine &text) {
  if (index.range && size.range && index.range->greatest < size.range->least &&
      index.range->least >= 0)
    return value;
  Reg isOutside = b.integer<AtMostS>(size, index);
  isOutside = b.integer<Or>(
      isOutside, b.integer<LessS>(mayBeNegative ? size : index, b.index(0)));
  return b.poisonIf(value, isOutside, b.site("outside-basis", text));
}

void delinearize(Compiler &c, AffineDelinearizeIndexOp op) {
  Regs basis = c.indices(op.getMixedBasis());
  Builder &b = c.builder;
  for (Reg size : basis)
    positiveDivisor(b, size);
  Reg rest = c.scalar(op.getLinearIndex());
  // This passes on the poison of a product that overflows.
  if (Reg product = elementCount(b, basis); !product.range)
    rest = b.select(b.integer<LessS>(product, 0), product, rest);
  for (Value result : llvm::reverse(op.getResults().drop_front())) {
    Reg size = basis.pop_back_val();
    c.define(result, b.evaluate(modulo(b, rest, size)));
    rest = b.evaluate(quotient(b, rest, size, false));
  }
  if (op.hasOuterBound())
    rest = poisonOutside(b, rest, rest, basis.front(), /*mayBeNegative=*/true,
                         "is given an index past the end of its basis");
  c.define(op.getResult(0), rest);
}

void linearize(Compiler &c, AffineLinearizeIndexOp op) {
  Builder &b = c.builder;
  Regs indices = c.scalars(op.getMultiIndex());
  Regs basis = c.indices(op.getMixedBasis());
  Sum linear = indices.front();
  for (auto [index, size] :
       llvm::zip(llvm::drop_begin(indices),
                 ArrayRef(basis).take_back(indices.size() - 1)))
    linear = exactAdd(b, exactMultiply(b, linear, size), index);
  Reg result = exactValue(b, linear);
  if (op.getDisjoint())
    for (auto [index, size] :
         llvm::zip(llvm::reverse(indices), llvm::reverse(basis)))
      result = poisonOutside(
          b, result, index, size, /*mayBeNegative=*/&index == indices.begin(),
          "is given an index outside its basis although it is disjoint");
  c.define(op, result);
}

} // namespace

void addAffineRules(Rules &rules) {
  rules.add<AffineApplyOp, AffineMinOp, AffineMaxOp>([](Compiler &c, auto op) {
    c.define(op,
             extreme(c, op.getMap(), op.getOperands(), isa<AffineMaxOp>(op)));
  });
  rules.add<AffineLoadOp>([](Compiler &c, AffineLoadOp op) {
    loadElement(c, op, op.getMemRef(),
                c.apply(op.getMap(), c.scalars(op.getMapOperands())));
  });
  rules.add<AffineStoreOp>([](Compiler &c, AffineStoreOp op) {
    storeElement(c, op.getValue(), op.getMemRef(),
                 c.apply(op.getMap(), c.scalars(op.getMapOperands())));
  });
  rules.add<AffineForOp>(forLoop);
  rules.add<AffineIfOp>(ifElse);
  rules.add<AffineParallelOp>(parallelLoop);
  rules.add<AffineDelinearizeIndexOp>(delinearize);
  rules.add<AffineLinearizeIndexOp>(linearize);
  rules.add<memref::AtomicRMWOp>(readModifyWrite);
  rules.addEmpty<AffineYieldOp, AffinePrefetchOp>();
}

} // namespace bittrue::interp
