#include "ir/analysis/Iterations.h"

#include "ir/Signedness.h"
#include "ir/Types.h"
#include "ir/dialect/AlloDialect.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::affine;

namespace bittrue {
namespace {

/// The factor of each value, and the constant under a null one. No factor is 0.
using Linear = std::map<const void *, int64_t>;

std::optional<Linear> linearOf(AffineExpr expr, AffineMap map,
                               ValueRange operands, unsigned depth = 0);

std::optional<Linear> linearOf(Value value, unsigned depth) {
  auto apply = value.getDefiningOp<AffineApplyOp>();
  if (!apply)
    return Linear{{value.getAsOpaquePointer(), 1}};
  return linearOf(apply.getMap().getResult(0), apply.getMap(),
                  apply.getMapOperands(), depth + 1);
}

std::optional<Linear> plusTimes(Linear sum, const Linear &more,
                                int64_t factor) {
  for (auto [value, own] : more) {
    if (!llvm::isInt<24>(own) || !llvm::isInt<24>(factor))
      return std::nullopt;
    {
      sum[value] += own * factor;
      if (sum[value] == 0)
        sum.erase(value);
    }
  }
  return sum;
}

std::optional<Linear> linearOf(AffineExpr expr, AffineMap map,
                               ValueRange operands, unsigned depth) {
  constexpr unsigned deepest = 6;
  if (depth > deepest)
    return std::nullopt;
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return plusTimes({}, {{nullptr, 1}}, constant.getValue());
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return linearOf(operands[dim.getPosition()], depth);
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return linearOf(operands[map.getNumDims() + symbol.getPosition()], depth);
  auto binary = cast<AffineBinaryOpExpr>(expr);
  std::optional<Linear> left = linearOf(binary.getLHS(), map, operands, depth);
  if (auto factor = dyn_cast<AffineConstantExpr>(binary.getRHS());
      left && factor && expr.getKind() == AffineExprKind::Mul)
    return plusTimes({}, *left, factor.getValue());
  if (!left || expr.getKind() != AffineExprKind::Add)
    return std::nullopt;
  std::optional<Linear> right = linearOf(binary.getRHS(), map, operands, depth);
  return right ? plusTimes(*left, *right, 1) : std::nullopt;
}

AffineMap mapOf(Operation *op) {
  return cast<AffineMapAttr>(*op->getInherentAttr("map")).getValue();
}
ValueRange mapOperandsOf(Operation *op) {
  return op->getOperands().take_back(mapOf(op).getNumInputs());
}

/// Whether it only ever becomes subscripts, through sums.
bool onlyIndexes(Value counter) {
  return llvm::all_of(counter.getUsers(), [&](Operation *user) {
    if (auto store = dyn_cast<AffineStoreOp>(user);
        (store && store.getValue() == counter) ||
        !(isAffineAccess(user) || isa<AffineApplyOp>(user)))
      return false;
    AffineMap map = mapOf(user);
    return llvm::all_of(map.getResults(),
                        [&](AffineExpr expr) {
                          return linearOf(expr, map, mapOperandsOf(user));
                        }) &&
           (isAffineAccess(user) || onlyIndexes(user->getResult(0)));
  });
}

bool isPlainWork(Operation *op) {
  if (isPrivateCell(op))
    return true;
  if (!llvm::all_of(op->getResultTypes(), allo::bitWidthOf) ||
      (isAffineAccess(op) && vectorElementOf(accessedBuffer(op).getType())))
    return false;
  if (isAffineAccess(op) || isa<AffineForOp, AffineIfOp, AffineApplyOp,
                                AffineYieldOp, scf::IfOp, scf::YieldOp>(op))
    return true;
  return llvm::is_contained({"arith", "math", "allo"},
                            op->getName().getDialectNamespace()) &&
         !op->getNumRegions() && isMemoryEffectFree(op) &&
         llvm::all_of(op->getOperandTypes(), allo::bitWidthOf);
}

/// Whether all accesses have one subscript in common, in which the counter is
/// all that changes within the loop.
bool keepApart(ArrayRef<Operation *> accesses, AffineForOp loop) {
  auto type = cast<MemRefType>(accessedBuffer(accesses.front()).getType());
  if (!type.getLayout().isIdentity() && !hasPartitionLayout(type))
    return false;
  const void *counter = loop.getInductionVar().getAsOpaquePointer();
  return llvm::any_of(llvm::seq(type.getRank()), [&](int64_t axis) {
    auto subscriptOf = [&](Operation *op) {
      return linearOf(mapOf(op).getResult(axis), mapOf(op), mapOperandsOf(op));
    };
    std::optional<Linear> first = subscriptOf(accesses.front());
    return first && first->contains(counter) &&
           llvm::all_of(llvm::make_first_range(*first),
                        [&](const void *term) {
                          return !term || term == counter ||
                                 loop.isDefinedOutsideOfLoop(
                                     Value::getFromOpaquePointer(term));
                        }) &&
           llvm::all_of(accesses, [&](Operation *op) {
             return subscriptOf(op) == first;
           });
  });
}

} // namespace

bool isAffineAccess(Operation *op) {
  return isa<AffineLoadOp, AffineStoreOp>(op);
}

int64_t tripsOf(AffineForOp loop) {
  AffineMap lower = loop.getLowerBoundMap(), upper = loop.getUpperBoundMap();
  std::optional<int64_t> least;
  for (AffineExpr from : lower.getResults())
    for (AffineExpr to : upper.getResults()) {
      auto first = linearOf(from, lower, loop.getLowerBoundOperands()),
           end = linearOf(to, upper, loop.getUpperBoundOperands());
      auto span = first && end ? plusTimes(*end, *first, -1) : std::nullopt;
      if (span && span->size() == 1 && span->contains(nullptr))
        least = std::min(span->at(nullptr), least.value_or(INT64_MAX));
    }
  return least ? llvm::divideCeilSigned(*least, loop.getStepAsInt()) : 0;
}

bool isPrivateCell(Operation *op) {
  if (!isa_and_present<memref::AllocOp, memref::AllocaOp>(op))
    return false;
  auto type = cast<MemRefType>(op->getResult(0).getType());
  return type.hasStaticShape() && type.getNumElements() == 1 &&
         !vectorElementOf(type) &&
         llvm::all_of(op->getUsers(), [](Operation *user) {
           return isAffineAccess(user) &&
                  llvm::all_of(mapOf(user).getResults(),
                               [](AffineExpr expr) { return expr == 0; });
         });
}

bool isWrittenBy(ArrayRef<Operation *> accesses) {
  return llvm::any_of(accesses, llvm::IsaPred<AffineStoreOp>);
}

std::optional<Accesses> independentAccesses(AffineForOp loop) {
  if (loop.getNumResults() || !llvm::isInt<24>(loop.getStepAsInt()) ||
      !onlyIndexes(loop.getInductionVar()))
    return std::nullopt;
  Accesses all;
  auto visit = [&](Operation *op) {
    if (isAffineAccess(op) && loop.isDefinedOutsideOfLoop(accessedBuffer(op)))
      all[accessedBuffer(op)].push_back(op);
    return isPlainWork(op) ? WalkResult::advance() : WalkResult::interrupt();
  };
  if (loop.getBody()->walk(visit).wasInterrupted())
    return std::nullopt;
  for (const auto &[buffer, accesses] : all)
    if (isWrittenBy(accesses) && !keepApart(accesses, loop))
      return std::nullopt;
  return all;
}

bool skipsRows(Operation *access, Value counter) {
  AffineMap map = mapOf(access);
  return map.getNumResults() > 1 &&
         llvm::any_of(map.getResults().drop_back(), [&](AffineExpr expr) {
           auto sum = linearOf(expr, map, mapOperandsOf(access));
           return !sum || sum->contains(counter.getAsOpaquePointer());
         });
}

} // namespace bittrue
