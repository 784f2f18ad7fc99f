// `tensor` and `bufferization`. A tensor is a row-major array that nothing
// writes to once it is defined.
#include "interp/machine/Guards.h"
#include "interp/rules/Rules.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/SmallBitVector.h"

using namespace mlir;

namespace bittrue::interp {
namespace {

/// Defines the op's result as a new tensor, and gives it to be filled.
Array defineNew(Compiler &c, Operation *op, ArrayRef<Reg> sizes) {
  for (auto [size, stated] : llvm::zip(
           sizes, cast<ShapedType>(op->getResult(0).getType()).getShape()))
    if (ShapedType::isStatic(stated))
      requireEqual(c.builder, size, c.builder.index(stated),
                   "gives a size that its type does not have");
  Array result = allocate(c.builder, sizes, widthOf(op->getResult(0)));
  c.defineOwned(op->getResult(0), result);
  return result;
}

void fromElements(Compiler &c, tensor::FromElementsOp op) {
  Array whole = defineNew(c, op, c.sizes(op.getType(), {}));
  Array flat = reshape(c.builder, whole, elementCount(c.builder, whole.sizes));
  for (auto [at, element] : llvm::enumerate(op.getElements()))
    store(c.builder, flat, Sum(at), c.scalar(element));
}

/// Sets an element to what the op's region yields for its indices.
void generateAt(Compiler &c, Operation *op, const Array &result,
                ArrayRef<Reg> point) {
  Block &body = op->getRegion(0).front();
  c.bind(body.getArguments(), point);
  Value element = c.compileBlock(body)->getOperand(0);
  store(c.builder, result, asSums(point), c.scalar(element));
}

void copyAt(Builder &b, const Array &part, const Array &whole,
            ArrayRef<Reg> offsets) {
  copy(b, part,
       slice(b, whole, offsets, part.sizes, Regs(offsets.size(), b.index(1))));
}

void pad(Compiler &c, tensor::PadOp op) {
  using namespace semantics;
  Builder &b = c.builder;
  Array source = c.array(op.getSource());
  Regs low = c.indices(op.getMixedLowPad()), sizes;
  for (auto [before, size, after] :
       llvm::zip(low, source.sizes, c.indices(op.getMixedHighPad())))
    sizes.push_back(
        b.evaluate(Sum(checkedSize(b, before)) + size + checkedSize(b, after)));
  Array result = defineNew(c, op, sizes);
  b.loopOver(result.sizes, [&](ArrayRef<Reg> point) {
    auto generate = [&] { generateAt(c, op, result, point); };
    if (llvm::hasSingleElement(op.getRegion().front()))
      return generate();
    // The region may be undefined where the source gives the element.
    Reg isPadding = b.constant(1, 0);
    for (auto [index, before, size] : llvm::zip(point, low, source.sizes))
      isPadding = b.integer<Or>(
          isPadding, b.integer<AtMostU>(size, b.integer<Sub>(index, before)));
    b.branch(isPadding, generate);
  });
  copyAt(b, source, result, low);
}

void concatenate(Compiler &c, tensor::ConcatOp op) {
  Builder &b = c.builder;
  Sum total;
  for (Value input : op.getInputs())
    total = total + c.array(input).sizes[op.getDim()];
  Regs sizes = c.array(op.getInputs().front()).sizes;
  sizes[op.getDim()] = b.evaluate(total);
  Array result = defineNew(c, op, sizes);
  Regs offsets(sizes.size(), b.index(0));
  for (Value input : op.getInputs()) {
    Array part = c.array(input);
    for (auto [axis, size] : llvm::enumerate(sizes))
      if (axis != op.getDim())
        requireEqual(b, size, part.sizes[axis],
                     "has operands whose sizes differ");
    copyAt(b, part, result, offsets);
    offsets[op.getDim()] =
        b.evaluate(Sum(offsets[op.getDim()]) + part.sizes[op.getDim()]);
  }
}

void copyOperand(Compiler &c, Operation *op) {
  auto memref = dyn_cast<MemRefType>(op->getResult(0).getType());
  if (memref && !admitsRowMajor(memref))
    return c.unit.reject(op, "only buffers laid out row by row can be made");
  c.defineOwned(op->getResult(0), clone(c.builder, c.array(op->getOperand(0))));
}

void addBufferizationRules(Rules &rules) {
  using namespace bufferization;
  rules.add<CloneOp>([](Compiler &c, CloneOp op) {
    copyOperand(c, op);
    c.setHome(op, c.array(op.getInput()));
  });
  rules.add<ToTensorOp>([](Compiler &c, ToTensorOp op) {
    copyOperand(c, op);
    if (!op.getWritable())
      return;
    Array home = c.array(op.getBuffer());
    home.isWatched = false;
    c.setHome(op, home);
  });
  rules.add<ToBufferOp>([](Compiler &c, ToBufferOp op) {
    copyOperand(c, op);
    if (op.getReadOnly())
      c.builder.emit({.run = handlers::seal(), .a = c.array(op).buffer.offset});
  });
  rules.add<AllocTensorOp>([](Compiler &c, AllocTensorOp op) {
    if (op.getCopy())
      c.defineOwned(op, clone(c.builder, c.array(op.getCopy())));
    else
      defineNew(c, op, c.sizes(op.getType(), op.getDynamicSizes()));
  });
  rules.add<MaterializeInDestinationOp>([](Compiler &c,
                                           MaterializeInDestinationOp op) {
    requireSameSizes(c.builder, c.array(op.getSource()), c.array(op.getDest()));
    if (op.getResult())
      c.alias(op.getResult(), op.getSource());
    else
      copy(c.builder, c.array(op.getSource()), c.array(op.getDest()));
  });
  rules.add<DeallocTensorOp>([](Compiler &c, DeallocTensorOp op) {
    c.builder.emit({.run = handlers::release(),
                    .a = c.array(op.getTensor()).buffer.offset,
                    .site = c.builder.site("", "the tensor")});
  });
}

} // namespace

void addTensorRules(Rules &rules) {
  rules.add<tensor::EmptyOp, tensor::SplatOp>([](Compiler &c, auto op) {
    Array result =
        defineNew(c, op, c.sizes(op.getType(), op.getDynamicSizes()));
    if constexpr (std::is_same_v<decltype(op), tensor::SplatOp>)
      fill(c.builder, result, c.scalar(op.getInput()));
  });
  rules.add<tensor::FromElementsOp>(fromElements);
  rules.add<tensor::GenerateOp>([](Compiler &c, tensor::GenerateOp op) {
    Array result =
        defineNew(c, op, c.sizes(op.getType(), op.getDynamicExtents()));
    c.builder.loopOver(result.sizes, [&](ArrayRef<Reg> point) {
      generateAt(c, op, result, point);
    });
  });
  rules.add<tensor::PadOp>(pad);
  rules.add<tensor::ConcatOp>(concatenate);
  rules.add<tensor::ExtractOp>([](Compiler &c, tensor::ExtractOp op) {
    c.define(op, load(c.builder, c.array(op.getTensor()),
                      asSums(c.scalars(op.getIndices()))));
  });
  rules.add<tensor::InsertOp>([](Compiler &c, tensor::InsertOp op) {
    Array result = c.take(op.getDestMutable());
    store(c.builder, result, asSums(c.scalars(op.getIndices())),
          c.scalar(op.getScalar()));
    c.defineOwned(op, result);
  });
  rules.add<tensor::ExtractSliceOp>([](Compiler &c, tensor::ExtractSliceOp op) {
    c.defineOwned(op, clone(c.builder, sliceOf(c, op, c.array(op.getSource()),
                                               op.getDroppedDims())));
  });
  rules.add<tensor::InsertSliceOp>([](Compiler &c, tensor::InsertSliceOp op) {
    Array result = c.take(op.getDestMutable());
    copy(c.builder, c.array(op.getSource()),
         sliceOf(c, op, result, op.getDroppedDims()));
    c.defineOwned(op, result);
  });
  rules.add<tensor::DimOp>(compileDim);
  rules.add<tensor::RankOp>(compileRank);
  rules.add<tensor::CastOp, tensor::BitcastOp>(compileCast);
  rules.add<tensor::ReshapeOp>(compileReshape);
  rules.add<tensor::CollapseShapeOp>(
      [](Compiler &c, tensor::CollapseShapeOp op) {
        compileCollapse(c, op, op.getReassociationIndices());
      });
  rules.add<tensor::ExpandShapeOp>([](Compiler &c, tensor::ExpandShapeOp op) {
    compileExpand(c, op, op.getReassociationIndices(),
                  op.getMixedOutputShape());
  });
  rules.addEmpty<tensor::YieldOp>();
  addBufferizationRules(rules);
}

} // namespace bittrue::interp
