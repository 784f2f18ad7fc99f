// Masks. An op under `vector.mask` heeds the mask in its own rule.
#include "interp/rules/Vector.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace bittrue::semantics;

namespace bittrue::interp {

std::optional<Array> maskAround(Compiler &c, Operation *op) {
  auto masking = dyn_cast<vector::MaskOp>(op->getParentOp());
  return masking ? std::optional(c.array(masking.getMask())) : std::nullopt;
}

/// Sets the elements whose indices are all below `bounds`. A vector without
/// axes has one bound.
static void defineBoxMask(Compiler &c, Value result, const Regs &bounds) {
  Builder &b = c.builder;
  defineElements(c, result, [&](Point point) {
    Reg isSet = b.integer<LessS>(point.empty() ? b.index(0) : point.front(),
                                 bounds.front());
    for (size_t axis = 1; axis < point.size(); ++axis)
      isSet =
          b.integer<And>(isSet, b.integer<LessS>(point[axis], bounds[axis]));
    return isSet;
  });
}

static void compileMasked(Compiler &c, vector::MaskOp op) {
  Builder &b = c.builder;
  Operation *yield = c.compileBlock(*op.getMaskBlock());
  for (auto [result, value] : llvm::zip(op.getResults(), yield->getOperands()))
    if (isa<ShapedType>(value.getType()) && op.getMaskableOp())
      c.defineOwned(result, c.array(value));
    else
      c.alias(result, value);
  if (!op.hasPassthru())
    return;
  Array mask = c.array(op.getMask()), made = c.array(yield->getOperand(0));
  Array kept = c.array(op.getPassthru());
  defineElements(c, op.getResult(0), [&](Point point) {
    return b.select(elementAt(b, mask, point), elementAt(b, made, point),
                    elementAt(b, kept, point));
  });
}

void addVectorMaskRules(Rules &rules) {
  rules.add<vector::CreateMaskOp>([](Compiler &c, vector::CreateMaskOp op) {
    defineBoxMask(c, op, c.scalars(op->getOperands()));
  });
  rules.add<vector::ConstantMaskOp>([](Compiler &c, vector::ConstantMaskOp op) {
    defineBoxMask(c, op,
                  llvm::map_to_vector<4>(op.getMaskDimSizes(), [&](int64_t n) {
                    return c.builder.index(n);
                  }));
  });
  rules.add<vector::MaskOp>(compileMasked);
  rules.addEmpty<vector::YieldOp>();
}

} // namespace bittrue::interp
