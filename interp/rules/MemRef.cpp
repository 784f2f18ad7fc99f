// `memref`: buffers, globals, accesses and views.
#include "interp/machine/Guards.h"
#include "interp/rules/Rules.h"
#include "interp/rules/Vector.h"
#include "ir/Types.h"
#include "ir/analysis/Subviews.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/SmallBitVector.h"

using namespace mlir;
using namespace bittrue::semantics;

namespace bittrue::interp {

Array sliceOf(Compiler &c, Operation *op, const Array &whole,
              const llvm::SmallBitVector &droppedAxes) {
  auto bounds = cast<OffsetSizeAndStrideOpInterface>(op);
  Array window = slice(c.builder, whole, c.indices(bounds.getMixedOffsets()),
                       c.indices(bounds.getMixedSizes()),
                       c.indices(bounds.getMixedStrides()));
  for (size_t axis = droppedAxes.size(); axis--;)
    if (droppedAxes[axis]) {
      window.sizes.erase(&window.sizes[axis]);
      window.strides.erase(&window.strides[axis]);
    }
  return window;
}

void compileDim(Compiler &c, Operation *op) {
  Builder &b = c.builder;
  Regs sizes = c.array(op->getOperand(0)).sizes;
  Reg axis = c.scalar(op->getOperand(1));
  if (axis.constant() >= 0 && axis.constant() < std::ssize(sizes))
    return c.define(op->getResult(0), sizes[*axis.constant()]);
  b.require(b.integer<LessU>(axis, sizes.size()), "out-of-bounds",
            "asks for a dimension that is not there");
  Reg size = b.index(0);
  for (auto [at, candidate] : llvm::enumerate(sizes))
    size = b.select(b.integer<Equal>(axis, at), candidate, size);
  c.define(op->getResult(0), size);
}

void compileRank(Compiler &c, Operation *op) {
  c.define(op->getResult(0),
           c.builder.index(std::ssize(c.array(op->getOperand(0)).sizes)));
}

void compileCast(Compiler &c, Operation *op) {
  defineAsStated(c, op->getResult(0), c.array(op->getOperand(0)));
}

void defineAsStated(Compiler &c, Value value, const Array &source) {
  Array cells = source;
  cells.firstByte.reset();
  Regs regs;
  c.flatten(cells, value.getType(), regs);
  ArrayRef<Reg> rest = regs;
  Array result = c.unflatten(value.getType(), rest);
  result.firstByte = source.firstByte;
  c.define(value, result);
  auto check = [&](Reg actual, Reg stated) {
    if (actual.offset != stated.offset)
      requireEqual(
          c.builder, actual, stated,
          "states a size, stride or offset that the value does not have");
  };
  check(source.offset, result.offset);
  for (size_t axis = 0; axis < source.sizes.size(); ++axis) {
    check(source.sizes[axis], result.sizes[axis]);
    if (source.sizes[axis].constant() != 1)
      check(source.strides[axis], result.strides[axis]);
  }
}

void compileReshape(Compiler &c, Operation *op) {
  Array shape = c.array(op->getOperand(1));
  Regs sizes;
  for (auto [axis, stated] : llvm::enumerate(
           cast<ShapedType>(op->getResult(0).getType()).getShape())) {
    Reg size = c.builder.resize(load(c.builder, shape, Sum(axis)), 64, true);
    if (ShapedType::isStatic(stated)) {
      requireEqual(c.builder, size, c.builder.index(stated),
                   "is given a size that its type does not have");
      size = c.builder.index(stated);
    }
    sizes.push_back(size);
  }
  c.define(op->getResult(0),
           reshape(c.builder, c.array(op->getOperand(0)), sizes));
}

/// Undefined unless the axes of `group` are a run of cells `stride` apart, or
/// the array is empty.
static void requireContiguous(Builder &b, const Array &array,
                              ArrayRef<int64_t> group, Reg stride) {
  Reg isEmpty = b.integer<Equal>(elementCount(b, array.sizes), 0);
  Sum next = stride;
  for (int64_t axis : llvm::reverse(group)) {
    Reg size = array.sizes[axis];
    Reg follows = b.integer<Equal>(array.strides[axis], b.evaluate(next));
    b.require(b.integer<Or>(b.integer<Or>(follows, isEmpty),
                            b.integer<Equal>(size, 1)),
              "not-contiguous",
              "collapses dimensions of " + array.name +
                  " that are not contiguous");
    next = b.multiply(next, size);
  }
}

void compileCollapse(Compiler &c, Operation *op,
                     ArrayRef<ReassociationIndices> groups) {
  Array source = c.array(op->getOperand(0)), result = source;
  result.sizes.clear();
  result.strides.clear();
  auto memref = dyn_cast<MemRefType>(op->getOperand(0).getType());
  for (const ReassociationIndices &group : groups) {
    result.sizes.push_back(elementCount(
        c.builder, ArrayRef(source.sizes).slice(group.front(), group.size())));
    // The stride of an axis of size 1 may be anything.
    Reg stride = source.strides[group.front()];
    for (int64_t axis : llvm::drop_begin(group))
      if (cast<ShapedType>(op->getOperand(0).getType()).getDimSize(axis) != 1)
        stride = source.strides[axis];
    if (memref && !memref.getLayout().isIdentity() && group.size() > 1)
      requireContiguous(c.builder, source, group, stride);
    result.strides.push_back(stride);
  }
  c.define(op->getResult(0), result);
}

void compileExpand(Compiler &c, Operation *op,
                   ArrayRef<ReassociationIndices> groups,
                   ArrayRef<OpFoldResult> shape) {
  Builder &b = c.builder;
  Array source = c.array(op->getOperand(0));
  Array result = reshape(b, source, c.indices(shape));
  for (auto [group, size, stride] :
       llvm::zip(groups, source.sizes, source.strides)) {
    requireEqual(
        b, size,
        elementCount(b,
                     ArrayRef(result.sizes).slice(group.front(), group.size())),
        "splits a dimension into sizes with another product");
    Sum next = stride;
    for (int64_t axis : llvm::reverse(group)) {
      result.strides[axis] = b.evaluate(next);
      next = b.multiply(next, result.sizes[axis]);
    }
  }
  c.define(op->getResult(0), result);
}

std::optional<size_t> addGlobal(Compiler &c, Operation *user, StringRef name,
                                ElementType type, bool isConstant) {
  auto global = c.unit.symbols.lookup<memref::GlobalOp>(name);
  std::optional<Tensor> contents;
  if (global.isUninitialized()) {
    contents.emplace(type, cellShapeOf(global.getType()));
    for (size_t cell = 0; cell < contents->size(); ++cell)
      contents->markUnwritten(cell);
  } else {
    contents = readElements(global.getInitialValueAttr(), type);
  }
  if (!contents || !admitsRowMajor(global.getType())) {
    c.unit.reject(user, "@" + name +
                            " must be laid out row by row, and be "
                            "uninitialized or written as dense<...>");
    return std::nullopt;
  }
  c.unit.program.globals.push_back(
      {std::move(*contents), isConstant,
       global.isPublic() && !isConstant ? name.str() : ""});
  return c.unit.program.globals.size() - 1;
}

namespace {

template <class Op>
void allocation(Compiler &c, Op op) {
  if (!admitsRowMajor(op.getType()) || !op.getSymbolOperands().empty())
    return c.unit.reject(op,
                         "only buffers laid out row by row can be allocated");
  bool isPrivate = llvm::all_of(op->getUsers(), [&](Operation *user) {
    return accessedBuffer(user) == op.getResult();
  });
  c.define(op, allocate(c.builder, c.sizes(op.getType(), op.getDynamicSizes()),
                        widthOf(op), isPrivate));
  if (std::optional<MemrefStream> stream = streamOfMemref(op.getType()))
    c.builder.emit({.run = handlers::openMemoryStream(),
                    .a = c.array(op).buffer.offset,
                    .site = c.builder.site("", streamName(op)),
                    .k = {stream->depth, stream->count}});
  if (std::is_same_v<Op, memref::AllocaOp> && !isPrivate)
    c.builder.emit({.run = handlers::putOnStack(),
                    .a = c.array(op).buffer.offset,
                    .b = c.scopeAround(op).offset});
}

void release(Compiler &c, const Array &array) {
  touchAll(c.builder, array, Use::Write);
  c.builder.emit({.run = handlers::release(),
                  .a = array.buffer.offset,
                  .site = c.builder.site("", array.name)});
}

void reallocate(Compiler &c, memref::ReallocOp op) {
  Builder &b = c.builder;
  Array from = c.array(op.getSource());
  Array to = allocate(b, c.sizes(op.getType(), op->getOperands().drop_front()),
                      widthOf(op));
  c.define(op, to);
  Array kept = from;
  kept.sizes[0] = to.sizes[0] = b.integer<MinS>(from.sizes[0], to.sizes[0]);
  copy(b, kept, to);
  release(c, from);
}

void getGlobal(Compiler &c, memref::GetGlobalOp op) {
  auto global = c.unit.symbols.lookup<memref::GlobalOp>(op.getName());
  if (!c.unit.indices.contains(global)) {
    auto index =
        addGlobal(c, op, op.getName(), typeOf(op), global.getConstant());
    if (!index)
      return;
    c.unit.indices[global] = *index;
  }
  c.define(op, globalArray(c.builder, c.unit.indices[global]));
}

void reinterpretCast(Compiler &c, memref::ReinterpretCastOp op) {
  auto uniform = [&](ArrayRef<OpFoldResult> indices) {
    return llvm::map_to_vector<4>(
        c.indices(indices), [&](Reg reg) { return c.builder.agree(reg); });
  };
  Array view = c.array(op.getSource());
  view.offset = uniform(op.getMixedOffsets()).front();
  view.sizes =
      llvm::map_to_vector<4>(c.indices(op.getMixedSizes()), [&](Reg size) {
        return checkedSize(c.builder, size);
      });
  view.strides = uniform(op.getMixedStrides());
  c.define(op, view);
}

void viewBytes(Compiler &c, memref::ViewOp op) {
  Builder &b = c.builder;
  unsigned width = widthOf(op);
  Array bytes = c.array(op.getSource());
  if (width != 8 * storageBytes(width))
    return c.unit.reject(op, "a view's elements must fill their bytes");
  Array view = bytes;
  view.width = width;
  view.offset = b.index(0);
  view.sizes =
      llvm::map_to_vector<4>(c.sizes(op.getType(), op.getSizes()),
                             [&](Reg size) { return checkedSize(b, size); });
  view.strides = denseStrides(b, view.sizes);
  view.firstByte = b.evaluate(Sum(b.agree(c.scalar(op.getByteShift()))) +
                              bytes.firstByte.value_or(b.index(0)));
  c.define(op, view);
}

void transpose(Compiler &c, memref::TransposeOp op) {
  Array source = c.array(op.getIn()), view = source;
  for (size_t axis = 0; axis < view.sizes.size(); ++axis) {
    unsigned from = op.getPermutation().getDimPosition(axis);
    view.sizes[axis] = source.sizes[from];
    view.strides[axis] = source.strides[from];
  }
  c.define(op, view);
}

void metadata(Compiler &c, memref::ExtractStridedMetadataOp op) {
  Array view = c.array(op.getSource());
  Array base{view.buffer, c.builder.index(0), {}, {}, view.width, view.name};
  base.firstByte = view.firstByte;
  c.define(op.getBaseBuffer(), base);
  c.define(op.getOffset(), view.offset);
  c.bind(op.getSizes(), view.sizes);
  c.bind(op.getStrides(), view.strides);
}

} // namespace

void addMemRefRules(Rules &rules) {
  rules.add<memref::AllocOp>(allocation<memref::AllocOp>);
  rules.add<memref::AllocaOp>(allocation<memref::AllocaOp>);
  rules.add<memref::AllocaScopeOp>(compileScope);
  rules.add<memref::ReallocOp>(reallocate);
  rules.add<memref::DeallocOp>([](Compiler &c, memref::DeallocOp op) {
    release(c, c.array(op.getMemref()));
  });
  rules.add<memref::GetGlobalOp>(getGlobal);
  rules.add<memref::LoadOp>([](Compiler &c, memref::LoadOp op) {
    loadElement(c, op, op.getMemRef(), asSums(c.scalars(op.getIndices())));
  });
  rules.add<memref::StoreOp>([](Compiler &c, memref::StoreOp op) {
    storeElement(c, op.getValue(), op.getMemRef(),
                 asSums(c.scalars(op.getIndices())));
  });
  rules.add<memref::CopyOp>([](Compiler &c, memref::CopyOp op) {
    copy(c.builder, c.array(op.getSource()), c.array(op.getTarget()));
  });
  rules.add<memref::DimOp>(onLayout(compileDim));
  rules.add<memref::RankOp>(onLayout(compileRank));
  rules.add<memref::CastOp>(compileCast);
  rules.add<memref::MemorySpaceCastOp, memref::AssumeAlignmentOp>(
      [](Compiler &c, Operation *op) {
        c.alias(op->getResult(0), op->getOperand(0));
      });
  rules.add<memref::SubViewOp>([](Compiler &c, memref::SubViewOp op) {
    c.define(op, sliceOf(c, op, c.array(op.getSource()), droppedAxes(op)));
  });
  rules.add<memref::ViewOp>(viewBytes);
  rules.add<memref::ReinterpretCastOp>(onLayout(reinterpretCast));
  rules.add<memref::TransposeOp>(onLayout(transpose));
  rules.add<memref::ReshapeOp>(onLayout(compileReshape));
  rules.add<memref::CollapseShapeOp>(
      onLayout([](Compiler &c, memref::CollapseShapeOp op) {
        compileCollapse(c, op, op.getReassociationIndices());
      }));
  rules.add<memref::ExpandShapeOp>(
      onLayout([](Compiler &c, memref::ExpandShapeOp op) {
        compileExpand(c, op, op.getReassociationIndices(),
                      op.getMixedOutputShape());
      }));
  rules.add<memref::ExtractStridedMetadataOp>(onLayout(metadata));
  rules.addEmpty<memref::GlobalOp, memref::AllocaScopeReturnOp,
                 memref::PrefetchOp>();
}

} // namespace bittrue::interp
