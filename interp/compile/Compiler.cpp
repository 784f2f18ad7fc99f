// Values, and how they cross calls and branches. Regions.cpp walks the ops.
#include "interp/compile/Compiler.h"

#include "interp/compile/Aggregates.h"
#include "ir/Types.h"
#include "ir/dialect/AlloDialect.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace bittrue::interp {

const Rules::Rule *Rules::find(Operation *op) const {
  auto found = table.find(op->getName().getStringRef());
  return found == table.end() ? nullptr : &found->second;
}

bool Rules::isElementwise(Operation *op) const {
  return op->hasTrait<OpTrait::Elementwise>() ||
         elementwise.contains(op->getName().getStringRef());
}

std::vector<StringRef> Rules::names() const {
  return {table.keys().begin(), table.keys().end()};
}

ElementType typeOf(Value value) { return *elementTypeOf(value.getType()); }

Compiler::Compiler(Unit &unit, Operation *function)
    : unit(unit), builder(unit.program), current(function) {
  builder.describe = [this] {
    return Site{locate(current), userOpName(current), {}, {}};
  };
  if (unit.leeway)
    builder.latitude = [this] {
      return latitudeOf(current, *this->unit.leeway);
    };
}

// After a rejection, an op's results are missing; any register will do then.
Reg Compiler::scalar(Value value) {
  if (unit.rejection && !registers.contains(value))
    bind(value, declare(value.getType()));
  return registers.at(value);
}

Array Compiler::array(Value value) {
  if (unit.rejection && !arrays.contains(value))
    bind(value, declare(value.getType()));
  Array array = *arrays.at(value);
  array.isWatched = isa<MemRefType>(value.getType()) &&
                    unit.sharing.isWatched(current, value);
  array.isStream = streamOfMemref(value.getType()).has_value();
  return array;
}

Regs Compiler::parts(Value value) {
  if (unit.rejection && !aggregates.contains(value))
    bind(value, declare(value.getType()));
  return Regs(ArrayRef(aggregates.at(value)));
}

void Compiler::defineParts(Value value, Regs parts) {
  aggregates[value].assign(parts.begin(), parts.end());
}

Regs Compiler::scalars(ValueRange values) {
  return llvm::map_to_vector<4>(values,
                                [&](Value value) { return scalar(value); });
}

Regs Compiler::indices(ArrayRef<OpFoldResult> indices) {
  return llvm::map_to_vector<4>(indices, [&](OpFoldResult index) {
    auto value = dyn_cast<Value>(index);
    return value ? scalar(value)
                 : builder.index(cast<IntegerAttr>(cast<Attribute>(index))
                                     .getValue()
                                     .getSExtValue());
  });
}

Regs Compiler::sizes(ShapedType type, ValueRange dynamic) {
  return indices(getMixedValues(cellShapeOf(type), dynamic, type.getContext()));
}

void Compiler::define(Value value, Reg reg) { registers[value] = reg; }

void Compiler::define(Value value, Array array) {
  if (StringRef name = bufferName(value); !name.empty())
    array.name = ("'" + name + "'").str();
  arrays[value] = std::make_unique<Array>(std::move(array));
}

bool Compiler::isNumber(Value value) const {
  return registers.contains(value) && elementTypeOf(value.getType()) &&
         !isa<ShapedType, allo::StreamType>(value.getType());
}

void Compiler::alias(Value value, Value source) {
  if (isAggregate(source.getType()))
    defineParts(value, parts(source));
  else if (isa<ShapedType>(source.getType()))
    define(value, array(source));
  else
    define(value, scalar(source));
}

void Compiler::defineOwned(Value value, Array array) {
  owned.insert(value);
  define(value, std::move(array));
}

Array Compiler::defineVector(Value value) {
  Array vector = allocate(builder, sizes(cast<VectorType>(value.getType()), {}),
                          widthOf(value), /*isPrivate=*/true);
  vector.name = "the vector";
  defineOwned(value, vector);
  return vector;
}

Array Compiler::take(OpOperand &tensor) {
  Value value = tensor.get();
  Operation *user = tensor.getOwner();
  if (user->getParentOp()->getName().getStringRef() == "vector.mask")
    user = user->getParentOp();
  auto *clone = isa<VectorType>(value.getType()) ? privateClone : interp::clone;
  if (!owned.contains(value) || value.getParentBlock() != user->getBlock())
    return clone(builder, array(value));
  // An earlier op that only reads elements is done with the tensor.
  bool isLastUse = llvm::all_of(value.getUses(), [&](OpOperand &use) {
    Operation *other = use.getOwner();
    Operation *outer = user->getBlock()->findAncestorOpInBlock(*other);
    Type made = other->getNumResults() == 1 ? other->getResultTypes().front()
                                            : value.getType();
    bool mayShare = isa<VectorType>(made) ? isa<VectorType>(value.getType())
                                          : isa<ShapedType>(made);
    return &use == &tensor ||
           (outer && outer->isBeforeInBlock(user) && !mayShare);
  });
  return isLastUse ? array(value) : clone(builder, array(value));
}

void Compiler::setHome(Value tensor, Array home) {
  homes[tensor] = std::make_unique<Array>(std::move(home));
}

