#include "sim/jit/VectorForms.h"

#include "ir/Module.h"
#include "ir/Types.h"
#include "sim/jit/Stages.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace bittrue {
namespace {

VectorType vectorTypeOf(Value value) {
  return cast<VectorType>(value.getType());
}

void eachPosition(ArrayRef<int64_t> shape,
                  function_ref<void(ArrayRef<int64_t>)> body) {
  SmallVector<int64_t> strides = computeSuffixProduct(shape);
  for (int64_t at = 0; at < llvm::product_of(shape, int64_t{1}); ++at)
    body(delinearize(at, strides));
}

/// Whether the later stages deal with such an op only on scalars.
bool needsScalars(Operation *op) {
  if (!op->hasTrait<OpTrait::Elementwise>() ||
      !llvm::any_of(op->getResultTypes(), llvm::IsaPred<VectorType>))
    return false;
  if (isOfDialect(op, "math"))
    return !isa<math::AbsFOp, math::AbsIOp, math::FmaOp, math::SqrtOp>(op);
  auto truncation = dyn_cast<arith::TruncFOp>(op);
  return op->getNumResults() > 1 || isa<arith::FloorDivSIOp>(op) ||
         (truncation && truncation.getRoundingmode());
}

/// Whether a vector has its elements in memory where a memref has them.
bool isLaidOutAsCells(VectorType type) {
  unsigned width = elementTypeOf(type)->width;
  return width == 8 * storageBytes(width) &&
         (type.getRank() == 0 || llvm::isPowerOf2_64(type.getShape().back()));
}

/// LLVM takes a position that is not constant only along the last axis.
bool isDynamicInRows(ArrayRef<int64_t> position, Value vector) {
  int64_t rank = vectorTypeOf(vector).getRank();
  return rank > 1 && ShapedType::isDynamicShape(position.take_front(rank - 1));
}

/// Rewrites one op.
class VectorForm {
public:
  explicit VectorForm(Operation *op) : op(op), builder(op->getLoc(), op) {}

  void rewrite() {
    using namespace vector;
    if (needsScalars(op))
      return goByElements();
    llvm::TypeSwitch<Operation *>(op)
        .Case([&](ContractionOp product) { contract(product); })
        .Case([&](LoadOp load) {
          replace(op, read(load.getVectorType(), load.getBase(),
                           load.getIndices()));
        })
        .Case([&](StoreOp store) {
          write(store.getValueToStore(), store.getBase(), store.getIndices());
          op->erase();
        })
        .Case([&](MaskedLoadOp load) {
          Value all = read(load.getVectorType(), load.getBase(),
                           load.getIndices(), load.getMask());
          replace(op, arith::SelectOp::create(builder, load.getMask(), all,
                                              load.getPassThru()));
        })
        .Case([&](MaskedStoreOp store) {
          write(store.getValueToStore(), store.getBase(), store.getIndices(),
                store.getMask());
          op->erase();
        })
        .Case([&](ExtractOp extract) {
          if (isDynamicInRows(extract.getStaticPosition(), extract.getSource()))
            extractInRow(extract);
        })
        .Case([&](InsertOp insert) {
          if (isDynamicInRows(insert.getStaticPosition(), insert.getDest()))
            insertInRow(insert);
        })
        .Case([&](ScatterOp) { flattenOperands(); })
        .Case([&](TypeCastOp view) { seeThrough(view); });
  }

private:
  static void replace(Operation *old, ValueRange values) {
    old->replaceAllUsesWith(values);
    old->erase();
  }
  static void replace(Operation *old, Value value) {
    replace(old, ValueRange(value));
  }

  Value partOf(Value value, ArrayRef<int64_t> position) {
    return isa<VectorType>(value.getType())
               ? vector::ExtractOp::create(builder, value, position)
               : value;
  }

  void goByElements() {
    SmallVector<Value> results;
    for (Type type : op->getResultTypes())
      results.push_back(ub::PoisonOp::create(builder, type));
    eachPosition(vectorTypeOf(results[0]).getShape(), [&](auto position) {
      Operation *single = op->clone();
      for (OpOperand &operand : single->getOpOperands())
        operand.set(partOf(operand.get(), position));
      builder.insert(single);
      for (auto [element, whole] : llvm::zip(single->getResults(), results)) {
        element.setType(getElementTypeOrSelf(element));
        whole = vector::InsertOp::create(builder, element, whole, position);
      }
    });
    replace(op, results);
  }

