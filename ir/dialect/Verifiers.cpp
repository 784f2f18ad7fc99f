// What the dialect's types and ops must satisfy, so that engines may assume it.
#include "ir/dialect/AlloDialect.h"
#include "support/Limits.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace bittrue::allo {
namespace {

using Complain = function_ref<InFlightDiagnostic()>;

LogicalResult verifyFixed(Complain complain, unsigned width, int fraction) {
  if (width == 0 || width > limits::width)
    return complain() << "a fixed-point type has 1 to " << limits::width
                      << " bits, not " << width;
  if (std::abs(int64_t{fraction}) > limits::width)
    return complain() << "a fixed-point type has at most " << limits::width
                      << " fractional bits, not " << fraction;
  return success();
}

LogicalResult verifyConditions(Operation *op) {
  for (Region &body : op->getRegions()) {
    auto yield = dyn_cast<YieldOp>(body.front().back());
    if (!yield || yield->getNumOperands() != 1 ||
        !yield->getOperand(0).getType().isSignlessInteger(1))
      return op->emitOpError("needs each region to yield one i1");
  }
  return success();
}

LogicalResult verifyItem(Operation *op, StreamType stream, Type item) {
  Type expected = stream.getBaseType();
  auto buffer = dyn_cast<MemRefType>(item);
  auto expectedBuffer = dyn_cast<MemRefType>(expected);
  bool isSameArray = buffer && expectedBuffer &&
                     buffer.getShape() == expectedBuffer.getShape() &&
                     buffer.getElementType() == expectedBuffer.getElementType();
  if (item == expected || (isSameArray && op->getNumResults() == 0))
    return success();
  return op->emitOpError() << "moves " << item << " through a stream of "
                           << expected;
}

template <typename Op>
LogicalResult verifyAccess(Op op, Type item) {
  if (!op.getIndices().empty())
    return op.emitOpError("has indices, but its operand is a single stream");
  return verifyItem(op, op.getStream().getType(), item);
}

template <typename Op>
LogicalResult verifyGlobalAccess(Op op, Type item,
                                 SymbolTableCollection &symbols) {
  auto global =
      symbols.lookupNearestSymbolFrom<StreamGlobalOp>(op, op.getGlobalAttr());
  if (!global)
    return op.emitOpError() << "names no global stream: " << op.getGlobalAttr();
  if (op.getMap().getNumInputs() != op.getIndices().size() ||
      op.getMap().getNumResults() != global.getShape().size())
    return op.emitOpError()
           << "needs " << global.getShape().size() << " subscripts";
  return verifyItem(op, global.getElementType(), item);
}

} // namespace

unsigned bitWidthOf(Type type) {
  return TypeSwitch<Type, unsigned>(type)
      .Case<IntegerType, FixedType, UFixedType, StructType>(
          [](auto sized) { return sized.getWidth(); })
      .Case<Float16Type, BFloat16Type, Float32Type, Float64Type, Float8E5M2Type,
            Float8E4M3Type, Float8E3M4Type, Float8E4M3FNType,
            Float8E5M2FNUZType, Float8E4M3FNUZType, Float8E4M3B11FNUZType>(
          [&](auto) { return type.getIntOrFloatBitWidth(); })
      .Case([](IndexType) { return 64U; })
      .Default(0U);
}

LogicalResult FixedType::verify(Complain emitError, unsigned width, int frac) {
  return verifyFixed(emitError, width, frac);
}

LogicalResult UFixedType::verify(Complain emitError, unsigned width, int frac) {
  return verifyFixed(emitError, width, frac);
}

unsigned StructType::getOffset(size_t field) const {
  unsigned offset = 0;
  for (Type below : getElementTypes().take_front(field))
    offset += bitWidthOf(below);
  return offset;
}

LogicalResult StructType::verify(Complain emitError,
                                 ArrayRef<Type> elementTypes) {
  uint64_t width = 0;
  for (Type field : elementTypes) {
    unsigned fieldWidth = bitWidthOf(field);
    if (fieldWidth == 0)
      return emitError() << "a struct holds numbers and structs, not " << field;
    width += fieldWidth;
    if (width > limits::width)
      return emitError() << "a struct has at most " << limits::width << " bits";
  }
  return success();
}

