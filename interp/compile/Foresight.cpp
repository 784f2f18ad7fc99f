#include "interp/compile/Foresight.h"

#include "ir/OpTable.h"
#include "ir/Signedness.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;

namespace bittrue::interp {
namespace {

using Number = Foresight::Number;

/// Wider integers are followed as long as they fit a word.
unsigned followedWidth(Type type) {
  return type.isInteger() ? std::clamp(type.getIntOrFloatBitWidth(), 1U, 64U)
                          : 64;
}

Number divide(AffineExprKind kind, int64_t a, int64_t b) {
  if (b <= 0)
    return std::nullopt;
  return kind == AffineExprKind::Mod       ? llvm::mod(a, b)
         : kind == AffineExprKind::CeilDiv ? llvm::divideCeilSigned(a, b)
                                           : llvm::divideFloorSigned(a, b);
}

/// Bounds of loops are seldom negative, so an op's sign is not heeded.
Number combine(Operation *op, int64_t a, int64_t b) {
  if (auto test = dyn_cast<arith::CmpIOp>(op))
    return applyCmpPredicate(test.getPredicate(), APInt(64, a), APInt(64, b));
  if (!op->getOperand(0).getType().isIntOrIndex())
    return std::nullopt;
  switch (roleOf(op)) {
  case OpRole::Add:
    return llvm::checkedAdd(a, b);
  case OpRole::Subtract:
    return llvm::checkedSub(a, b);
  case OpRole::Multiply:
    return llvm::checkedMul(a, b);
  case OpRole::Divide:
    return divide(hasFact(op, RoundsUp) ? AffineExprKind::CeilDiv
                                        : AffineExprKind::FloorDiv,
                  a, b);
  case OpRole::Remainder:
    return divide(AffineExprKind::Mod, a, b);
  case OpRole::Minimum:
    return std::min(a, b);
  case OpRole::Maximum:
    return std::max(a, b);
  case OpRole::ShiftLeft:
    return b >= 0 && b < 63 ? llvm::checkedMul(a, int64_t{1} << b) : Number();
  case OpRole::ShiftRight:
    return b >= 0 && b < 64 ? a >> b : Number();
  case OpRole::And:
    return a & b;
  case OpRole::Or:
    return a | b;
  default:
    return std::nullopt;
  }
}

bool isOneCell(Value value) {
  auto type = dyn_cast<MemRefType>(value.getType());
  return type && type.hasStaticShape() && type.getNumElements() == 1;
}

/// The operands that give the dynamic sizes of the op's result, if it has such.
std::optional<ValueRange> dynamicSizesOf(Operation *op) {
  return llvm::TypeSwitch<Operation *, std::optional<ValueRange>>(op)
      .Case<memref::AllocOp, memref::AllocaOp, tensor::EmptyOp,
            tensor::SplatOp>([](auto made) { return made.getDynamicSizes(); })
      .Case<memref::SubViewOp, memref::ReinterpretCastOp,
            tensor::ExtractSliceOp>([](auto part) { return part.getSizes(); })
      .Case([](tensor::GenerateOp made) { return made.getDynamicExtents(); })
      .Default(std::nullopt);
}

} // namespace

Number Foresight::number(Value value) const {
  auto found = numbers.find(value);
  return found == numbers.end() ? Number() : found->second;
}

void Foresight::setNumber(Value value, Number number) {
  if (number)
    numbers[value] = *number;
  else
    numbers.erase(value);
}

Shape Foresight::shape(Value value) const {
  auto type = dyn_cast<ShapedType>(value.getType());
  if (!type || !type.hasRank())
    return {};
  Shape sizes(type.getShape());
  auto known = shapes.find(value);
  for (auto [axis, size] : llvm::enumerate(sizes))
    if (ShapedType::isDynamic(size))
      size = known != shapes.end() && axis < known->second.size()
                 ? known->second[axis]
                 : usualSize;
  return sizes;
}

void Foresight::pass(ValueRange from, ValueRange to) {
  auto known = llvm::map_to_vector<2>(from, [&](Value value) {
    return std::pair(number(value), shape(value));
  });
  for (auto [value, twin] : llvm::zip(to, known)) {
    setNumber(value, twin.first);
    if (!twin.second.empty())
      setShape(value, twin.second);
  }
}

Number Foresight::evaluate(AffineExpr expr, ValueRange dims,
                           ValueRange symbols) const {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return constant.getValue();
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return number(dims[dim.getPosition()]);
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return number(symbols[symbol.getPosition()]);
  auto binary = cast<AffineBinaryOpExpr>(expr);
  Number a = evaluate(binary.getLHS(), dims, symbols);
  Number b = evaluate(binary.getRHS(), dims, symbols);
  if (!a || !b)
    return std::nullopt;
  return expr.getKind() == AffineExprKind::Add ? llvm::checkedAdd(*a, *b)
         : expr.getKind() == AffineExprKind::Mul
             ? llvm::checkedMul(*a, *b)
             : divide(expr.getKind(), *a, *b);
}

Number Foresight::extreme(AffineMap map, ValueRange operands,
                          bool isGreatest) const {
  Number best;
  for (AffineExpr expr : map.getResults()) {
    Number next =
        evaluate(expr, operands, operands.drop_front(map.getNumDims()));
    if (!next)
      return std::nullopt;
    if (!best || (next > best) == isGreatest)
      best = next;
  }
  return best;
}

Number Foresight::compute(Operation *op) const {
  using namespace arith;
  if (isa<ConstantOp, index::ConstantOp>(op)) {
    auto value = op->getAttrOfType<IntegerAttr>("value");
    return value ? value.getValue().trySExtValue() : std::nullopt;
  }
  if (isa<affine::AffineApplyOp, affine::AffineMinOp, affine::AffineMaxOp>(op))
    return extreme(op->getAttrOfType<AffineMapAttr>("map").getValue(),
                   op->getOperands(), isa<affine::AffineMaxOp>(op));
  Number first = op->getNumOperands() ? number(op->getOperand(0)) : Number();
  if (isa<memref::DimOp, tensor::DimOp>(op)) {
    Shape sizes = shape(op->getOperand(0));
    Number axis = number(op->getOperand(1));
    return axis >= 0 && axis < std::ssize(sizes) ? sizes[*axis] : Number();
  }
  if (!first || accessedBuffer(op) ||
      isa<ExtSIOp, TruncIOp, IndexCastOp, index::CastSOp>(op))
    return first;
  if (isa<ExtUIOp, IndexCastUIOp, index::CastUOp>(op))
    return *first & llvm::maxUIntN(followedWidth(op->getOperand(0).getType()));
  if (isa<SelectOp>(op))
    return number(op->getOperand(*first ? 1 : 2));
  Number second =
      op->getNumOperands() == 2 ? number(op->getOperand(1)) : Number();
  return second ? combine(op, *first, *second) : std::nullopt;
}

void Foresight::followShapes(Operation *op) {
  for (OpResult result : op->getResults()) {
    auto type = dyn_cast<ShapedType>(result.getType());
    if (!type || !type.hasRank() || type.hasStaticShape())
      continue;
    Shape sizes(type.getShape());
    auto style = dyn_cast<DestinationStyleOpInterface>(op);
    if (std::optional<ValueRange> given = dynamicSizesOf(op)) {
      auto next = given->begin();
      for (int64_t &size : sizes)
        if (ShapedType::isDynamic(size))
          size = std::max<int64_t>(
              (next == given->end() ? Number() : number(*next++)).value_or(1),
              0);
    } else if (style) {
      sizes = shape(style.getTiedOpOperand(result)->get());
    } else {
      sizes = op->getNumOperands() ? shape(op->getOperand(0)) : Shape();
    }
    setShape(result, std::ssize(sizes) == type.getRank() ? sizes : Shape());
  }
}

void Foresight::follow(Operation *op) {
  followShapes(op);
  Value accessed = accessedBuffer(op);
  if (accessed && op->getNumResults() == 0) {
    if (isOneCell(accessed)) {
      setNumber(accessed, number(op->getOperand(0)));
      written.push_back(accessed);
    }
    return;
  }
  if (!accessed)
    for (Value operand : op->getOperands())
      if (isOneCell(operand))
        setNumber(operand, std::nullopt);
  for (Value result : op->getResults()) {
    Number value = op->getNumResults() == 1 && result.getType().isIntOrIndex()
                       ? compute(op)
                       : Number();
    if (value)
      value = llvm::SignExtend64(*value, followedWidth(result.getType()));
    setNumber(result, value);
  }
}

} // namespace bittrue::interp