/// The offset, the sizes and the strides as far as the type fixes them.
static SmallVector<int64_t> staticLayout(ShapedType type) {
  auto memref = dyn_cast<MemRefType>(type);
  if (!memref || hasPartitionLayout(memref))
    memref =
        MemRefType::get(type.getShape(), IndexType::get(type.getContext()));
  auto [strides, offset] = memref.getStridesAndOffset();
  if (VectorType element = vectorElementOf(type)) {
    strides.push_back(offset);
    for (int64_t &part : strides)
      if (ShapedType::isStatic(part))
        llvm::MulOverflow(part, element.getNumElements(), part);
    offset = strides.pop_back_val();
    llvm::append_range(strides, computeStrides(element.getShape()));
  }
  SmallVector<int64_t> layout{offset};
  llvm::append_range(layout, cellShapeOf(type));
  llvm::append_range(layout, strides);
  return layout;
}

bool admitsRowMajor(MemRefType type) {
  auto dense = RankedTensorType::get(cellShapeOf(type),
                                     IndexType::get(type.getContext()));
  return llvm::equal(staticLayout(type), staticLayout(dense),
                     [](int64_t stated, int64_t rowMajor) {
                       return ShapedType::isDynamic(stated) ||
                              stated == rowMajor;
                     });
}

Regs Compiler::declare(TypeRange types) {
  Regs regs;
  for (Type type : types) {
    if (isAggregate(type)) {
      eachLeaf(type, [&](Type leaf, uint64_t) {
        regs.append(isAggregate(leaf)
                        ? Regs{builder.variable(64), builder.variable(64)}
                        : declare(leaf));
      });
    } else if (auto shaped = dyn_cast<ShapedType>(type)) {
      regs.push_back(builder.handle());
      for (int64_t part : staticLayout(shaped))
        if (ShapedType::isDynamic(part))
          regs.push_back(builder.fresh(64, /*isVarying=*/false));
    } else {
      regs.push_back(builder.variable(
          isa<allo::StreamType>(type) ? 64 : elementTypeOf(type)->width));
    }
  }
  return regs;
}

void Compiler::flatten(const Array &array, Type type, Regs &regs) {
  if (array.firstByte)
    unit.reject(current,
                "a memref.view cannot be handed on by " + userOpName(current));
  Regs parts{array.offset};
  parts.append(array.sizes);
  parts.append(array.strides);
  regs.push_back(array.buffer);
  for (auto [part, stated] :
       llvm::zip(parts, staticLayout(cast<ShapedType>(type))))
    if (ShapedType::isDynamic(stated))
      regs.push_back(part);
}

/// The buffers of vectors stay uniform.
static Regs spreadParts(Builder &builder, Type type, Regs parts) {
  Reg *next = parts.begin();
  eachLeaf(type, [&](Type leaf, uint64_t) {
    for (uint64_t left = countParts(leaf); left; --left, ++next)
      if (!isa<VectorType>(leaf))
        *next = builder.spread(*next);
  });
  return parts;
}

Regs Compiler::flatten(ValueRange values) {
  Regs regs;
  for (Value value : values)
    if (isAggregate(value.getType()))
      regs.append(spreadParts(builder, value.getType(), parts(value)));
    else if (isa<VectorType>(value.getType()))
      flatten(clone(builder, array(value)), value.getType(), regs);
    else if (isa<ShapedType>(value.getType()))
      flatten(array(value), value.getType(), regs);
    else
      regs.push_back(builder.spread(scalar(value)));
  return regs;
}

Array Compiler::unflatten(Type type, ArrayRef<Reg> &regs) {
  auto shaped = cast<ShapedType>(type);
  Reg buffer = regs.consume_front();
  Regs parts =
      llvm::map_to_vector<4>(staticLayout(shaped), [&](int64_t stated) {
        return ShapedType::isDynamic(stated) ? regs.consume_front()
                                             : builder.index(stated);
      });
  size_t rank = parts.size() / 2;
  return {buffer, parts.front(), Regs(ArrayRef(parts).slice(1, rank)),
          Regs(ArrayRef(parts).take_back(rank)), elementTypeOf(type)->width};
}

void Compiler::bind(ValueRange values, ArrayRef<Reg> regs) {
  for (Value value : values)
    if (isAggregate(value.getType())) {
      defineParts(value, Regs(regs.take_front(countParts(value.getType()))));
      regs = regs.drop_front(countParts(value.getType()));
    } else if (isa<ShapedType>(value.getType())) {
      define(value, unflatten(value.getType(), regs));
    } else {
      define(value, regs.consume_front());
    }
}

Reg Compiler::deciding(TypeRange types, Reg control) {
  return llvm::any_of(types, holdsBuffer) ? builder.agree(control) : control;
}

/// A loop owns the tensors that it carries, so that updating one element costs
/// no copy of the rest.
Regs Compiler::carry(MutableArrayRef<OpOperand> operands) {
  Regs regs;
  for (OpOperand &operand : operands)
    if (isa<TensorType>(operand.get().getType()))
      flatten(take(operand), operand.get().getType(), regs);
    else
      regs.append(flatten(operand.get()));
  return regs;
}

void Compiler::bindCarried(ValueRange values, ArrayRef<Reg> regs) {
  bind(values, regs);
  owned.insert_range(values);
}

} // namespace bittrue::interp
