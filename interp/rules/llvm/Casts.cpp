// The casts between what has been lowered to `llvm` and what has not.
#include "interp/compile/Aggregates.h"
#include "interp/rules/Rules.h"
#include "interp/rules/llvm/Llvm.h"
#include "ir/Types.h"

#include "mlir/Dialect/LLVMIR/LLVMTypes.h"

using namespace mlir;

namespace bittrue::interp {

/// The registers of a descriptor's two pointers come before its numbers.
constexpr size_t pointerParts = 4;

Array describedArray(Builder &b, Pointer start, ArrayRef<Reg> numbers,
                     unsigned width, bool isAtStart) {
  Array array = cellAt(b, start, width, isAtStart);
  Regs indices = llvm::map_to_vector<4>(numbers, [&](Reg number) {
    return b.agree(b.resize(number, 64, /*isSigned=*/true));
  });
  size_t rank = indices.size() / 2;
  array.offset = b.evaluate(Sum(array.offset) + indices.front());
  for (Reg size : ArrayRef(indices).slice(1, rank))
    array.sizes.push_back(checkedSize(b, size));
  array.strides = Regs(ArrayRef(indices).take_back(rank));
  return array;
}

/// How many numbers each of its elements has, if they lie side by side in the
/// memory of `llvm` as they do in an Array.
static std::optional<int64_t> numbersEach(MemRefType type) {
  VectorType vector = vectorElementOf(type);
  if (!vector)
    return 1;
  unsigned width = elementTypeOf(type)->width;
  bool isPadded =
      width != 8 * storageBytes(width) ||
      (vector.getRank() && !llvm::isPowerOf2_64(vector.getShape().back()));
  return isPadded ? std::nullopt : std::optional(vector.getNumElements());
}

/// The width of its numbers, if the type is a descriptor of such a memref.
static std::optional<unsigned> descriptorWidth(Type type, MemRefType memref) {
  auto record = dyn_cast<LLVM::LLVMStructType>(type);
  if (!memref || !record || record.getBody().size() < 3 ||
      !record.getBody()[2].isInteger() || !numbersEach(memref) ||
      countParts(type) != pointerParts + 1 + 2 * memref.getRank())
    return std::nullopt;
  return record.getBody()[2].getIntOrFloatBitWidth();
}

static void describe(Compiler &c, Value memref, Value descriptor,
                     unsigned width) {
  Builder &b = c.builder;
  auto type = cast<MemRefType>(memref.getType());
  Array array = c.array(memref);
  Pointer start = pointerTo(b, array);
  if (array.firstByte)
    start.offset = *array.firstByte;
  Regs parts = start.parts();
  parts.append(start.parts());
  auto add = [&](Reg number, int64_t unit) {
    if (unit > 1)
      number = b.integer<semantics::DivS>(number, unit);
    parts.push_back(b.resize(number, width, false));
  };
  add(array.offset, *numbersEach(type));
  for (Reg size : ArrayRef(array.sizes).take_front(type.getRank()))
    add(size, 1);
  for (Reg stride : ArrayRef(array.strides).take_front(type.getRank()))
    add(stride, *numbersEach(type));
  c.defineParts(descriptor, parts);
}

static void readDescriptor(Compiler &c, Value descriptor, Value memref) {
  Builder &b = c.builder;
  auto type = cast<MemRefType>(memref.getType());
  Regs parts = c.parts(descriptor);
  Array array =
      describedArray(b, Pointer::of(ArrayRef(parts).drop_front(2)),
                     ArrayRef(parts).drop_front(pointerParts), widthOf(memref),
                     /*isAtStart=*/true);
  if (VectorType vector = vectorElementOf(type)) {
    array.offset = b.evaluate(Sum(array.offset) * vector.getNumElements());
    for (Reg &stride : array.strides)
      stride = b.evaluate(Sum(stride) * vector.getNumElements());
    Regs sizes = c.sizes(vector, {});
    array.sizes.append(sizes);
    array.strides.append(denseStrides(b, sizes));
  }
  defineAsStated(c, memref, array);
}

/// Whether the second is the first as arrays of its rows.
static bool isInRows(Type type, Type lowered) {
  auto vector = dyn_cast<VectorType>(type);
  if (!vector || vector.getRank() == 1 || isAggregate(vector))
    return false;
  Shape shape;
  while (auto array = dyn_cast<LLVM::LLVMArrayType>(lowered)) {
    shape.push_back(array.getNumElements());
    lowered = array.getElementType();
  }
  auto row = dyn_cast<VectorType>(lowered);
  if (!row || row.getRank() != 1 || isAggregate(row) ||
      elementTypeOf(row)->width != elementTypeOf(vector)->width)
    return false;
  shape.push_back(row.getNumElements());
  return ArrayRef(shape) == vector.getShape() ||
         (vector.getRank() == 0 && shape == Shape{1});
}

/// Visits the rows of a vector in row-major order.
static void eachRow(Builder &b, const Array &vector,
                    llvm::function_ref<void(const Array &)> visit) {
  if (vector.sizes.size() <= 1)
    return visit(inOneRow(b, vector));
  for (int64_t at = 0; at < vector.sizes.front().constant(); ++at)
    eachRow(b, inner(b, vector, Sum(at)), visit);
}

bool castAcrossLowering(Compiler &c, Value from, Value to) {
  Builder &b = c.builder;
  Type source = from.getType(), target = to.getType();
  if (auto width = descriptorWidth(target, dyn_cast<MemRefType>(source))) {
    describe(c, from, to, *width);
  } else if (descriptorWidth(source, dyn_cast<MemRefType>(target))) {
    readDescriptor(c, from, to);
  } else if (isInRows(source, target)) {
    Regs rows;
    eachRow(b, c.array(from),
            [&](const Array &row) { rows.push_back(clone(b, row).buffer); });
    c.bind(to, rows);
  } else if (isInRows(target, source)) {
    Regs rows = memberParts(c, from);
    const Reg *next = rows.begin();
    eachRow(b, c.defineVector(to), [&](const Array &row) {
      copy(b, {*next++, b.index(0), row.sizes, {b.index(1)}, row.width}, row);
    });
  } else if ((source.isIndex() && target.isInteger(32)) ||
             (source.isInteger(32) && target.isIndex())) {
    c.define(to, b.resize(c.scalar(from), widthOf(to), /*isSigned=*/true));
  } else {
    return false;
  }
  return true;
}

} // namespace bittrue::interp
