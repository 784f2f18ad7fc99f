#include "ir/upgrade/Structure.h"

#include "ir/dialect/AlloDialect.h"
#include "ir/upgrade/Tosa.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace bittrue::upgrade {
namespace {

/// The generic form once called the signature `type`.
void upgrade(func::FuncOp function) {
  auto type = function->getAttrOfType<TypeAttr>("type");
  if (type && !function.getFunctionTypeAttr())
    function.setFunctionTypeAttr(cast<TypeAttr>(function->removeAttr("type")));
}

/// The generic form once had other names for the bounds, and no segment sizes.
void upgrade(affine::AffineForOp loop) {
  auto lower = loop->getAttrOfType<AffineMapAttr>("lower_bound");
  auto upper = loop->getAttrOfType<AffineMapAttr>("upper_bound");
  if (!lower || !upper || loop.getLowerBoundMapAttr())
    return;
  loop->removeAttr("lower_bound");
  loop->removeAttr("upper_bound");
  loop.setLowerBoundMapAttr(lower);
  loop.setUpperBoundMapAttr(upper);
  int lowers = lower.getValue().getNumInputs();
  int uppers = upper.getValue().getNumInputs();
  int all = loop->getNumOperands();
  loop.getProperties().operandSegmentSizes = {lowers, uppers,
                                              all - lowers - uppers};
}

/// `scf.parallel` once ended in a yield, after its reduction if it had one.
void upgrade(scf::YieldOp yield) {
  if (!isa<scf::ParallelOp>(yield->getParentOp()) || yield->getNumOperands())
    return;
  if (!isa_and_present<scf::ReduceOp>(yield->getPrevNode())) {
    OpBuilder builder(yield);
    scf::ReduceOp::create(builder, yield.getLoc());
  }
  yield.erase();
}

/// Allo puts an integer of any width into a stream, and leaves the conversion
/// to C++. This spells it out, by the mark of the integer's producer.
void upgrade(allo::StreamPutOp put) {
  if (put->getNumOperands() != 2)
    return;
  auto stream = dyn_cast<allo::StreamType>(put->getOperand(0).getType());
  Value data = put->getOperand(1);
  Type from = data.getType();
  Type to = stream ? stream.getBaseType() : from;
  if (from == to || !from.isSignlessIntOrIndex() || !to.isSignlessInteger())
    return;

  put.getContext()->loadDialect<arith::ArithDialect>();
  Operation *producer = data.getDefiningOp();
  bool isUnsigned =
      from.isInteger(1) || (producer && producer->hasAttr("unsigned"));
  ImplicitLocOpBuilder builder(put.getLoc(), put);
  Operation *cast = nullptr;
  if (from.isIndex())
    cast = arith::IndexCastOp::create(builder, to, data);
  else if (allo::bitWidthOf(from) > allo::bitWidthOf(to))
    cast = arith::TruncIOp::create(builder, to, data);
  else if (isUnsigned)
    cast = arith::ExtUIOp::create(builder, to, data);
  else
    cast = arith::ExtSIOp::create(builder, to, data);
  if (Attribute mark = put->getAttr("unsigned"))
    cast->setAttr("unsigned", mark);
  put->setOperand(1, cast->getResult(0));
}

} // namespace

void upgradeStructure(Operation *root) {
  upgradeTosaOps(root);
  root->walk([](Operation *op) {
    TypeSwitch<Operation *>(op)
        .Case<func::FuncOp, affine::AffineForOp, scf::YieldOp,
              allo::StreamPutOp>([](auto typed) { upgrade(typed); });
  });
}

} // namespace bittrue::upgrade
