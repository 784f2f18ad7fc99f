// Vectors on their way from and to memrefs and tensors. Each element is an
// access of its own, so one that is masked off may lie anywhere.
#include "interp/rules/Vector.h"
#include "ir/Types.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace bittrue::semantics;

namespace bittrue::interp {
namespace {

/// The cell that one element of a vector goes with.
struct ElementAccess {
  SmallVector<Sum, 4> indices;
  /// It takes place if all hold. Each is looked at only if those before it do.
  Regs conditions = {};
};
using Addressing = llvm::function_ref<ElementAccess(Point)>;

void onlyIfAll(Builder &b, ArrayRef<Reg> conditions, Builder::Body body) {
  if (conditions.empty())
    return body();
  b.branch(conditions.front(),
           [&] { onlyIfAll(b, conditions.drop_front(), body); });
}

/// `otherwise` gives the elements that are not read. It may be null if all are.
void readVector(Compiler &c, Value result, const Array &memory,
                Addressing addressing,
                llvm::function_ref<Reg(Point)> otherwise = nullptr) {
  Builder &b = c.builder;
  Array vector = c.defineVector(result);
  eachElement(b, vector.sizes, [&](Point point) {
    ElementAccess access = addressing(point);
    if (!access.conditions.empty())
      store(b, vector, asSums(point), otherwise(point));
    onlyIfAll(b, access.conditions, [&] {
      store(b, vector, asSums(point), load(b, memory, access.indices));
    });
  });
}

void writeVector(Compiler &c, Value value, const Array &memory,
                 Addressing addressing) {
  Builder &b = c.builder;
  Array vector = c.array(value);
  eachElement(b, vector.sizes, [&](Point point) {
    ElementAccess access = addressing(point);
    onlyIfAll(b, access.conditions, [&] {
      store(b, memory, access.indices, elementAt(b, vector, point));
    });
  });
}

/// The array that the op writes: a memref, or the tensor that is its result.
Array writtenBase(Compiler &c, OpOperand &base) {
  if (isa<MemRefType>(base.get().getType()))
    return c.array(base.get());
  Array result = c.take(base);
  c.defineOwned(base.getOwner()->getResult(0), result);
  return result;
}

/// The cell that lies `point` after `start` along the last axes of `memory`.
ElementAccess cellFrom(const Array &memory, ArrayRef<Sum> start, Point point) {
  ElementAccess access{SmallVector<Sum, 4>(start)};
  access.indices.resize(memory.sizes.size());
  for (auto [index, step] :
       llvm::zip(llvm::reverse(access.indices), llvm::reverse(point)))
    index = index + step;
  return access;
}

bool isSurelyWithin(const Sum &index, Reg size) {
  std::optional<Range> range = index.range();
  return range && size.range && range->least >= 0 &&
         range->greatest < size.range->least;
}

/// Whether the vector can lie along the last axes of the memref. If not, the op
/// is rejected.
bool requireAxes(Compiler &c, Operation *op, Value vector, Value memref) {
  auto type = cast<VectorType>(vector.getType());
  ArrayRef<int64_t> shape = type.getShape();
  size_t rank = c.array(memref).sizes.size();
  VectorType element = vectorElementOf(memref.getType());
  if ((!element || element == type) &&
      llvm::product_of(shape.drop_back(std::min(rank, shape.size())),
                       int64_t{1}) == 1)
    return true;
  c.unit.reject(op, "the vector does not fit the axes of the memref");
  return false;
}

/// The dialect lets a plain load run past the end of its axes, and promises
/// nothing of those elements. As in a transfer, it may not start before them.
void loadSlice(Compiler &c, Operation *op, ArrayRef<Sum> start) {
  Builder &b = c.builder;
  Value result = op->getResult(0), base = op->getOperand(0);
  if (!requireAxes(c, op, result, base))
    return;
  Array memory = c.array(base);
  auto addressing = [&](Point point) {
    ElementAccess access = cellFrom(memory, start, point);
    for (auto [index, size, step] : llvm::zip(
             llvm::reverse(access.indices), llvm::reverse(memory.sizes), point))
      if (!isSurelyWithin(index, size))
        access.conditions.push_back(b.integer<LessS>(b.evaluate(index), size));
    return access;
  };
  readVector(c, result, memory, addressing, [&](Point) {
    return b.poison(memory.width,
                    b.site("out-of-bounds", "reads outside " + memory.name));
  });
}

void storeSlice(Compiler &c, Operation *op, ArrayRef<Sum> start) {
  if (requireAxes(c, op, op->getOperand(0), op->getOperand(1)))
    storeElement(c, op->getOperand(0), op->getOperand(1), start);
}

template <class Op>
void accessMasked(Compiler &c, Op op) {
  Builder &b = c.builder;
  Value vector = op->getOperands().back();
  if (!requireAxes(c, op, vector, op.getBase()))
    return;
  Array memory = c.array(op.getBase()), mask = c.array(op.getMask());
  auto start = asSums(c.scalars(op.getIndices()));
  // These use the next cell only for an element that is set.
  constexpr bool isPacked =
      llvm::is_one_of<Op, vector::ExpandLoadOp, vector::CompressStoreOp>::value;
  if (isPacked && mask.sizes.size() > 1)
    return c.unit.reject(op, userOpName(op) + " is supported on one axis only");
  Reg used = b.variable(64);
  if (isPacked)
    b.assign(used, b.index(0));
  auto addressing = [&](Point point) {
    Reg isSet = elementAt(b, mask, point), step = used;
    if (isPacked) {
      b.assign(step = b.variable(64), used);
      b.assign(used, b.integer<Add>(used, b.resize(isSet, 64, false)));
    }
    ElementAccess access = cellFrom(memory, start, isPacked ? step : point);
    access.conditions = {isSet};
    return access;
  };
  if (op->getNumResults() == 0)
    return writeVector(c, vector, memory, addressing);
  readVector(c, op->getResult(0), memory, addressing,
             [&](Point point) { return elementAt(b, c.array(vector), point); });
}

/// The addressing of a `transfer_read` or a `transfer_write`.
class TransferCells {
public:
  TransferCells(Compiler &c, VectorTransferOpInterface op, const Array &memory)
      : b(c.builder), op(op), memory(memory),
        start(asSums(c.scalars(op.getIndices()))) {
    if (std::optional<Array> outer = maskAround(c, op))
      masks.push_back(*outer);
    if (op.getMask())
      masks.push_back(c.array(op.getMask()));
  }

