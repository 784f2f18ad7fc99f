// The ops of `vector` that compute: reductions, products and scans. Each takes
// its terms in row-major order. ir/analysis/Latitude.h allows for other orders.
#include "interp/rules/FastMath.h"
#include "interp/rules/Reduction.h"
#include "interp/rules/Rules.h"
#include "interp/rules/Vector.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace bittrue::semantics;

namespace bittrue::interp {
namespace {

/// None if the kind is not for such numbers.
std::optional<arith::AtomicRMWKind> scalarKindOf(vector::CombiningKind kind,
                                                 bool isFloat) {
  using enum vector::CombiningKind;
  using Kind = arith::AtomicRMWKind;
  using Row = std::pair<vector::CombiningKind, Kind>;
  static constexpr Row ofIntegers[] = {
      {ADD, Kind::addi},   {MUL, Kind::muli},   {MINUI, Kind::minu},
      {MINSI, Kind::mins}, {MAXUI, Kind::maxu}, {MAXSI, Kind::maxs},
      {AND, Kind::andi},   {OR, Kind::ori},     {XOR, Kind::xori}};
  static constexpr Row ofFloats[] = {
      {ADD, Kind::addf},          {MUL, Kind::mulf},
      {MINNUMF, Kind::minnumf},   {MAXNUMF, Kind::maxnumf},
      {MINIMUMF, Kind::minimumf}, {MAXIMUMF, Kind::maximumf}};
  for (auto [own, scalar] : isFloat ? ArrayRef(ofFloats) : ArrayRef(ofIntegers))
    if (own == kind)
      return scalar;
  return std::nullopt;
}

/// How the op combines numbers of its result's type; none if it is rejected.
template <class Op>
std::optional<Reduction> combinerOf(Compiler &c, Op op) {
  ElementType type = typeOf(op->getResult(0));
  if (auto kind = scalarKindOf(op.getKind(), type.isFloat()))
    return reductionOf(c.builder, *kind, type);
  c.unit.reject(op, "the kind <" + stringifyEnum(op.getKind()) +
                        "> has no meaning for " + toString(type));
  return std::nullopt;
}

/// Defines the op's result, which begins as `first`. At each point of `sizes`
/// that is not masked off, `step` gives the element at `place` a new value.
void accumulate(Compiler &c, Operation *op, const Array &first,
                ArrayRef<Reg> sizes, AffineMap place,
                llvm::function_ref<Reg(Point, Reg total)> step) {
  Builder &b = c.builder;
  std::optional<Array> mask = maskAround(c, op);
  Array totals = privateClone(b, first);
  eachElement(b, sizes, [&](Point point) {
    SmallVector<Sum, 4> at = c.apply(place, point);
    Reg total = load(b, totals, at), next = step(point, total);
    store(b, totals, at,
          mask ? b.select(elementAt(b, *mask, point), next, total) : next);
  });
  if (Value result = op->getResult(0); isa<VectorType>(result.getType()))
    c.defineOwned(result, totals);
  else
    c.define(result, load(b, totals, {}));
}

/// It is no part of the sum whose order is open.
Reg productTerm(Builder &b, ElementType type, Reg lhs, Reg rhs) {
  if (!type.isFloat())
    return b.integer<Mul>(lhs, rhs);
  llvm::SaveAndRestore ofSum(b.latitude);
  if (b.latitude)
    b.latitude = [own = b.latitude()]() mutable {
      own.reorders = false;
      return own;
    };
  return b.real<MulF>(type, lhs, rhs);
}

void reduceVector(Compiler &c, vector::ReductionOp op) {
  Builder &b = c.builder;
  std::optional<Reduction> reduction = combinerOf(c, op);
  if (!reduction)
    return;
  Array source = c.array(op.getVector());
  Reg first = op.getAcc() ? c.scalar(op.getAcc())
                          : b.constant(source.width, reduction->identity);
  accumulate(c, op, splat(b, first, {}), source.sizes,
             AffineMap::get(source.sizes.size(), 0, op.getContext()),
             [&](Point point, Reg total) {
               // The promises are those of a scalar op on each element.
               Reg element = elementAt(b, source, point);
               c.define(op.getVector(), element);
               c.define(op, reduction->combine(total, element));
               keepFastMathPromises(c, op);
               return c.scalar(op);
             });
}

void reduceAxes(Compiler &c, vector::MultiDimReductionOp op) {
  std::optional<Reduction> reduction = combinerOf(c, op);
  if (!reduction)
    return;
  Array source = c.array(op.getSource());
  AffineMap kept = AffineMap::getFilteredIdentityMap(
      op.getContext(), source.sizes.size(),
      [&](AffineDimExpr axis) { return !op.isReducedDim(axis.getPosition()); });
  accumulate(c, op, asVector(c, op.getAcc()), source.sizes, kept,
             [&](Point point, Reg total) {
               return reduction->combine(total,
                                         elementAt(c.builder, source, point));
             });
}

void contractVectors(Compiler &c, vector::ContractionOp op) {
  Builder &b = c.builder;
  ElementType from = typeOf(op.getLhs()), to = typeOf(op);
  if (from != to && (from.isFloat() != to.isFloat() || from.width >= to.width))
    return c.unit.reject(op, "the operands' " + toString(from) +
                                 " cannot be promoted to " + toString(to));
  std::optional<Reduction> reduction = combinerOf(c, op);
  if (!reduction)
    return;
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  Regs sizes(op.getIteratorTypes().size());
  for (unsigned side : {0, 1})
    for (auto [axis, size] :
         llvm::enumerate(c.array(op->getOperand(side)).sizes))
      sizes[maps[side].getDimPosition(axis)] = size;
  auto factor = [&](unsigned side, Point point) {
    Reg value =
        load(b, c.array(op->getOperand(side)), c.apply(maps[side], point));
    return from == to     ? value
           : to.isFloat() ? b.convertReal(value, from, to)
                          : b.resize(value, to.width, /*isSigned=*/true);
  };
  accumulate(c, op, asVector(c, op.getAcc()), sizes, maps[2],
             [&](Point point, Reg total) {
               Reg lhs = factor(0, point), rhs = factor(1, point);
               return reduction->combine(total, productTerm(b, to, lhs, rhs));
             });
}

void multiplyOuter(Compiler &c, vector::OuterProductOp op) {
  Builder &b = c.builder;
  ElementType type = typeOf(op);
  Array lhs = c.array(op.getLhs()), rhs = asVector(c, op.getRhs());
  auto factors = [&](Point point) -> Regs {
    return {elementAt(b, lhs, point.front()),
            elementAt(b, rhs, point.drop_front())};
  };
  auto product = [&](Point point) {
    Regs both = factors(point);
    return productTerm(b, type, both[0], both[1]);
  };
  if (!op.getAcc())
    return defineElements(c, op, product);
  std::optional<Reduction> reduction = combinerOf(c, op);
  if (!reduction)
    return;
  Array first = c.array(op.getAcc());
  accumulate(
      c, op, first, first.sizes,
      AffineMap::getMultiDimIdentityMap(first.sizes.size(), op.getContext()),
      [&](Point point, Reg total) {
        if (!type.isFloat() || op.getKind() != vector::CombiningKind::ADD)
          return reduction->combine(total, product(point));
        Regs operands = factors(point);
        operands.push_back(total);
        return multiplyAndAdd(b, type, operands);
      });
}

/// As in MLIR's lowering, an inclusive scan has no use for its initial value,
/// and the second result is the last element of the first.
void scanVector(Compiler &c, vector::ScanOp op) {
  Builder &b = c.builder;
  std::optional<Reduction> reduction = combinerOf(c, op);
  if (!reduction)
    return;
  Array source = c.array(op.getSource()), result = c.defineVector(op.getDest());
  size_t axis = op.getReductionDim();
  Reg total = b.variable(source.width);
  defineElements(c, op.getAccumulatedValue(), [&](Point line) {
    auto at = [&](const Sum &index) {
      SmallVector<Sum, 4> indices = asSums(line);
      indices.insert(indices.begin() + axis, index);
      return indices;
    };
    b.assign(total, op.getInclusive()
                        ? load(b, source, at(0))
                        : elementAt(b, c.array(op.getInitialValue()), line));
    store(b, result, at(0), total);
    eachElement(b, b.evaluate(Sum(source.sizes[axis]) - 1), [&](Point before) {
      Sum index = before.front();
      b.assign(total,
               reduction->combine(
                   total, load(b, source, at(index + op.getInclusive()))));
      store(b, result, at(index + 1), total);
    });
    return total;
  });
}

} // namespace

void addVectorReductionRules(Rules &rules) {
  rules.add<vector::ReductionOp>(reduceVector);
  rules.add<vector::MultiDimReductionOp>(reduceAxes);
  rules.add<vector::ContractionOp>(contractVectors);
  rules.add<vector::OuterProductOp>(multiplyOuter);
  rules.add<vector::ScanOp>(scanVector);
  rules.add<vector::FMAOp>([](Compiler &c, vector::FMAOp op) {
    c.define(op, multiplyAndAdd(c.builder, typeOf(op),
                                c.scalars(op->getOperands())));
  });
}

} // namespace bittrue::interp
