#include "sim/transform/Layouts.h"

#include "ir/Types.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/BuiltinOps.h"

#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;

namespace bittrue {

/// None for a symbol, a divisor that is not positive, or an overflow.
static std::optional<int64_t> evaluate(AffineExpr expression,
                                       ArrayRef<int64_t> indices) {
  if (auto dimension = dyn_cast<AffineDimExpr>(expression))
    return indices[dimension.getPosition()];
  if (auto constant = dyn_cast<AffineConstantExpr>(expression))
    return constant.getValue();
  auto binary = dyn_cast<AffineBinaryOpExpr>(expression);
  if (!binary)
    return std::nullopt;
  std::optional<int64_t> left = evaluate(binary.getLHS(), indices);
  std::optional<int64_t> right = evaluate(binary.getRHS(), indices);
  if (!left || !right)
    return std::nullopt;
  AffineExprKind kind = binary.getKind();
  if (kind == AffineExprKind::Add)
    return llvm::checkedAdd(*left, *right);
  if (kind == AffineExprKind::Mul)
    return llvm::checkedMul(*left, *right);
  if (*right <= 0)
    return std::nullopt;
  return kind == AffineExprKind::Mod ? llvm::mod(*left, *right)
         : kind == AffineExprKind::FloorDiv
             ? llvm::divideFloorSigned(*left, *right)
             : llvm::divideCeilSigned(*left, *right);
}

/// None if the map takes the element outside `shape`.
static std::optional<int64_t> placeOf(AffineMap map, ArrayRef<int64_t> indices,
                                      ArrayRef<int64_t> shape) {
  int64_t place = 0;
  for (auto [expression, size] : llvm::zip(map.getResults(), shape)) {
    std::optional<int64_t> index = evaluate(expression, indices);
    if (!index || *index < 0 || *index >= size)
      return std::nullopt;
    place = place * size + *index;
  }
  return place;
}

Type typeOfPort(const Kernel &kernel, const Port &port) {
  auto function = kernel.module->op().lookupSymbol<func::FuncOp>(kernel.top);
  for (auto [known, type] :
       llvm::zip(kernel.declared.arguments, function.getArgumentTypes()))
    if (known.name == port.name)
      return type;
  for (auto [known, type] :
       llvm::zip(kernel.declared.results, function.getResultTypes()))
    if (known.name == port.name)
      return type;
  llvm_unreachable("the port is one of the kernel's");
}

bool isVectorPort(const Kernel &kernel, const Port &port) {
  return isa<VectorType>(typeOfPort(kernel, port));
}

bool holdsVectors(const Kernel &kernel, const Port &port) {
  return isVectorPort(kernel, port) ||
         vectorElementOf(typeOfPort(kernel, port));
}

std::vector<int64_t> placesUnderLayout(const Kernel &before, const Port &was,
                                       const Kernel &after, const Port &is) {
  auto from = dyn_cast<MemRefType>(typeOfPort(before, was));
  auto to = dyn_cast<MemRefType>(typeOfPort(after, is));
  if (!from || !to || vectorElementOf(from) || vectorElementOf(to) ||
      !from.hasStaticShape() || !to.hasStaticShape() ||
      from.getLayout().isIdentity() || !to.getLayout().isIdentity())
    return {};
  AffineMap map = from.getLayout().getAffineMap();
  if (map.getNumResults() != to.getRank())
    return {};

  std::vector<int64_t> places;
  SmallVector<int64_t> strides = computeSuffixProduct(from.getShape());
  bool moves = from.getShape() != to.getShape();
  for (int64_t index = 0; index < from.getNumElements(); ++index) {
    std::optional<int64_t> place =
        placeOf(map, delinearize(index, strides), to.getShape());
    if (!place)
      return {};
    places.push_back(*place);
    moves |= *place != index;
  }
  return moves ? places : std::vector<int64_t>();
}

} // namespace bittrue