  ElementAccess operator()(Point point) const {
    AffineMap map = op.getPermutationMap();
    ElementAccess access =
        cellFrom(memory, start, point.drop_front(map.getNumResults()));
    // A mask has the axes of the memory that the vector goes along, in order.
    std::map<unsigned, Reg> inMask;
    for (auto [position, expr] : llvm::enumerate(map.getResults())) {
      auto along = dyn_cast<AffineDimExpr>(expr);
      if (!along)
        continue;
      unsigned axis = along.getPosition();
      Sum &index = access.indices[axis] = start[axis] + point[position];
      inMask[axis] = point[position];
      // Only the end is guarded, so a negative index is out of bounds.
      if (!op.isDimInBounds(position) &&
          !isSurelyWithin(index, memory.sizes[axis]))
        access.conditions.push_back(
            b.integer<LessS>(b.evaluate(index), memory.sizes[axis]));
    }
    for (const Array &mask : masks) {
      Regs at(llvm::make_second_range(inMask));
      at.resize(mask.sizes.size(), b.index(0));
      access.conditions.push_back(elementAt(b, mask, at));
    }
    return access;
  }

private:
  Builder &b;
  mutable VectorTransferOpInterface op;
  const Array &memory;
  SmallVector<Sum, 4> start;
  SmallVector<Array, 1> masks;
};

/// The verifier asks only that the bits divide.
bool requireSameElements(Compiler &c, VectorTransferOpInterface op) {
  VectorType type = op.getVectorType();
  Type element = op.getShapedType().getElementType();
  if (isa<VectorType>(element)
          ? element == VectorType::get(
                           type.getShape().drop_front(op.getTransferRank()),
                           type.getElementType())
          : element == type.getElementType())
    return true;
  c.unit.reject(op,
                "a transfer between elements of two types is not supported");
  return false;
}

void transferIn(Compiler &c, vector::TransferReadOp op) {
  if (!requireSameElements(c, op))
    return;
  Array memory = c.array(op.getBase());
  readVector(c, op, memory, TransferCells(c, op, memory), [&](Point point) {
    Value padding = op.getPadding();
    return isa<VectorType>(padding.getType())
               ? elementAt(c.builder, c.array(padding),
                           point.drop_front(op.getTransferRank()))
               : c.scalar(padding);
  });
}

void transferOut(Compiler &c, vector::TransferWriteOp op) {
  if (!requireSameElements(c, op))
    return;
  Array memory = writtenBase(c, op.getBaseMutable());
  writeVector(c, op.getValueToStore(), memory, TransferCells(c, op, memory));
}

/// The addressing of a `gather` or a `scatter`.
class IndexedCells {
public:
  /// In a row-major base an index runs on into the next rows. MLIR's vectoriser
  /// relies on that, and its lowering does it.
  template <class Op>
  IndexedCells(Compiler &c, Op op, const Array &base)
      : memory(base), b(c.builder), steps(c.array(op.getIndices())),
        start(asSums(c.scalars(op.getOffsets()))) {
    if (std::optional<Array> outer = maskAround(c, op))
      masks.push_back(*outer);
    masks.push_back(c.array(op.getMask()));
    auto memref = dyn_cast<MemRefType>(op.getBase().getType());
    if (start.size() == 1 ||
        (memref && !start.empty() &&
         !memref.areTrailingDimsContiguous(memref.getRank())))
      return;
    Sum first;
    for (auto [index, stride] : llvm::zip(start, denseStrides(b, base.sizes)))
      first = first + b.multiply(index, stride);
    start = {first};
    memory.sizes = {elementCount(b, base.sizes)};
    memory.strides = {b.index(1)};
  }

