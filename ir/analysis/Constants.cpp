#include "ir/analysis/Constants.h"

#include "ir/Signedness.h"
#include "ir/tosa/Values.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

#include <set>

using namespace mlir;

namespace bittrue {
namespace {

/// Whether a cell of an array is among what the value was last computed from.
bool comesFromCells(Value value, int depth = 4) {
  Operation *op = value.getDefiningOp();
  if (!op)
    return isa<linalg::LinalgOp>(value.getParentBlock()->getParentOp());
  // The frontends keep each scalar variable in a buffer.
  if (Value buffer = accessedBuffer(op)) {
    auto type = cast<MemRefType>(buffer.getType());
    return !type.hasStaticShape() || type.getNumElements() > 1;
  }
  StringRef name = op->getName().getStringRef();
  return name == "tensor.extract" || name == "llvm.load" ||
         (depth > 0 && llvm::any_of(op->getOperands(), [&](Value operand) {
            return comesFromCells(operand, depth - 1);
          }));
}

class FactorFinder {
public:
  std::set<int64_t> factors;

  void visit(Operation *op) {
    bool isAccess =
        accessedBuffer(op) || op->getName().getStringRef() == "affine.apply";
    if (!op->hasTrait<OpTrait::ConstantLike>() && !isTosaOrQuant(op))
      for (NamedAttribute attribute : op->getAttrs())
        visitAttribute(attribute, isAccess);
    for (Type type : op->getResultTypes())
      if (auto shaped = dyn_cast<ShapedType>(type); shaped && shaped.hasRank())
        for (int64_t size : shaped.getShape())
          add(size);
    if (llvm::none_of(op->getOperands(), [](Value operand) {
          return operand.getType().isIntOrIndex() && comesFromCells(operand);
        }))
      visitOperands(op);
  }

private:
  void add(int64_t number) {
    if (number != INT64_MIN && std::abs(number) >= 2)
      factors.insert(std::abs(number));
  }

  /// The offsets of accesses are left out, since unrolling makes one for each
  /// copy.
  void visitExpression(AffineExpr whole, bool isAccess) {
    whole.walk([&](AffineExpr part) {
      if (auto binary = dyn_cast<AffineBinaryOpExpr>(part);
          isAccess && binary && part.getKind() != AffineExprKind::Add)
        part = binary.getRHS();
      else if (isAccess)
        return;
      if (auto constant = dyn_cast<AffineConstantExpr>(part))
        add(constant.getValue());
    });
  }

  void visitAttribute(NamedAttribute named, bool isAccess) {
    Attribute attribute = named.getValue();
    ArrayRef<AffineExpr> expressions;
    if (auto map = dyn_cast<AffineMapAttr>(attribute))
      expressions = map.getValue().getResults();
    else if (auto set = dyn_cast<IntegerSetAttr>(attribute))
      expressions = set.getValue().getConstraints();
    for (AffineExpr expression : expressions)
      visitExpression(expression, isAccess);

    static constexpr StringRef lists[] = {
        "step",         "steps",          "staticStep",   "staticUpperBound",
        "static_sizes", "static_strides", "static_basis", "cases",
        "case_values",  "unroll",         "factor"};
    if (llvm::is_contained(lists, named.getName().strref()))
      if (auto numbers = integersOf(attribute))
        for (int64_t number : *numbers)
          add(number);
  }

  static std::optional<int64_t> literalOf(Value value) {
    while (isa_and_present<CastOpInterface>(value.getDefiningOp()) &&
           value.getDefiningOp()->getNumOperands() == 1)
      value = value.getDefiningOp()->getOperand(0);
    auto numbers =
        value.getType().isIntOrIndex() ? integersOf(value) : std::nullopt;
    return numbers && numbers->size() == 1 ? std::optional(numbers->front())
                                           : std::nullopt;
  }

  void visitOperands(Operation *op) {
    StringRef name = op->getName().stripDialect();
    auto has = [&](auto... parts) { return (name.contains(parts) || ...); };
    bool isShift = has("shl", "shr"), isMask = name.starts_with("and");
    // Lowered loops step by an addition that a branch carries round.
    bool isStep =
        has("add") && llvm::any_of(op->getUsers(), [](Operation *user) {
          return user->hasTrait<OpTrait::IsTerminator>();
        });
    if (!isShift && !isMask && !isStep &&
        !has("cmp", "min", "max", "div", "rem", "mul", "select") &&
        !isa<LoopLikeOpInterface, OffsetSizeAndStrideOpInterface>(op))
      return;
    for (Value operand : op->getOperands()) {
      std::optional<int64_t> literal = literalOf(operand);
      if (!literal || *literal == INT64_MAX)
        continue;
      if (isShift)
        add(*literal >= 0 && *literal < 32 ? int64_t{1} << *literal : 0);
      else
        add(isMask && *literal > 0 ? *literal + 1 : *literal);
    }
  }
};

} // namespace

std::vector<int64_t> sizeFactors(const Module &module) {
  FactorFinder finder;
  module.op().walk([&](Operation *op) { finder.visit(op); });
  return {finder.factors.begin(), finder.factors.end()};
}

} // namespace bittrue
