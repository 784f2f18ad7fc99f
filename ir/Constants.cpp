#include "ir/Constants.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/BuiltinOps.h"

#include <set>

using namespace mlir;

namespace bittrue {

/// Looks through casts, and through the `0 - n` that the frontends write for a
/// negative literal.
static std::optional<int64_t> literalOf(Value value) {
  while (isa_and_present<CastOpInterface>(value.getDefiningOp()) &&
         value.getDefiningOp()->getNumOperands() == 1)
    value = value.getDefiningOp()->getOperand(0);
  auto integerOf = [](Value operand) -> std::optional<int64_t> {
    auto constant = operand.getDefiningOp<arith::ConstantOp>();
    auto integer = dyn_cast_if_present<IntegerAttr>(
        constant ? constant.getValue() : Attribute());
    return integer ? integer.getValue().trySExtValue() : std::nullopt;
  };
  auto negation = value.getDefiningOp<arith::SubIOp>();
  if (!negation || integerOf(negation.getLhs()) != 0)
    return integerOf(value);
  std::optional<int64_t> magnitude = integerOf(negation.getRhs());
  return magnitude > 0 ? std::optional(-*magnitude) : std::nullopt;
}

std::vector<int64_t> comparedConstants(const Module &module) {
  std::set<int64_t> constants;
  module.op().walk([&](arith::CmpIOp compare) {
    for (Value operand : compare->getOperands())
      if (std::optional<int64_t> literal = literalOf(operand))
        constants.insert(*literal);
  });
  return {constants.begin(), constants.end()};
}

} // namespace bittrue
