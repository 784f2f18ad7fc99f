// A DMA whose wait comes before anything can see that it is under way is a loop
// that copies. Any other stays as it is, and is then refused.
#include "ir/spell/Spell.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace bittrue {
namespace {

/// One end of a transfer. Without a map, the operands are the indices.
struct End {
  Value memref;
  AffineMap map;
  ValueRange operands;

  bool operator==(const End &other) const {
    return memref == other.memref && map == other.map &&
           llvm::equal(operands, other.operands);
  }
};

struct Dma {
  End source, target, tag;
  Value count, stride, run;
};

std::optional<Dma> dmaOf(Operation *op) {
  if (auto start = dyn_cast<memref::DmaStartOp>(op))
    return Dma{{start.getSrcMemRef(), {}, start.getSrcIndices()},
               {start.getDstMemRef(), {}, start.getDstIndices()},
               {start.getTagMemRef(), {}, start.getTagIndices()},
               start.getNumElements(),
               start.getStride(),
               start.getNumElementsPerStride()};
  auto start = dyn_cast<affine::AffineDmaStartOp>(op);
  if (!start)
    return std::nullopt;
  return Dma{{start.getSrcMemRef(), start.getSrcMap(), start.getSrcIndices()},
             {start.getDstMemRef(), start.getDstMap(), start.getDstIndices()},
             {start.getTagMemRef(), start.getTagMap(), start.getTagIndices()},
             start.getNumElements(),
             start.getStride(),
             start.getNumElementsPerStride()};
}

Operation *waitOf(Operation *start, const Dma &dma) {
  for (Operation *op = start->getNextNode(); op; op = op->getNextNode()) {
    if (auto wait = dyn_cast<memref::DmaWaitOp>(op))
      return dma.tag == End{wait.getTagMemRef(), {}, wait.getTagIndices()}
                 ? op
                 : nullptr;
    if (auto wait = dyn_cast<affine::AffineDmaWaitOp>(op))
      return dma.tag == End{wait.getTagMemRef(), wait.getTagMap(),
                            wait.getTagIndices()}
                 ? op
                 : nullptr;
    if (!isMemoryEffectFree(op))
      break;
  }
  return nullptr;
}

MemRefType typeOfEnd(const End &end) {
  return cast<MemRefType>(end.memref.getType());
}

bool isPlain(const End &end) {
  MemRefType type = typeOfEnd(end);
  return type.hasStaticShape() && type.getLayout().isIdentity() &&
         isa_and_present<IntegerAttr>(type.getMemorySpace()) ==
             bool(type.getMemorySpace());
}

/// The memref as one row, and the place of that element of the transfer in it.
std::pair<Value, Value> cellOf(ImplicitLocOpBuilder &b, const End &end,
                               Value place) {
  MemRefType type = typeOfEnd(end);
  SmallVector<Value, 8> indices(end.operands);
  if (end.map)
    indices = *affine::expandAffineMap(b, b.getLoc(), end.map, end.operands);
  for (auto [index, stride] :
       llvm::zip(indices, type.getStridesAndOffset().first))
    place = arith::AddIOp::create(
        b, place,
        arith::MulIOp::create(b, index,
                              arith::ConstantIndexOp::create(b, stride)));
  int64_t size = type.getNumElements();
  auto row = MemRefType::get(size, type.getElementType(), AffineMap(),
                             type.getMemorySpace());
  return {memref::ReinterpretCastOp::create(
              b, row, end.memref, 0, ArrayRef(size), ArrayRef<int64_t>(1)),
          place};
}

} // namespace

bool spell::transfer(Operation *op, bool rewrites) {
  std::optional<Dma> dma = dmaOf(op);
  Operation *wait = dma ? waitOf(op, *dma) : nullptr;
  if (!wait || !isPlain(dma->source) || !isPlain(dma->target))
    return false;
  if (!rewrites)
    return true;
  ImplicitLocOpBuilder b(op->getLoc(), op);
  Value zero = arith::ConstantIndexOp::create(b, 0);
  auto loop = scf::ForOp::create(b, zero, dma->count,
                                 arith::ConstantIndexOp::create(b, 1));
  b.setInsertionPointToStart(loop.getBody());
  Value dense = loop.getInductionVar(), strided = dense;
  if (dma->stride) {
    Value runs = arith::DivSIOp::create(b, dense, dma->run);
    Value start = arith::MulIOp::create(b, runs, dma->stride);
    strided = arith::AddIOp::create(b, start,
                                    arith::RemSIOp::create(b, dense, dma->run));
  }
  // The stride is that of the slower memory, which has the lower number.
  bool isInward = typeOfEnd(dma->source).getMemorySpaceAsInt() <=
                  typeOfEnd(dma->target).getMemorySpaceAsInt();
  auto [source, from] = cellOf(b, dma->source, isInward ? strided : dense);
  auto [target, to] = cellOf(b, dma->target, isInward ? dense : strided);
  memref::StoreOp::create(b, memref::LoadOp::create(b, source, from), target,
                          to);
  wait->erase();
  op->erase();
  return true;
}

} // namespace bittrue