  ElementAccess operator()(Point point) const {
    ElementAccess access =
        cellFrom(memory, start, b.resize(elementAt(b, steps, point), 64, true));
    for (const Array &mask : masks)
      access.conditions.push_back(elementAt(b, mask, point));
    return access;
  }

  void requireDistinct() const {
    Array row = inOneRow(b, steps), mask = inOneRow(b, masks.back());
    eachElement(b, row.sizes, [&](Point later) {
      b.branch(elementAt(b, mask, later), [&] {
        Reg index = elementAt(b, row, later);
        eachElement(b, later, [&](Point earlier) {
          b.require(
              b.select(elementAt(b, mask, earlier),
                       b.integer<NotEqual>(elementAt(b, row, earlier), index),
                       b.constant(1, 1)),
              "repeated-index", "is given one index for two elements");
        });
      });
    });
  }

  Array memory;

private:
  Builder &b;
  Array steps;
  SmallVector<Sum, 4> start;
  SmallVector<Array, 1> masks;
};

void gatherVector(Compiler &c, vector::GatherOp op) {
  IndexedCells cells(c, op, c.array(op.getBase()));
  readVector(c, op, cells.memory, cells, [&](Point point) {
    return elementAt(c.builder, c.array(op.getPassThru()), point);
  });
}

void scatterVector(Compiler &c, vector::ScatterOp op) {
  IndexedCells cells(c, op, writtenBase(c, op.getBaseMutable()));
  cells.requireDistinct();
  writeVector(c, op.getValueToStore(), cells.memory, cells);
}

} // namespace

void loadElement(Compiler &c, Value result, Value memref,
                 ArrayRef<Sum> indices) {
  Array memory = c.array(memref);
  if (!isa<VectorType>(result.getType()))
    return c.define(result, load(c.builder, memory, indices));
  readVector(c, result, memory,
             [&](Point point) { return cellFrom(memory, indices, point); });
}

void storeElement(Compiler &c, Value value, Value memref,
                  ArrayRef<Sum> indices) {
  Array memory = c.array(memref);
  if (!isa<VectorType>(value.getType()))
    return store(c.builder, memory, indices, c.scalar(value));
  writeVector(c, value, memory,
              [&](Point point) { return cellFrom(memory, indices, point); });
}

void applyToLayout(Compiler &c, Operation *op, Builder::Body rule) {
  Builder &b = c.builder;
  Value source = op->getOperand(0), result = op->getResult(0);
  VectorType element = vectorElementOf(source.getType());
  if (!element)
    return rule();
  int64_t count = element.getNumElements();
  auto rescale = [](Array &array, auto scaled) {
    array.offset = scaled(array.offset);
    for (Reg &stride : array.strides)
      stride = scaled(stride);
  };
  Array cells = c.array(source), whole = cells;
  whole.sizes.pop_back_n(element.getRank());
  whole.strides.pop_back_n(element.getRank());
  rescale(whole, [&](Reg part) {
    return part.constant() ? b.index(*part.constant() / count)
                           : b.integer<DivS>(part, count);
  });
  c.define(source, whole);
  rule();
  c.define(source, cells);
  if (!isa<MemRefType>(result.getType()))
    return;
  Array view = c.array(result);
  rescale(view, [&](Reg part) { return b.evaluate(Sum(part) * count); });
  view.sizes.append(cells.sizes.end() - element.getRank(), cells.sizes.end());
  view.strides.append(cells.strides.end() - element.getRank(),
                      cells.strides.end());
  c.define(result, view);
}

void addVectorMemoryRules(Rules &rules) {
  using namespace vector;
  rules.add<LoadOp>([](Compiler &c, LoadOp op) {
    loadSlice(c, op, asSums(c.scalars(op.getIndices())));
  });
  rules.add<StoreOp>([](Compiler &c, StoreOp op) {
    storeSlice(c, op, asSums(c.scalars(op.getIndices())));
  });
  rules.add<affine::AffineVectorLoadOp, affine::AffineVectorStoreOp>(
      [](Compiler &c, auto op) {
        (op->getNumResults() ? loadSlice : storeSlice)(
            c, op, c.apply(op.getAffineMap(), c.scalars(op.getMapOperands())));
      });
  rules.add<MaskedLoadOp, MaskedStoreOp, ExpandLoadOp, CompressStoreOp>(
      [](Compiler &c, auto op) { accessMasked(c, op); });
  rules.add<TransferReadOp>(transferIn);
  rules.add<TransferWriteOp>(transferOut);
  rules.add<GatherOp>(gatherVector);
  rules.add<ScatterOp>(scatterVector);
  // Both types have the same cells, under the same sizes.
  rules.add<TypeCastOp>(
      [](Compiler &c, TypeCastOp op) { c.alias(op, op.getMemref()); });
}

} // namespace bittrue::interp