  /// A vector whose axes are the loops of `map`, with one for each of `order`.
  Value alongLoops(Value value, AffineMap map, ArrayRef<unsigned> order,
                   ArrayRef<int64_t> sizes) {
    SmallVector<int64_t> permutation, kept;
    for (auto [loop, size] : llvm::zip(order, sizes)) {
      auto axis = map.getResultPosition(builder.getAffineDimExpr(loop));
      if (axis)
        permutation.push_back(*axis);
      kept.push_back(axis ? size : 1);
    }
    VectorType type = vectorTypeOf(value);
    value = builder.createOrFold<vector::TransposeOp>(value, permutation);
    return builder.createOrFold<vector::ShapeCastOp>(
        VectorType::get(kept, type.getElementType()), value);
  }

  /// One product and one step of the reduction for each point of the reduced
  /// loops. MLIR's lowerings take only some kinds, types and masks.
  void contract(vector::ContractionOp product) {
    auto masking = dyn_cast<vector::MaskOp>(op->getParentOp());
    if (masking)
      builder.setInsertionPoint(masking);
    SmallVector<AffineMap> maps = product.getIndexingMapsArray();
    SmallVector<int64_t> bounds(maps[0].getNumDims()), sizes;
    for (unsigned side : {0, 1})
      for (auto [axis, size] :
           llvm::enumerate(vectorTypeOf(op->getOperand(side)).getShape()))
        bounds[maps[side].getDimPosition(axis)] = size;
    SmallVector<unsigned> order;
    for (unsigned loop = 0; loop < bounds.size(); ++loop)
      if (!maps[2].isFunctionOfDim(loop))
        order.push_back(loop);
    size_t reduced = order.size();
    for (unsigned axis = 0; axis < maps[2].getNumResults(); ++axis)
      order.push_back(maps[2].getDimPosition(axis));
    for (unsigned loop : order)
      sizes.push_back(bounds[loop]);

    Value total = product.getAcc();
    Value lhs = alongLoops(product.getLhs(), maps[0], order, sizes);
    Value rhs = alongLoops(product.getRhs(), maps[1], order, sizes);
    Value mask = masking
                     ? alongLoops(masking.getMask(),
                                  builder.getMultiDimIdentityMap(sizes.size()),
                                  order, sizes)
                     : Value();
    eachPosition(ArrayRef(sizes).take_front(reduced), [&](auto position) {
      Value first = factorAt(lhs, position, total.getType());
      Value second = factorAt(rhs, position, total.getType());
      Value term = vector::makeArithReduction(
          builder, op->getLoc(), vector::CombiningKind::MUL, first, second);
      total = vector::makeArithReduction(
          builder, op->getLoc(), product.getKind(), term, total, nullptr,
          mask ? partOf(mask, position) : Value());
    });
    replace(masking ? masking : op, total);
  }

  /// The part of an operand at `position`, stretched and promoted to `type`.
  Value factorAt(Value operand, ArrayRef<int64_t> position, Type type) {
    SmallVector<int64_t> within(position);
    for (auto [index, size] :
         llvm::zip(within, vectorTypeOf(operand).getShape()))
      index %= size;
    Value part = partOf(operand, within);
    if (auto whole = dyn_cast<VectorType>(type))
      part = builder.createOrFold<vector::BroadcastOp>(
          whole.clone(getElementTypeOrSelf(part)), part);
    if (part.getType() == type)
      return part;
    if (isa<FloatType>(getElementTypeOrSelf(type)))
      return arith::ExtFOp::create(builder, type, part);
    return arith::ExtSIOp::create(builder, type, part);
  }

  // A transfer may have several axes, and stops at the end of the memref.

  AffineMapAttr lastAxes(size_t count, VectorType type) {
    return AffineMapAttr::get(AffineMap::getMinorIdentityMap(
        count, type.getRank(), builder.getContext()));
  }

  Value read(VectorType type, Value base, ValueRange indices, Value mask = {}) {
    if (vectorElementOf(base.getType()))
      return memref::LoadOp::create(builder, base, indices);
    Value padding = arith::ConstantOp::create(
        builder, builder.getZeroAttr(type.getElementType()));
    return vector::TransferReadOp::create(
        builder, type, base, indices, lastAxes(indices.size(), type), padding,
        mask,
        builder.getBoolArrayAttr(
            SmallVector<bool>(type.getRank(), bool(mask))));
  }

