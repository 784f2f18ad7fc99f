// `linalg.pack` and `linalg.unpack`, which go through the packed tensor cell by
// cell.
#include "interp/rules/Rules.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace bittrue::semantics;

namespace bittrue::interp {

/// Visits each cell of `packed` with its indices in `plain`, and whether it has
/// a place there.
static void
eachPacked(Compiler &c, auto op, const Array &plain, const Array &packed,
           llvm::function_ref<void(ArrayRef<Sum>, ArrayRef<Sum>, Reg)> visit) {
  Builder &b = c.builder;
  size_t rank = plain.sizes.size();
  Regs tiles(rank, b.index(1));
  for (auto [axis, tile, size] :
       llvm::zip(op.getInnerDimsPos(), c.indices(op.getMixedTiles()),
                 ArrayRef(packed.sizes).drop_front(rank))) {
    requireEqual(b, tile, size, "has a tile of another size than its tensor");
    tiles[axis] = size;
  }
  auto axisOf = [order = op.getOuterDimsPerm()](size_t outer) -> size_t {
    return order.empty() ? outer : order[outer];
  };
  for (size_t outer = 0; outer < rank; ++outer)
    requireEqual(
        b, packed.sizes[outer],
        b.integer<CeilDivU>(plain.sizes[axisOf(outer)], tiles[axisOf(outer)]),
        "has another number of tiles than it needs");
  b.loopOver(packed.sizes, [&](ArrayRef<Reg> point) {
    b.countOp();
    SmallVector<Sum, 4> at(rank);
    for (size_t outer = 0; outer < rank; ++outer)
      at[axisOf(outer)] = b.multiply(point[outer], tiles[axisOf(outer)]);
    Reg isInside = b.constant(1, 1);
    for (auto [axis, index] :
         llvm::zip(op.getInnerDimsPos(), point.drop_front(rank))) {
      at[axis] = at[axis] + index;
      isInside = b.integer<And>(
          isInside, b.integer<LessU>(b.evaluate(at[axis]), plain.sizes[axis]));
    }
    visit(asSums(point), at, isInside);
  });
}

/// The tensor that the op gives, or the memref that it writes.
static Array targetOfPack(Compiler &c, auto op) {
  Array target = c.array(op.getDest());
  if (op->getNumResults() == 0)
    return target;
  target = allocate(c.builder, target.sizes, target.width);
  c.defineOwned(op->getResult(0), target);
  return target;
}

void addPackRules(Rules &rules) {
  rules.add<linalg::PackOp>([](Compiler &c, linalg::PackOp op) {
    Builder &b = c.builder;
    Array plain = c.array(op.getSource()), packed = targetOfPack(c, op);
    eachPacked(c, op, plain, packed, [&](auto to, auto from, Reg isInside) {
      if (Value padding = op.getPaddingValue())
        store(b, packed, to, c.scalar(padding));
      else
        b.require(isInside, "shape-mismatch",
                  "has a tile that is not full, and no padding value");
      b.branch(isInside, [&] { store(b, packed, to, load(b, plain, from)); });
    });
  });
  rules.add<linalg::UnPackOp>([](Compiler &c, linalg::UnPackOp op) {
    Builder &b = c.builder;
    Array packed = c.array(op.getSource()), plain = targetOfPack(c, op);
    eachPacked(c, op, plain, packed, [&](auto from, auto to, Reg isInside) {
      b.branch(isInside, [&] { store(b, plain, to, load(b, packed, from)); });
    });
  });
}

} // namespace bittrue::interp
