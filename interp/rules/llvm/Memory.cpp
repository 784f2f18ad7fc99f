// The ops of `llvm` that reach memory, and that compute addresses.
#include "interp/compile/Aggregates.h"
#include "interp/rules/Rules.h"
#include "interp/rules/Vector.h"
#include "interp/rules/llvm/Llvm.h"
#include "ir/Types.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace bittrue::semantics;

namespace bittrue::interp {
namespace {

void allocateOnStack(Compiler &c, LLVM::AllocaOp op) {
  Builder &b = c.builder;
  std::optional<uint64_t> each = bytesInMemory(op.getElemType());
  if (!each)
    return c.unit.reject(op, "the size of its type is not known");
  // An overflow must not make a small object.
  Reg count = b.resize(c.scalar(op.getArraySize()), 128, false);
  Reg bytes = b.integer<MinU>(b.integer<Mul>(count, *each), INT64_MAX);
  c.defineParts(
      op, allocateBytes(b, bytes, /*isOnStack=*/true, "a variable on the stack")
              .parts());
}

/// Of a vector, the element `lane`; a scalar stands for all.
Reg laneOf(Compiler &c, Value value, int64_t lane) {
  return isa<VectorType>(value.getType())
             ? load(c.builder, c.array(value), Sum(lane))
             : c.scalar(value);
}

Pointer addressOfLane(Compiler &c, LLVM::GEPOp op, int64_t lane) {
  using Flags = LLVM::GEPNoWrapFlags;
  Builder &b = c.builder;
  Regs bases = c.parts(op.getBase());
  Pointer pointer =
      Pointer::of(ArrayRef(bases).drop_front(bases.size() > 2 ? 2 * lane : 0));
  auto step = [&](Reg index, int64_t stride) {
    pointer = bitEnumContainsAll(op.getNoWrapFlags(), Flags::inbounds)
                  ? advancedWithin(
                        b, pointer, index, stride,
                        bitEnumContainsAll(op.getNoWrapFlags(), Flags::nuw))
                  : advanced(b, pointer, Sum(index) * stride);
  };
  Type type = LLVM::LLVMArrayType::get(op.getElemType(), 1);
  for (auto index : op.getIndices()) {
    auto fixed = dyn_cast<IntegerAttr>(index);
    if (isa<LLVM::LLVMStructType>(type)) {
      Member member = memberAt(type, fixed.getInt());
      step(b.index(member.offset), 1);
      type = member.type;
      continue;
    }
    auto vector = dyn_cast<VectorType>(type);
    type = vector ? vector.getElementType()
                  : cast<LLVM::LLVMArrayType>(type).getElementType();
    step(fixed ? b.index(fixed.getInt())
               : b.resize(laneOf(c, cast<Value>(index), lane), 64, true),
         *bytesInMemory(type));
  }
  return pointer;
}

void computeAddress(Compiler &c, LLVM::GEPOp op) {
  if (!bytesInMemory(op.getElemType()))
    return c.unit.reject(op, "the size of its type is not known");
  Regs parts;
  while (parts.size() < countParts(op.getType()))
    parts.append(addressOfLane(c, op, parts.size() / 2).parts());
  c.defineParts(op, parts);
}

void requireAligned(Builder &b, Pointer pointer, uint64_t alignment) {
  if (alignment > 1)
    b.require(
        b.integer<Equal>(b.integer<And>(pointer.offset, alignment - 1), 0),
        "misaligned",
        "promises an alignment of " + Twine(alignment) +
            " that its address does not have");
}

/// The elements of a vector have no padding between them, even within a byte.
void moveRow(Builder &b, Pointer pointer, const Array &row, bool writes) {
  if (row.width % 8 == 0)
    return eachElement(b, row.sizes, [&](Point at) {
      Pointer cell = advanced(b, pointer, Sum(at[0]) * (row.width / 8));
      if (writes)
        storeBits(b, cell, elementAt(b, row, at));
      else
        store(b, row, asSums(at), loadBits(b, cell, row.width));
    });
  Array packed = allocate(b, b.index(1), *row.sizes[0].constant() * row.width,
                          /*isPrivate=*/true);
  if (writes) {
    regroupBits(b, row, packed);
    storeBits(b, pointer, load(b, packed, Sum(0)));
  } else {
    store(b, packed, Sum(0), loadBits(b, pointer, packed.width));
    regroupBits(b, packed, row);
  }
}

uint64_t alignmentOf(auto op, Type type) {
  return op.getAlignment().value_or(naturalAlignment(type));
}

void loadValue(Compiler &c, LLVM::LoadOp op) {
  Builder &b = c.builder;
  Pointer start = pointerOf(c, op.getAddr());
  uint64_t alignment = alignmentOf(op, op.getType());
  if (op.getType().isIntOrFloat())
    return c.define(op, loadBits(b, start, widthOf(op), alignment));
  requireAligned(b, start, alignment);
  if (!isAggregate(op.getType()))
    return moveRow(b, start, c.defineVector(op), /*writes=*/false);
  Regs parts;
  eachLeaf(op.getType(), [&](Type leaf, uint64_t offset) {
    Pointer place = advanced(b, start, offset);
    if (isAggregate(leaf))
      return parts.append(pointerAt(b, loadBits(b, place, 64)).parts());
    unsigned width = elementTypeOf(leaf)->width;
    auto vector = dyn_cast<VectorType>(leaf);
    if (!vector)
      return parts.push_back(loadBits(b, place, width));
    Array row = allocate(b, c.sizes(vector, {}), width);
    moveRow(b, place, row, /*writes=*/false);
    parts.push_back(row.buffer);
  });
  c.defineParts(op, parts);
}

void storeValue(Compiler &c, LLVM::StoreOp op) {
  Builder &b = c.builder;
  Value value = op.getValue();
  Pointer start = pointerOf(c, op.getAddr());
  uint64_t alignment = alignmentOf(op, value.getType());
  if (value.getType().isIntOrFloat())
    return storeBits(b, start, c.scalar(value), alignment);
  requireAligned(b, start, alignment);
  if (!isAggregate(value.getType()))
    return moveRow(b, start, c.array(value), /*writes=*/true);
  Regs parts = c.parts(value);
  ArrayRef<Reg> rest = parts;
  eachLeaf(value.getType(), [&](Type leaf, uint64_t offset) {
    Pointer place = advanced(b, start, offset);
    if (isa<VectorType>(leaf))
      return moveRow(b, place, c.unflatten(leaf, rest), /*writes=*/true);
    storeBits(b, place,
              isAggregate(leaf) ? addressOf(b, Pointer::of(rest)) : rest[0]);
    rest = rest.drop_front(countParts(leaf));
  });
}

/// How the elements that a mask lets through lie in memory.
enum class Lie { InPlace, Packed, Scattered };

/// Reads into `row`, or writes from it.
void moveMasked(Compiler &c, Operation *op, Value address, Value mask,
                const Array &row, Lie lie, bool writes) {
  Builder &b = c.builder;
  if (row.width % 8 && lie != Lie::Scattered)
    return c.unit.reject(op, "its elements must be whole bytes");
  Array flags = c.array(mask);
  Regs pointers = c.parts(address);
  Reg moved = b.variable(64);
  b.assign(moved, b.index(0));
  auto move = [&](Reg lane, Pointer pointer) {
    b.branch(elementAt(b, flags, lane), [&] {
      if (writes)
        storeBits(b, pointer, elementAt(b, row, lane));
      else
        store(b, row, Sum(lane), loadBits(b, pointer, row.width));
      if (lie == Lie::Packed)
        b.assign(moved, b.integer<Add>(moved, 1));
    });
  };
  if (lie == Lie::Scattered) {
    for (size_t lane = 0; 2 * lane < pointers.size(); ++lane)
      move(b.index(lane), Pointer::of(ArrayRef(pointers).drop_front(2 * lane)));
    return;
  }
  eachElement(b, row.sizes, [&](Point at) {
    Sum bytes = Sum(lie == Lie::Packed ? moved : at[0]) * (row.width / 8);
    move(at[0], advanced(b, Pointer::of(pointers), bytes));
  });
}

template <Lie How>
void loadMasked(Compiler &c, Operation *op) {
  Builder &b = c.builder;
  Array row = c.defineVector(op->getResult(0));
  if (op->getNumOperands() > 2)
    copy(b, c.array(op->getOperand(2)), row);
  else
    fill(b, row, b.poison(row.width, b.site("poison", "is masked off")));
  moveMasked(c, op, op->getOperand(0), op->getOperand(1), row, How, false);
}

template <Lie How>
void storeMasked(Compiler &c, Operation *op) {
  moveMasked(c, op, op->getOperand(1), op->getOperand(2),
             c.array(op->getOperand(0)), How, true);
}

void forgetVariable(Compiler &c, Operation *op) {
  auto variable = op->getOperand(0).getDefiningOp<LLVM::AllocaOp>();
  if (!variable)
    return;
  Builder &b = c.builder;
  Reg count = b.resize(c.scalar(variable.getArraySize()), 64, false);
  forgetBytes(b, pointerOf(c, variable),
              b.evaluate(Sum(count) * *bytesInMemory(variable.getElemType())),
              isa<LLVM::LifetimeEndOp>(op));
}

} // namespace

void addLlvmMemoryRules(Rules &rules) {
  using namespace LLVM;
  rules.add<AllocaOp>(allocateOnStack);
  rules.add<GEPOp>(computeAddress);
  rules.add<LoadOp>(loadValue);
  rules.add<StoreOp>(storeValue);
  rules.add<MaskedLoadOp>(loadMasked<Lie::InPlace>);
  rules.add<masked_expandload>(loadMasked<Lie::Packed>);
  rules.add<masked_gather>(loadMasked<Lie::Scattered>);
  rules.add<MaskedStoreOp>(storeMasked<Lie::InPlace>);
  rules.add<masked_compressstore>(storeMasked<Lie::Packed>);
  rules.add<masked_scatter>(storeMasked<Lie::Scattered>);
  rules.add<MemcpyOp, MemmoveOp>([](Compiler &c, auto op) {
    copyBytes(c.builder, pointerOf(c, op.getSrc()), pointerOf(c, op.getDst()),
              c.scalar(op.getLen()), std::is_same_v<decltype(op), MemmoveOp>);
  });
  rules.add<MemsetOp>([](Compiler &c, MemsetOp op) {
    fillBytes(c.builder, pointerOf(c, op.getDst()), c.scalar(op.getVal()),
              c.scalar(op.getLen()));
  });
  rules.add<LifetimeStartOp, LifetimeEndOp>(forgetVariable);
  rules.add<StackSaveOp>([](Compiler &c, StackSaveOp op) {
    c.defineParts(op, {markStack(c.builder), c.builder.index(0)});
  });
  rules.add<StackRestoreOp>([](Compiler &c, StackRestoreOp op) {
    Builder &b = c.builder;
    // The mark itself lives on, since it may be used again.
    unwindStack(b, b.integer<Add>(pointerOf(c, op.getPtr()).object, 1));
  });
  rules.add<memref::ExtractAlignedPointerAsIndexOp>([](Compiler &c, auto op) {
    Array array = c.array(op.getSource());
    Pointer start = pointerTo(c.builder, array);
    start.offset = array.firstByte.value_or(start.offset);
    c.define(op, addressOf(c.builder, start));
  });
  rules.addEmpty<Prefetch, NoAliasScopeDeclOp, DbgDeclareOp, DbgValueOp>();
}

} // namespace bittrue::interp