  void write(Value value, Value base, ValueRange indices, Value mask = {}) {
    VectorType type = vectorTypeOf(value);
    if (vectorElementOf(base.getType()))
      memref::StoreOp::create(builder, value, base, indices);
    else
      vector::TransferWriteOp::create(
          builder, value, base, indices, lastAxes(indices.size(), type), mask,
          builder.getBoolArrayAttr(SmallVector<bool>(type.getRank(), true)));
  }

  Value inRow(Value value) {
    auto type = dyn_cast<VectorType>(value.getType());
    auto row = VectorType::get(type ? type.getNumElements() : 1,
                               getElementTypeOrSelf(value));
    return type ? builder.createOrFold<vector::ShapeCastOp>(row, value)
                : builder.createOrFold<vector::BroadcastOp>(row, value);
  }

  void flattenOperands() {
    for (OpOperand &operand : op->getOpOperands())
      if (isa<VectorType>(operand.get().getType()))
        operand.set(inRow(operand.get()));
  }

  /// Where each element of the part at `position` lies in the vector's row.
  SmallVector<Value> placesInRow(Value vector,
                                 ArrayRef<OpFoldResult> position) {
    auto constant = [&](int64_t value) {
      return arith::ConstantIndexOp::create(builder, value);
    };
    Value first = constant(0);
    int64_t count = vectorTypeOf(vector).getNumElements();
    for (auto [index, size] : llvm::zip(
             getValueOrCreateConstantIndexOp(builder, op->getLoc(), position),
             vectorTypeOf(vector).getShape())) {
      count /= size;
      first = arith::AddIOp::create(
          builder, first,
          arith::MulIOp::create(builder, index, constant(count)));
    }
    return llvm::map_to_vector(llvm::seq(count), [&](int64_t at) -> Value {
      return arith::AddIOp::create(builder, first, constant(at));
    });
  }

  void extractInRow(vector::ExtractOp extract) {
    Value row = inRow(extract.getSource());
    SmallVector<Value> elements;
    for (Value place :
         placesInRow(extract.getSource(), extract.getMixedPosition()))
      elements.push_back(
          vector::ExtractOp::create(builder, row, OpFoldResult(place)));
    replace(op, isa<VectorType>(extract.getType())
                    ? vector::FromElementsOp::create(builder, extract.getType(),
                                                     elements)
                    : elements.front());
  }

  void insertInRow(vector::InsertOp insert) {
    Value row = inRow(insert.getDest()), part = inRow(insert.getValueToStore());
    for (auto [at, place] : llvm::enumerate(
             placesInRow(insert.getDest(), insert.getMixedPosition())))
      row = vector::InsertOp::create(builder, partOf(part, int64_t(at)), row,
                                     OpFoldResult(place));
    replace(op, vector::ShapeCastOp::create(builder, insert.getType(), row));
  }

  /// Its loads and stores become transfers on the memref itself.
  void seeThrough(vector::TypeCastOp view) {
    MemRefType source = view.getMemRefType();
    if (vectorElementOf(source))
      return;
    SmallVector<Value> origin(source.getRank(),
                              arith::ConstantIndexOp::create(builder, 0));
    for (Operation *user : llvm::make_early_inc_range(view->getUsers())) {
      builder.setInsertionPoint(user);
      if (auto load = dyn_cast<memref::LoadOp>(user)) {
        replace(load, read(vectorTypeOf(load), view.getMemref(), origin));
      } else if (auto store = dyn_cast<memref::StoreOp>(user)) {
        write(store.getValue(), view.getMemref(), origin);
        store.erase();
      }
    }
  }

  Operation *op;
  ImplicitLocOpBuilder builder;
};

} // namespace

llvm::Error normalizeVectorOps(ModuleOp module) {
  for (Operation *op : collectOps(module, [](Operation *op) {
         return needsScalars(op) ||
                (isOfDialect(op, "vector") &&
                 !isa<vector::MaskOp, vector::YieldOp, vector::TypeCastOp>(op));
       })) {
    // Nothing says how a buffer is aligned here.
    if (op->getInherentAttr("alignment"))
      op->setInherentAttr(StringAttr::get(op->getContext(), "alignment"), {});
    VectorForm(op).rewrite();
  }
  for (Operation *op : collectOps(module, llvm::IsaPred<vector::TypeCastOp>)) {
    VectorForm(op).rewrite();
    if (!op->use_empty() && !vectorElementOf(op->getOperand(0).getType()) &&
        !isLaidOutAsCells(vectorElementOf(op->getResult(0).getType())))
      return unsupported(locate(op),
                         "the JIT only loads and stores through this "
                         "'vector.type_cast', since LLVM pads its vector");
  }
  return llvm::Error::success();
}

} // namespace bittrue
