#include "check/retype/Content.h"

#include "ir/OpTable.h"
#include "ir/Types.h"
#include "ir/dialect/AlloDialect.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace bittrue {
namespace {

BigInt powerOfTwo(unsigned exponent) { return BigInt(1) << exponent; }

Content withFraction(const Content &content, int fraction) {
  if (fraction <= content.fraction)
    return content;
  BigInt factor = powerOfTwo(fraction - content.fraction);
  return {content.low * factor, content.high * factor, fraction};
}

/// Of a constant that the cast to `type` does not round.
std::optional<Content> contentOfReal(Value real, const ElementType &type) {
  FloatAttr constant;
  if (!matchPattern(real, m_Constant(&constant)))
    return std::nullopt;
  for (int fraction = 0; fraction <= type.fraction; ++fraction)
    if (double steps = std::ldexp(constant.getValueAsDouble(), fraction);
        std::abs(steps) < 0x1p53 && steps == std::floor(steps)) {
      BigInt number(static_cast<int64_t>(steps));
      return Content{number, number, fraction};
    }
  return std::nullopt;
}

} // namespace

Content Content::of(const ElementType &type) {
  BigInt end = powerOfTwo(type.width - type.isSigned);
  return {type.isSigned ? -end : BigInt(0), end - 1, type.fraction};
}

Content Content::joined(const Content &other) const {
  Content left = withFraction(*this, other.fraction),
          right = withFraction(other, fraction);
  return {std::min(left.low, right.low), std::max(left.high, right.high),
          left.fraction};
}

ElementType Content::holder(bool isSigned) const {
  Content own = withFraction(*this, 0);
  ElementType type = ElementType::fixed(std::max(own.fraction, 1), own.fraction,
                                        isSigned || low < 0);
  for (BigInt end = powerOfTwo(type.width - type.isSigned);
       own.high >= end || own.low < -end; end *= 2)
    ++type.width;
  return type;
}

std::optional<Content> exactContent(Value value,
                                    function_ref<Content(Value)> contentOf) {
  Operation *op = value.getDefiningOp();
  if (!op || isa<ShapedType>(value.getType()))
    return std::nullopt;
  if (isa<allo::FloatToFixedOp>(op))
    return contentOfReal(op->getOperand(0), *elementTypeOf(value.getType()));
  if (isa<allo::FixedToFixedOp, allo::IntToFixedOp, arith::TruncIOp>(op))
    return contentOf(op->getOperand(0));
  if (!isa<allo::AddFixedOp, allo::SubFixedOp, allo::MulFixedOp,
           allo::MinFixedOp, allo::MaxFixedOp, arith::AddIOp, arith::SubIOp,
           arith::MulIOp, arith::SelectOp>(op))
    return std::nullopt;
  ValueRange both = op->getOperands().take_back(2);
  Content left = contentOf(both[0]), right = contentOf(both[1]);
  if (isa<allo::MulFixedOp, arith::MulIOp>(op)) {
    auto [low, high] =
        std::minmax({left.low * right.low, left.low * right.high,
                     left.high * right.low, left.high * right.high});
    return Content{low, high, left.fraction + right.fraction};
  }
  left = withFraction(left, right.fraction);
  right = withFraction(right, left.fraction);
  if (isa<allo::AddFixedOp, arith::AddIOp>(op))
    return Content{left.low + right.low, left.high + right.high, left.fraction};
  if (isa<allo::SubFixedOp, arith::SubIOp>(op))
    return Content{left.low - right.high, left.high - right.low, left.fraction};
  return left.joined(right);
}

} // namespace bittrue
