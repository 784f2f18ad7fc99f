// Views of buffers, and questions about their shapes. Each view starts as a
// copy of its source's `csim::View`, whose sizes and strides it then sets.
#include "ir/analysis/Subviews.h"
#include "sim/csim/emit/Emitter.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace bittrue::emit {
namespace {

Texts namesOf(Emitter &out, ArrayRef<OpFoldResult> values) {
  return llvm::map_to_vector<4>(
      values, [&](OpFoldResult value) { return out.mixed(value); });
}

/// The name of a `csim::View` of the buffer.
std::string layoutOf(Emitter &out, Value buffer) {
  if (!out.buffers.isArray(buffer))
    return out.name(buffer);
  std::string name = out.fresh("whole");
  out.line("$0 $1 = $2;", out.type(buffer), name, out.view(buffer));
  return name;
}

std::string strideOf(StringRef layout, int64_t axis) {
  return spell("$0.strides[$1]", layout, axis);
}

void defineView(Emitter &out, Value view, StringRef source, StringRef offset,
                ArrayRef<std::string> sizes, ArrayRef<std::string> strides) {
  out.define(view, spell("{{$0.base, $1, $2, {$3}, {$4}}}", source, offset,
                         sizes.size(), commas(sizes), commas(strides)));
}

/// A row-major view that starts at `cells`.
void defineDense(Emitter &out, Value view, const std::string &cells,
                 Texts sizes) {
  sizes.insert(sizes.begin(), cells);
  out.define(view,
             spell("csim::view<$0>($1)", out.elementName(view), commas(sizes)));
}

void emitSubview(Emitter &out, memref::SubViewOp op) {
  std::string source = layoutOf(out, op.getSource());
  std::string offset = source + ".offset";
  llvm::SmallBitVector dropped = droppedAxes(op);
  Texts sizes, strides;
  for (auto [axis, start, size, step] : llvm::enumerate(
           op.getMixedOffsets(), op.getMixedSizes(), op.getMixedStrides())) {
    offset += spell(" + $0 * $1", out.mixed(start), strideOf(source, axis));
    if (dropped[axis])
      continue;
    sizes.push_back(out.mixed(size));
    strides.push_back(
        spell("$0 * $1", out.mixed(step), strideOf(source, axis)));
  }
  defineView(out, op.getResult(), source, offset, sizes, strides);
}

void emitReinterpret(Emitter &out, memref::ReinterpretCastOp op) {
  defineView(out, op.getResult(), layoutOf(out, op.getSource()),
             out.mixed(op.getMixedOffsets().front()),
             namesOf(out, op.getMixedSizes()),
             namesOf(out, op.getMixedStrides()));
}

void emitTranspose(Emitter &out, memref::TransposeOp op) {
  std::string source = layoutOf(out, op.getIn());
  Texts all = out.sizes(op.getIn()), sizes, strides;
  for (unsigned axis = 0; axis < all.size(); ++axis) {
    unsigned from = op.getPermutation().getDimPosition(axis);
    sizes.push_back(all[from]);
    strides.push_back(strideOf(source, from));
  }
  defineView(out, op.getResult(), source, source + ".offset", sizes, strides);
}

void emitExpand(Emitter &out, memref::ExpandShapeOp op) {
  std::string source = layoutOf(out, op.getSrc());
  Texts sizes = namesOf(out, op.getMixedOutputShape());
  Texts strides(sizes.size(), "1");
  for (auto [from, group] : llvm::enumerate(op.getReassociationIndices())) {
    std::string stride = strideOf(source, from);
    for (int64_t axis : llvm::reverse(group)) {
      strides[axis] = stride;
      stride += " * " + sizes[axis];
    }
  }
  defineView(out, op.getResult(), source, source + ".offset", sizes, strides);
}

void emitCollapse(Emitter &out, memref::CollapseShapeOp op) {
  std::string source = layoutOf(out, op.getSrc());
  Texts all = out.sizes(op.getSrc()), sizes, strides;
  for (const ReassociationIndices &group : op.getReassociationIndices()) {
    // The stride of a dimension of size 1 means nothing.
    std::string size = "int64_t(1)", stride = "1";
    for (int64_t axis : group) {
      size += " * " + all[axis];
      stride = spell("($0 != 1 ? $1 : $2)", all[axis], strideOf(source, axis),
                     stride);
    }
    sizes.push_back(size);
    strides.push_back(stride);
  }
  defineView(out, op.getResult(), source, source + ".offset", sizes, strides);
}

void emitReshape(Emitter &out, memref::ReshapeOp op) {
  auto type = dyn_cast<MemRefType>(op.getType());
  if (!type)
    return out.fail("supports 'memref.reshape' only to a known rank");
  Texts sizes;
  for (auto [axis, size] : llvm::enumerate(type.getShape()))
    sizes.push_back(ShapedType::isDynamic(size)
                        ? spell("int64_t($0)",
                                out.cell(op.getShape(), std::to_string(axis)))
                        : literal(size));
  defineDense(out, op.getResult(), out.view(op.getSource()) + ".data()", sizes);
}

/// Bytes mean the same in C++ as in MLIR only for the machine's own widths.
void emitByteView(Emitter &out, memref::ViewOp op) {
  unsigned width = out.element(op.getResult()).width;
  if (width != 8 * storageBytes(width) || width > 64)
    return out.fail("supports 'memref.view' only at 8, 16, 32 and 64 bits");
  Texts sizes;
  auto dynamic = op.getSizes().begin();
  for (int64_t size : op.getType().getShape())
    sizes.push_back(ShapedType::isDynamic(size) ? out.name(*dynamic++)
                                                : literal(size));
  defineDense(out, op.getResult(),
              spell("$0.data() + $1", out.view(op.getSource()),
                    out.name(op.getByteShift())),
              sizes);
}

void emitMetadata(Emitter &out, memref::ExtractStridedMetadataOp op) {
  std::string source = layoutOf(out, op.getSource());
  defineView(out, op.getBaseBuffer(), source, "0", {}, {});
  out.define(op.getOffset(), source + ".offset");
  for (auto [axis, size, stride] :
       llvm::enumerate(op.getSizes(), op.getStrides())) {
    out.define(size, spell("$0.sizes[$1]", source, axis));
    out.define(stride, strideOf(source, axis));
  }
}

} // namespace

void addViewOps(OpTable &table) {
  for (StringRef name :
       {"memref.cast", "memref.memory_space_cast", "memref.assume_alignment"})
    table.add(name, [](Emitter &out, Operation *op) {
      out.defineAll(op->getResults(), op->getOperands());
    });
  table.add(+[](Emitter &out, memref::DimOp op) {
    out.define(op.getResult(), spell("$0.sizes[$1]", out.view(op.getSource()),
                                     out.name(op.getIndex())));
  });
  table.add(+[](Emitter &out, memref::RankOp op) {
    out.define(op.getResult(), out.view(op.getMemref()) + ".rank");
  });
  table.add(emitSubview);
  table.add(emitReinterpret);
  table.add(emitTranspose);
  table.add(emitExpand);
  table.add(emitCollapse);
  table.add(emitReshape);
  table.add(emitByteView);
  table.add(emitMetadata);
}

} // namespace bittrue::emit