LogicalResult StreamType::verify(Complain emitError, Type baseType,
                                 unsigned depth) {
  auto array = dyn_cast<ShapedType>(baseType);
  if ((array && !array.hasStaticShape()) || isa<VectorType>(baseType) ||
      bitWidthOf(array ? array.getElementType() : baseType) == 0)
    return emitError() << "a stream carries numbers, structs or arrays of "
                          "static shape, not "
                       << baseType;
  if (depth == 0)
    return emitError() << "a stream has a depth of at least 1";
  return success();
}

LogicalResult verifyScheduleOp(Operation *op) {
  for (Operation *user : op->getUsers())
    if (!user->hasTrait<ScheduleOp>())
      return user->emitOpError()
             << "uses the result of '" << op->getName()
             << "', which has no value until the schedule is applied";
  return success();
}

LogicalResult ApplyOp::verifySymbolUses(SymbolTableCollection &symbols) {
  auto callee =
      symbols.lookupNearestSymbolFrom<CustomizationOp>(*this, getCalleeAttr());
  if (!callee)
    return emitOpError() << "names no customization: " << getCalleeAttr();
  if (callee.getFunctionType().getNumInputs() != getInputs().size())
    return emitOpError() << "needs " << callee.getFunctionType().getNumInputs()
                         << " operands";
  return success();
}

LogicalResult
GetGlobalFixedOp::verifySymbolUses(SymbolTableCollection &symbols) {
  auto global =
      symbols.lookupNearestSymbolFrom<memref::GlobalOp>(*this, getNameAttr());
  if (!global)
    return emitOpError() << "names no memref.global: " << getNameAttr();
  if (!global.getType().getElementType().isSignlessInteger() ||
      global.getType().getShape() != getType().getShape())
    return emitOpError() << "needs integers of its own shape, not "
                         << global.getType();
  return success();
}

LogicalResult AndOp::verifyRegions() { return verifyConditions(*this); }
LogicalResult OrOp::verifyRegions() { return verifyConditions(*this); }

LogicalResult StructConstructOp::verify() {
  if (!llvm::equal(getInput().getTypes(), getType().getElementTypes()))
    return emitOpError() << "needs one operand for each field of " << getType();
  return success();
}

LogicalResult StructGetOp::verify() {
  ArrayRef<Type> fields = getInput().getType().getElementTypes();
  if (getIndex() >= fields.size())
    return emitOpError() << "reads field " << getIndexAttr().getInt()
                         << " of a struct that has " << fields.size();
  if (fields[getIndex()] != getType())
    return emitOpError() << "reads a field of type " << fields[getIndex()]
                         << " as " << getType();
  return success();
}

LogicalResult IntToStructOp::verify() {
  if (bitWidthOf(getInput().getType()) != getType().getWidth())
    return emitOpError() << "needs an integer of " << getType().getWidth()
                         << " bits, not " << getInput().getType();
  return success();
}

LogicalResult StreamGetOp::verify() { return verifyAccess(*this, getType()); }

LogicalResult StreamPutOp::verify() {
  return verifyAccess(*this, getData().getType());
}

LogicalResult StreamGlobalOp::verify() {
  int64_t count = 1;
  for (int64_t size : getShape())
    if (size < 1 || llvm::MulOverflow(count, size, count) ||
        count > limits::elements)
      return emitOpError() << "must hold 1 to " << limits::elements
                           << " streams";
  return success();
}

LogicalResult
GlobalStreamGetOp::verifySymbolUses(SymbolTableCollection &symbols) {
  return verifyGlobalAccess(*this, getType(), symbols);
}

LogicalResult
GlobalStreamPutOp::verifySymbolUses(SymbolTableCollection &symbols) {
  return verifyGlobalAccess(*this, getData().getType(), symbols);
}

} // namespace bittrue::allo
